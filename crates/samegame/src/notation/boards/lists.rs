//! A board as a list of lists, however its lines are broken.

use tilewright_core::without_comment;

use super::ParsePositionError;
use super::cells::{Row, TOO_MANY, Word, cells_of};

/// Where such a list opens in a line, alone or after a name as in `board = `.
pub(super) fn opening<'a>(content: &str, later: impl Iterator<Item = Word<'a>>) -> Option<usize> {
    let (name, rest) = content.split_once('[')?;
    let is_name = name.trim().is_empty() || name.trim_end().ends_with(['=', ':', '(']);
    let mut rest = [rest].into_iter().chain(later.map(|line| without_comment(line.text)));
    let next = rest.find(|text| !text.trim().is_empty())?;
    (is_name && next.trim_start().starts_with('[')).then_some(name.len())
}

/// Reads the rows of the list that `first` opens, and takes the further lines that it fills.
pub(super) fn read<'a>(
    first: Word<'a>,
    later: impl Iterator<Item = Word<'a>>,
) -> Result<Vec<Row<'a>>, ParsePositionError> {
    let (mut rows, mut depth, mut cells) = (Vec::<Row<'a>>::new(), 0, 0);
    for line in [first].into_iter().chain(later) {
        let content = without_comment(line.text);
        let comment = &line.text[content.len()..];
        if comment.matches('[').count() != comment.matches(']').count() {
            return Err(line.error("a comment holds a bracket of the list"));
        }
        let mut column = line.column;
        for part in content.split_inclusive(['[', ']']) {
            let text = part.trim_end_matches(['[', ']']).trim_end();
            let word = Word { text: text.strip_suffix(',').unwrap_or(text), column, ..line };
            column += part.chars().count();
            match rows.last_mut() {
                Some(row) if depth == 2 => {
                    let found = cells_of(word);
                    cells += found.len();
                    row.extend(found);
                }
                // What closes a statement, such as `, dtype=int8)`, may follow the list.
                Some(_) if depth == 0 && text == part.trim_end() && text.ends_with([')', ';']) => {}
                _ if word.text.trim().is_empty() => {}
                _ => return Err(word.error("this stands outside the rows of the list")),
            }
            match (part.chars().last(), depth) {
                (Some('['), 0) if rows.is_empty() => depth = 1,
                (Some('['), 1) => {
                    rows.push(Vec::new());
                    depth = 2;
                }
                (Some(']'), 1 | 2) if rows.last().is_some_and(|row| !row.is_empty()) => depth -= 1,
                (Some('['), _) => {
                    return Err(line.error("give each board a list and a line of its own"));
                }
                (Some(']'), _) => return Err(word.error("this bracket closes no row")),
                _ => {}
            }
            if cells > TOO_MANY {
                return Err(first.error(crate::InvalidPosition::Size.to_string()));
            }
        }
        if depth == 0 {
            return Ok(rows);
        }
    }
    Err(first.error("this list is never closed"))
}
