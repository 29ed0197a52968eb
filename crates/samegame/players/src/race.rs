//! One search for a better game, in which each thread makes sweeps of its own.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tilewright_core::Stopwatch;
use tilewright_samegame::{Move, Position};
use tilewright_search::beam::{Beam, Solution, Team};

use super::puzzle::Evaluation;
use super::schedule::Schedule;
use super::standings::Standings;
use super::sweep::{Sweep, SweepPlan, least_nodes};

/// The shares of the limits that two small sweeps take first. They give an interrupted search a
/// good game, and show how many nodes the limits afford.
const PROBES: [f64; 2] = [0.002, 0.01];

/// A board of up to this many tiles may well be solved exactly, which takes one wide sweep.
const SMALL_BOARD: u32 = 80;

/// Limits that afford no sweep of this width are all spent on one, unless there is a plan
/// to revise.
const WIDTH_TO_SHARE: f64 = 200.0;

/// About how many moves a sweep tries for each board that it keeps.
const NODES_PER_BOARD: f64 = 4.0;

/// What a search tells while it works.
pub(crate) enum PlanEvent<'a> {
    /// It is sweeping, and asks whether to go on.
    Busy,
    /// This is the best game now.
    Improved(&'a Solution<Move>),
}

type Watch<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

pub(crate) struct Race<'a, E> {
    evaluation: &'a E,
    position: &'a Position,
    limits: Beam,
    began: Stopwatch,
    standings: Mutex<Standings>,
    is_over: AtomicBool,
}

impl<'a, E: Evaluation> Race<'a, E> {
    /// A game that is `known` takes part.
    pub(crate) fn new(
        evaluation: &'a E,
        position: &'a Position,
        limits: Beam,
        known: Option<Solution<Move>>,
    ) -> Self {
        let (began, standings, is_over) = (Stopwatch::start(), Mutex::default(), false.into());
        let race = Self { evaluation, position, limits, began, standings, is_over };
        if let Some(mut known) = known {
            (known.nodes, known.positions) = (0, 0);
            race.enter(known, None);
        }
        race
    }

    pub(crate) fn into_best(self) -> Option<Solution<Move>> {
        locked(&self.standings).best.take()
    }

    pub(crate) fn run(&self, team: &Team, tell: &mut dyn FnMut(PlanEvent) -> ControlFlow<()>) {
        let mut told = None;
        let watch = &mut || {
            let is_news = |best: &&Solution<_>| Some((best.score, best.exact)) > told;
            let news = locked(&self.standings).best.as_ref().filter(is_news).cloned();
            told = told.max(news.as_ref().map(|best| (best.score, best.exact)));
            let flow = tell(news.as_ref().map_or(PlanEvent::Busy, PlanEvent::Improved));
            self.is_over.fetch_or(flow.is_break(), Relaxed);
            flow
        };
        let has_plan = locked(&self.standings).best.is_some();
        for share in PROBES {
            self.sweep_all(share, &Team::default(), watch);
        }
        let (tiles, nodes) = (self.position.tiles_left(), locked(&self.standings).nodes());
        let width = nodes as f64 / self.spent(nodes) / NODES_PER_BOARD / f64::from(tiles);
        // A width is a depth limit, and so ends the search when it is reached.
        let revises = self.limits.has_budget() && !self.limits.has_width();
        if !revises || tiles <= SMALL_BOARD || (width < WIDTH_TO_SHARE && !has_plan) {
            self.sweep_all(1.0, team, watch);
        }
        if revises {
            let schedule = Mutex::new(Schedule::new(self.position, width));
            let work =
                |watch: Watch| while self.take_turn(&schedule, team.size(), watch).is_some() {};
            team.together(|| work(watch), || work(&mut || self.flow()));
        }
        _ = watch();
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.is_over.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn spent(&self, nodes: u64) -> f64 {
        self.limits.share_spent(self.began.elapsed(), nodes)
    }

    /// What remains of the limits, until the search is over. It never is before there is a game.
    fn left(&self) -> Option<Beam> {
        let Some(best) = &locked(&self.standings).best else { return Some(self.limits) };
        self.limits.less(self.began.elapsed(), best.nodes).filter(|_| self.flow().is_continue())
    }

    /// Sweeps the whole game with a `share` of what is left.
    fn sweep_all(&self, share: f64, team: &Team, watch: Watch) {
        let Some(left) = self.left() else { return };
        let (evaluation, plan, limits) = (self.evaluation, SweepPlan::WHOLE, left.share(share));
        self.enter(self.position.run(Sweep { evaluation, plan, limits, team, watch }), None);
    }

    /// Makes the next sweep on this thread, unless the search is over.
    fn take_turn(&self, schedule: &Mutex<Schedule>, threads: usize, watch: Watch) -> Option<()> {
        // A sweep that runs out of time still has to finish its game.
        let nodes = locked(&self.standings).nodes().max(1) as f64 / threads as f64;
        let reserve = self.began.elapsed().mul_f64(f64::from(least_nodes(self.position)) / nodes);
        let limits = self.left()?.less(reserve, 0)?.split(threads);
        let (plan, contender) = {
            let mut standings = locked(&self.standings);
            let spent = self.spent(standings.nodes());
            standings.next_sweep(&mut locked(schedule), spent)
        };
        let (evaluation, team) = (self.evaluation, &Team::default());
        self.enter(self.position.run(Sweep { evaluation, plan, limits, team, watch }), contender);
        Some(())
    }

    fn enter(&self, found: Solution<Move>, contender: Option<usize>) {
        self.is_over.fetch_or(found.exact, Relaxed);
        locked(&self.standings).enter(found, contender);
    }
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
