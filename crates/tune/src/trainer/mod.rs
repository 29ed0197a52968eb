//! Trains a learned table. Each example's inputs are worked out once, and streamed in every epoch.

mod dataset;
mod examples;
mod loss;
mod policy;
mod records;
mod store;
mod value;

use std::marker::PhantomData;

use dataset::{Dataset, store_examples};
use examples::Extractor;
use policy::{HiddenLoss, LinearLoss};
use tilewright_engine::learning::{Features, Shape, Table};
use tilewright_engine::{Contest, Notation, Weights};
use value::ValueLoss;

use crate::error::Error;
use crate::fit::{Curve, Fit, OnEpoch};

const NARROW: usize = Shape::WIDTHS[0];

/// The width of a new network that has cells to look at.
const WIDTH_FOR_CELLS: usize = 128;

/// The numbers that rank moves.
#[derive(Default)]
struct Ranking {
    linear: Vec<f32>,
    /// It may be empty, to be begun.
    hidden: Option<Vec<f32>>,
}

/// Trains the table of `weights`, or a new one.
pub(crate) fn train<C: Contest, F: Features<C::View>>(
    features: &F,
    weights: &Weights,
    fit: &Fit,
    progress: OnEpoch,
) -> Result<(Table, Vec<Curve>), Error> {
    let seats = C::View::SIDES.len();
    if seats > 4 {
        return Err(Error::Data("a network can learn a game of at most four seats"));
    }
    let default_width = if F::CELL_INPUTS > 0 { WIDTH_FOR_CELLS } else { NARROW };
    let (shape, mut network) = fit.starting_network::<C::View, F>(weights, default_width)?;
    let mut ranking = Ranking::default();
    if let Some(table) = &weights.table {
        let old = table.layers::<C::View, F>()?;
        ranking.linear = old.ranking;
        ranking.hidden = Some(old.hidden_policy).filter(|hidden| !hidden.is_empty());
    }
    if weights.table.is_none() || fit.width.is_some() {
        ranking.linear.resize(F::MOVE_INPUTS, 0.0);
        if F::HIDDEN_POLICY && shape.width > NARROW {
            ranking.hidden.get_or_insert_default();
        }
    }

    let (linear, lambda) = (&ranking.linear, fit.lambda);
    let source =
        Extractor::<C, F> { features, shape, ranking: linear, lambda, contest: PhantomData };
    let ([positions, choices], mean_squared_margin) = store_examples(&source, fit)?;
    let margin_scale = 1.0 / (mean_squared_margin as f32 + 1e-6).sqrt();
    let loss = ValueLoss { width: shape.width, seats, margin_scale };
    let mut curves =
        vec![fit.train("evaluation", &mut positions.learner(&loss), &mut network, progress)?];
    if !ranking.linear.is_empty() {
        curves.push(ranking.train(choices, fit, progress)?);
    }
    let hidden = ranking.hidden.unwrap_or_default();
    Ok((Table::with_hidden_policy::<C::View, F>(&network, &ranking.linear, &hidden), curves))
}

impl Ranking {
    fn train(&mut self, choices: Dataset, fit: &Fit, progress: OnEpoch) -> Result<Curve, Error> {
        const NAME: &str = "move order";
        let Some(hidden) = &mut self.hidden else {
            let fit = fit.clone().epochs(fit.epochs.div_ceil(2));
            return fit.train(NAME, &mut choices.learner(&LinearLoss), &mut self.linear, progress);
        };
        let mut parameters = HiddenLoss::joined(&self.linear, hidden, fit.seed);
        let curve =
            fit.train(NAME, &mut choices.learner(&HiddenLoss), &mut parameters, progress)?;
        (self.linear, *hidden) = HiddenLoss::split(&parameters);
        Ok(curve)
    }
}
