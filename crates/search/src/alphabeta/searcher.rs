//! Deepening an alpha-beta search, iteration by iteration.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use tilewright_core::TwoPlayer;

use super::busy::BusyNodes;
use super::calibration::{Calibration, Gains};
use super::certainty::Certainty;
use super::node::MAX_PLY;
use super::order::has_fixed_order;
use super::repetition::can_come_back;
use super::root::{
    ASPIRATION, Iteration, IterationResult, IterationSetup, RootMove, order_by_first_scores,
};
use super::selectivity::{PLY, Reductions};
use super::table::TranspositionTable;
use super::thread_data::ThreadData;
use super::variety::{self, Variety};
use super::worker::{Shared, Worker};
use crate::control::{Control, NodeCounter};
use crate::game_history::Repeated;
use crate::team::Team;
use crate::{
    Children, Evaluator, GameOver, Limits, Line, PonderHandle, Report, Score, Selectivity,
};

/// An iteration is shared out only once the search has this many nodes behind it. Before that it
/// is over sooner than another thread wakes, unless it is two plies deeper than the last.
const NODES_WORTH_SHARING: u64 = 2_000;

/// An alpha-beta searcher. It keeps its table from move to move.
///
/// On one thread, under a depth or node limit, a new or [cleared](Self::clear) searcher always
/// gives the same result.
pub struct Searcher<G: TwoPlayer, E> {
    table: TranspositionTable,
    selectivity: Option<Selectivity>,
    gains: Gains,
    /// Present if it was built to be varied.
    variety: Option<Variety>,
    /// That of the last varied search, if it ended before its guess was known to be right.
    open_guess: Option<PonderHandle>,
    team: Team,
    busy: BusyNodes,
    /// Those of the latest search.
    repeated: Repeated,
    /// One for each thread.
    thread_data: Vec<ThreadData<G, E>>,
}

impl<G: TwoPlayer, E: Evaluator<G>> Searcher<G, E> {
    pub(crate) fn of_parts(
        evaluator: E,
        table: TranspositionTable,
        selectivity: Option<Selectivity>,
        team: Team,
    ) -> Self {
        let thread_data = std::iter::repeat_n(evaluator, team.size).map(ThreadData::new).collect();
        Self {
            table,
            selectivity,
            gains: Gains::default(),
            variety: None,
            open_guess: None,
            team,
            busy: BusyNodes::new(),
            repeated: Repeated::default(),
            thread_data,
        }
    }

    pub(crate) fn varied(self) -> Self {
        Self { variety: Some(Variety::default()), ..self }
    }

    /// If it was built with [`variety`](crate::SearcherBuilder::variety), lets `seed` choose its next
    /// four moves among near equals. As a player, it does this in each new game.
    pub fn reseed(&mut self, seed: u64) {
        self.variety = self.variety.map(|_| Variety::new(seed));
        self.open_guess = None;
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.table.clear();
        self.gains = Gains::default();
        for data in &mut self.thread_data {
            data.cache.clear();
            data.lasting.clear();
        }
    }

    /// Finds the best move.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn search(&mut self, root: &G, limits: &Limits) -> Result<Report<G::Move>, GameOver> {
        self.search_with_progress(root, limits, |_| {})
    }

    /// Finds the best move, and calls `progress`, on this thread, after each iteration.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn search_with_progress(
        &mut self,
        root: &G,
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        self.search_varied(root, limits, &mut progress)
    }

    /// It is not generic over `progress`, so that all callers share one copy.
    fn search_varied(
        &mut self,
        root: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        if self.open_guess.take().is_some_and(|guess| guess.is_hit()) {
            self.variety = self.variety.map(Variety::after_move);
        }
        let random = self.variety.and_then(|variety| variety.next_move(root));
        let Some(mut random) = random.filter(|_| !limits.wants_several_lines()) else {
            return self.deepen(root, limits, progress);
        };
        let mut first_line = |report: &Report<G::Move>| {
            progress(&Report { lines: report.lines[..1].to_vec(), ..report.clone() });
        };
        let mut report =
            self.deepen(root, &limits.clone().lines(variety::LINES), &mut first_line)?;
        self.open_guess = limits.ponder.clone().filter(|guess| !guess.is_hit());
        if self.open_guess.is_none() {
            self.variety = self.variety.map(Variety::after_move);
        }
        // A full-width search knows nothing of the scale, so only equal scores will do.
        let tolerance = if self.selectivity.is_some() { variety::TOLERANCE } else { 0 };
        let best_move = report.best_move;
        variety::choose_line(
            &mut report,
            self.calibration(root).in_evaluation_units(tolerance),
            &mut random,
        );
        if self.repeated.is_empty() {
            variety::choose_image(&mut report, root, &mut random);
        }
        if report.best_move != best_move {
            progress(&report);
        }
        Ok(report)
    }

    fn deepen(
        &mut self,
        root: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        if root.outcome().is_some() {
            return Err(GameOver);
        }
        self.thread_data.iter_mut().for_each(|data| data.reset(root));
        let control = Control::start(limits, || self.thread_data[0].evaluator.time_share(root));
        self.prepare_table(limits.repeated(root));
        let (mut moves, is_restricted) = self.root_moves(root, &control);
        let first = moves.first().ok_or(GameOver)?;

        let lines = limits.lines.clamp(1, moves.len());
        let forced = moves.len() == 1 && limits.clock.is_some();
        let max_plies =
            if forced { 1 } else { limits.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32) };
        let selectivity = self.selectivity.as_ref();
        let reductions =
            selectivity.map_or(Reductions::FULL_WIDTH, |s| s.principal_reductions(moves.len()));
        let root_percent = self.rules().root_percent;
        // Scores swing with who moves last, so an iteration expects that of the last but one.
        let mut expected = [first.score; 2];
        let mut certainty = Certainty::new(selectivity.is_some(), is_restricted);
        let mut report = certainty.apply(self.report(root, &moves[..lines], 0, &control));

        // An iteration that ends with the other side's move orders moves poorly for the last one,
        // so it is left out when nothing but the last one is asked for.
        let stride = if selectivity.is_none() && limits.is_depth_alone() { 2 } else { 1 };

        for plies in (1..=max_plies).filter(|plies| (max_plies - plies).is_multiple_of(stride)) {
            let (depth, aspiration) =
                (plies as i32 * PLY, self.calibration(root).in_evaluation_units(ASPIRATION).max(1));
            let setup =
                IterationSetup { depth, reductions, lines, expected: expected[0], aspiration };
            let is_small = control.nodes().saturating_pow(stride) < NODES_WORTH_SHARING;
            let threads = if is_small { 1 } else { self.thread_data.len() };
            let result = self.iterate(root, &mut moves, setup, threads, &control);
            if plies == 1 && root_percent > 0 {
                order_by_first_scores(&mut moves[lines..], root_percent);
            }
            let depth = if result.deepened { plies } else { report.depth };
            certainty.note_iteration(plies, &result);
            report = certainty.apply(self.report(root, &moves[..lines], depth, &control));
            expected = [if stride == 1 { expected[1] } else { report.score }, report.score];
            if result.deepened {
                progress(&report);
            }
            let decided = moves[..lines].iter().all(|mv| certainty.is_final(mv.score));
            if result.solved || decided || !control.may_deepen() {
                break;
            }
        }
        Ok(report)
    }

    /// A full-width search has the baseline's, which turn every option off.
    fn rules(&self) -> &Selectivity {
        self.selectivity.as_ref().unwrap_or(&Selectivity::BASELINE)
    }

    fn calibration(&self, root: &G) -> Calibration {
        self.gains.calibration(self.rules().calibration_percent, root)
    }

    fn prepare_table(&mut self, repeated: Repeated) {
        self.table.new_search();
        self.table.forget_proofs_through(&repeated, &self.repeated);
        self.repeated = repeated;
    }

    /// One move of each symmetric set, in the order of the game or else of the evaluator; and
    /// whether the evaluator has left out legal moves.
    fn root_moves(&mut self, root: &G, control: &Control) -> (Vec<RootMove<G::Move>>, bool) {
        let mut children = Children::default();
        self.thread_data[0].evaluator.score_children(root, &mut children);
        let mut counter = NodeCounter::default();
        counter.count(children.nodes());
        counter.flush(control);

        let mut scored: Vec<_> = children.iter().collect();
        let mut distinct: Vec<_> = root.distinct_moves().into_iter().map(G::move_index).collect();
        if distinct.len() < scored.len() && self.repeated.is_empty() {
            distinct.sort_unstable();
            scored.retain(|&(mv, _)| distinct.binary_search(&G::move_index(mv)).is_ok());
        }
        let mut known_best = self.table.probe(root.key()).and_then(|entry| entry.best_move);
        if can_come_back(root) {
            self.table.fill_in_known_results(root, &mut scored, &self.repeated);
            known_best = known_best.filter(|_| !scored.iter().any(|(_, score)| score.is_win()));
        }
        scored.sort_by_key(|&(mv, score)| {
            let promoted = Some(G::move_index(mv)) == known_best && !score.is_loss();
            Reverse((
                score.is_win(),
                promoted,
                root.move_priority(mv).filter(|_| !score.is_decisive()),
                score,
            ))
        });
        // Scores that only order moves are not fit to report, should no iteration finish.
        let fallback = (!E::EXACT_CHILDREN).then(|| self.thread_data[0].evaluator.evaluate(root));
        let root_move = |(mv, estimate): (_, Score)| {
            RootMove::new(
                mv,
                estimate,
                fallback.filter(|_| !estimate.is_decisive()).unwrap_or(estimate),
            )
        };
        (scored.into_iter().map(root_move).collect(), children.len() < root.count_moves())
    }

    fn iterate(
        &mut self,
        root: &G,
        moves: &mut [RootMove<G::Move>],
        setup: IterationSetup,
        threads: usize,
        control: &Control,
    ) -> IterationResult {
        let shared = Shared {
            table: &self.table,
            control,
            selectivity: self.selectivity.as_ref(),
            calibration: self.calibration(root),
            has_fixed_order: has_fixed_order(root),
            repeated: &self.repeated,
            trusts_game: (E::SCORE_PER_POINT.is_some() || root.margin().is_none())
                && self.repeated.is_empty(),
            busy: (threads > 1).then_some(&self.busy),
        };
        // No other search reads the history, so sharing it would only slow down the writing.
        if let (None, false, [leader, helpers @ ..]) =
            (shared.selectivity, shared.has_fixed_order, &mut self.thread_data[..])
        {
            for helper in helpers {
                helper.history.share(&leader.history);
            }
        }
        let aborted: Vec<_> = (0..threads).map(|_| AtomicBool::new(false)).collect();
        let iteration = Iteration::new(root, moves, setup, &aborted);
        self.team.run(&mut self.thread_data[..threads], |thread, data| {
            iteration.work(thread, &mut Worker::new(shared, data, &aborted[thread]), control);
        });
        let result = iteration.conclude();
        if result.deepened && !control.is_stopped() && self.rules().calibration_percent > 0 {
            self.gains.note_line(&mut self.thread_data[0].evaluator, root, &moves[0].line);
        }
        result
    }

    fn report(
        &self,
        root: &G,
        best: &[RootMove<G::Move>],
        depth: u32,
        control: &Control,
    ) -> Report<G::Move> {
        let line = |mv: &RootMove<_>| Line { score: mv.score, moves: self.completed(root, mv) };
        Report {
            visits: Vec::new(),
            mean_scores: Vec::new(),
            points: None,
            best_move: best[0].line[0],
            score: best[0].score,
            proven: false,
            winner_only: false,
            depth,
            nodes: control.nodes(),
            positions: control.positions(),
            elapsed: control.elapsed(),
            lines: Line::descending(best.iter().map(line)),
        }
    }

    /// A move's line, continued from the table where a stored proof cut it short.
    fn completed(&self, root: &G, root_move: &RootMove<G::Move>) -> Vec<G::Move> {
        let mut line = root_move.line.to_vec();
        let mut position = line.iter().fold(root.clone(), |position, &mv| position.after(mv));
        while line.len() < MAX_PLY
            && let Some(entry) = self.table.probe(position.key()).filter(|entry| entry.proven)
            && let Some(mv) = entry.best_move.and_then(G::move_at)
            && position.is_legal(mv)
        {
            line.push(mv);
            position = position.after(mv);
        }
        line
    }
}
