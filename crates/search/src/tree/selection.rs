//! Which move a descent takes.

use super::nodes::{Edge, Node, Tree};
use super::puct::Puct;

/// log₂, straight between powers of two. Unlike `log2`, it is the same on every machine.
fn doublings(value: f32) -> f32 {
    value.to_bits() as f32 / 8_388_608.0 - 127.0
}

impl Tree {
    /// The edge to go down, unless the node should first list more moves.
    ///
    /// Below the root a visit to a poor move spoils a mean. At the root only the final choice
    /// counts, and for that the best move's rivals must be known about as well as it is.
    pub(super) fn select_child(&self, node: &Node, is_root: bool) -> Option<usize> {
        let edges = self.edges_of(node);
        let last = edges.last()?;
        let Puct { exploration, growth, fpu_reduction, spread_scaling, .. } = self.puct;
        let (visits, mean) = (node.visits as f32, node.mean(node.seat));
        let (exploration, most_visits) = if is_root {
            (exploration * (1.0 + self.puct.root_exploration), visits * self.largest_share(edges))
        } else {
            (exploration, f32::MAX)
        };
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
                Some(_) if edge.visits as f32 > most_visits => -1.0,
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

    /// The most of the root's visits that one move may have. Solved rivals have no use for the
    /// rest, so it is at least an equal share among the unsolved moves.
    fn largest_share(&self, edges: &[Edge]) -> f32 {
        /// An equal share among so many is below any that `rivals_share` leaves.
        const PLENTY: usize = 4;
        let is_unsolved = |edge: &&Edge| self.tried(edge).is_none_or(|child| !child.is_solved);
        let unsolved = edges.iter().filter(is_unsolved).take(PLENTY).count().max(1);
        (1.0 - self.puct.rivals_share).max(1.0 / unsolved as f32)
    }
}
