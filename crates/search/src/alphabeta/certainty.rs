//! What the iterations so far have proven.

use super::root::IterationResult;
use crate::{Report, Score};

/// Any win or loss that the search finds is real. But the table, the game or the evaluator may
/// know of an end beyond the horizon, and then only a deeper search shows that none comes sooner.
#[expect(clippy::struct_excessive_bools, reason = "the four are independent")]
pub(super) struct Certainty {
    is_selective: bool,
    /// Some root moves are not searched, so nothing but a win says anything about the root.
    is_restricted: bool,
    /// Every line of this many plies has been seen.
    full_depth: u32,
    /// The last iteration was cut short, and left some moves with mere bounds.
    is_interrupted: bool,
    is_solved: bool,
}

impl Certainty {
    pub(super) fn new(is_selective: bool, is_restricted: bool) -> Self {
        Self { is_selective, is_restricted, full_depth: 1, is_interrupted: false, is_solved: false }
    }

    pub(super) fn note_iteration(&mut self, plies: u32, result: &IterationResult) {
        self.is_solved = result.solved;
        if !self.is_selective {
            self.is_interrupted = !result.finished;
            self.full_depth = if result.finished { plies } else { self.full_depth };
        }
    }

    /// Whether this is a win or a loss of which deepening would tell no more.
    pub(super) fn is_final(&self, score: Score) -> bool {
        score.distance().is_some_and(|plies| self.is_selective || plies <= self.full_depth + 1)
    }

    fn is_exact(&self, score: Score) -> bool {
        let depth = if score.is_loss() && self.is_interrupted { 1 } else { self.full_depth };
        let is_within_sight = |plies| plies <= depth + 1 || (self.is_solved && !self.is_selective);
        !self.is_restricted && score.distance().is_none_or(is_within_sight)
    }

    /// Says in the report how far its score is proven.
    pub(super) fn apply<M>(&self, mut report: Report<M>) -> Report<M> {
        if self.is_restricted && !report.score.is_win() {
            report.score = Score::from_value(report.score.value());
            report.lines[0].score = report.score;
        } else {
            report.proven = self.is_solved || report.score.is_decisive();
            report.winner_only = report.proven && !self.is_exact(report.score);
            // A margin that is too large for a score has been cut short.
            if report.proven && report.score.value().abs() == Score::MAX_ESTIMATE {
                (report.proven, report.winner_only) = (false, true);
            }
        }
        report
    }
}
