//! What the rules refuse.

use crate::{Bitboard, Cell, Colour, Move, Piece, Variant};

/// A move that a colour may not make, or a piece that it may not be given in a setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is illegal for {colour}: {rule}")]
#[non_exhaustive]
pub struct IllegalMove<V: Variant> {
    /// The move.
    pub mv: Move<V>,
    /// The colour that tried it.
    pub colour: Colour<V>,
    /// The first rule that it breaks.
    pub rule: BrokenRule<V>,
}

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BrokenRule<V: Variant> {
    /// No colour can place a piece.
    #[error("the game is over")]
    GameOver,
    /// Only a colour that can place nothing may pass.
    #[error("a colour that can place a piece must do so")]
    NeedlessPass,
    /// A setup is made of pieces.
    #[error("a setup cannot hold a pass")]
    PassInSetup,
    /// Each piece is played once.
    #[error("its piece {0} is already on the board")]
    PiecePlayed(Piece),
    /// A piece goes on empty cells only.
    #[error("{0} is occupied")]
    Occupied(Cell<V>),
    /// Pieces of one colour never meet along an edge.
    #[error("{0} shares an edge with the same colour")]
    SharesEdge(Cell<V>),
    /// A colour's first piece covers one of these start squares.
    #[error("the first piece must cover {}", alternatives(*.0))]
    MissesStart(Bitboard<V>),
    /// Every later piece meets its own colour at a corner.
    #[error("it meets no piece of the same colour at a corner")]
    MissesCorner,
}

fn alternatives<V: Variant>(cells: Bitboard<V>) -> String {
    cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>().join(" or ")
}
