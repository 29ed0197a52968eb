//! Reads boards in the layouts that people bring.

mod cells;
mod headings;
mod lists;

use tilewright_core::without_comment;

use self::cells::{Row, TOO_MANY, Word, cells_of};
use self::headings::{Shape, check_column_numbers, header, heading_length, is_title, laid_out};
use super::ParsePositionError;
use crate::{InvalidPosition, MAX_COLOURS, Move, Position};

/// Reads one or more boards, with blank lines between them.
///
/// A board is its rows from the top, on lines of their own or joined by `/`. A cell is a digit or
/// a letter, or `.` or `-1` if it is empty. Cells may be parted by spaces, commas or semicolons.
/// A title, and a line of `rows columns colours`, may come first; after that line the cells may be
/// laid out in any way. A board may be a list of lists. `#` starts a comment.
///
/// # Errors
///
/// Names the line and column of a ragged row, a floating tile or an unknown symbol, or of a title,
/// comment or header that could as well be a row.
pub fn read_boards(text: &str) -> Result<Vec<Position>, ParsePositionError> {
    let numbered = (1..).zip(text.trim_start_matches('\u{FEFF}').lines());
    let mut lines = numbered.map(|(line, text)| Word { text, line, column: 1 });
    let (mut boards, mut draft) = (Vec::new(), Draft::default());
    while let Some(line) = lines.next() {
        let content = without_comment(line.text);
        let ends_board = if let Some(at) = lists::opening(content, lines.clone()) {
            let column = 1 + content[..at].chars().count();
            draft.first_list.get_or_insert(line.line);
            draft
                .rows
                .extend(lists::read(Word { text: &line.text[at..], column, ..line }, &mut lines)?);
            // The brackets say where the rows are.
            draft.passed_over.clear();
            true
        } else if line.text.trim().is_empty() {
            // A header may stand apart from its cells.
            !matches!(&draft.rows[..], [row] if header(row).is_some())
        } else {
            draft.add(line, content)?;
            false
        };
        if ends_board && !draft.rows.is_empty() {
            boards.push(std::mem::take(&mut draft).finish()?);
        }
    }
    if !draft.rows.is_empty() {
        boards.push(draft.finish()?);
    }
    let is_row = |board: &Position| board.rows() == 1 && board.columns() == boards[0].columns();
    let cause = match boards.len() {
        0 => "there is no board",
        3.. if boards.iter().all(is_row) && !text.contains("[[") => {
            "blank lines part boards, but these may be the rows of one"
        }
        _ => return Ok(boards),
    };
    Err(ParsePositionError::new(1, 1, cause))
}

/// The lines of one board. Each is a row, or is checked at the end for whether it could be one.
#[derive(Default)]
struct Draft<'a> {
    /// Those that gave rows.
    lines: Vec<Word<'a>>,
    rows: Vec<Row<'a>>,
    passed_over: Vec<Word<'a>>,
    /// The first line with a row in brackets, which is no header.
    first_list: Option<usize>,
}

impl<'a> Draft<'a> {
    /// Takes a line, of which `content` is the part before any comment.
    fn add(&mut self, line: Word<'a>, content: &'a str) -> Result<(), ParsePositionError> {
        if content.trim().is_empty() || (self.rows.is_empty() && is_title(content)) {
            self.passed_over.push(line);
            return Ok(());
        }
        self.lines.push(Word { text: content, ..line });
        if content.contains('[') {
            self.first_list.get_or_insert(line.line);
        }
        let mut column = 1;
        for text in content.split('/') {
            let row = cells_of(Word { text, column, ..line });
            self.rows.extend(Some(row).filter(|row| !row.is_empty()));
            column += text.chars().count() + 1;
            if self.rows.len() > TOO_MANY {
                return Err(line.error(InvalidPosition::Size.to_string()));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Position, ParsePositionError> {
        let mut rows = self.rows.split_off(heading_length(&self.rows));
        let top = rows[0][0].line;
        if self.first_list.is_none_or(|line| top < line) {
            let first =
                self.lines.iter().find(|line| line.line == top && header(&rows[0]).is_none());
            first.map_or(Ok(()), |&line| check_column_numbers(line, &rows[1..]))?;
            rows = laid_out(rows)?;
        }
        let board = board_of(&rows)?;
        let shape = Shape::of(&rows);
        let heading = self.lines.into_iter().take_while(|line| line.line < top);
        heading.chain(self.passed_over).try_for_each(|line| shape.check_passed_over(line))?;
        Ok(board)
    }
}

fn board_of(rows: &[Row<'_>]) -> Result<Position, ParsePositionError> {
    let (height, width) = (rows.len(), rows[0].len());
    let mut symbols = Vec::new();
    for row in rows {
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
    let letters = symbols.iter().filter(|symbol| symbol.is_ascii_alphabetic()).count();
    let letter = rows.iter().flatten().find(|word| word.text.starts_with(char::is_alphabetic));
    if let Some(word) = letter.filter(|_| letters == 1 && symbols.len() > 1) {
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
