//! Reads boards in the layouts that people bring.

use std::fmt;

use crate::{InvalidPosition, MAX_COLOURS, MAX_SIDE, Move, Position};

/// Why some text is not a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsePositionError {
    /// The line of the text, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

impl ParsePositionError {
    pub(super) fn new(line: usize, column: usize, cause: impl Into<String>) -> Self {
        Self { line, column, cause: cause.into() }
    }
}

impl fmt::Display for ParsePositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

impl std::error::Error for ParsePositionError {}

/// The text of one cell, and where it is.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    line: usize,
    column: usize,
}

impl Word<'_> {
    fn error(self, cause: impl Into<String>) -> ParsePositionError {
        ParsePositionError::new(self.line, self.column, cause)
    }

    /// The colour's letter or digit, or `None` for an empty cell.
    fn symbol(self) -> Result<Option<u8>, ParsePositionError> {
        match self.text.as_bytes() {
            b"" | b"." | b"-1" => Ok(None),
            [symbol] if symbol.is_ascii_alphanumeric() => Ok(Some(symbol.to_ascii_lowercase())),
            _ => {
                let text: String = self.text.chars().take(20).collect();
                Err(self.error(format!("{text:?} is not a digit, a letter, . or -1")))
            }
        }
    }
}

/// Never empty.
type Row<'a> = Vec<Word<'a>>;

/// Reads one or more boards, with blank lines between them.
///
/// A board is its rows from the top, on lines of their own or joined by `/`. A cell is a digit or
/// a letter, or `.` or `-1` if it is empty. Cells may be parted by spaces, commas or semicolons.
/// A title, and a line of `rows columns colours`, may come first; after that line the cells may be
/// laid out in any way. Rows may be JSON lists. `#` starts a comment.
///
/// # Errors
///
/// Names the line and column of a ragged row, a floating tile or an unknown symbol.
pub fn read_boards(text: &str) -> Result<Vec<Position>, ParsePositionError> {
    let (mut boards, mut rows, mut depth) = (Vec::new(), Vec::new(), 0);
    for (number, line) in (1..).zip(text.trim_start_matches('\u{FEFF}').lines().chain([""])) {
        let content = line.split('#').next().unwrap_or_default();
        if rows.is_empty() && is_title(content) {
            continue;
        }
        let brackets: String = content.matches(['[', ']']).collect();
        for bracket in brackets.chars() {
            depth = if bracket == '[' { depth + 1 } else { depth.max(1) - 1 };
            if depth > 2 {
                return Err(ParsePositionError::new(
                    number,
                    1,
                    "give each board a list of its own",
                ));
            }
        }
        let is_nested = brackets.contains("[[");
        let mut column = 1;
        for part in content.split(|symbol| symbol == '/' || (is_nested && symbol == ']')) {
            // A comma between two lists parts no cells.
            let comma = part.find(',').filter(|_| column > 1 && is_nested);
            let skipped = comma.filter(|&at| part[..at].trim().is_empty()).map_or(0, |at| at + 1);
            let row = cells_of(&part[skipped..], number, column + skipped);
            rows.extend(Some(row).filter(|row| !row.is_empty()));
            column += part.chars().count() + 1;
            if rows.len() > MAX_SIDE * MAX_SIDE + 1 {
                return Err(ParsePositionError::new(number, 1, InvalidPosition::Size.to_string()));
            }
        }
        // A header may stand apart from its cells.
        let is_lone_header = matches!(&rows[..], [row] if header(row).is_some());
        let ends_board = line.trim().is_empty() || brackets.ends_with("]]");
        if ends_board && !rows.is_empty() && !is_lone_header {
            boards.push(board_of(std::mem::take(&mut rows))?);
        }
    }
    if !rows.is_empty() {
        boards.push(board_of(rows)?);
    }
    if boards.is_empty() {
        Err(ParsePositionError::new(1, 1, "there is no board"))
    } else {
        Ok(boards)
    }
}

/// No row has a word of several letters beside another word, or a colon.
fn is_title(line: &str) -> bool {
    let is_prose = |word: &str| word.chars().filter(|symbol| symbol.is_alphabetic()).count() > 1;
    let words = || line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    !line.contains('/') && words().any(is_prose) && (words().count() > 1 || line.contains(':'))
}

fn cells_of(text: &str, line: usize, first_column: usize) -> Row<'_> {
    let has_fields = text.contains([',', ';']);
    let is_gap = |c: char| if has_fields { c == ',' || c == ';' } else { c.is_whitespace() };
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '[' | ']');
    let (mut row, mut column) = (Vec::new(), first_column);
    // More than any board has are enough to be refused.
    let most = MAX_SIDE * MAX_SIDE + 1;
    for field in text.split(is_gap) {
        let indent = field.chars().take_while(|&c| is_padding(c)).count();
        let word = Word { text: field.trim_matches(is_padding), line, column: column + indent };
        row.extend(
            Some(word).filter(|word| (has_fields || !word.text.is_empty()) && row.len() < most),
        );
        column += field.chars().count() + 1;
    }
    if has_fields && row.last().is_some_and(|word| word.text.is_empty()) && text.contains(']') {
        row.pop();
    }
    let [Word { mut text, line, mut column }] = row[..] else { return row };
    row.clear();
    while let Some(symbol) = text.chars().next().filter(|_| row.len() < most) {
        let (cell, rest) =
            text.split_at(if text.starts_with("-1") { 2 } else { symbol.len_utf8() });
        row.push(Word { text: cell, line, column });
        (text, column) = (rest, column + cell.chars().count());
    }
    row
}

/// The rows and columns that a line of three numbers would announce.
fn header(row: &Row<'_>) -> Option<(usize, usize)> {
    let [rows, columns, colours] = row[..] else { return None };
    let is_parted = columns.column > rows.column + rows.text.len();
    let number = |word: Word<'_>| word.text.parse::<u16>().ok().filter(|&n| n > 0).map(usize::from);
    number(colours).filter(|_| is_parted).and(number(rows).zip(number(columns)))
}

/// How many rows lead down to a line of letters above digits alone: a title, or the columns' names.
fn heading_length(rows: &[Row<'_>]) -> usize {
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

/// The rows without any header, as it lays them out.
fn laid_out(mut rows: Vec<Row<'_>>) -> Result<Vec<Row<'_>>, ParsePositionError> {
    rows.drain(..heading_length(&rows));
    let Some((height, width)) = header(&rows[0]) else { return Ok(rows) };
    // Some put the width first, and then the lines show it.
    if rows.len() == 1 + width && width > 1 && rows[1..].iter().all(|row| row.len() == height) {
        return Ok(rows.split_off(1));
    }
    let cells = rows[1..].concat();
    if cells.len() == height * width {
        return Ok(cells.chunks(width).map(Vec::from).collect());
    }
    let is_three_wide =
        rows.iter().all(|row| row.len() == 3 && row.iter().all(|w| w.symbol().is_ok()));
    if is_three_wide {
        return Ok(rows);
    }
    Err(rows[0][0].error(match height.max(width) {
        ..=MAX_SIDE => {
            format!("{height} rows of {width} are announced, but {} cells follow", cells.len())
        }
        _ => InvalidPosition::Size.to_string(),
    }))
}

fn board_of(rows: Vec<Row<'_>>) -> Result<Position, ParsePositionError> {
    let rows = laid_out(rows)?;
    let (height, width) = (rows.len(), rows[0].len());
    let mut symbols = Vec::new();
    for row in &rows {
        for word in row {
            if let Some(symbol) = word.symbol()?.filter(|symbol| !symbols.contains(symbol)) {
                symbols.push(symbol);
                if symbols.len() > MAX_COLOURS {
                    return Err(word.error(format!("a board has at most {MAX_COLOURS} colours")));
                }
            }
        }
        if row.len() != width {
            let cause = format!("this row has {} cells, but the first has {width}", row.len());
            return Err(row[width.min(row.len() - 1)].error(cause));
        }
    }
    let is_lookalike = |word: &&Word<'_>| matches!(word.text, "O" | "o" | "I" | "l");
    let letters = symbols.iter().filter(|symbol| symbol.is_ascii_alphabetic()).count();
    let lookalike = rows.iter().flatten().find(is_lookalike);
    if let Some(word) = lookalike.filter(|_| letters == 1 && symbols.len() > 1) {
        return Err(word.error(format!("the letter {} stands among digits", word.text)));
    }
    // Digits that are colours' numbers stay so. Other symbols are numbered in their order.
    if symbols.iter().all(|&symbol| symbol < b'0' + MAX_COLOURS as u8) {
        symbols = (b'0'..).take(MAX_COLOURS).collect();
    }
    symbols.sort_unstable();
    let word_at = |cell: Move| rows[height - 1 - usize::from(cell.row)][usize::from(cell.column)];
    let colour_at = |cell| Some(symbols.binary_search(&word_at(cell).symbol().ok()??).ok()? as u8);
    Position::new(width, height, colour_at).map_err(|fault| {
        let word = match fault {
            InvalidPosition::Colour(cell)
            | InvalidPosition::Floating(cell)
            | InvalidPosition::Gap(cell) => word_at(cell),
            InvalidPosition::Size => rows[0][0],
        };
        word.error(fault.to_string())
    })
}
