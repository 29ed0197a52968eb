//! The options of a tuning, for the library, the command line and Python alike.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, Args, value_parser};
use tilewright_arena::any::all_cores;
use tilewright_arena::{Openings, Run};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, SplitMix, parse_duration};

use crate::error::Error;
use crate::fit::Fit;

pub(crate) const DEFAULT_WINDOW: usize = 6;

/// What is added to the seed for each kind of game, so that no two kinds share their openings. The
/// closing match adds nothing, and a generation its number.
pub(crate) mod stream {
    pub const FIRST_STEP: u64 = 1 << 32;
    pub const FIRST_GATE: u64 = 1 << 48;
    pub const SEARCH_TEST: u64 = 1 << 52;
    /// Games that are only timed.
    pub const PROBE: u64 = 1 << 56;
}

/// The options of a tuning. One that is left out has its default.
// The fields' docs are the help of `tilewright tune`.
#[derive(Args, Clone, Debug, Default)]
#[command(group = ArgGroup::new("self_play").multiple(true))]
#[group(skip)]
pub struct Options {
    /// Files or folders of games: self-play, matches, referees' logs or other records
    #[arg(conflicts_with_all = ["spsa", "self_play", "duration", "generations", "games"])]
    pub data: Vec<PathBuf>,
    /// How many times to play and fit [default: set by the game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    pub generations: Option<u32>,
    /// Self-play games in each generation [default: set by the game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(100..))]
    pub games: Option<u64>,
    /// Run for about this long, like 2h, and choose the other options of a learned table; the same
    /// command then goes on for as long again
    #[arg(long = "for", value_name = "T", value_parser = parse_duration)]
    pub duration: Option<Duration>,
    /// How many generations' games each fit learns from [default: 6]
    #[arg(long, value_name = "N", value_parser = count(), group = "self_play")]
    pub window: Option<usize>,
    /// Games that stand for a generation before the first; may be repeated, the oldest first
    #[arg(long, value_name = "DATA", group = "self_play")]
    pub earlier_games: Vec<PathBuf>,
    /// Games of each generation against the best before it [default: for a learned table,
    /// --test-games but at most 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=Run::GAME_LIMIT), group = "self_play")]
    pub gate_games: Option<u64>,
    /// The chance of a random move in self-play [default: set by the game]
    #[arg(long, value_name = "P", group = "self_play")]
    pub random_moves: Option<f64>,
    /// The chance that a move in self-play gets only a sixth of the time and the nodes [default: 0]
    #[arg(long, value_name = "P", group = "self_play")]
    pub cheap_moves: Option<f64>,
    /// Grow a learned table to this width: 32, 64, 128, 192 or 256
    #[arg(long, value_name = "N")]
    pub width: Option<usize>,
    /// Passes over the data in each fit [default: 8]
    #[arg(long, value_name = "N", value_parser = count())]
    pub epochs: Option<usize>,
    /// From 0, to learn from search scores alone, to 1, from results alone [default: 0.7]
    #[arg(long, value_name = "X")]
    pub lambda: Option<f32>,
    /// Tune by play, in this many steps of eight games: a player's own parameters, a program's
    /// options, or our search parameters [default: 500, for a player that cannot be fitted]
    #[arg(long, value_name = "STEPS", conflicts_with_all = ["self_play", "generations", "games", "width", "epochs", "lambda"])]
    pub spsa: Option<u64>,
    /// Tune only these parameters or terms; a * in a name stands for any letters
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Keep these parameters or terms as they start
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub freeze: Vec<String>,
    /// Games of the result against the start; 0 for none [default: set by the game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=Run::GAME_LIMIT))]
    pub test_games: Option<u64>,
    /// Seeds the games and the fits [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// What a move may spend.
    #[arg(skip)]
    pub budget: Budget,
    /// Where the games begin.
    #[arg(skip)]
    pub openings: Option<Openings>,
    /// How many games to play at once; 0 is one for each core.
    #[arg(skip)]
    pub concurrency: usize,
    /// Ends the run once it is used.
    #[arg(skip)]
    pub stop: StopHandle,
}

fn count() -> RangedU64ValueParser<usize> {
    (1..=u64::from(u16::MAX)).into()
}

fn or_else<T>(given: Vec<T>, default: Vec<T>) -> Vec<T> {
    if given.is_empty() { default } else { given }
}

impl Options {
    /// These options, with those of `defaults` for what they leave out.
    pub(crate) fn or(self, defaults: Self) -> Self {
        let until_time_is_up = self.duration.map(|_| u32::MAX);
        Self {
            generations: self.generations.or(until_time_is_up).or(defaults.generations),
            games: self.games.or(defaults.games),
            duration: self.duration.or(defaults.duration),
            window: self.window.or(defaults.window),
            gate_games: self.gate_games.or(defaults.gate_games),
            random_moves: self.random_moves.or(defaults.random_moves),
            cheap_moves: self.cheap_moves.or(defaults.cheap_moves),
            width: self.width.or(defaults.width),
            epochs: self.epochs.or(defaults.epochs),
            lambda: self.lambda.or(defaults.lambda),
            test_games: self.test_games.or(defaults.test_games),
            spsa: self.spsa.or(defaults.spsa),
            seed: self.seed.or(defaults.seed),
            data: or_else(self.data, defaults.data),
            earlier_games: or_else(self.earlier_games, defaults.earlier_games),
            only: or_else(self.only, defaults.only),
            freeze: or_else(self.freeze, defaults.freeze),
            budget: self.budget.or(defaults.budget),
            openings: self.openings.or(defaults.openings),
            ..self
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.games.unwrap_or(3_000)
    }

    pub(crate) fn window(&self) -> usize {
        self.window.unwrap_or(DEFAULT_WINDOW).max(1)
    }

    pub(crate) fn random_moves(&self) -> f64 {
        self.random_moves.unwrap_or(0.1)
    }

    pub(crate) fn test_games(&self) -> u64 {
        self.test_games.unwrap_or(1_000)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub(crate) fn cores(&self) -> usize {
        if self.concurrency == 0 { all_cores() } else { self.concurrency }
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget.or(Budget::new().nodes(2_500))
    }

    pub(crate) fn openings(&self) -> Openings {
        self.openings.clone().unwrap_or_default().endless()
    }

    /// A seed that no other `stream` has, and no run with another seed.
    pub(crate) fn seed_of(&self, stream: u64) -> u64 {
        SplitMix::new(self.seed()).next_u64().wrapping_add(stream)
    }

    pub(crate) fn run_of(&self, games: u64, stream: u64) -> Run {
        let run = Run::games(games).seed(self.seed_of(stream)).budget(self.budget());
        run.openings(self.openings()).concurrency(self.concurrency).stop(self.stop.clone())
    }

    pub(crate) fn check_stop(&self) -> Result<(), Error> {
        if self.stop.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    pub(crate) fn fit(&self) -> Fit {
        let defaults = Fit::new();
        Fit {
            data: self.data.clone(),
            epochs: self.epochs.unwrap_or(defaults.epochs),
            lambda: self.lambda.unwrap_or(defaults.lambda),
            rate: defaults.rate,
            width: self.width,
            only: self.only.clone(),
            freeze: self.freeze.clone(),
            seed: self.seed(),
            stop: self.stop.clone(),
        }
    }
}

#[test]
fn what_is_left_out_is_kept() {
    let earlier =
        Options { spsa: Some(5), seed: Some(7), data: vec!["games".into()], ..Options::default() };
    let merged = Options { games: Some(100), ..Options::default() }.or(earlier);
    assert_eq!(
        (merged.games, merged.spsa, merged.seed(), merged.data.len()),
        (Some(100), Some(5), 7, 1)
    );
}
