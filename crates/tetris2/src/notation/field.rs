//! A field as rows of `#` and `.`.

use std::fmt;
use std::str::FromStr;

use super::{Cause, ParseError, parse};
use crate::{Bitboard, Cell, Field, HEIGHT, WIDTH};

pub(super) fn draw_row(cells: Bitboard, y: u8) -> String {
    (1..=WIDTH).map(|x| if cells.contains(Cell::at(x, y)) { '#' } else { '.' }).collect()
}

/// The rows from the highest that has a cell down to row 1, joined by `/`.
impl fmt::Display for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = (1..=self.height().max(1)).rev().map(|y| draw_row(*self, y)).collect();
        f.pad(&rows.join("/"))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells().fmt(f)
    }
}

/// Reads up to 20 rows, parted by `/` or line ends. The last is row 1.
impl FromStr for Field {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a field", read_field)
    }
}

pub(super) fn read_field(text: &str) -> Result<Field, Cause> {
    let mut cells = Bitboard::EMPTY;
    for (y, row) in (1..).zip(text.rsplit(['/', '\n']).map(str::trim)) {
        if y > HEIGHT {
            return Err(format!("there are more than {HEIGHT} rows"));
        }
        let length = row.chars().count();
        if length != WIDTH.into() {
            return Err(format!("row {y} from the bottom has {length} cells, not {WIDTH}"));
        }
        for (cell, symbol) in (1..=WIDTH).map(|x| Cell::at(x, y)).zip(row.chars()) {
            match symbol {
                '#' => cells = cells.with(cell),
                '.' => {}
                _ => return Err(format!("cell {cell} is {symbol:?}, not '#' or '.'")),
            }
        }
    }
    Field::new(cells).map_err(|error| error.to_string())
}
