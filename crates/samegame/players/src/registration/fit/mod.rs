//! `SameGame`'s subject. There is no win to predict, so its network learns points instead.

mod backups;
mod boards;
mod loss;
mod whitening;

use std::sync::Arc;

use tilewright::learning::{Features, Shape, Table};
use tilewright::samegame::{self, LearnedFeatures, Position};
use tilewright::search::SearcherBuilder;
use tilewright::{Budget, Player, PlayerError, Weights};
use tilewright_arena::SameGameTable;

use self::whitening::COUNTS;
use crate::trainer::starting_network;
use crate::{Curve, Epoch, Error, Fit, Subject, Tunable, Tuning};

const NARROW: usize = Shape::WIDTHS[0];

impl Tunable for SameGameTable {
    const PLAYER: &'static str = "default";
    const START: &'static str = "greedy";

    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>> {
        (player == "default").then(|| Arc::new(Points) as _)
    }

    fn built_in_weights(player: &str) -> Option<Weights> {
        samegame::built_in_weights(player)
    }

    fn suit(tuning: Tuning<Self>) -> Tuning<Self> {
        let tuning = tuning.random_moves(0.0).games(300).test_games(200);
        tuning.budget(Budget::new().nodes(1))
    }
}

struct Points;

impl Subject<SameGameTable> for Points {
    fn kind(&self) -> &'static str {
        LearnedFeatures::LAYOUT
    }

    fn term_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn read_out(&self, position: &Position) -> Vec<(String, f32)> {
        samegame::terms(position)
    }

    fn is_selective(&self) -> bool {
        false
    }

    fn player(
        &self,
        weights: &Weights,
        search: SearcherBuilder,
    ) -> Result<Box<dyn Player<Position>>, PlayerError> {
        samegame::weighted_player(weights, search)
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: &mut dyn FnMut(&'static str, Epoch),
    ) -> Result<Vec<Curve>, Error> {
        let (shape, mut network) =
            starting_network::<Position, LearnedFeatures>(weights, fit, NARROW)?;
        if shape.width == NARROW {
            // It has no layer for the tiles, and sees only the counts.
            network.drain(COUNTS.min(shape.inputs) * NARROW..shape.inputs * NARROW);
        }
        let curve = backups::fit(&mut network, fit, progress)?;
        weights.table = Some(Table::new::<Position, LearnedFeatures>(&network, &[]));
        Ok(vec![curve])
    }
}
