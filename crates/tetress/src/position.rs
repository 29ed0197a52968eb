//! A position, and the rules of play.

use std::cmp::Ordering;
use std::fmt;

use tilewright_core::{Outcome, Side};
use tilewright_simd::VectorPath;

use crate::board::Board;
use crate::{
    ACTION_LIMIT, Bitboard, Cell, Colour, IllegalMove, InvalidPosition, Mobility, Move, MoveSet,
    Reach, SIZE, kernels, zobrist,
};

/// The tokens on the board and the number of actions played. The default is the empty board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) key: u64,
}

/// The rule by which a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Before the action limit, the side to move had no legal action.
    Blocked {
        /// That side.
        loser: Colour,
    },
    /// Action 150 was played, and the tokens decide.
    ActionLimit {
        /// Red's tokens.
        red: u32,
        /// Blue's tokens.
        blue: u32,
    },
}

impl Ending {
    /// Who won.
    #[inline]
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Blocked { loser } => Outcome::Win((!loser).into()),
            Self::ActionLimit { red, blue } => match red.cmp(&blue) {
                Ordering::Greater => Outcome::Win(Side::First),
                Ordering::Less => Outcome::Win(Side::Second),
                Ordering::Equal => Outcome::Draw,
            },
        }
    }
}

impl Position {
    /// The position with these tokens after this many actions. Red moves after an even number.
    ///
    /// # Errors
    ///
    /// The colours overlap, a line is full, or there are more than 150 actions.
    pub fn new(red: Bitboard, blue: Bitboard, actions: u32) -> Result<Self, InvalidPosition> {
        if let Some(cell) = (red & blue).into_iter().next() {
            return Err(InvalidPosition::Overlap(cell));
        }
        let full = Bitboard::LINES.iter().position(|&line| line & (red | blue) == line);
        match full.map(|line| line as u8) {
            Some(row @ ..SIZE) => Err(InvalidPosition::FullRow(row)),
            Some(line) => Err(InvalidPosition::FullColumn(line - SIZE)),
            None if actions > ACTION_LIMIT => Err(InvalidPosition::TooManyActions(actions)),
            None => Ok(Self::from_valid(red, blue, actions)),
        }
    }

    pub(crate) fn from_valid(red: Bitboard, blue: Bitboard, actions: u32) -> Self {
        let (mover, opponent) = if actions.is_multiple_of(2) { (red, blue) } else { (blue, red) };
        Self { board: Board { mover, opponent, actions }, key: zobrist::key(red, blue, actions) }
    }

    /// The cells that hold this colour.
    #[inline]
    pub fn tokens(&self, colour: Colour) -> Bitboard {
        if colour == self.to_move() { self.board.mover } else { self.board.opponent }
    }

    /// The cells that hold no token.
    #[inline]
    pub fn empty_cells(&self) -> Bitboard {
        !self.board.occupied()
    }

    /// The colour of the token on `cell`, if there is one.
    pub fn colour_at(&self, cell: Cell) -> Option<Colour> {
        [Colour::Red, Colour::Blue].into_iter().find(|&colour| self.tokens(colour).contains(cell))
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Colour {
        if self.actions().is_multiple_of(2) { Colour::Red } else { Colour::Blue }
    }

    /// How many actions have been played.
    #[inline]
    pub fn actions(&self) -> u32 {
        self.board.actions
    }

    /// The mover's tokens less the opponent's.
    #[inline]
    pub fn lead(&self) -> i16 {
        self.board.lead()
    }

    /// The legal moves; none once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> MoveSet {
        if self.at_limit() { MoveSet::default() } else { kernels::legal_moves(&self.board) }
    }

    /// How many placements each side has, counted without listing them. The action limit is not
    /// taken into account.
    #[inline]
    pub fn mobility(&self) -> Mobility {
        kernels::mobility(VectorPath::active(), &self.board)
    }

    /// Each side's mobility, and the cells that its placements cover.
    #[inline]
    pub fn reach(&self) -> Reach {
        kernels::reach(VectorPath::active(), &self.board)
    }

    /// The same inside a vector kernel, given the mobility.
    #[inline(always)]
    pub fn reach_on<S: fearless_simd::Simd>(&self, simd: S, mobility: Mobility) -> Reach {
        kernels::reach_with(simd, &self.board, mobility)
    }

    /// The cells of the rows and columns that `mv` would fill, and so empty.
    #[inline]
    pub fn cleared_by(&self, mv: Move) -> Bitboard {
        self.board.cleared_by(mv)
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        if self.at_limit() {
            let [red, blue] = [Colour::Red, Colour::Blue].map(|colour| self.tokens(colour).count());
            return Some(Ending::ActionLimit { red, blue });
        }
        (!kernels::can_move(&self.board)).then(|| Ending::Blocked { loser: self.to_move() })
    }

    /// Plays a move.
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks, and leaves the position as it was.
    pub fn try_play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if self.allows(mv) {
            self.play_unchecked(mv);
            Ok(())
        } else if self.ending().is_some() {
            Err(IllegalMove::GameOver { mv })
        } else if let Some(cell) = (mv.mask() & self.board.occupied()).into_iter().next() {
            Err(IllegalMove::Occupied { mv, cell })
        } else {
            Err(IllegalMove::NotAdjacent { mv, colour: self.to_move() })
        }
    }

    /// Plays a move that is known to be legal.
    ///
    /// # Panics
    ///
    /// If it is not.
    #[track_caller]
    pub fn play(&mut self, mv: Move) {
        if let Err(illegal) = self.try_play(mv) {
            panic!("{illegal}");
        }
    }

    /// Plays a move without checking it. An illegal one gives a meaningless position.
    #[inline(always)]
    pub fn play_unchecked(&mut self, mv: Move) {
        let (before, mover) = (self.board, self.to_move());
        self.board = before.after(mv);
        self.key ^= zobrist::tokens(mover, mv.unsorted_cells())
            ^ zobrist::actions(before.actions)
            ^ zobrist::actions(self.board.actions);

        let cleared = before.cleared_by(mv);
        if !cleared.is_empty() {
            self.key ^= zobrist::tokens(mover, cleared & !before.opponent)
                ^ zobrist::tokens(!mover, cleared & before.opponent);
        }
    }

    #[inline]
    pub(crate) fn allows(&self, mv: Move) -> bool {
        let [foothold, _] = self.board.footholds();
        !self.at_limit()
            && (mv.mask() & self.board.occupied()).is_empty()
            && !(mv.mask() & foothold.neighbours()).is_empty()
    }

    #[inline]
    pub(crate) fn at_limit(&self) -> bool {
        self.actions() >= ACTION_LIMIT
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::from_valid(Bitboard::EMPTY, Bitboard::EMPTY, 0)
    }
}

impl fmt::Display for Position {
    /// Eleven rows joined by `/`, the side to move, and the actions played.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |colour| if colour == Colour::Red { "r" } else { "b" };
        for cell in Cell::all() {
            if cell.column() == 0 && cell.row() > 0 {
                f.write_str("/")?;
            }
            f.write_str(self.colour_at(cell).map_or(".", letter))?;
        }
        write!(f, " {} {}", letter(self.to_move()), self.actions())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
