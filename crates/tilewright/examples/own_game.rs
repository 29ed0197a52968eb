//! Plugs a game of your own into the search: two traits and a closure.
//!
//! The game: two players take one to three matches from a heap, and whoever cannot has lost.

use tilewright::search::{Limits, Searcher};
use tilewright::{Game, Outcome, Side, SplitMix, TwoPlayer};

#[derive(Clone, Debug)]
struct Matches {
    left: u16,
    to_move: Side,
}

impl Game for Matches {
    /// How many to take.
    type Move = u16;

    const MOVE_INDICES: usize = 3;

    fn move_index(taken: u16) -> u16 {
        taken - 1
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 3).then(|| index + 1)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (1..=self.left.min(3)).for_each(visit);
    }

    fn after(&self, taken: u16) -> Self {
        Self { left: self.left - taken, to_move: !self.to_move }
    }

    fn key(&self) -> u64 {
        SplitMix::new(u64::from(self.left) * 2 + self.to_move.index() as u64).next_u64()
    }
}

impl TwoPlayer for Matches {
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.left == 0).then_some(Outcome::Win(!self.to_move))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // An evaluation that knows nothing will do: the search can see to the end.
    let mut searcher = Searcher::new(|_: &Matches| 0);
    let report = searcher.search(&Matches { left: 21, to_move: Side::First }, &Limits::new())?;
    println!("take {}: {}", report.best_move, report.score);
    assert!(report.proven && report.score.is_win() && report.best_move == 1);
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
