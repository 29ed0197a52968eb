//! Connect Four with every verb of the tool: `cargo run --release --example connect4 -- --help`.

mod commentary;
mod picture;
pub mod rules;

use rules::Position;
use tilewright::{TwoPlayer, learning::Features};
use tilewright_tool::{Learned, Tool, duel};

/// What the network sees: each side's stones, and the empty cells that would give it a four.
#[derive(Clone)]
struct Cells;

impl Features<Position> for Cells {
    const LAYOUT: &'static str = "connect4-1";
    const POSITION_INPUTS: usize = 8 * 49;

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        let (us, them) = (position.side_to_move(), !position.side_to_move());
        let sets = [us, them].map(|side| [position.stones(side), position.threats(side)]);
        for (plane, &set) in (4 * us.index()..).zip(sets.as_flattened()) {
            rules::cells_of(set).for_each(|cell| add(0, 49 * plane + cell, 1.0));
        }
    }
}

fn main() -> std::process::ExitCode {
    let (toml, table) = (include_str!("weights.toml"), include_bytes!("weights.bin"));
    let game = duel().tuned("default", Learned::alpha_beta(Cells), toml, table);
    Tool::new("connect4").game(game.picture(picture::Board).commentary(commentary::Words)).run()
}
