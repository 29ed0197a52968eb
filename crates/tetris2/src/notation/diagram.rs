//! Both boards, drawn side by side.

use super::field::draw_row;
use crate::{Board, HEIGHT, Piece, Position};

impl Position {
    /// The fields side by side, and under each its piece, the pieces that it may be given next,
    /// its streak and its points.
    pub fn diagram(&self) -> String {
        let line = |label: &str, show: &dyn Fn(&Board) -> String| {
            let [red, blue] = self.boards.each_ref().map(show);
            format!("{label:>6}  {red:<14}  {blue}")
        };
        let mut lines = vec![format!("{:6}  {:<14}  blue", "", "red")];
        for y in (1..=HEIGHT).rev() {
            lines.push(line(&y.to_string(), &|board| draw_row(board.field.cells(), y)));
        }
        lines.extend([
            line("piece", &|board| format!("{} ({})", board.piece, board.piece.letter())),
            line("next", &|board| board.supply.allowed().iter().map(Piece::letter).collect()),
            line("streak", &|board| board.streak.to_string()),
            line("points", &|board| board.points.to_string()),
        ]);
        lines.join("\n")
    }
}
