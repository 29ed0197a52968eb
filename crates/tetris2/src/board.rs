//! One player's side of the game.

use crate::{Field, Piece, Pose, Rows, Supply, key};

/// The points for clearing none to four rows.
const POINTS: [u16; 5] = [0, 1, 3, 5, 7];

/// The streak from which a clear sends an extra row.
const COMBO_STREAK: u16 = 3;

/// Which version of the game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// `combo`, the live game: clearing on three or more turns running sends an extra row.
    #[default]
    Combo,
    /// `no-combo`, the rules as first published.
    NoCombo,
}

/// One player's field, piece in hand, supply, streak and points.
///
/// A turn is [`place`](Self::place), [`receive`](Self::receive) and [`give`](Self::give). They are
/// apart so that a search can play one board against the worst pieces:
///
/// ```
/// use tilewright_tetris2::{Board, Piece, Rules};
///
/// fn survives(board: &Board, pieces: u32) -> bool {
///     let poses = board.field().distinct_placements(board.piece());
///     pieces == 0
///         || poses.into_iter().any(|pose| {
///             let (placed, _sent) = board.place(pose, Rules::Combo);
///             let gifts = placed.supply().allowed();
///             gifts.iter().all(|gift| survives(&placed.give(gift), pieces - 1))
///         })
/// }
///
/// assert!(survives(&Board::new(Piece::S), 3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) field: Field,
    pub(crate) piece: Piece,
    pub(crate) supply: Supply,
    pub(crate) streak: u16,
    pub(crate) points: u16,
}

impl Board {
    /// An empty board, with the first piece in hand.
    pub fn new(first: Piece) -> Self {
        let supply = Supply::default().with(first);
        Self { field: Field::EMPTY, piece: first, supply, streak: 0, points: 0 }
    }

    /// The filled cells.
    #[inline]
    pub const fn field(&self) -> &Field {
        &self.field
    }

    /// The piece given last, which is the one to place.
    #[inline]
    pub const fn piece(&self) -> Piece {
        self.piece
    }

    /// The pieces given so far, which settle what may be given next.
    #[inline]
    pub const fn supply(&self) -> Supply {
        self.supply
    }

    /// On how many turns running, up to the last, rows were cleared.
    #[inline]
    pub const fn streak(&self) -> u16 {
        self.streak
    }

    /// The points, which decide the game if both players fall on one turn.
    #[inline]
    pub const fn points(&self) -> u16 {
        self.points
    }

    /// Whether the piece in hand has no placement.
    #[inline]
    pub fn is_blocked(&self) -> bool {
        self.field.is_blocked(self.piece)
    }

    /// Places the piece in hand, clears and scores. Returns the board, and the rows for the
    /// opponent with any combo row. An illegal pose gives a meaningless result.
    #[inline]
    #[must_use]
    pub fn place(&self, pose: Pose, rules: Rules) -> (Self, Rows) {
        let (field, mut sent) = self.field.place(self.piece, pose);
        let points = self.points.saturating_add(POINTS[sent.len()]);
        let streak = if sent.is_empty() { 0 } else { self.streak.saturating_add(1) };
        if streak >= COMBO_STREAK && rules == Rules::Combo {
            sent.push_under(sent.cells(), 1);
        }
        (Self { field, streak, points, ..*self }, sent)
    }

    /// The board with `rows` pushed in underneath, or `None` if it overflows.
    #[inline]
    #[must_use]
    pub fn receive(&self, rows: Rows) -> Option<Self> {
        self.field.receive(rows).map(|field| Self { field, ..*self })
    }

    /// The board with `piece` in hand and counted. The supply should allow it.
    #[inline]
    #[must_use]
    pub const fn give(&self, piece: Piece) -> Self {
        Self { piece, supply: self.supply.with(piece), ..*self }
    }

    /// A hash of the whole board, the same on every machine.
    #[inline]
    pub fn key(&self) -> u64 {
        let [a, b, c, d] = self.field.cells().0;
        let mut pieces = [self.piece as u8; 8];
        pieces[..7].copy_from_slice(&self.supply.counts());
        let score = u64::from(self.streak) << 16 | u64::from(self.points);
        key::of([a, b, c, d, u64::from_le_bytes(pieces), score])
    }
}
