//! A broken promise, and how it is told.

use std::fmt;

use crate::{Game, Notation};

/// A promise that a game makes. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contract {
    /// Each move has an index of its own, in range, from which it can be had again.
    MoveIndices,
    /// All the ways to list, count and test moves agree.
    LegalMoves,
    /// The distinct moves reach all that the legal ones do, up to symmetry.
    DistinctMoves,
    /// Positions with one key are alike in all that bears on the rest of the game.
    Keys,
    /// The sides move strictly in turn, unless the game says that one may move twice.
    Turns,
    /// No position comes back, unless the game says that this draws.
    Repetition,
    /// A margin is given everywhere or nowhere, and agrees with the outcome.
    Margin,
    /// The bounds, skipped moves, priorities and symmetric keys are true.
    SearchHints,
    /// A game has an outcome and an ending's name exactly when it has no legal move.
    Ending,
    /// A game lasts no longer than it says.
    PliesLeft,
    /// Positions and moves read back as they were written.
    Text,
    /// A position's image has the images of its moves, and the same future.
    Symmetries,
}

impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::MoveIndices => "each move must have an index of its own, below MOVE_INDICES",
            Self::LegalMoves => "every method must agree with for_each_move on the legal moves",
            Self::DistinctMoves => "the distinct moves must stand for all the legal ones",
            Self::Symmetries => "a symmetry must keep the rules",
            Self::Keys => "the key must cover everything that bears on the rest of the game",
            Self::Turns => "the sides must alternate, with a forced pass as a move, unless MAY_MOVE_TWICE is set",
            Self::Repetition => "no position may come back without REPETITION_DRAWS or plies_to_draw",
            Self::Margin => "the margin must be the mover's lead in every position, within ±30,000",
            Self::SearchHints => "what a game tells the search must be true",
            Self::Ending => "a game must be over exactly when it has no legal move",
            Self::PliesLeft => "plies_left must fall with every move",
            Self::Text => {
                "a position must be one line and a move one word, and both must read back"
            }
        })
    }
}

/// A broken [`Contract`], with what went wrong, the position and the moves that led to it.
///
/// `Debug` prints the same as `Display`, so that an `unwrap` in a test is readable.
#[derive(Clone, PartialEq, Eq)]
pub struct Violation {
    contract: Contract,
    detail: String,
    position: String,
    moves: Vec<String>,
}

impl Violation {
    /// The promise that was broken.
    pub fn contract(&self) -> Contract {
        self.contract
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { contract, detail, position, moves } = self;
        let moves = if moves.is_empty() { "none".to_owned() } else { moves.join(" ") };
        write!(f, "{contract}, but {detail}\nmoves from the start: {moves}\nposition: {position}")
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Violation {}

/// A [`Violation`] that does not yet say where it was found.
pub(super) struct Failure(pub(super) Contract, pub(super) String);

/// Returns a [`Failure`] of the contract, with the formatted detail, unless the condition holds.
macro_rules! require {
    ($condition:expr, $contract:ident, $($detail:tt)+) => {
        if !$condition {
            return Err(Failure(Contract::$contract, format!($($detail)+)));
        }
    };
}
pub(super) use require;

/// Writes positions and moves, as well as the game's traits allow.
pub(super) struct Printer<G: Game> {
    pub(super) position: fn(&G) -> String,
    pub(super) mv: fn(G::Move) -> String,
}

impl<G: Game> Printer<G> {
    pub(super) fn by_debug() -> Self {
        Self { position: |position| format!("{position:?}"), mv: |mv| format!("{mv:?}") }
    }

    pub(super) fn by_notation() -> Self
    where
        G: Notation,
    {
        Self {
            position: |position| format!("{position}\n{}", position.diagram().trim_end()),
            mv: |mv| mv.to_string(),
        }
    }

    pub(super) fn violation(
        &self,
        failure: Failure,
        position: &G,
        played: &[G::Move],
    ) -> Violation {
        let Failure(contract, detail) = failure;
        let moves = played.iter().copied().map(self.mv).collect();
        Violation { contract, detail, position: (self.position)(position), moves }
    }
}
