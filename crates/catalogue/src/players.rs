//! Players of any game.

use std::fmt::Display;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tilewright::search::{GameOver, Limits, Line, Report, Score};
use tilewright::{Game, Player, PlayerSpec};
use tilewright_arena::Entrant;

use crate::listed::MoveOf;
use crate::phrases::words;
use crate::{Listed, State, Warn, erase};

/// A search's report, with its moves as words.
#[expect(missing_docs, reason = "the fields are those of `Report`")]
pub struct Findings {
    pub best_move: String,
    pub score: Score,
    pub proven: bool,
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    pub lines: Vec<Line<String>>,
}

impl<M: Display> From<&Report<M>> for Findings {
    fn from(report: &Report<M>) -> Self {
        let Report { score, proven, depth, nodes, elapsed, .. } = *report;
        let line = |line: &Line<M>| Line::new(line.score, words(&line.moves));
        let (best_move, lines) = (report.best_move.to_string(), report.lines.iter().map(line));
        Self { best_move, score, proven, depth, nodes, elapsed, lines: lines.collect() }
    }
}

/// A [`Player`] whose game's type is hidden.
pub trait AnyPlayer: Send {
    /// Searches for a seat's move, and tells of its progress. A finished game gives nothing.
    fn think(
        &mut self,
        state: &dyn State,
        seat: usize,
        limits: &Limits,
        progress: &mut dyn FnMut(Findings),
    ) -> Result<Option<Findings>>;

    /// See [`Player::new_game`].
    fn new_game(&mut self, seed: u64);
}

pub(crate) struct Seated<G: Listed>(pub Box<dyn Player<G::View>>);

impl<G: Listed> AnyPlayer for Seated<G> {
    fn think(
        &mut self,
        state: &dyn State,
        seat: usize,
        limits: &Limits,
        progress: &mut dyn FnMut(Findings),
    ) -> Result<Option<Findings>> {
        let view = state.downcast::<G>()?.view(seat);
        let report = self.0.think(&view, limits, &mut |report| progress(report.into()));
        Ok(report.ok().as_ref().map(Findings::from))
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }
}

/// Gives the index of a seat's move. Anything but a legal one forfeits the game.
pub type Choose = Arc<dyn Fn(Box<dyn State>, usize) -> Option<u16> + Send + Sync>;

/// Someone to enter in a match of any game.
#[derive(Clone)]
pub enum Contender {
    /// A built-in player or an outside program, as the command line names it.
    Spec(String),
    /// A built-in player under another name.
    Named(String, PlayerSpec),
    /// A name, an [`Entrant::fingerprint`], and a function.
    Function(String, String, Choose),
}

impl Contender {
    pub(crate) fn entrant<G: Listed>(&self, warn: Warn) -> Result<Entrant<G::View>> {
        Ok(match self.clone() {
            Self::Spec(spec) => Entrant::parse::<G::Driver>(&spec, warn)?,
            Self::Named(name, spec) => Entrant::built_in(&spec, warn)?.named(name),
            Self::Function(name, fingerprint, choose) => {
                let build = move || Box::new(Function::<G>(Arc::clone(&choose), PhantomData)) as _;
                Entrant::new(name, build).fingerprint(fingerprint)
            }
        })
    }
}

struct Function<G>(Choose, PhantomData<G>);

impl<G: Listed> Player<G::View> for Function<G> {
    fn think(
        &mut self,
        view: &G::View,
        _limits: &Limits,
        _progress: &mut dyn FnMut(&Report<MoveOf<G>>),
    ) -> Result<Report<MoveOf<G>>, GameOver> {
        let (game, seat) = G::from_view(view);
        let mv = self.0(erase(game), seat).and_then(G::View::move_at).ok_or(GameOver)?;
        Ok(Report::unsearched(G::usual_name(view, mv), Score::DRAW))
    }

    fn new_game(&mut self, _seed: u64) {}
}
