//! The tree that `perft` counts in Tetris2.

use anyhow::{Result, ensure};
use tilewright_catalogue::{Flags, PerftTree};
use tilewright_engine::Notation;
use tilewright_engine::phrases::counted;

use crate::drops::read_pieces;
use crate::{Colour, Drops, Tetris2Contest};

/// The poses of a sequence of pieces, on Red's field alone.
pub(super) fn tree(
    Tetris2Contest(position): &Tetris2Contest,
    depth: u32,
    flags: &Flags,
) -> Result<PerftTree> {
    let board = position.board(Colour::Red);
    let pieces = flags.get("pieces").map_or(Ok(vec![board.piece()]), read_pieces)?;
    let known = counted(pieces.len(), "piece");
    ensure!(depth as usize <= pieces.len(), "the depth is {depth}, but the sequence has {known}");
    ensure!(depth <= Drops::LONGEST, "the depth may be at most {}", Drops::LONGEST);
    let drops = Drops::new(*board.field(), pieces.into_iter().take(depth as usize));
    Ok(PerftTree::new(drops, Drops::diagram))
}
