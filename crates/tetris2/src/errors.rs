//! What the rules refuse.

use crate::{Action, Cell, Colour, Piece};

/// An action that breaks a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{colour}'s {action} is illegal: {rule}")]
#[non_exhaustive]
pub struct IllegalAction {
    /// Who tried it.
    pub colour: Colour,
    /// The action.
    pub action: Action,
    /// The rule that it breaks.
    pub rule: BrokenRule,
}

/// The ways to break a rule, in the order in which they are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BrokenRule {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The piece-count rule forbids this gift: the judge's `BLOCK_RESTRICTION_VIOLATED`.
    #[error("the piece-count rule forbids giving piece {} ({})", .0, .0.letter())]
    PieceCount(Piece),
    /// Part of the piece is outside the field: the judge's `LAST_POS_INVALID`.
    #[error("the piece sticks out of the field")]
    Outside,
    /// The piece covers this filled cell: `LAST_POS_INVALID` too.
    #[error("cell {0} is occupied")]
    Occupied(Cell),
    /// The pose fits, but is out of reach: the judge's `NO_ROUTE`.
    #[error("no route from the top leads to that pose")]
    NoRoute,
    /// The piece could fall further: the judge's `LAST_POS_NOT_ON_GROUND`.
    #[error("the piece rests on nothing")]
    NotGrounded,
}

/// A field may not have this row full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {0} is full, and would have been cleared")]
pub struct FullRow(pub u8);
