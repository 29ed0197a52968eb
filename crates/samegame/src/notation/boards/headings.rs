//! The lines of a board's text that are not its rows: titles, comments and headers.

use tilewright_core::{excerpt, is_missing_value};

use super::ParsePositionError;
use super::cells::{Row, Word, cells_of, is_parted};
use crate::{InvalidPosition, MAX_SIDE};

/// Whether a line has a word of several letters beside another word, or with a colon.
pub(super) fn is_title(line: &str) -> bool {
    let is_prose = |word: &str| word.chars().filter(|symbol| symbol.is_alphabetic()).count() > 1;
    let words = || {
        line.split(|c: char| c.is_whitespace() || c == ',' || c == ';')
            .filter(|word| !word.is_empty())
    };
    !line.contains('/') && words().any(is_prose) && (words().count() > 1 || line.contains(':'))
}

/// How many rows lead down to a line of letters above digits alone: a title, or the columns' names.
pub(super) fn heading_length(rows: &[Row<'_>]) -> usize {
    let has = |row: &Row<'_>, is: fn(char) -> bool| row.iter().any(|word| word.text.contains(is));
    let Some(at) = rows.iter().position(|row| has(row, char::is_alphabetic)) else { return 0 };
    let (heading, board) = rows.split_at(at + 1);
    let Some(top) = board.first().filter(|row| row[0].line > rows[at][0].line) else { return 0 };
    // Any other letters that fit the board are its tiles.
    let text: String = rows[at].iter().map(|word| word.text).collect();
    let is_name = text.starts_with(char::is_uppercase) && text.ends_with(char::is_lowercase);
    let is_alphabet = text.len() > 1 && text.to_lowercase().chars().eq(('a'..).take(text.len()));
    let is_heading = (is_name || is_alphabet || rows[at].len() != top.len())
        && !heading.iter().any(|row| has(row, char::is_numeric))
        && board.iter().any(|row| has(row, char::is_numeric))
        && !board.iter().any(|row| has(row, char::is_alphabetic));
    if is_heading { heading.len() } else { 0 }
}

/// Digits, small letters and capitals.
const KINDS: [fn(&char) -> bool; 3] =
    [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];

/// How a board's rows are written.
pub(super) struct Shape {
    width: usize,
    is_parted: bool,
    /// Which of the [`KINDS`] its tiles are.
    kinds: [bool; 3],
}

impl Shape {
    pub fn of(rows: &[Row<'_>]) -> Self {
        let symbols = || rows.iter().flatten().filter_map(|word| word.text.parse().ok());
        let kinds = KINDS.map(|is_kind| symbols().any(|symbol| is_kind(&symbol)));
        Self { width: rows[0].len(), is_parted: is_parted(&rows[0]), kinds }
    }

    fn is_cell(&self, symbol: char) -> bool {
        symbol == '.'
            || KINDS.iter().zip(self.kinds).any(|(is_kind, used)| used && is_kind(&symbol))
    }

    /// Refuses a line that was passed over, if one slip could have made it from such a row.
    pub fn check_passed_over(&self, line: Word<'_>) -> Result<(), ParsePositionError> {
        let (width, cells) = (self.width, cells_of(line));
        let is_cell = |symbol| self.is_cell(symbol);
        let (fits, misfits): (Vec<Word<'_>>, Vec<_>) =
            (cells.iter().filter(|word| !word.text.is_empty()))
                .partition(|word| word.text == "-1" || word.text.parse().is_ok_and(is_cell));
        let Some(&odd) = misfits.first().or(fits.first()) else { return Ok(()) };
        let is_comment = line.text.trim_start().starts_with('#');

        // A spreadsheet pads a title with blank cells.
        let is_padded = fits.is_empty()
            && odd.column == cells[0].column
            && misfits.len() == 1
            && !is_missing_value(odd.text);
        let has_one_fault =
            cells.len() == width && misfits.iter().all(|word| word.text == odd.text) && !is_padded;
        // A whole row behind a `#` is left out on purpose.
        let is_mostly_cells = cells.len() >= width
            && fits.len() > misfits.len().max(width / 2)
            && !(is_comment && fits.len() >= width);
        let has_bad_cell = if is_parted(&cells) {
            self.is_parted && (has_one_fault || is_mostly_cells)
        } else {
            !fits.is_empty() && fits.len() + 1 == width
        };

        // A gap may be lost, added or put for a cell, and a name may stand before the row.
        let named = line.text.split_once([':', '=']).filter(|_| !is_comment).map(|(_, row)| row);
        let mut symbols = named.unwrap_or(line.text).replace("-1", ".");
        symbols.retain(|symbol| !symbol.is_whitespace() && !",;[]".contains(symbol));
        let is_long_enough =
            symbols.len() == width || (symbols.len() + 1 == width && named.is_none());
        if has_bad_cell || (is_long_enough && !symbols.is_empty() && symbols.chars().all(is_cell)) {
            let text = excerpt(odd.text);
            return Err(odd.error(format!("{text:?} is no cell, though its line could be a row")));
        }
        Ok(())
    }
}

/// The rows, columns and colours that a line of three numbers would announce.
pub(super) fn header(row: &[Word<'_>]) -> Option<[usize; 3]> {
    let [rows, columns, colours] = row[..] else { return None };
    let number = |word: Word<'_>| word.text.parse::<u16>().ok().filter(|&n| n > 0).map(usize::from);
    is_parted(row).then_some([number(rows)?, number(columns)?, number(colours)?])
}

/// The rows without any header, as it lays them out.
pub(super) fn laid_out(mut rows: Vec<Row<'_>>) -> Result<Vec<Row<'_>>, ParsePositionError> {
    let Some(numbers @ [height, width, _]) = header(&rows[0]) else {
        return Ok(rows);
    };
    let cells = rows[1..].concat();
    let is_three_wide =
        rows.iter().all(|row| row.len() == 3 && row.iter().all(|w| w.symbol().is_ok()));
    if is_three_wide && (cells.len() != height * width || is_top_row(numbers, &rows)?) {
        return Ok(rows);
    }
    // Some put the width first, and then the lines show it.
    if rows.len() == 1 + width && width > 1 && rows[1..].iter().all(|row| row.len() == height) {
        return Ok(rows.split_off(1));
    }
    if cells.len() == height * width {
        return Ok(cells.chunks(width).map(Vec::from).collect());
    }
    Err(rows[0][0].error(match height.max(width) {
        ..=MAX_SIDE => {
            format!("{height} rows of {width} are announced, but {} cells follow", cells.len())
        }
        _ => InvalidPosition::Size.to_string(),
    }))
}

/// Whether three numbers that fit as a header are rather the top of a board three cells wide.
fn is_top_row(numbers: [usize; 3], rows: &[Row<'_>]) -> Result<bool, ParsePositionError> {
    let mut used: Vec<usize> =
        rows[1..].iter().flatten().filter_map(|word| word.text.parse().ok()).collect();
    used.sort_unstable();
    used.dedup();
    let stands_apart = !is_parted(&rows[1]) || rows[1][0].line > rows[0][0].line + 1;
    let Some(&highest) = used.last().filter(|_| !stands_apart) else { return Ok(false) };
    if numbers[2] < used.len() {
        return Ok(true);
    }
    // A top row may bring in the next colour, but a header that counts the colours is likelier.
    let is_no_colour = |number: &usize| {
        *number > highest + 1 || (numbers[2] == used.len() && !used.contains(number))
    };
    if numbers.iter().any(is_no_colour) {
        return Ok(false);
    }
    Err(rows[0][0].error(
        "this may be a header or a row: put a blank line after a header, or close up a row's cells",
    ))
}

/// Refuses a first row that counts up, as the line does that a table's writer puts above it.
pub(super) fn check_column_numbers(
    line: Word<'_>,
    below: &[Row<'_>],
) -> Result<(), ParsePositionError> {
    // A column of row numbers has no name.
    let mut top = cells_of(line);
    top.retain(|word| !word.text.is_empty());
    let counts_from =
        |first: usize| (first..).zip(&top).all(|(n, word)| word.text.parse() == Ok(n));
    let is_new = |last: &Word<'_>| below.iter().flatten().all(|word| word.text != last.text);
    let is_suspect = match &top[..] {
        [_, _, _, ..] if line.text.contains([',', ';', '\t']) && counts_from(0) => true,
        [_, _, _, .., last] => (counts_from(0) || counts_from(1)) && is_new(last),
        _ => false,
    };
    if is_suspect && !below.is_empty() && is_parted(&top) {
        let cause = "the first row may be column numbers: remove it, or close up its cells if they are tiles";
        return Err(top[0].error(cause));
    }
    Ok(())
}
