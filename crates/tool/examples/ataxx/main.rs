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
    let game = duel().tunable("default", Learned::alpha_beta(Windows));
    Tool::new("ataxx")
        .game(game.points(stones).picture(pages::Board).commentary(pages::Words))
        .run()
}
