//! `SameGame`'s subject. There is no win to predict, so its network learns points instead.

mod backups;
mod boards;
mod loss;
mod whitening;

use tilewright_catalogue::tune::{Curve, Error, Fit, OnEpoch, Subject};
use tilewright_engine::learning::{Features, Shape, Table};
use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{Player, PlayerError, Weights};

use self::whitening::COUNTS;
use crate::{LearnedFeatures, Position, SameGameContest};

const NARROW: usize = Shape::WIDTHS[0];

pub(super) struct Points;

impl Subject<SameGameContest> for Points {
    fn kind(&self) -> &'static str {
        LearnedFeatures::LAYOUT
    }

    fn term_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn read_out(&self, position: &Position) -> Vec<(String, f32)> {
        crate::terms(position)
    }

    fn is_selective(&self) -> bool {
        false
    }

    fn player(
        &self,
        weights: &Weights,
        search: SearcherBuilder,
    ) -> Result<Box<dyn Player<Position>>, PlayerError> {
        crate::roster::default(weights, search)
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: OnEpoch,
    ) -> Result<Vec<Curve>, Error> {
        let (shape, mut network) =
            fit.starting_network::<Position, LearnedFeatures>(weights, NARROW)?;
        if shape.width == NARROW {
            // It has no layer for the tiles, and sees only the counts.
            network.drain(COUNTS.min(shape.inputs) * NARROW..shape.inputs * NARROW);
        }
        let curve = backups::fit(&mut network, fit, progress)?;
        weights.table = Some(Table::new::<Position, LearnedFeatures>(&network, &[]));
        Ok(vec![curve])
    }
}
