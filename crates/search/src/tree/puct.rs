//! The numbers that decide which move a descent takes.

use crate::parameters::parameters;

parameters! {
    /// The parameters of the tree search, in thousandths.
    ///
    /// ```
    /// use tilewright_search::SearcherBuilder;
    /// use tilewright_search::tree::TreeParameters;
    ///
    /// let mut parameters = TreeParameters::default();
    /// parameters.set("exploration", 700)?;
    /// let search = SearcherBuilder::new().tree_parameters(parameters);
    /// # Ok::<(), tilewright_search::ParameterError>(())
    /// ```
    ///
    /// The parameters are:
    #[doc(alias("cpuct", "FPU"))]
    pub struct TreeParameters, section "tree", released [6];

    /// the weight of the priors against the mean shares.
    exploration = 400 in 20..=1500;
    /// by how much of itself that grows each time that a node's visits double, from 128 on.
    exploration_growth = 0 in 0..=600;
    /// how far below its parent's mean an untried move is expected to be.
    fpu_reduction = 40 in 0..=300;
    /// how far both shrink with the spread of the mover's share, which is small near 0 and 1.
    spread_scaling = 0 in 0..=1000;
    /// what the scores of moves are divided by before they become priors.
    prior_temperature = 1000 in 500..=4000;
    /// how far the mean of a move with one visit is distrusted in the final choice.
    lcb_width = 300 in 0..=1500;
    /// how far an estimate is corrected by the errors of those after the same move.
    bias_correction = 0 in 0..=1500;
    /// by how much of itself `exploration` is larger at the root.
    root_exploration = 0 in 0..=3000;
    /// the share of the root's visits that is kept from its most visited move.
    rivals_share = 0 in 0..=700;
}

/// [`TreeParameters`] as they are used.
#[derive(Clone, Copy)]
pub(super) struct Puct {
    pub(super) exploration: f32,
    pub(super) growth: f32,
    pub(super) fpu_reduction: f32,
    pub(super) spread_scaling: f32,
    pub(super) temperature: f32,
    pub(super) lcb_width: f32,
    pub(super) bias_correction: f32,
    pub(super) root_exploration: f32,
    pub(super) rivals_share: f32,
}

impl Puct {
    pub(super) fn new(parameters: &TreeParameters) -> Self {
        let real = |thousandths: i32| thousandths as f32 / 1000.0;
        Self {
            exploration: real(parameters.exploration),
            growth: real(parameters.exploration_growth),
            fpu_reduction: real(parameters.fpu_reduction),
            spread_scaling: real(parameters.spread_scaling),
            temperature: real(parameters.prior_temperature),
            lcb_width: real(parameters.lcb_width),
            bias_correction: real(parameters.bias_correction),
            root_exploration: real(parameters.root_exploration),
            rivals_share: real(parameters.rivals_share),
        }
    }
}
