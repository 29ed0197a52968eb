//! Reading the cells of a board, however its rows are laid out.

use super::{ParsePositionError, excerpt};
use crate::{Bitboard, Cell, SIZE};

const SIDE: usize = SIZE as usize;

/// Each colour's tokens, not yet checked against the rules.
#[derive(Clone, Copy)]
pub(super) struct Tokens {
    pub red: Bitboard,
    pub blue: Bitboard,
}

impl Tokens {
    const NONE: Self = Self { red: Bitboard::EMPTY, blue: Bitboard::EMPTY };

    fn add_row(&mut self, row: usize, cells: &[&str]) -> Result<(), ParsePositionError> {
        if cells.len() != SIDE {
            return Err(ParsePositionError::RowLength { row, cells: cells.len() });
        }
        for (column, (&text, cell)) in cells.iter().zip(Cell::all().skip(row * SIDE)).enumerate() {
            match text {
                "r" | "R" => self.red |= Bitboard::from(cell),
                "b" | "B" => self.blue |= Bitboard::from(cell),
                "." | "" => {}
                _ => return Err(ParsePositionError::Cell { row, column, text: excerpt(text) }),
            }
        }
        Ok(())
    }
}

/// Reads rows joined by `/`.
pub(super) fn read_joined(rows: &str) -> Result<Tokens, ParsePositionError> {
    let count = rows.split('/').count();
    if count != SIDE {
        return Err(ParsePositionError::RowCount(count));
    }
    let mut tokens = Tokens::NONE;
    for (row, text) in rows.split('/').enumerate() {
        tokens.add_row(row, &characters(text))?;
    }
    Ok(tokens)
}

/// Reads one row from each numbered line, passing over titles, comments, rules and column numbers.
/// It also tells how many rows there are, since a CSV may stop after its last token.
pub(super) fn read_lines(lines: &[(usize, String)]) -> Result<(Tokens, usize), ParsePositionError> {
    let last = lines.iter().rfind(|(_, line)| could_be_row(line)).map(|(number, _)| *number);
    let lines: Vec<_> = lines.iter().filter(|(_, line)| !is_comment(line)).collect();
    let is_csv =
        lines.iter().any(|(_, line)| line.contains([',', ';']) && is_csv_row(&split(line)));
    let cells_of =
        |line| if is_csv { csv_row(line) } else { Some(split(line)).filter(|cells| is_row(cells)) };
    let rows: Vec<(usize, Vec<&str>)> =
        lines.iter().filter_map(|(number, line)| Some((*number, cells_of(line)?))).collect();
    // A file that spells out empty rows at its end has lost one somewhere if it is short, and so
    // may one in which we passed over a line.
    let stops_at_token = rows.last().is_some_and(|(_, cells)| !cells.concat().is_empty());
    match rows.len() {
        SIDE => {}
        count if count < SIDE && is_csv && stops_at_token && last == Some(count) => {}
        count if count > SIDE && count % SIDE == 0 => {
            return Err(ParsePositionError::SeveralBoards(count / SIDE));
        }
        count if count > SIDE && rows.iter().any(|(_, cells)| cells.concat().is_empty()) => {
            return Err(ParsePositionError::SpareRows(count));
        }
        count => return Err(ParsePositionError::RowCount(count)),
    }
    // If the first column of a table is blank as well, a spare cell could lie on either side.
    let starts_at_left = is_csv || rows.iter().any(|(_, cells)| !cells[0].is_empty());
    let mut tokens = Tokens::NONE;
    for (row, (line, cells)) in rows.iter().enumerate() {
        let cells = if starts_at_left { without_margins(row, cells) } else { cells };
        tokens.add_row(row, cells).map_err(|fault| fault.on_line(*line))?;
    }
    Ok((tokens, rows.len()))
}

/// A comment may hold a whole row, but a `#` in place of a row's first cell starts none.
pub(super) fn is_comment(line: &str) -> bool {
    let has_bad_cell = |cells: &[&str]| {
        cells.len() == SIDE
            && is_row(cells)
            && !matches!(cells[0], "#r" | "#R" | "#b" | "#B" | "#.")
    };
    line.trim_start().starts_with('#') && !has_bad_cell(&split(line))
}

/// Any line could be a short row with a slip in it, unless it is blank or a comment of words.
fn could_be_row(line: &str) -> bool {
    let first_cell = line.split([',', ';']).next().unwrap_or_default().trim();
    !(line.trim().is_empty() || (is_comment(line) && first_cell.contains(char::is_whitespace)))
}

/// Whether the cells are a row of the course's CSV, in which an empty cell is blank.
fn is_csv_row(cells: &[&str]) -> bool {
    is_row(cells) && !cells.contains(&".")
}

/// The cells of a line of the course's CSV, if it is a row. The course's reader ignores blank
/// fields, so a row may be short. Remarks beside the board are left out.
fn csv_row(line: &str) -> Option<Vec<&str>> {
    let mut cells: Vec<&str> = line.split([',', ';']).map(unquoted).collect();
    let is_remark = |cell: &&str| cell.chars().count() > 1;
    cells.truncate(SIDE + cells.iter().skip(SIDE).take_while(|cell| !is_remark(cell)).count());
    let is_token = matches!(cells[0], "r" | "R" | "b" | "B");
    if cells.len() < SIDE && (cells.len() > 1 || is_token) && !cells.iter().any(is_remark) {
        cells.resize(SIDE, "");
    }
    is_row(&cells).then_some(cells)
}

fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}

/// The cells of a line, parted as in a CSV, by spaces, or not at all.
fn split(line: &str) -> Vec<&str> {
    let parts_cells = |separator: &char| line.matches(*separator).count() > SIDE / 2;
    if let Some(separator) = [',', ';', '\t', '|'].into_iter().find(parts_cells) {
        return line.split(separator).map(unquoted).collect();
    }
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [word] => characters(word),
        ref words => words.to_vec(),
    }
}

fn characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).collect()
}

/// Whether a line is meant as a row. One with a slip in it is, so that the slip gets reported.
fn is_row(cells: &[&str]) -> bool {
    let count = |among: &[&str]| cells.iter().filter(|cell| among.contains(cell)).count();
    let (marks, blanks) = (count(&["r", "R", "b", "B", "."]), count(&[""]));
    // A spreadsheet pads a title with blank cells.
    let is_title = marks == 0 && cells.iter().take(SIDE).any(|cell| cell.len() > 2);
    !is_title && marks + blanks > cells.len().max(SIDE) / 2
}

/// A row without its number in front, or a spreadsheet's spare cells behind.
fn without_margins<'a>(row: usize, mut cells: &'a [&'a str]) -> &'a [&'a str] {
    if cells.len() > SIDE && cells[0].parse() == Ok(row) {
        cells = &cells[1..];
    }
    while cells.len() > SIDE && cells.last() == Some(&"") {
        cells = &cells[..cells.len() - 1];
    }
    cells
}
