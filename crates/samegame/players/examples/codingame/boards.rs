//! Stands in for the rules' reader of boards, since the site sends only one layout.

use super::ParsePositionError;
use crate::{Move, Position};

/// Reads rows of colours' numbers, with -1 for an empty cell.
pub fn read_boards(text: &str) -> Result<Vec<Position>, ParsePositionError> {
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<_, _>>();
    let rows: Option<Vec<Vec<i8>>> = text.lines().rev().map(|line| numbers(line).ok()).collect();
    let error = |cause: String| ParsePositionError::new(1, 1, cause);
    let rows =
        rows.filter(|rows| !rows.is_empty() && rows.iter().all(|row| row.len() == rows[0].len()));
    let rows = rows.ok_or_else(|| error("expected rows of numbers, all of one length".into()))?;
    let colour_at =
        |cell: Move| rows[usize::from(cell.row)][usize::from(cell.column)].try_into().ok();
    let board = Position::new(rows[0].len(), rows.len(), colour_at);
    Ok(vec![board.map_err(|fault| error(fault.to_string()))?])
}
