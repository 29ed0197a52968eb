//! The subjects of this game.

use std::sync::Arc;

use tilewright::Weights;
use tilewright_arena::SameGameTable;

use crate::{Subject, Tunable};

impl Tunable for SameGameTable {
    const PLAYER: &'static str = "default";
    const START: &'static str = "greedy";

    fn subject(_: &str) -> Option<Arc<dyn Subject<Self>>> {
        None
    }

    fn built_in_weights(_: &str) -> Option<Weights> {
        None
    }
}
