//! The notation of the ICFPT contests for Blokus Duo: `55u0` is a column, a row from the top, a
//! piece and its orientation.

use anyhow::{Context, Result};
use tilewright_engine::text::without_comment;

use crate::{Bitboard, Cell, Duo, Move, Variant};

/// The pieces `a` to `u` in orientation 0, in rows from the top. The move names the cell `o`.
const PIECES: [&str; 21] = [
    "o",
    "o/#",
    "#/o/#",
    "#./o#",
    "#/o/#/#",
    ".#/.o/##",
    "#./o#/#.",
    "o#/##",
    "#o./.##",
    "#/#/o/#/#",
    ".#/.#/.o/##",
    ".#/.#/#o/#.",
    ".#/#o/##",
    "##/.o/##",
    "#./o#/#./#.",
    ".#./.o./###",
    "#../#../o##",
    "##./.o#/..#",
    "#../#o#/..#",
    "#../#o#/.#.",
    ".#./#o#/.#.",
];

const PASSES: [&str; 2] = ["0000", "----"];

/// The moves of a game, if the text begins as one in this notation.
pub fn read<V: Variant>(text: &str) -> Option<Result<Vec<Move<V>>>> {
    let mut words = (text.lines().map(content))
        .flat_map(|line| line.split(is_gap))
        .filter(|word| !word.is_empty())
        .peekable();
    Code::read(words.peek()?).filter(|_| V::NAME == Duo::NAME)?;
    let read_move = |(number, word): (usize, &str)| {
        if PASSES.contains(&word) {
            return Ok(Move::PASS);
        }
        let code =
            Code::read(word).with_context(|| format!("move {number} is not a code like 55u0"))?;
        code.placement().with_context(|| format!("move {number}, {word}, leaves the board"))
    };
    Some((1..).zip(words).map(read_move).collect())
}

/// The line without its comment, unless that could be a code with `#` for its column.
fn content(line: &str) -> &str {
    let content = without_comment(line);
    let word = line[content.len()..].split(is_gap).next().unwrap_or_default();
    if Code::read(&word.replacen('#', "1", 1)).is_some() { line } else { content }
}

fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | '/')
}

struct Code {
    /// From 0, at the top left.
    centre: (i32, i32),
    picture: &'static str,
    orientation: u32,
}

impl Code {
    fn read(word: &str) -> Option<Self> {
        let &[column, row, piece, orientation] = word.as_bytes() else { return None };
        let digit = |byte: u8, radix| char::from(byte).to_digit(radix);
        let from_zero = |byte| Some(digit(byte, 16)?.checked_sub(1)? as i32);
        Some(Self {
            centre: (from_zero(column)?, from_zero(row)?),
            picture: PIECES.get(digit(piece, 36)?.checked_sub(10)? as usize)?,
            orientation: digit(orientation, 8)?,
        })
    }

    /// Each second orientation turns the piece clockwise, and an odd one then mirrors it.
    fn placement<V: Variant>(&self) -> Option<Move<V>> {
        let rows = (0..).zip(self.picture.split('/'));
        let marks =
            rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| (x, y, mark)));
        let (centre_x, centre_y, _) = marks.clone().find(|&(.., mark)| mark == 'o')?;
        let mut cells = Bitboard::EMPTY;
        for (x, y, _) in marks.filter(|&(.., mark)| mark != '.') {
            let turn = |(x, y): (i32, i32), _| (-y, x);
            let (x, y) = (0..self.orientation / 2).fold((x - centre_x, y - centre_y), turn);
            let column = self.centre.0 + if self.orientation % 2 == 1 { -x } else { x };
            let row = i32::from(V::SIZE) - 1 - (self.centre.1 + y);
            cells |= Cell::new(column.try_into().ok()?, row.try_into().ok()?)?.into();
        }
        Move::from_cells(cells)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_codes_reach_every_orientation_of_every_piece() {
        let codes =
            ('a'..='u').flat_map(|piece| (0..8).map(move |turn| format!("77{piece}{turn} ")));
        let moves = read::<Duo>(&codes.collect::<String>()).unwrap().unwrap();
        let shape = |mv: &Move<Duo>| {
            let cells = || mv.cells().map(|cell| (cell.column(), cell.row()));
            let (left, low) = cells().fold((99, 99), |(x, y), cell| (cell.0.min(x), cell.1.min(y)));
            cells().map(|(x, y)| (x - left, y - low)).collect::<Vec<_>>()
        };
        assert_eq!(moves.iter().map(shape).collect::<BTreeSet<_>>().len(), 91);
    }

    #[test]
    fn a_piece_is_turned_before_it_is_mirrored() {
        let moves = read::<Duo>("55d0 55d1 55d2 55d3").unwrap().unwrap();
        let expected = ["e10,f10,e11", "d10,e10,e11", "e9,e10,f10", "e9,d10,e10"];
        assert_eq!(moves, expected.map(|cells| cells.parse().unwrap()));
    }
}
