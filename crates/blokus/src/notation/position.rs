//! A position as one line, and as a diagram.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::words::column_letter;
use super::{ParseColourError, excerpt};
use crate::{Bitboard, Cell, Colour, Move, Position, StartRule, Variant};

const MONOMINO_LAST: &str = "monomino-last=";

/// Text that is no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a position: {0}")]
pub struct ParsePositionError(Fault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("it needs the rows joined by `/`, a space, and the colour to move")]
    Incomplete,
    #[error("it has {found} rows, not {size}")]
    Rows { found: usize, size: u8 },
    #[error("row {row} has {found} cells, not {size}")]
    Columns { row: u8, found: usize, size: u8 },
    #[error("{cell} holds {found:?}, which is neither a colour nor `.`")]
    Symbol { cell: String, found: char },
    #[error("the region at {cell} has {size} cells, and a piece has at most 5")]
    TooLarge { cell: String, size: usize },
    #[error("{0}")]
    Setup(String),
    #[error(transparent)]
    Colour(#[from] ParseColourError),
    #[error("{0} has pieces left, so its monomino did not come last")]
    PiecesLeft(char),
    #[error("{0:?} is neither `any-corner` nor `{MONOMINO_LAST}COLOUR`")]
    Word(String),
}

impl<V: Variant> fmt::Display for Position<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in (0..V::SIZE).rev() {
            for column in 0..V::SIZE {
                f.write_char(self.colour_at(Cell::at(column, row)).map_or('.', Colour::symbol))?;
            }
            f.write_char(if row == 0 { ' ' } else { '/' })?;
        }
        write!(f, "{}", self.to_move())?;
        if self.start_rule() == StartRule::AnyCorner {
            write!(f, " {}", StartRule::ANY_CORNER)?;
        }
        let mut finishers = Colour::all().filter(|&colour| self.ended_with_monomino(colour));
        finishers.try_for_each(|colour| write!(f, " {MONOMINO_LAST}{colour}"))
    }
}

impl<V: Variant> FromStr for Position<V> {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Result<Self, ParsePositionError> {
        read_position(text).map_err(ParsePositionError)
    }
}

fn read_position<V: Variant>(text: &str) -> Result<Position<V>, Fault> {
    let mut words = text.split_whitespace();
    let (rows, mover) = words.next().zip(words.next()).ok_or(Fault::Incomplete)?;
    let any_corner = words.clone().any(|word| word == StartRule::ANY_CORNER);
    let mut position =
        Position::new(if any_corner { StartRule::AnyCorner } else { StartRule::Fixed });
    for (colour, cells) in Colour::all().zip(read_rows(rows)?) {
        for region in cells.regions() {
            let mv = Move::from_cells(region).ok_or_else(|| Fault::TooLarge {
                cell: region.iter().take(1).map(|cell| cell.to_string()).collect(),
                size: region.count() as usize,
            })?;
            position.add_piece(colour, mv).map_err(|error| Fault::Setup(error.to_string()))?;
        }
    }
    position.set_to_move(mover.parse()?);
    for word in words.filter(|&word| word != StartRule::ANY_CORNER) {
        let colour = word.strip_prefix(MONOMINO_LAST).ok_or_else(|| Fault::Word(excerpt(word)))?;
        let colour = colour.parse()?;
        if !position.pieces_left(colour).is_empty() {
            return Err(Fault::PiecesLeft(colour.symbol()));
        }
        position.set_monomino_last(colour, true);
    }
    Ok(position)
}

/// Each colour's cells.
fn read_rows<V: Variant>(rows: &str) -> Result<[Bitboard<V>; 4], Fault> {
    let (found, size) = (rows.split('/').count(), V::SIZE);
    if found != size.into() {
        return Err(Fault::Rows { found, size });
    }
    let mut cells = [Bitboard::EMPTY; 4];
    for (row, symbols) in (0..size).rev().zip(rows.split('/')) {
        let found = symbols.chars().count();
        if found != size.into() {
            return Err(Fault::Columns { row: row + 1, found, size });
        }
        for (column, found) in (0..size).zip(symbols.chars()).filter(|&(_, found)| found != '.') {
            let cell = Cell::at(column, row);
            let colour = Colour::<V>::from_symbol(found)
                .ok_or_else(|| Fault::Symbol { cell: cell.to_string(), found })?;
            cells[colour.index()] |= cell.into();
        }
    }
    Ok(cells)
}

/// The board with its coordinates and `+` on free start squares, then each colour's standing.
pub(crate) struct Diagram<'a, V: Variant>(pub(crate) &'a Position<V>);

impl<V: Variant> fmt::Display for Diagram<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(position) = self;
        let starts: Bitboard<V> = Colour::all()
            .filter_map(|colour| position.starts(colour))
            .flat_map(Bitboard::iter)
            .collect();
        for row in (0..V::SIZE).rev() {
            write!(f, "{:2}", row + 1)?;
            for cell in (0..V::SIZE).map(|column| Cell::at(column, row)) {
                let empty = if starts.contains(cell) { '+' } else { '.' };
                write!(f, " {}", position.colour_at(cell).map_or(empty, Colour::symbol))?;
            }
            writeln!(f)?;
        }
        write!(f, "  ")?;
        (0..V::SIZE).try_for_each(|column| write!(f, " {}", column_letter(column)))?;
        for colour in Colour::all() {
            write!(f, "\n{colour}: score {}", position.score(colour))?;
            for (index, piece) in position.pieces_left(colour).iter().enumerate() {
                write!(f, "{} {piece}", if index == 0 { ", holds" } else { "" })?;
            }
        }
        Ok(())
    }
}
