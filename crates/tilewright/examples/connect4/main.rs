//! Connect Four, written against public items alone.

pub mod rules;

use tilewright::Notation;
use tilewright::search::{Limits, Searcher};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let position: rules::Position = std::env::args().nth(1).unwrap_or_default().parse()?;
    let report =
        Searcher::new(|_: &rules::Position| 0).search(&position, &Limits::new().depth(12))?;
    println!("{}\n{}: {}", position.diagram(), report.best_move, report.score);
    Ok(())
}

#[test]
fn the_paths_are_counted_as_published() {
    assert_eq!(tilewright::perft(&rules::Position::default(), 8), 5_673_234);
}
