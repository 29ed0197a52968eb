//! How much of its usual time a move needs, by how settled the best move is.

use super::root::RootMove;

/// Follows the best move from iteration to iteration.
#[derive(Default)]
pub(super) struct Settling {
    best_move: Option<u16>,
    /// For how many iterations it has stayed the best.
    iterations: u32,
    /// The share of the nodes that has lately gone into the other moves.
    rivals_share: f64,
}

impl Settling {
    /// Notes an iteration, after which the move with the index `best` is the first of `moves`.
    pub(super) fn note_iteration<M>(&mut self, best: u16, moves: &[RootMove<M>]) {
        self.iterations = if self.best_move == Some(best) { self.iterations + 1 } else { 0 };
        self.best_move = Some(best);
        let all: u64 = moves.iter().map(|mv| mv.nodes).sum();
        let share = 1.0 - moves[0].nodes as f64 / all.max(1) as f64;
        self.rivals_share = f64::midpoint(self.rivals_share, share);
    }

    /// What the time is multiplied by: from 0.4 to 2.2, if this is heeded at 100 `percent`.
    pub(super) fn time_factor(&self, percent: i32) -> f64 {
        let by_changes = 1.26 / (1.0 + 0.085 * f64::from(self.iterations.min(6)));
        let by_effort = 0.45 + 1.3 * self.rivals_share;
        (by_changes * by_effort).powf(f64::from(percent) / 100.0)
    }
}
