//! The players behind the page. There are never more than three, and one searches at a time.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tilewright_catalogue::any::{Engine, Question, Record, State};
use tilewright_catalogue::{Review, Reviewer, Warn};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, PlayerSpec, SplitMix};

/// One for the opponent, and one for hints.
const PLAYERS_KEPT: usize = 2;

/// For variety, a seat's first moves are any of the best few that score close to the best.
const VARIED_MOVES: usize = 2;
const VARIED_LINES: usize = 6;
const VARIED_MARGIN: i32 = 100;
/// A weak level cannot rank that many moves, so a short search at full strength does it.
const VARIED_NODES: u64 = 10_000;

/// A review's search gets this fraction of the time for a move.
const REVIEW_DIVISOR: u32 = 5;
/// The page hears how a review is going about this often.
const REVIEW_SLICE: Duration = Duration::from_millis(300);

/// The engine's part of a turn.
#[derive(Serialize)]
pub(crate) struct Turn {
    /// A move for each seat.
    words: Vec<String>,
    /// Whether chance chose one, so that no review blames the engine.
    is_dealt: bool,
}

struct Kept {
    level: Option<u32>,
    seed: Option<u64>,
    engine: Engine,
}

/// One engine at any level, and as a reviewer.
pub(crate) struct Engines {
    game: State,
    spec: PlayerSpec,
    budget: Budget,
    /// The latest used is last.
    players: Vec<Kept>,
    reviewer: Option<Reviewer>,
}

impl Engines {
    /// Builds one player at once, so that a bad spec is refused before the page is served.
    pub(crate) fn new(game: State, spec: PlayerSpec, budget: Budget, warn: Warn) -> Result<Self> {
        let first =
            Kept { level: level_of(&spec), seed: None, engine: Engine::new(&*game, &spec, warn)? };
        Ok(Self { game, spec, budget, players: vec![first], reviewer: None })
    }

    /// The engine's move in each of these seats. Without a level it has full strength. Games with different
    /// seeds go differently, and a hint has none.
    pub(crate) fn think(
        &mut self,
        game: &Record,
        movers: &[usize],
        level: Option<u32>,
        seed: Option<u64>,
        stop: &StopHandle,
    ) -> Result<Turn> {
        ensure!(level.is_none_or(|level| (1..=9).contains(&level)), "the levels are 1 to 9");
        let own_seed = self.spec.seed;
        let (seed, seats) = (seed.map(|seed| own_seed.unwrap_or(seed)), game.end.sides().len());
        let is_early = seats > 1 && game.moves.len() < VARIED_MOVES * seats;
        let varied = seed.filter(|_| is_early && game.start.text_unless_default().is_none());

        let mut question = Question { budget: self.budget, stop: stop.clone(), ..<_>::default() };
        if varied.is_some() {
            question.lines = VARIED_LINES;
            if level.is_some() {
                question.budget = question.budget.nodes(VARIED_NODES);
            }
        }
        let engine = self.player(level.filter(|_| varied.is_none()), seed)?;
        let mut random = SplitMix::new(seed.unwrap_or_default() ^ game.end.key());
        let mut words = Vec::new();
        for &seat in movers {
            let answer = engine.think(game, &Question { seat, ..question.clone() }, None)?;
            let mut report = answer.context("the player found no move")?.report;
            let least = report.score.value() - VARIED_MARGIN;
            report.lines.retain(|line| line.score.value() >= least && varied.is_some());
            let line = report.lines.get(random.below(report.lines.len()));
            words.push(
                line.and_then(|line| line.moves.first().cloned()).unwrap_or(report.best_move),
            );
        }
        // Where sides begin alike and move at once, one engine would mirror itself to the end.
        let is_dealt = game.moves.is_empty() && words.len() == 2 && words[0] == words[1];
        if is_dealt {
            words[1] = game.end.turn_word(&[game.end.random_move(movers[1], &mut random)]);
        }
        Ok(Turn { words, is_dealt })
    }

    /// Reviews a few more plies than the last `known` ones, which are done.
    pub(crate) fn review(
        &mut self,
        game: &Record,
        known: usize,
        stop: &StopHandle,
    ) -> Result<Review> {
        let reviewer = if let Some(reviewer) = self.reviewer.take() {
            reviewer
        } else {
            let budget = Budget::new().time(self.budget.time.map(|time| time / REVIEW_DIVISOR));
            Reviewer::with_engine(&*self.game, self.build(None)?).budget(budget)
        };
        let began = Instant::now();
        self.reviewer.insert(reviewer.stop(stop.clone())).resume(game, &mut |done| {
            let is_due = done > known && began.elapsed() > REVIEW_SLICE;
            if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    fn player(&mut self, level: Option<u32>, seed: Option<u64>) -> Result<&mut Engine> {
        let mut kept = if let Some(index) = self.players.iter().position(|kept| kept.level == level)
        {
            self.players.remove(index)
        } else {
            // The oldest goes first, so that its memory is free for the new one.
            self.players.drain(..self.players.len().saturating_sub(PLAYERS_KEPT - 1));
            Kept { level, seed: None, engine: self.build(level)? }
        };
        if let Some(new) = seed.filter(|_| seed != kept.seed) {
            kept.engine.new_game(new);
            kept.seed = seed;
        }
        self.players.push(kept);
        Ok(&mut self.players.last_mut().expect("one was just added").engine)
    }

    fn build(&self, level: Option<u32>) -> Result<Engine> {
        let mut spec = self.spec.clone();
        if !spec.is_program() {
            spec.level = level;
        }
        Engine::new(&*self.game, &spec, &mut drop)
    }
}

/// The level that a spec asks for. A program's level is its own affair.
pub(crate) fn level_of(spec: &PlayerSpec) -> Option<u32> {
    spec.level.filter(|_| !spec.is_program())
}
