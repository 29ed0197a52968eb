//! Searches Tetress with an evaluation of your own.

use tilewright::search::{Evaluator, Limits, Score, SearcherBuilder, Selectivity};
use tilewright::tetress::{Position, bench_positions};
use tilewright::{Game, Notation};

/// Counts the cells that only one side can reach, and the tokens.
#[derive(Clone)]
struct Territory {
    cell_weight: i32,
}

impl Evaluator<Position> for Territory {
    fn evaluate(&mut self, position: &Position) -> Score {
        let reach = position.reach();
        let cells = reach.mover.count() as i32 - reach.opponent.count() as i32;
        Score::from_value(self.cell_weight * cells + 10 * i32::from(position.lead()))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut searcher = SearcherBuilder::new()
        .table_megabytes(32)
        .selectivity(Selectivity::default())
        .build(Territory { cell_weight: 25 })?;

    let position = bench_positions()[4];
    println!("{}", position.diagram());
    let report = searcher.search_with_progress(&position, &Limits::new().depth(4), |report| {
        println!("depth {}: {} ({})", report.depth, report.best_move, report.score);
    })?;
    assert!(position.is_legal(report.best_move));
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
