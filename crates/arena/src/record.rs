//! The record of one game of a match.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tilewright_engine::search::Score;

use crate::lines::Format;
use crate::{Error, RawLine};

pub(crate) const MATCH_FORMAT: Format = Format { name: MatchRecord::FORMAT, version: 1 };

/// One finished game of a match: a line of its `games.jsonl`. The lists go by seat.
///
/// ```no_run
/// use tilewright_arena::{Lines, MatchRecord};
///
/// for line in Lines::open(["my-match"])? {
///     let record = MatchRecord::parse(&line?)?;
///     println!("{} after {} moves", record.result, record.moves.len());
/// }
/// # Ok::<(), tilewright_arena::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchRecord {
    pub(crate) format: String,
    pub(crate) version: u32,
    /// The game's name, such as `tetress`.
    pub game: String,
    /// The game's place in the match, counted from 0.
    pub number: u64,
    /// The players' names.
    pub players: Vec<String>,
    /// The players' places in the match's list of players, counted from 0.
    pub entrants: Vec<usize>,
    /// The position before the first move, unless it is the usual start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// How many of the moves were the opening.
    pub opening_plies: usize,
    /// The moves as words, all of them legal. Moves made at once are joined by colons.
    pub moves: Vec<String>,
    /// The winning side's name, or `draw`.
    pub result: String,
    /// What each seat scored; more is better.
    pub scores: Vec<f64>,
    /// The rule that ended the game, or the [name](Offence::name) of an offence.
    pub ending: String,
    /// The offence that ended the game early, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
    /// Another seat's offence on the same turn, which makes the game a draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_forfeit: Option<Forfeit>,
    /// What each seat spent on its moves.
    pub effort: Vec<Effort>,
    /// One for each move after the opening, in the order of play, and so two for a turn on which two
    /// seats move. Older records have none.
    #[serde(default)]
    pub searches: Vec<MoveSearch>,
    /// The microseconds that the arena itself spent on the game.
    pub arena_micros: u64,
}

impl MatchRecord {
    /// The value of `"format"` in every record.
    pub const FORMAT: &'static str = "tilewright-match";

    /// Parses a line. The moves are not checked against the rules.
    ///
    /// # Errors
    ///
    /// Names a line that is malformed, or of another format or a newer version.
    pub fn parse(line: &RawLine) -> Result<Self, Error> {
        let record: Self = MATCH_FORMAT.parse(line.text()).map_err(|cause| line.error(cause))?;
        let seats = record.players.len();
        if [record.entrants.len(), record.scores.len(), record.effort.len()] != [seats; 3] {
            return Err(line.error("players, entrants, scores and effort differ in length"));
        }
        if let Some(Forfeit { seat, .. }) = record.forfeits().find(|foul| foul.seat >= seats) {
            return Err(line.error(format!("seat {seat} forfeits, but there is no such seat")));
        }
        Ok(record)
    }

    /// The offences that ended the game: none, one or two.
    pub fn forfeits(&self) -> impl Iterator<Item = &Forfeit> {
        self.forfeit.iter().chain(&self.second_forfeit)
    }
}

/// What a player made of one move. It is stored as `[score, depth, microseconds]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredSearch", into = "StoredSearch")]
#[non_exhaustive]
pub struct MoveSearch {
    /// The position's [value](Score::value) to the mover, if it gave one.
    pub score: Option<i32>,
    /// The depth that it reported, or 0.
    pub depth: u32,
    /// How long the arena waited for the move.
    pub time: Duration,
}

type StoredSearch = (Option<i32>, u32, u64);

impl From<StoredSearch> for MoveSearch {
    fn from((score, depth, micros): StoredSearch) -> Self {
        Self { score, depth, time: Duration::from_micros(micros) }
    }
}

impl From<MoveSearch> for StoredSearch {
    fn from(search: MoveSearch) -> Self {
        (search.score, search.depth, search.time.as_micros() as u64)
    }
}

impl fmt::Display for MoveSearch {
    /// As in `score +35, depth 4, 1.2ms`, without what the player didn't report.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(score) = self.score {
            match u8::try_from(i64::from(Score::win_in(0).value()) - i64::from(score).abs()) {
                Ok(plies) if score > 0 => write!(f, "{}, ", Score::win_in(plies))?,
                Ok(plies) => write!(f, "{}, ", -Score::win_in(plies))?,
                Err(_) => write!(f, "score {score:+}, ")?,
            }
        }
        if self.depth > 0 {
            write!(f, "depth {}, ", self.depth)?;
        }
        write!(f, "{:.1}ms", self.time.as_secs_f64() * 1e3)
    }
}

/// A loss for breaking the rules of the match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The offender's seat, counted from 0.
    pub seat: usize,
    /// The kind of offence.
    pub offence: Offence,
    /// What happened, in words.
    pub detail: String,
}

/// A way to forfeit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Offence {
    /// The program exited or closed its output.
    Crash,
    /// The program stopped answering, or stopped reading.
    Hang,
    /// The player overran its time by more than the margin.
    Timeout,
    /// The program wrote too much.
    Flood,
    /// The player's answer was not a legal move.
    IllegalMove,
    /// The program answered a valid command with an error.
    Refusal,
    /// The program gave up the game.
    Resignation,
}

impl Offence {
    /// The offence's name in records and reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Timeout => "timeout",
            Self::Flood => "flood",
            Self::IllegalMove => "illegal-move",
            Self::Refusal => "refusal",
            Self::Resignation => "resignation",
        }
    }
}

/// Totals over a player's moves. They are whole numbers, so they add up alike in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effort {
    /// How many moves the player was asked for, other than passes.
    pub moves: u64,
    /// The microseconds that the arena waited for them.
    pub micros: u64,
    /// The microseconds of the longest wait.
    #[serde(default)]
    pub longest_micros: u64,
    /// The microseconds of CPU time that an outside program spent, where the system tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_micros: Option<u64>,
    /// The most of those for one move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub longest_cpu_micros: Option<u64>,
    /// The sum of the depths reported.
    pub depth: u64,
    /// The sum of the nodes reported.
    pub nodes: u64,
    /// The sum of the positions searched, if every search told them from its nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positions: Option<u64>,
}

impl Effort {
    /// The mean time of a move.
    pub fn mean_time(&self) -> Duration {
        Duration::from_micros(self.micros / self.moves.max(1))
    }

    /// The time of the slowest move.
    pub fn longest_time(&self) -> Duration {
        Duration::from_micros(self.longest_micros)
    }

    /// The mean CPU time of an outside program's move, where the system tells.
    pub fn mean_cpu_time(&self) -> Option<Duration> {
        self.cpu_micros.map(|micros| Duration::from_micros(micros / self.moves.max(1)))
    }

    /// The most CPU time for one move.
    pub fn longest_cpu_time(&self) -> Option<Duration> {
        self.longest_cpu_micros.map(Duration::from_micros)
    }

    /// The mean depth of a move.
    pub fn mean_depth(&self) -> f64 {
        self.depth as f64 / self.moves.max(1) as f64
    }

    /// The mean nodes of a move.
    pub fn mean_nodes(&self) -> f64 {
        self.nodes as f64 / self.moves.max(1) as f64
    }

    /// The mean positions searched for a move, which leaves out moves that were only ranked.
    pub fn mean_positions(&self) -> Option<f64> {
        self.positions.map(|positions| positions as f64 / self.moves.max(1) as f64)
    }
}

impl AddAssign for Effort {
    /// Saturates, since outside programs may report any number.
    fn add_assign(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.micros = self.micros.saturating_add(other.micros);
        self.longest_micros = self.longest_micros.max(other.longest_micros);
        self.cpu_micros =
            self.cpu_micros.into_iter().chain(other.cpu_micros).reduce(u64::saturating_add);
        self.longest_cpu_micros = self.longest_cpu_micros.max(other.longest_cpu_micros);
        self.depth = self.depth.saturating_add(other.depth);
        self.positions = match (self.positions, other.positions) {
            (Some(ours), Some(theirs)) => Some(ours.saturating_add(theirs)),
            (known, None) if other.nodes == 0 => known,
            (None, known) if self.nodes == 0 => known,
            _ => None,
        };
        self.nodes = self.nodes.saturating_add(other.nodes);
    }
}
