//! Which move a descent takes, and the numbers that decide it.

use super::nodes::{Node, Tree};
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
    pub struct TreeParameters, or UnknownToTree;

    /// the weight of the priors against the mean shares.
    exploration = 400 in 50..=1500;
    /// by how much of itself that grows each time that a node's visits double, from 128 on.
    exploration_growth = 0 in 0..=600;
    /// how far below its parent's mean an untried move is expected to be.
    fpu_reduction = 40 in 0..=300;
    /// how far both shrink with the spread of the mover's share, which is small near 0 and 1.
    spread_scaling = 0 in 0..=1000;
    /// what the scores of moves are divided by before they become priors.
    prior_temperature = 1000 in 500..=2500;
    /// how far the mean of a move with one visit is distrusted in the final choice.
    lcb_width = 300 in 0..=1500;
}

/// [`TreeParameters`] as they are used.
#[derive(Clone, Copy)]
pub(super) struct Puct {
    exploration: f32,
    growth: f32,
    fpu_reduction: f32,
    spread_scaling: f32,
    pub(super) temperature: f32,
    pub(super) lcb_width: f32,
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
        }
    }
}

/// log₂, straight between powers of two. Unlike `log2`, it is the same on every machine.
fn doublings(value: f32) -> f32 {
    value.to_bits() as f32 / 8_388_608.0 - 127.0
}

impl Tree {
    /// The edge to go down, unless the node should first list more moves.
    pub(super) fn select_child(&self, node: &Node) -> Option<usize> {
        let edges = self.edges_of(node);
        let last = edges.last()?;
        let Puct { exploration, growth, fpu_reduction, spread_scaling, .. } = self.puct;
        let (visits, mean) = (node.visits as f32, node.mean(node.seat));
        let spread = 2.0 * (mean * (1.0 - mean)).max(1e-3).sqrt();
        let scale = 1.0 + spread_scaling * (spread - 1.0);
        let exploration =
            scale * exploration * (1.0 + growth * doublings(1.0 + visits / 128.0)) * visits.sqrt();
        let untried = |prior: f32| mean - scale * fpu_reduction + exploration * prior;

        let (mut best, mut best_puct) = (None, f32::MIN);
        for (index, edge) in (node.edges.start as usize..).zip(edges) {
            let puct = match self.tried(edge) {
                // With nothing more to learn there, it is worth just its share. The others are
                // looked into on every second visit regardless.
                Some(child) if child.is_solved => {
                    child.mean(node.seat) - if node.visits.is_multiple_of(2) { 2.0 } else { 0.0 }
                }
                Some(child) => {
                    child.mean(node.seat) + exploration * edge.prior / (edge.visits + 1) as f32
                }
                // Moves are tried in order, so the rest are untried too, and less likely.
                None => return if untried(edge.prior) > best_puct { Some(index) } else { best },
            };
            if puct > best_puct {
                (best, best_puct) = (Some(index), puct);
            }
        }
        best.filter(|_| node.has_every_move || best_puct >= untried(last.prior))
    }
}
