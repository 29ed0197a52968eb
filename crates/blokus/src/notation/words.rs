//! Cells, colours and moves, in Pentobi's notation.

use std::fmt;
use std::str::FromStr;

use super::excerpt;
use crate::{Bitboard, Cell, Classic, Colour, Move, Variant};

/// Text that names no cell of the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a cell from a1 to {}{size}", column_letter(.size - 1))]
pub struct ParseCellError {
    text: String,
    size: u8,
}

/// Text that names no colour of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not one of the colours {known:?}")]
pub struct ParseColourError {
    text: String,
    known: &'static [char],
}

/// Text that is no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a move: {fault}")]
pub struct ParseMoveError {
    text: String,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Cell(#[from] ParseCellError),
    #[error("it names {0} twice")]
    Repeated(String),
    #[error("it has {0} cells, and a piece has at most 5")]
    TooLarge(usize),
    #[error("its cells are not joined by their edges")]
    Scattered,
}

pub(super) fn column_letter(column: u8) -> char {
    (b'a' + column).into()
}

impl<V: Variant> fmt::Display for Cell<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_letter(self.column()), self.row() + 1)
    }
}

impl<V: Variant> FromStr for Cell<V> {
    type Err = ParseCellError;

    fn from_str(text: &str) -> Result<Self, ParseCellError> {
        let read = |word: &str| {
            let [letter, b'1'..=b'9', ..] = word.as_bytes() else { return None };
            let row: u8 = word.get(1..)?.parse().ok()?;
            Self::new(letter.to_ascii_lowercase().checked_sub(b'a')?, row - 1)
        };
        read(text.trim()).ok_or_else(|| ParseCellError { text: excerpt(text), size: V::SIZE })
    }
}

impl<V: Variant> fmt::Display for Colour<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.symbol().fmt(f)
    }
}

/// Reads a colour's symbol or its name.
impl<V: Variant> FromStr for Colour<V> {
    type Err = ParseColourError;

    fn from_str(text: &str) -> Result<Self, ParseColourError> {
        let word = text.trim();
        let names = if V::SIDES.len() == Self::COUNT { V::SIDES } else { Classic::SIDES };
        // Pentobi also calls Duo's colours so.
        let others: &[&str] = if Self::COUNT == 2 { &["blue", "green"] } else { &[] };
        let mut known = Self::all().zip(names).chain(Self::all().zip(others));
        let by_name = known.find(|(_, name)| name.eq_ignore_ascii_case(word));
        let by_symbol = word.parse().ok().and_then(Self::from_symbol);
        let colour = by_symbol.or(by_name.map(|(colour, _)| colour));
        colour.ok_or_else(|| ParseColourError { text: excerpt(text), known: V::COLOURS })
    }
}

impl<V: Variant> fmt::Display for Move<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PASS {
            return f.pad("pass");
        }
        f.pad(&self.cells().map(|cell| cell.to_string()).collect::<Vec<_>>().join(","))
    }
}

impl<V: Variant> FromStr for Move<V> {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        if text.trim().eq_ignore_ascii_case("pass") {
            return Ok(Self::PASS);
        }
        read_placement(text).map_err(|fault| ParseMoveError { text: excerpt(text), fault })
    }
}

fn read_placement<V: Variant>(text: &str) -> Result<Move<V>, Fault> {
    let mut cells = Bitboard::EMPTY;
    for word in text.split(',') {
        let cell: Cell<V> = word.parse()?;
        if cells.contains(cell) {
            return Err(Fault::Repeated(cell.to_string()));
        }
        cells |= cell.into();
    }
    match cells.count() as usize {
        ..=5 => Move::from_cells(cells).ok_or(Fault::Scattered),
        size => Err(Fault::TooLarge(size)),
    }
}
