//! Tetress's subjects.

use std::sync::Arc;

use tilewright::Weights;
use tilewright::tetress::{self, LearnedFeatures, MobilityTerms, Position};
use tilewright_arena::Duel;

use crate::{Learned, Named, Subject, Tunable};

impl Tunable for Duel<Position> {
    const PLAYER: &'static str = "mobility";
    const START: &'static str = "plain";

    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>> {
        let named = Named::played_by(MobilityTerms, tetress::weighted_player);
        match player {
            "mobility" => Some(Arc::new(named)),
            "default" => Some(Arc::new(Learned::new(LearnedFeatures, named))),
            _ => None,
        }
    }

    fn built_in_weights(player: &str) -> Option<Weights> {
        tetress::built_in_weights(player)
    }
}
