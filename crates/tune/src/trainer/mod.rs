//! Trains a learned table. Each example's inputs are worked out once, and streamed in every epoch.
//! If the game's symmetries change them, they are worked out anew, for other images.

mod choices;
mod dataset;
mod examples;
mod images;
mod index_policy;
mod loss;
mod policy;
mod records;
mod store;
mod value;

use std::marker::PhantomData;

use dataset::{Dataset, Renew, Start, store_examples};
use examples::{Extractor, Request, Source};
use images::Asymmetric;
use policy::{HiddenLoss, LinearLoss};
use tilewright_engine::learning::{Features, Layers, Shape, Table};
use tilewright_engine::{Contest, Game, Notation, Weights, digest};
use value::ValueLoss;

use crate::error::Error;
use crate::fit::{Curve, Fit, OnEpoch};

const NARROW: usize = Shape::WIDTHS[0];

/// The width of a new network that has cells to look at.
const WIDTH_FOR_CELLS: usize = 128;

/// Trains the table of `weights`, or a new one. `ranks_moves` says whether its player will ask it to.
pub(crate) fn train<C: Contest, F: Features<C::View>>(
    features: &F,
    weights: &Weights,
    ranks_moves: bool,
    fit: &Fit,
    progress: OnEpoch,
) -> Result<(Table, Vec<Curve>), Error> {
    let seats = C::View::SIDES.len();
    if seats > 4 {
        return Err(Error::Data("a network can learn a game of at most four seats"));
    }
    let default_width = if F::CELL_INPUTS > 0 { WIDTH_FOR_CELLS } else { NARROW };
    let (shape, network) = fit.starting_network::<C::View, F>(weights, default_width)?;
    let asymmetric = Asymmetric::find::<C, F>(features, fit)?;
    let mut layers = match &weights.table {
        Some(table) => table.layers::<C::View, F>()?,
        None => Layers::new(network.clone()),
    };
    (layers.shape, layers.network) = (shape, network);
    let indices = C::View::MOVE_INDICES;
    if weights.table.is_none() || fit.width.is_some() {
        layers.ranking.resize(F::MOVE_INPUTS, 0.0);
        if F::HIDDEN_POLICY && shape.width > NARROW && F::MOVE_INPUTS > 0 {
            HiddenLoss::grow(&mut layers.hidden_policy, F::MOVE_INPUTS, fit.seed);
        }
        // Inputs that are the same in all images cannot tell where on the board a move lies.
        let shows_the_board = F::INDEX_POLICY && (asymmetric.positions || C::View::SYMMETRIES == 1);
        let is_wanted = ranks_moves && shows_the_board && F::MOVE_INPUTS == 0;
        let old = std::mem::take(&mut layers.index_policy);
        if is_wanted {
            layers.index_policy = index_policy::grown(&old, indices, shape.width);
        }
    }

    let source = Extractor::<C, F> {
        features,
        shape,
        ranking: layers.ranking.clone(),
        has_index_policy: !layers.index_policy.is_empty(),
        lambda: fit.lambda,
        asymmetric,
        salt: digest(bytemuck::cast_slice(&layers.network)),
        contest: PhantomData,
    };
    let start = if weights.table.is_some() { Start::Trained } else { Start::Random };
    let curves = Training { source: &source, asymmetric, start, seats, indices, fit }
        .run(&mut layers, progress)?;
    Ok((Table::rounded::<C::View, F>(layers), curves))
}

/// The fits of one table, with the game's type hidden.
struct Training<'a> {
    source: &'a dyn Source,
    asymmetric: Asymmetric,
    start: Start,
    seats: usize,
    /// How many move indices the game has.
    indices: usize,
    fit: &'a Fit,
}

impl Training<'_> {
    fn run(&self, layers: &mut Layers, progress: OnEpoch) -> Result<Vec<Curve>, Error> {
        let store = |positions, choices, round| {
            store_examples(self.source, Request { positions, choices, round }, self.fit)
        };
        let ([positions, choices], census) = store(true, !layers.ranking.is_empty(), 0)?;
        let new_positions: Renew = &|round| store(true, false, round).map(|([it, _], _)| it);
        let new_choices: Renew = &|round| store(false, true, round).map(|([_, it], _)| it);

        let loss = ValueLoss {
            width: layers.shape.width,
            seats: self.seats,
            indices: self.indices,
            policy_units: layers.index_policy.len() / self.indices,
            census,
            rate: self.fit.rate,
        };
        let mut learner = positions.learner(
            &loss,
            self.asymmetric.positions.then_some(new_positions),
            self.start,
        );
        let mut parameters = [&layers.index_policy[..], &layers.network].concat();
        let mut curves =
            vec![self.fit.train("evaluation", &mut learner, &mut parameters, progress)?];
        drop(learner);
        layers.network = parameters.split_off(layers.index_policy.len());
        layers.index_policy = parameters;

        if !layers.ranking.is_empty() {
            let renew = self.asymmetric.moves.then_some(new_choices);
            curves.push(self.train_ranking(layers, choices, renew, progress)?);
        }
        Ok(curves)
    }

    fn train_ranking(
        &self,
        Layers { ranking, hidden_policy, .. }: &mut Layers,
        choices: Dataset,
        renew: Option<Renew>,
        progress: OnEpoch,
    ) -> Result<Curve, Error> {
        const NAME: &str = "move order";
        if hidden_policy.is_empty() {
            let fit = self.fit.clone().epochs(self.fit.epochs.div_ceil(2));
            let mut learner = choices.learner(&LinearLoss, renew, self.start);
            return fit.train(NAME, &mut learner, ranking, progress);
        }
        let mut parameters = HiddenLoss::joined(ranking, hidden_policy);
        let mut learner = choices.learner(&HiddenLoss, renew, self.start);
        let curve = self.fit.train(NAME, &mut learner, &mut parameters, progress)?;
        (*ranking, *hidden_policy) = HiddenLoss::split(&parameters);
        Ok(curve)
    }
}
