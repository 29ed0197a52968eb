//! The player of the games for two. It searches a tree, and in the ending first tries to solve the
//! game.

use tilewright_engine::search::tree::TreeSearcher;
use tilewright_engine::search::{GameOver, Limits, Report, Searcher, SearcherBuilder};
use tilewright_engine::{Player, PlayerError, Weights};

use crate::alpha_beta::AlphaBetaEvaluator;
use crate::endgame::{Endgame, placements, with_proof};
use crate::evaluation::Evaluation;
use crate::{Move, Position, TwoSided, mirror};

/// With this many placements or fewer, of all colours together, a proof is worth trying.
const ENDGAME_PLACEMENTS: usize = 160;

pub(crate) struct HybridPlayer<V: TwoSided> {
    /// Named terms have none: without a learned ranking, each listing would cost a whole ply.
    tree: Option<TreeSearcher<Position<V>, Evaluation<V>>>,
    main: Searcher<Position<V>, AlphaBetaEvaluator<V>>,
    endgame: Endgame<V>,
}

impl<V: TwoSided> HybridPlayer<V> {
    pub(crate) fn new(weights: &Weights, search: SearcherBuilder) -> Result<Self, PlayerError> {
        let (evaluation, search) = (Evaluation::new(weights)?, weights.configure(search));
        let (tree, search) = if weights.table.is_some() {
            let [tree, rest] = search.halves();
            (Some(tree.build_tree(evaluation.clone())?), rest)
        } else {
            (None, search)
        };
        let [main, endgame] = search.halves();
        Ok(Self {
            tree,
            main: main.build(AlphaBetaEvaluator::new(evaluation.clone()))?,
            endgame: Endgame::new(evaluation, endgame)?,
        })
    }

    fn search(
        &mut self,
        position: &Position<V>,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Move<V>>),
    ) -> Result<Report<Move<V>>, GameOver> {
        // Only alpha-beta's evaluator keeps to the moves that shake off a copier.
        match self.tree.as_mut().filter(|_| mirror::escapes(position).is_none()) {
            Some(tree) => tree.search_with_progress(position, limits, progress),
            None => self.main.search_with_progress(position, limits, progress),
        }
    }
}

impl<V: TwoSided> Player<Position<V>> for HybridPlayer<V> {
    fn think(
        &mut self,
        position: &Position<V>,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Move<V>>),
    ) -> Result<Report<Move<V>>, GameOver> {
        if placements(position) > ENDGAME_PLACEMENTS {
            return self.search(position, limits, progress);
        }
        // The solver tries every move, so the guard against a copier cannot change its result.
        let proof = self.endgame.solve(position, limits)?;
        if proof.score().is_some() && !limits.wants_several_lines() {
            let report = self.endgame.report(position, &proof, limits);
            progress(&report);
            return Ok(report);
        }
        let rest = limits.clone().less(proof.elapsed, proof.nodes);
        let joined = |report: &Report<_>| with_proof(report.clone(), &proof);
        let progress = &mut |report: &Report<_>| progress(&joined(report));
        let report = match proof.score() {
            // Alpha-beta can find the exact margins of the other lines too.
            Some(_) => self.main.search_with_progress(position, &rest, progress),
            None => self.search(position, &rest, progress),
        };
        Ok(joined(&report?))
    }

    fn new_game(&mut self, seed: u64) {
        // A tree's moves are varied by their visits, which alpha-beta lacks.
        if self.tree.is_none() {
            self.main.reseed(seed);
        }
        self.tree.iter_mut().for_each(TreeSearcher::clear);
        self.main.clear();
        self.endgame.clear();
    }
}
