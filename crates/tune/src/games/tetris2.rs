//! Tetris2's subject.

use std::sync::Arc;

use tilewright::tetris2::{self, BoardTerms};
use tilewright::{Budget, Weights};
use tilewright_arena::Tetris2Table;

use crate::{Named, Subject, Tunable, Tuning};

impl Tunable for Tetris2Table {
    const PLAYER: &'static str = "default";
    const START: &'static str = "greedy";

    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>> {
        let named = Named::played_by(BoardTerms, tetris2::weighted_player).unselective();
        (player == "default").then(|| Arc::new(named) as _)
    }

    fn built_in_weights(player: &str) -> Option<Weights> {
        tetris2::built_in_weights(player)
    }

    fn suit(tuning: Tuning<Self>) -> Tuning<Self> {
        // At 1,500 nodes, matches favour weights that a deeper search beats by far.
        let tuning = tuning.random_moves(0.02).games(600).test_games(400);
        tuning.budget(Budget::new().nodes(10_000))
    }
}
