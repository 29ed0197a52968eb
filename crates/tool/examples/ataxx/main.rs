//! Ataxx with every verb of the tool: `cargo run --release --example ataxx -- --help`.

mod features;
mod pages;
pub mod rules;

use features::Windows;
use rules::Position;
use tilewright::Side;
use tilewright_tool::{Duel, Learned, Tool, duel};

fn stones(Duel(position): &Duel<Position>, seat: usize) -> i64 {
    position.stones([Side::First, Side::Second][seat]).count_ones().into()
}

fn main() -> std::process::ExitCode {
    let (toml, table) = (include_str!("weights.toml"), include_bytes!("weights.bin"));
    let game = duel().tuned("default", Learned::alpha_beta(Windows), toml, table);
    Tool::new("ataxx")
        .game(game.points(stones).picture(pages::Board).commentary(pages::Words))
        .run()
}
