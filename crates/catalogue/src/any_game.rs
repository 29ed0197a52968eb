//! Any game, and what can be done with it.

use std::marker::PhantomData;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tilewright::{Game, Notation, PlayerSpec, Roster, Weights};
use tilewright_arena::stats::Sprt;
use tilewright_arena::{
    Match, MatchRecord, Openings, Progress, RawLine, Run, SelfPlay, Standings, TrainingGame,
};
use tilewright_tune::{Event, Tuned};

use crate::players::Seated;
use crate::state::move_at;
use crate::{AnyPlayer, Contender, Listed, State, TuneOptions, Warn, erase};

/// Hears of each finished game of a match.
type OnGame<'a> = &'a mut (dyn FnMut(Progress, &MatchRecord, &Standings) + Send);

/// A [`Listed`] game whose type is hidden.
pub trait AnyGame: Sync {
    /// Its name on the command line and in files.
    fn name(&self) -> &'static str;
    /// The seats' names.
    fn sides(&self) -> &'static [&'static str];
    /// The names of its sets of rules, if it has several. The usual one is first.
    fn rules(&self) -> &'static [&'static str];
    /// The start under the rules of this name, or under the usual ones.
    fn start(&self, rules: Option<&str>) -> Result<Box<dyn State>>;
    /// Reads a position's line.
    fn read(&self, line: &str) -> Result<Box<dyn State>>;

    /// How many move indices there are.
    fn move_indices(&self) -> usize;
    /// The word for one seat's move.
    fn move_word(&self, index: u16) -> Result<String>;
    /// The index of one seat's move.
    fn move_index(&self, word: &str) -> Result<u16>;

    /// The built-in player that `spec` describes.
    fn player(&self, spec: &PlayerSpec, warn: Warn) -> Result<Box<dyn AnyPlayer>>;
    /// The weights of the built-in player with this name, if it has any.
    fn built_in_weights(&self, player: &str) -> Option<Weights>;
    /// The names of the terms in its weights files.
    fn term_names(&self) -> Vec<String>;

    /// Plays a match, or what is left of it.
    fn play_match(
        &self,
        contenders: &[Contender],
        run: (Run, Openings),
        sprt: Option<Sprt>,
        on_game: OnGame,
        warn: Warn,
    ) -> Result<Standings>;
    /// Plays games of self-play. `on_game` hears how many moves each had.
    fn self_play(
        &self,
        contender: &Contender,
        run: (Run, Openings),
        random_moves: f64,
        on_game: &mut (dyn FnMut(Progress, usize) + Send),
        warn: Warn,
    ) -> Result<Progress>;
    /// Reads and checks a game of self-play.
    fn rehearsal(&self, line: &RawLine) -> Result<Rehearsal>;
    /// Tunes a built-in player.
    fn tune(
        &self,
        options: &TuneOptions,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned>;
}

impl dyn AnyGame {
    /// Reads one of its weights files.
    pub fn load_weights(&self, path: &Path, warn: Warn) -> Result<Weights> {
        Ok(Weights::load(path, &self.term_names(), warn)?)
    }
}

/// A [`TrainingGame`] of any game.
pub struct Rehearsal {
    /// Its place in its run.
    pub number: u64,
    /// Where it began.
    pub start: Box<dyn State>,
    /// Each move's index, the search's score before it, and whether it was random.
    pub steps: Vec<(u16, Option<i32>, bool)>,
    /// Each seat's share of the win.
    pub shares: Vec<f32>,
}

macro_rules! declare_list {
    ($($name:ident => $game:ty,)+) => {
        static GAMES: &[&dyn AnyGame] = &[$(&Kind::<$game>::ITSELF),+];
    };
}

crate::with_games!(declare_list);

/// The game with this name.
pub fn find(name: &str) -> Result<&'static dyn AnyGame> {
    GAMES.iter().copied().find(|game| game.name().eq_ignore_ascii_case(name)).with_context(|| {
        let names: Vec<_> = GAMES.iter().map(|game| game.name()).collect();
        format!(
            "unknown game {:?}; the games are {}",
            tilewright_core::excerpt(name),
            names.join(", ")
        )
    })
}

pub(crate) struct Kind<G>(PhantomData<fn() -> G>);

impl<G> Kind<G> {
    pub(crate) const ITSELF: Self = Self(PhantomData);
}

impl<G: Listed> AnyGame for Kind<G> {
    fn name(&self) -> &'static str {
        G::View::NAME
    }

    fn sides(&self) -> &'static [&'static str] {
        G::View::SIDES
    }

    fn rules(&self) -> &'static [&'static str] {
        G::RULES
    }

    fn start(&self, rules: Option<&str>) -> Result<Box<dyn State>> {
        let (Some(name), game) = (rules, self.name()) else { return Ok(erase(G::default())) };
        match G::RULES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(erase(G::under_rules(index))),
            None if G::RULES.is_empty() => bail!("{game} has only one set of rules"),
            None => bail!("{game} has {}, not {name:?}", G::RULES.join(" and ")),
        }
    }

    fn read(&self, line: &str) -> Result<Box<dyn State>> {
        G::from_text(line).map(erase).map_err(anyhow::Error::msg)
    }

    fn move_indices(&self) -> usize {
        G::View::MOVE_INDICES
    }

    fn move_word(&self, index: u16) -> Result<String> {
        Ok(move_at::<G>(index)?.to_string())
    }

    fn move_index(&self, word: &str) -> Result<u16> {
        Ok(G::View::move_index(word.parse()?))
    }

    fn player(&self, spec: &PlayerSpec, warn: Warn) -> Result<Box<dyn AnyPlayer>> {
        Ok(Box::new(Seated::<G>(G::View::player(spec, warn)?)))
    }

    fn built_in_weights(&self, player: &str) -> Option<Weights> {
        G::built_in_weights(player)
    }

    fn term_names(&self) -> Vec<String> {
        G::subject(G::PLAYER).map(|subject| subject.term_names()).unwrap_or_default()
    }

    fn play_match(
        &self,
        contenders: &[Contender],
        (run, openings): (Run, Openings),
        sprt: Option<Sprt>,
        on_game: OnGame,
        warn: Warn,
    ) -> Result<Standings> {
        let entrants = contenders.iter().map(|contender| contender.entrant::<G>(warn));
        let (entrants, listed) = (entrants.collect::<Result<Vec<_>>>()?, openings.listed::<G>());
        let contest = Match::<G>::new(entrants, run.openings(openings));
        let contest = sprt.into_iter().fold(contest, Match::sprt);
        warn_of_repeats(listed, contest.openings_needed(), warn);
        Ok(contest.play(on_game)?)
    }

    fn self_play(
        &self,
        contender: &Contender,
        (run, openings): (Run, Openings),
        random_moves: f64,
        on_game: &mut (dyn FnMut(Progress, usize) + Send),
        warn: Warn,
    ) -> Result<Progress> {
        let (entrant, listed) = (contender.entrant::<G>(warn)?, openings.listed::<G>());
        let games = SelfPlay::<G>::new(entrant, run.openings(openings)).random_moves(random_moves);
        warn_of_repeats(listed, games.openings_needed(), warn);
        Ok(games.play(|progress, game| on_game(progress, game.steps().len()))?)
    }

    fn rehearsal(&self, line: &RawLine) -> Result<Rehearsal> {
        let game = TrainingGame::<G>::parse(line)?;
        let steps =
            game.steps().map(|step| (G::View::move_index(step.played), step.score, step.random));
        Ok(Rehearsal {
            number: game.number(),
            start: erase(game.start().clone()),
            steps: steps.collect(),
            shares: game.end().shares(),
        })
    }

    fn tune(
        &self,
        options: &TuneOptions,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned> {
        options.run::<G>(events, warn)
    }
}

fn warn_of_repeats(listed: Option<usize>, needed: u64, warn: Warn) {
    if let Some(listed) = listed.filter(|&listed| (listed as u64) < needed) {
        warn(format!(
            "{needed} openings are needed and there are only {listed}, so they repeat; \
             a game that is repeated move for move adds no evidence"
        ));
    }
}
