//! The player of the games for two. While the board is open it searches a tree. In the ending it
//! uses alpha-beta, first to secure the win and then for the margin.

use super::alpha_beta::{AlphaBetaEvaluator, Goal, SCORE_PER_POINT};
use super::evaluation::Evaluation;
use super::{Colour, Move, Position, TwoSided, mirror};
use crate::search::tree::TreeSearcher;
use crate::search::{GameOver, Limits, Report, Score, Searcher, SearcherBuilder};
use crate::{Player, PlayerError, Weights};

/// With this many placements or fewer, of all colours together, a proof is worth trying.
const ENDGAME_PLACEMENTS: usize = 160;

/// The share of a move's limits that it may take.
const PROOF_SHARE: f64 = 0.3;

pub(super) struct HybridPlayer<V: TwoSided> {
    /// Named terms have none: without a learned ranking, each listing would cost a whole ply.
    tree: Option<TreeSearcher<Position<V>, Evaluation<V>>>,
    main: Searcher<Position<V>, AlphaBetaEvaluator<V>>,
    prover: Searcher<Position<V>, AlphaBetaEvaluator<V>>,
}

impl<V: TwoSided> HybridPlayer<V> {
    pub(super) fn new(weights: &Weights, search: SearcherBuilder) -> Result<Self, PlayerError> {
        let (evaluation, search) =
            (Evaluation::new(weights)?, search.selectivity(weights.selectivity.clone()));
        let (tree, search) = if weights.table.is_some() {
            let [tree, rest] = search.halves();
            (Some(tree.build_tree(evaluation.clone())?), rest)
        } else {
            (None, search)
        };
        let [main, prover] = search.halves();
        Ok(Self {
            tree,
            main: main.build(AlphaBetaEvaluator::new(evaluation.clone(), Goal::Margin))?,
            prover: prover.build(AlphaBetaEvaluator::new(evaluation, Goal::Win))?,
        })
    }
}

impl<V: TwoSided> Player<Position<V>> for HybridPlayer<V> {
    fn think(
        &mut self,
        position: &Position<V>,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Move<V>>),
    ) -> Result<Report<Move<V>>, GameOver> {
        if Colour::all().map(|colour| position.frontier(colour).count()).sum::<usize>()
            > ENDGAME_PLACEMENTS
        {
            // Only alpha-beta's evaluator keeps to the moves that shake off a copier.
            return match self.tree.as_mut().filter(|_| mirror::escapes(position).is_none()) {
                Some(tree) => tree.search_with_progress(position, limits, progress),
                None => self.main.search_with_progress(position, limits, progress),
            };
        }
        let proof = self.prover.search(position, &limits.clone().lines(1).share(PROOF_SHARE))?;
        let rest = limits.clone().less(proof.elapsed, proof.nodes);
        let joined = |report: &Report<_>| with_proof(report.clone(), &proof);
        let report =
            self.main.search_with_progress(position, &rest, |report| progress(&joined(report)));
        Ok(joined(&report?))
    }

    fn new_game(&mut self, _seed: u64) {
        self.main.clear();
        self.prover.clear();
    }
}

/// The search for the margin has the last word if it is exact, or if it got somewhere and no win
/// was proven.
fn with_proof<M: Copy + Eq>(mut report: Report<M>, proof: &Report<M>) -> Report<M> {
    report.nodes += proof.nodes;
    report.elapsed += proof.elapsed;
    if !report.proven && (proof.score.is_win() || report.depth == 0) {
        let (mut line, point) = (proof.lines[0].clone(), Score::from_value(SCORE_PER_POINT));
        line.score = match proof.score {
            score if score.is_win() => report.score.max(point),
            score if score.is_loss() => report.score.min(-point),
            score => score,
        };
        if report.depth == 0 {
            report.depth = proof.depth;
        }
        (report.best_move, report.score) = (proof.best_move, line.score);
        let count = report.lines.len();
        report.lines.retain(|other| other.moves[0] != proof.best_move);
        report.lines.insert(0, line);
        report.lines.truncate(count);
    }
    report
}
