//! A Tetress bot with our terms and two of its own, and every verb of the tool.

use tilewright::tetress::{MobilityTerms, Position};
use tilewright::{Formulas, Terms};
use tilewright_tool::{Named, Tool, games};

/// The empty cells beside each side's tokens, the mover's first.
fn elbow_room(position: &Position) -> [f32; 2] {
    [position.to_move(), !position.to_move()]
        .map(|side| (position.tokens(side).neighbours() & position.empty_cells()).count() as f32)
}

fn main() -> std::process::ExitCode {
    let terms = MobilityTerms.and(Formulas::new(["our_elbows", "their_elbows"], elbow_room));
    Tool::new("own_bot").game(games::tetress().tunable("Elbows", Named::new(terms))).run()
}
