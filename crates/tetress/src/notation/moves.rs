//! Reading a move.

use std::str::FromStr;

use super::excerpt;
use crate::{Cell, Move};

/// The ways to write four cells, with `n` for a number and all brackets made round.
const FORMS: [&str; 4] = [
    "n-n,n-n,n-n,n-n",
    "(n-n,n-n,n-n,n-n)",
    "(n,n),(n,n),(n,n),(n,n)",
    "((n,n),(n,n),(n,n),(n,n))",
];

/// Why some text is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a move: {fault}")]
pub struct ParseMoveError {
    text: String,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("expected four cells, as in 6-3,7-2,7-3,7-4")]
    Form,
    #[error("cell {0} is off the board, whose rows and columns run from 0 to 10")]
    OffBoard(String),
    #[error("it names cell {0} twice")]
    Repeated(Cell),
    #[error("its cells don't join up into a tetromino")]
    Disjoint,
}

/// Reads our form, the rules' and the referee's, with the cells in any order.
///
/// ```
/// use tilewright_tetress::Move;
///
/// let mv: Move = "6-3,7-2,7-3,7-4".parse()?;
/// assert_eq!(mv, "PLACE[(6, 3), (7, 2), (7, 3), (7, 4)]".parse()?);
/// assert_eq!(mv, "PLACE(7-4, 7-3, 7-2, 6-3)".parse()?);
/// # Ok::<(), tilewright_tetress::ParseMoveError>(())
/// ```
impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        parse(text).map_err(|fault| ParseMoveError { text: excerpt(text), fault })
    }
}

fn parse(text: &str) -> Result<Move, Fault> {
    let (form, numbers) = take_apart(without_keyword(text.trim())).ok_or(Fault::Form)?;
    if !FORMS.contains(&form.as_str()) {
        return Err(Fault::Form);
    }
    let cell = |nth: usize| cell(numbers[2 * nth], numbers[2 * nth + 1]);
    let mut cells = [cell(0)?, cell(1)?, cell(2)?, cell(3)?];
    cells.sort_unstable();
    if let Some(pair) = cells.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Fault::Repeated(pair[0]));
    }
    Move::from_cells(cells).ok_or(Fault::Disjoint)
}

fn without_keyword(text: &str) -> &str {
    match text.split_at_checked("place".len()) {
        Some((keyword, rest)) if keyword.eq_ignore_ascii_case("place") => rest,
        _ => text,
    }
}

/// The form of `text`, spelt as in [`FORMS`], and its numbers; `None` if it has a foreign symbol.
fn take_apart(mut text: &str) -> Option<(String, Vec<&str>)> {
    let (mut form, mut numbers) = (String::new(), Vec::new());
    while let Some(symbol) = text.chars().next() {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let (token, rest) = text.split_at(digits.max(symbol.len_utf8()));
        match symbol {
            '0'..='9' => {
                form.push('n');
                numbers.push(token);
            }
            '(' | '[' => form.push('('),
            ')' | ']' => form.push(')'),
            '-' | '–' | '−' => form.push('-'),
            ',' => form.push(','),
            _ if symbol.is_whitespace() => {}
            _ => return None,
        }
        text = rest;
    }
    Some((form, numbers))
}

fn cell(row: &str, column: &str) -> Result<Cell, Fault> {
    let on_board = || Cell::new(row.parse().ok()?, column.parse().ok()?);
    on_board().ok_or_else(|| Fault::OffBoard(excerpt(&format!("{row}-{column}"))))
}
