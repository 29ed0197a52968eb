//! The whole game: both boards, and the order of a turn.

use std::cmp::Ordering;

use tilewright_core::Outcome;

use crate::{
    Action, Board, BrokenRule, Colour, Ending, IllegalAction, Piece, Rules, Turn, Who, key,
};

/// Both boards between two turns.
///
/// ```
/// use tilewright_tetris2::{Colour, Ending, Piece, Position, Rules, Turn, Who};
///
/// let mut position = Position::new(Piece::O, Rules::Combo);
/// let turn: Turn = "0,1,1,3:0,1,9,3".parse()?;
///
/// let refusal = position.try_play(turn).unwrap_err();
/// assert_eq!(refusal.to_string(), "blue's 0,1,9,3 is illegal: the piece rests on nothing");
///
/// position.judge(Some(turn.red), Some(turn.blue));
/// assert_eq!(position.ending(), Some(Ending::Forfeit(Who::Only(Colour::Blue))));
/// # Ok::<(), tilewright_tetris2::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) boards: [Board; 2],
    pub(crate) rules: Rules,
    pub(crate) ending: Option<Ending>,
}

impl Position {
    /// The start of a game in which both players begin with this piece.
    pub fn new(first: Piece, rules: Rules) -> Self {
        Self { boards: [Board::new(first); 2], rules, ending: None }
    }

    /// A player's board.
    #[inline]
    pub const fn board(&self, colour: Colour) -> &Board {
        &self.boards[colour as usize]
    }

    /// The version of the game.
    #[inline]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of turns played, not counting one that was forfeited.
    pub fn turns(&self) -> u32 {
        self.boards[0].supply.total() - 1
    }

    /// The rule that ended the game, or `None` while it goes on.
    #[inline]
    pub const fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The result, or `None` while the game goes on. Red is the first side.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        use Ending::{Blocked, Forfeit, Overflow, TurnLimit};
        let win = |colour: Colour| Outcome::Win(colour.into());
        Some(match self.ending? {
            Forfeit(Who::Both) | TurnLimit => Outcome::Draw,
            Forfeit(Who::Only(loser)) | Overflow(Who::Only(loser)) | Blocked(Who::Only(loser)) => {
                win(!loser)
            }
            Overflow(Who::Both) | Blocked(Who::Both) => {
                match self.boards[0].points.cmp(&self.boards[1].points) {
                    Ordering::Greater => win(Colour::Red),
                    Ordering::Less => win(Colour::Blue),
                    Ordering::Equal => Outcome::Draw,
                }
            }
        })
    }

    /// A player's legal actions: every placement with every gift. There are none once the game is
    /// over, and always some before.
    #[inline]
    pub fn actions(&self, colour: Colour) -> impl Iterator<Item = Action> + use<> {
        let board = self.board(colour);
        let gifts = self.board(!colour).supply.allowed();
        let poses = self.ending.is_none().then(|| board.field.placements(board.piece));
        let with_gifts = move |pose| gifts.iter().map(move |gift| Action { gift, pose });
        poses.into_iter().flatten().flat_map(with_gifts)
    }

    /// Checks one player's action, which never depends on the other's.
    ///
    /// # Errors
    ///
    /// Names the first rule, in the judge's order, that it breaks.
    pub fn check(&self, colour: Colour, action: Action) -> Result<(), IllegalAction> {
        let board = self.board(colour);
        let verdict = if self.ending.is_some() {
            Err(BrokenRule::GameOver)
        } else if self.board(!colour).supply.allowed().contains(action.gift) {
            board.field.check(board.piece, action.pose)
        } else {
            Err(BrokenRule::PieceCount(action.gift))
        };
        verdict.map_err(|rule| IllegalAction { colour, action, rule })
    }

    /// Plays a turn if both actions are legal.
    ///
    /// # Errors
    ///
    /// Names the rule broken, by Red if by both. The position is then unchanged.
    pub fn try_play(&mut self, turn: Turn) -> Result<(), IllegalAction> {
        self.check(Colour::Red, turn.red)?;
        self.check(Colour::Blue, turn.blue)?;
        self.play_unchecked(turn);
        Ok(())
    }

    /// Plays a turn as the judge does: an illegal action forfeits the game, and so does `None`,
    /// which stands for a crash, a timeout or an unreadable answer. The other player's piece is
    /// still placed and scored. A finished game stays as it is.
    pub fn judge(&mut self, red: Option<Action>, blue: Option<Action>) {
        if self.ending.is_some() {
            return;
        }
        let legal = |colour, action: Option<_>| action.filter(|&a| self.check(colour, a).is_ok());
        let actions = [legal(Colour::Red, red), legal(Colour::Blue, blue)];
        if let [Some(red), Some(blue)] = actions {
            return self.play_unchecked(Turn { red, blue });
        }
        for (board, action) in self.boards.iter_mut().zip(actions) {
            if let Some(action) = action {
                (*board, _) = board.place(action.pose, self.rules);
            }
        }
        self.ending = Who::of(&actions, Option::is_none).map(Ending::Forfeit);
    }

    /// Plays a turn that is known to be legal. An illegal one gives a meaningless position.
    pub fn play_unchecked(&mut self, turn: Turn) {
        let (red, to_blue) = self.boards[0].place(turn.red.pose, self.rules);
        let (blue, to_red) = self.boards[1].place(turn.blue.pose, self.rules);
        let (red, blue) = (red.give(turn.blue.gift), blue.give(turn.red.gift));
        (self.boards, self.ending) = match [red.receive(to_red), blue.receive(to_blue)] {
            [Some(red), Some(blue)] => ([red, blue], standstill(&[red, blue])),
            raised => ([red, blue], Who::of(&raised, Option::is_none).map(Ending::Overflow)),
        };
    }

    /// A hash of the whole position, the same on every machine.
    pub fn key(&self) -> u64 {
        let who = |who| match who {
            Who::Only(colour) => colour as u64,
            Who::Both => 2,
        };
        // The other endings follow from the boards.
        let ending = match self.ending {
            Some(Ending::Forfeit(players)) => 1 + who(players),
            Some(Ending::Overflow(players)) => 4 + who(players),
            _ => 0,
        };
        key::of([self.boards[0].key(), self.boards[1].key(), ending << 8 | self.rules as u64])
    }
}

/// The start with piece 0 under the live rules.
impl Default for Position {
    fn default() -> Self {
        Self::new(Piece::L, Rules::default())
    }
}

/// The ending that keeps these boards from another turn, if any does.
pub(crate) fn standstill(boards: &[Board; 2]) -> Option<Ending> {
    // Both have had as many pieces, so their supplies run out together.
    let exhausted = || boards[0].supply.allowed().is_empty().then_some(Ending::TurnLimit);
    Who::of(boards, Board::is_blocked).map(Ending::Blocked).or_else(exhausted)
}
