//! Tetris2 as the core traits see it.

use tilewright_core::{Game, Notation, Outcome, Side, TwoPlayer};

use crate::{Action, Colour, Ending, IllegalAction, Piece, Pose, Position, Turn, key};

/// The game with each turn in two plies: one player commits to an action, then the other does, and
/// the turn is played. A move is then one [`Action`], of which there are few enough to index.
///
/// The legal games and their results are those of [`Position`]. But the second player could answer
/// what it cannot have seen, so show a player only the view that it [leads](Self::led_by).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sequential {
    pub(crate) position: Position,
    pub(crate) leader: Colour,
    /// The leader's action, while the other has yet to choose.
    pub(crate) committed: Option<Action>,
}

impl Sequential {
    /// The view in which `leader` chooses first on each turn.
    pub const fn led_by(position: Position, leader: Colour) -> Self {
        Self { position, leader, committed: None }
    }

    /// The position at the start of the turn, which is all that either player may know.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// Whose action comes next.
    #[inline]
    pub fn to_move(&self) -> Colour {
        if self.committed.is_none() { self.leader } else { !self.leader }
    }
}

/// Red leads.
impl From<Position> for Sequential {
    fn from(position: Position) -> Self {
        Self::led_by(position, Colour::Red)
    }
}

impl Default for Sequential {
    fn default() -> Self {
        Position::default().into()
    }
}

impl Game for Sequential {
    type Move = Action;

    const MOVE_INDICES: usize = Pose::INDICES * Piece::ALL.len();

    #[inline]
    fn move_index(action: Action) -> u16 {
        action.gift as u16 * Pose::INDICES as u16 + action.pose.index()
    }

    #[inline]
    fn move_at(index: u16) -> Option<Action> {
        let poses = Pose::INDICES as u16;
        let gift = Piece::new((index / poses) as u8)?;
        Some(Action { gift, pose: Pose::from_index(index % poses)? })
    }

    fn for_each_move(&self, visit: impl FnMut(Action)) {
        self.position.actions(self.to_move()).for_each(visit);
    }

    #[inline]
    fn after(&self, action: Action) -> Self {
        let mut next = *self;
        match (next.committed.take(), self.leader) {
            (None, _) => next.committed = Some(action),
            (Some(red), Colour::Red) => next.position.play_unchecked(Turn { red, blue: action }),
            (Some(blue), Colour::Blue) => next.position.play_unchecked(Turn { red: action, blue }),
        }
        next
    }

    fn key(&self) -> u64 {
        let committed = self.committed.map_or(u16::MAX, Self::move_index);
        key::of([self.position.key(), committed.into(), self.leader as u64])
    }

    fn count_moves(&self) -> usize {
        if self.position.ending().is_some() {
            return 0;
        }
        let [own, other] = [self.to_move(), !self.to_move()].map(|side| self.position.board(side));
        own.field().placements(own.piece()).len() * other.supply().allowed().len()
    }

    fn is_legal(&self, action: Action) -> bool {
        self.position.check(self.to_move(), action).is_ok()
    }

    fn distinct_moves(&self) -> Vec<Action> {
        let board = self.position.board(self.to_move());
        let distinct = board.field().distinct_placements(board.piece());
        self.position.actions(self.to_move()).filter(|a| distinct.contains(a.pose)).collect()
    }

    /// Twin poses share it.
    fn canonical_key(&self) -> u64 {
        let Some(Action { gift, pose }) = self.committed else { return self.key() };
        let cells = pose.mask(self.position.board(self.leader).piece()).unwrap_or_default();
        key::of([self.position.key(), key::of(cells.0), gift as u64, self.leader as u64])
    }
}

impl TwoPlayer for Sequential {
    #[inline]
    fn side_to_move(&self) -> Side {
        self.to_move().into()
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }
}

impl Notation for Sequential {
    type IllegalMove = IllegalAction;

    const ERRORS_NAME_THE_MOVE: bool = true;
    const NAME: &'static str = "tetris2";
    const SIDES: &'static [&'static str] = &["red", "blue"];

    fn try_after(&self, action: Action) -> Result<Self, IllegalAction> {
        self.position.check(self.to_move(), action).map(|()| self.after(action))
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.position.ending().map(Ending::name)
    }

    fn diagram(&self) -> String {
        self.position.diagram()
    }
}
