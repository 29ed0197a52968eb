//! What `perft` counts in Tetris2.

use std::fmt;
use std::str::FromStr;

use tilewright_engine::{Game, Notation};

use crate::{BrokenRule, Field, ParseError, Piece, Pose};

/// One field, and some pieces to place on it in turn. It is what `perft` counts.
///
/// Its line is the field, a space and the pieces' letters.
///
/// ```
/// let drops: tilewright::tetris2::Drops = "######.... OI".parse()?;
/// assert_eq!(tilewright::perft(&drops, 1), 36);
/// # Ok::<(), tilewright::tetris2::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drops {
    field: Field,
    /// A number from 1 to 7 in each three bits, with the next piece lowest.
    pieces: u64,
}

impl Drops {
    /// The most pieces that it holds.
    pub const LONGEST: u32 = u64::BITS / 3;

    /// The field with the first [`LONGEST`](Self::LONGEST) of these pieces.
    pub fn new(field: Field, pieces: impl IntoIterator<Item = Piece>) -> Self {
        let bits = |(ahead, piece)| (piece as u64 + 1) << (3 * ahead);
        Self { field, pieces: (0..Self::LONGEST).zip(pieces).map(bits).sum() }
    }

    /// The field.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The pieces, with the next one first.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        (0..Self::LONGEST).map_while(|ahead| self.piece(ahead))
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
        write!(f, "{} {}", self.field, self.pieces().map(Piece::letter).collect::<String>())
    }
}

impl FromStr for Drops {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (field, pieces) = text.trim().split_once(' ').unwrap_or((text, ""));
        let pieces = read_pieces(pieces)?;
        if pieces.len() > Self::LONGEST as usize {
            let cause =
                format!("it has {} pieces, and the most is {}", pieces.len(), Self::LONGEST);
            return Err(ParseError::new(text, "a field with its pieces", cause));
        }
        Ok(Self::new(field.parse()?, pieces))
    }
}

impl Notation for Drops {
    type IllegalMove = BrokenRule;

    const NAME: &'static str = "tetris2";
    const SIDES: &'static [&'static str] = &["red"];

    fn try_after(&self, pose: Pose) -> Result<Self, BrokenRule> {
        let piece = self.piece(0).ok_or(BrokenRule::GameOver)?;
        self.field.check(piece, pose).map(|()| self.after(pose))
    }

    fn ending_name(&self) -> Option<&'static str> {
        (self.count_moves() == 0).then_some(if self.pieces == 0 { "placed" } else { "blocked" })
    }

    fn diagram(&self) -> String {
        let field = self.field.to_string();
        let rows = field.rsplit('/').enumerate().map(|(y, row)| format!("{:2} {row}\n", y + 1));
        rows.fold("   1234567890".to_owned(), |below, row| row + &below)
    }
}

/// Each piece is a digit or a letter, with or without commas and spaces between.
pub(crate) fn read_pieces(text: &str) -> Result<Vec<Piece>, ParseError> {
    let symbols = text.chars().filter(|&symbol| symbol != ',' && !symbol.is_whitespace());
    symbols.map(|symbol| symbol.to_string().parse()).collect()
}

#[test]
fn no_piece_is_dropped_from_the_text() {
    let read = |count| format!("{} {}", Field::default(), "T".repeat(count)).parse::<Drops>();
    assert_eq!(read(21).unwrap().pieces().count(), 21);
    assert!(read(22).unwrap_err().to_string().contains("22 pieces"));
}
