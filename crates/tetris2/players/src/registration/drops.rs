//! What `perft` counts in Tetris2.

use std::fmt;

use anyhow::{Result, ensure};
use tilewright_catalogue::{Flags, PerftTree};
use tilewright_engine::Game;
use tilewright_engine::phrases::counted;

use crate::{Colour, Field, Piece, Pose, Tetris2Contest};

/// The poses of a sequence of pieces, on Red's field alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drops {
    field: Field,
    /// A number from 1 to 7 in each three bits, with the next piece lowest.
    pieces: u64,
}

impl Drops {
    const LONGEST: u32 = u64::BITS / 3;

    pub(super) fn tree(
        Tetris2Contest(position): &Tetris2Contest,
        depth: u32,
        flags: &Flags,
    ) -> Result<PerftTree> {
        let board = position.board(Colour::Red);
        let pieces = flags.get("pieces").map_or(Ok(vec![board.piece()]), read_pieces)?;
        let known = counted(pieces.len(), "piece");
        ensure!(
            depth as usize <= pieces.len(),
            "the depth is {depth}, but the sequence has {known}"
        );
        ensure!(depth <= Self::LONGEST, "the depth may be at most {}", Self::LONGEST);
        let pieces =
            pieces[..depth as usize].iter().rfold(0, |bits, &piece| bits << 3 | (piece as u64 + 1));
        Ok(PerftTree::new(Self { field: *board.field(), pieces }, |drops| {
            drops.field.to_string().replace('/', "\n")
        }))
    }

    #[inline]
    fn piece(&self, ahead: u32) -> Option<Piece> {
        Piece::new(((self.pieces >> (3 * ahead)) as u8 & 7).checked_sub(1)?)
    }
}

impl Game for Drops {
    type Move = Pose;

    const MOVE_INDICES: usize = Pose::INDICES;

    fn move_index(pose: Pose) -> u16 {
        pose.index()
    }

    fn move_at(index: u16) -> Option<Pose> {
        Pose::from_index(index)
    }

    fn for_each_move(&self, visit: impl FnMut(Pose)) {
        if let Some(piece) = self.piece(0) {
            self.field.placements(piece).into_iter().for_each(visit);
        }
    }

    fn after(&self, pose: Pose) -> Self {
        let field = self.piece(0).map_or(self.field, |piece| self.field.place(piece, pose).0);
        Self { field, pieces: self.pieces >> 3 }
    }

    fn key(&self) -> u64 {
        self.field.key() ^ self.pieces
    }

    fn count_moves(&self) -> usize {
        self.piece(0).map_or(0, |piece| self.field.placements(piece).len())
    }
}

impl fmt::Display for Drops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = (0..Self::LONGEST).map_while(|ahead| self.piece(ahead)).map(Piece::letter);
        write!(f, "{} {}", self.field, pieces.collect::<String>())
    }
}

/// Each piece is a digit or a letter, with or without commas and spaces between.
fn read_pieces(text: &str) -> Result<Vec<Piece>> {
    let symbols = text.chars().filter(|&symbol| symbol != ',' && !symbol.is_whitespace());
    Ok(symbols.map(|symbol| symbol.to_string().parse()).collect::<Result<_, _>>()?)
}
