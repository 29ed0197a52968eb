//! Ataxx with every verb of the tool: `cargo run --release --example ataxx -- --help`.

mod features;
mod pages;
pub mod rules;

use features::Windows;
use rules::Position;
use tilewright::search::Selectivity;
use tilewright::{Side, Terms, Weights};
use tilewright_tool::{Duel, Learned, Named, Tool, duel};

fn stones(Duel(position): &Duel<Position>, seat: usize) -> i64 {
    position.stones([Side::First, Side::Second][seat]).count_ones().into()
}

/// A count of stones, which plays until there is a table.
#[derive(Clone)]
struct Lead;

impl Terms<Position> for Lead {
    fn names(&self) -> Vec<String> {
        vec!["lead".to_owned()]
    }

    fn measure(&self, position: &Position, mut add: impl FnMut(usize, f32)) {
        add(0, position.lead() as f32);
    }

    fn start(&self) -> Weights {
        let mut weights = Weights::new([("lead", 100.0)]);
        weights.selectivity = Selectivity::default();
        weights
    }
}

fn main() -> std::process::ExitCode {
    let game = duel().tunable("default", Learned::new(Windows, Named::new(Lead)));
    Tool::new("ataxx")
        .game(game.points(stones).picture(pages::Board).commentary(pages::Words))
        .run()
}
