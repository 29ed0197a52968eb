//! What can be wrong with a record, and where.

/// The most bytes that a record may have.
pub const MAX_BYTES: usize = 4 << 20;

/// The most nodes that the records of a file may have together.
pub const MAX_NODES: usize = 100_000;

/// The most parentheses that may be open at once.
pub const MAX_DEPTH: usize = 500;

/// A fault in a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {fault}", .place.line, .place.column)]
pub struct ReadError {
    place: Place,
    fault: Fault,
}

impl ReadError {
    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// Its column, in characters from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }
}

/// A property name that is malformed, or that only the rules may set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} cannot hold information: use capitals and digits that name no move, setup or rule")]
pub struct ReservedName(pub(super) String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) line: usize,
    pub(super) column: usize,
}

impl Place {
    pub(super) const START: Self = Self { line: 1, column: 1 };

    pub(super) fn error(self, fault: Fault) -> ReadError {
        ReadError { place: self, fault }
    }

    /// The rules' own objection to what stands here.
    pub(super) fn refusal(self, objection: &impl ToString) -> ReadError {
        self.error(Fault::Refused(objection.to_string()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("the record has {0} bytes, and the limit is {MAX_BYTES}")]
    TooLong(usize),
    #[error("variations are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the record has more than {MAX_NODES} nodes")]
    TooManyNodes,
    #[error("expected {expected}, found {found:?}")]
    Unexpected { expected: &'static str, found: char },
    #[error("expected {0}, but the record ends")]
    CutShort(&'static str),
    #[error("this value has no closing `]`")]
    OpenValue,
    #[error("the node has {0} twice")]
    Repeated(String),
    #[error("the first node has no GM to name the game")]
    NoGame,
    #[error("the game {0:?} is not Blokus, Blokus Duo or Blokus Two-Player")]
    UnknownGame(String),
    #[error("the record is of {found:?}, not {expected:?}")]
    OtherGame { found: String, expected: &'static str },
    #[error("{name} is for a colour that {game} does not have")]
    OtherColour { name: String, game: &'static str },
    #[error("{0} seems to hold a move, but names no colour")]
    UnknownMover(String),
    #[error("the node has a second move")]
    SecondMove,
    #[error("there is no piece on exactly {0} to remove")]
    NoPiece(String),
    #[error("{0} has pieces left, so its monomino did not come last")]
    PiecesLeft(char),
    #[error("{early} moves out of turn, while {skipped} can place a piece")]
    OutOfTurn { early: char, skipped: char },
    #[error("{0}")]
    Refused(String),
}
