//! The options that matches and self-play share.

use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, Instant};

use tilewright_engine::Budget;
use tilewright_engine::search::StopHandle;

use crate::entrant::AnyEntrant;
use crate::{Error, Openings};

/// How many games to play, under which limits, and where to keep them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) budget: Budget,
    pub(crate) openings: Openings,
    pub(crate) shard: Shard,
    pub(crate) concurrency: Option<NonZero<usize>>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) stop: StopHandle,
    /// A time, and how many games must be done before that ends the run.
    deadline: Option<(Instant, u64)>,
    pub(crate) margin: Duration,
    pub(crate) hang_timeout: Duration,
    /// The CPU time that a program may think for where no time limit applies.
    pub(crate) thinking_timeout: Duration,
    pub(crate) same_builds: bool,
}

impl Run {
    /// The most games that a run may have.
    pub const GAME_LIMIT: u64 = 100_000_000;

    /// A run of this many single games, over all shards, kept in memory only.
    pub fn games(games: u64) -> Self {
        Self {
            games,
            seed: 1,
            budget: Budget::default(),
            openings: Openings::default(),
            shard: Shard::WHOLE,
            concurrency: None,
            folder: None,
            stop: StopHandle::new(),
            deadline: None,
            margin: Duration::from_millis(250),
            hang_timeout: Duration::from_secs(20),
            thinking_timeout: Duration::from_secs(600),
            same_builds: false,
        }
    }

    /// Seeds the openings and the players. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Limits the players that have no limits of their own. The default is 100 ms a move in a
    /// match, and 5,000 nodes in self-play.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Chooses the openings.
    pub fn openings(self, openings: Openings) -> Self {
        Self { openings, ..self }
    }

    /// Plays only one part of the games.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Plays this many games at once. The default, and the meaning of 0, is one for each core.
    pub fn concurrency(self, games: usize) -> Self {
        Self { concurrency: NonZero::new(games), ..self }
    }

    /// Writes each finished game to this folder, and resumes from what is there.
    pub fn folder(self, path: impl Into<PathBuf>) -> Self {
        Self { folder: Some(path.into()), ..self }
    }

    /// Ends the run early, without error, once `stop` is used. Games in progress are dropped.
    pub fn stop(self, stop: StopHandle) -> Self {
        Self { stop, ..self }
    }

    /// Begins no round after `deadline`, once `fewest_games` are done.
    pub fn until(self, deadline: Instant, fewest_games: u64) -> Self {
        Self { deadline: Some((deadline, fewest_games)), ..self }
    }

    /// How far anyone may overrun a game clock, and an outside program its time for a move. The
    /// default is 250 ms.
    pub fn margin(self, margin: Duration) -> Self {
        Self { margin, ..self }
    }

    /// How long to wait for an outside program where no time limit applies. The default is 20 s,
    /// and on Linux ten minutes of CPU time for one that is still working.
    pub fn hang_timeout(self, hang_timeout: Duration) -> Self {
        Self { hang_timeout, thinking_timeout: hang_timeout, ..self }
    }

    /// Says that the players play just as all their earlier builds in the folder did, so that a
    /// match counts those games too. The folder remembers it.
    pub fn same_builds(self) -> Self {
        Self { same_builds: true, ..self }
    }

    pub(crate) fn is_out_of_time(&self, done: u64) -> bool {
        self.deadline.is_some_and(|(deadline, fewest)| done >= fewest && Instant::now() >= deadline)
    }

    pub(crate) fn budget_of(&self, entrant: &AnyEntrant) -> Budget {
        entrant.budget.or(self.budget)
    }
}

/// One of several disjoint parts of a run, written `I/N`. All games of a round are in one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    const WHOLE: Self = Self { index: 1, count: 1 };

    /// Part `index` of `count`. Part 0 is part `count`, so parts may be counted from 0 or from 1.
    ///
    /// # Errors
    ///
    /// There must be such a part.
    pub fn new(index: u32, count: u32) -> Result<Self, Error> {
        if count == 0 || index > count {
            return Err(Error::Setting(format!("there is no shard {index} of {count}")));
        }
        Ok(Self { index: if index == 0 { count } else { index }, count })
    }

    pub(crate) fn has_round(self, round: u64) -> bool {
        round % u64::from(self.count) + 1 == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split('/').map(|word| word.trim().parse()).collect::<Vec<_>>()[..] {
            [Ok(index), Ok(count)] => Self::new(index, count),
            _ => Err(Error::Setting(format!("`{text}` is not a shard, like 1/4"))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// How far a run, or its shard, has got, in games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The games that were already in the folder.
    pub resumed: u64,
    /// The games finished, those included.
    pub done: u64,
    /// The games that there are to play in all.
    pub total: u64,
}
