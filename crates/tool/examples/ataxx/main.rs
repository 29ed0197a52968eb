//! Ataxx with every verb of the tool: `cargo run --release --example ataxx -- --help`.

mod pages;
pub mod rules;

use rules::Position;
use tilewright::Side;
use tilewright::search::Selectivity;
use tilewright_tool::{Duel, Tool, duel};

fn stones(Duel(position): &Duel<Position>, seat: usize) -> i64 {
    position.stones([Side::First, Side::Second][seat]).count_ones().into()
}

fn main() -> std::process::ExitCode {
    let game = duel::<Position>().player("default", |search| {
        let evaluation = |position: &Position| 100 * position.lead();
        Ok(Box::new(search.selectivity(Selectivity::default()).build(evaluation)?))
    });
    Tool::new("ataxx")
        .game(game.points(stones).picture(pages::Board).commentary(pages::Words))
        .run()
}
