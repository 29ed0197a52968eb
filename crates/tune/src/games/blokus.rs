//! Blokus's subjects.

use std::sync::Arc;

use tilewright::blokus::{self, LearnedFeatures, MobilityTerms, Played};
use tilewright::{Budget, Weights};
use tilewright_arena::BlokusTable;

use crate::{Learned, Named, Subject, Tunable, Tuning};

impl<V: Played> Tunable for BlokusTable<V> {
    const PLAYER: &'static str = "mobility";
    const START: &'static str = "plain";

    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>> {
        let named = Named::played_by(MobilityTerms, V::weighted_player).with_tree_for_tables();
        let named = if V::SIDES.len() > 2 { named.unselective() } else { named };
        match player {
            "mobility" => Some(Arc::new(named)),
            "default" => Some(Arc::new(Learned::new(LearnedFeatures, named))),
            _ => None,
        }
    }

    fn built_in_weights(player: &str) -> Option<Weights> {
        blokus::built_in_weights::<V>(player)
    }

    fn suit(tuning: Tuning<Self>) -> Tuning<Self> {
        // A random move loses about ten points, so a few are enough to decide a game.
        let tuning = tuning.random_moves(0.02).games(1_000).test_games(400);
        tuning.budget(Budget::new().nodes(5_000))
    }
}
