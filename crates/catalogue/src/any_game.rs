//! A registered game whose type is hidden, so that all above it is compiled once.

use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tilewright_arena::any::{AnyContest, AnyEntrant, AnyPlayer};
use tilewright_arena::{MatchRecord, Openings};
use tilewright_engine::phrases::excerpt;
use tilewright_engine::search::Score;
use tilewright_engine::{Bench, Parameters, PlayerSpec, Weights};
use tilewright_tune::{Event, Tuned};

use crate::any::{
    BookSource, BuiltBook, EngineOptions, GameSuite, SolveOptions, Solver, TuneOptions,
};
use crate::usage::Usage;
use crate::{Flags, HandPiece, Marks, Menu, PerftTree, Scene, Spot, Transcript, Warn};

/// A position that carries its game's [`Registration`](crate::Registration). Where only the game
/// matters, any of its positions stands for it.
///
/// It dereferences to what the rules alone say of the position. A method that shares its name with
/// one of [`Picture`](crate::Picture) or [`Formats`](crate::Formats) does the same here, and those
/// that begin with `own_` give the game's [`Commentary`](crate::Commentary).
#[expect(missing_docs, reason = "see those traits")]
pub trait AnyGame: Send + Sync + 'static {
    /// The position, as the arena takes it.
    fn contest(&self) -> &dyn AnyContest;
    /// A position from the arena, which must be of this game.
    fn adopt(&self, contest: &dyn AnyContest) -> State;
    /// Plays a turn that is known to be legal.
    fn play_unchecked(&mut self, turn: &[u16]);

    /// The name of a player that is not built in, as it was registered.
    fn own_name(&self, spec: &PlayerSpec) -> Option<&str>;
    fn player(&self, spec: &PlayerSpec, warn: Warn) -> Result<Box<dyn AnyPlayer>>;
    /// A registered player or an outside program, for a match.
    fn entrant(&self, spec: &PlayerSpec, warn: Warn) -> Result<AnyEntrant>;
    /// An opening book, with this position as its start.
    fn book(&self, source: BookSource) -> BuiltBook;
    fn solver(&self, options: &SolveOptions) -> Result<Solver>;
    /// What a point of margin scores in the game's searches, if it has a margin and a solver.
    fn score_per_point(&self) -> Option<i32>;
    /// What the margin scores for `seat`, on that scale.
    fn margin_score(&self, seat: usize) -> Option<Score>;
    /// The game's own fixed search, if it has one.
    fn bench(&self) -> Option<Bench>;
    /// What the game adds to the command line.
    fn usage(&self) -> &Usage;
    /// The names of its protocols, with the default first.
    fn protocols(&self) -> Vec<&'static str>;
    /// Speaks the protocol with this index, with this position as the start.
    fn serve(&self, protocol: usize, options: EngineOptions, warn: Warn) -> Result<()>;

    /// The weights of the player with this name, if it has any.
    fn weights(&self, player: &str) -> Result<Option<Weights>>;
    /// The parameters of a registered player, with the values that `spec` gives them.
    fn declared_parameters(&self, spec: &PlayerSpec) -> Result<Parameters>;
    /// The names of the terms of the player that is tuned by default.
    fn term_names(&self) -> Vec<String>;
    /// The terms of a seat's view, for `player` if it can be tuned, or else for the default one.
    fn terms(&self, seat: usize, player: &str) -> Vec<(String, f32)>;
    /// What a move may spend in a tuning that sets no limit.
    fn tuning_budget(&self) -> tilewright_engine::Budget;
    fn tune(
        &self,
        options: &TuneOptions,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned>;

    /// Each seat's points, or nothing if the game counts none.
    fn points(&self) -> Vec<i64>;
    fn perft(&self, depth: u32, flags: &Flags) -> Result<PerftTree>;
    /// The suite under this position's rules.
    fn suite(&self) -> Result<GameSuite>;
    /// `None` if the game has no picture.
    fn scene(&self) -> Option<Scene>;
    /// The marks of a legal turn.
    fn turn_marks(&self, turn: &[u16]) -> Marks;
    fn cells(&self, seat: usize, index: u16) -> Vec<Spot>;
    fn hand(&self, seat: usize) -> Vec<HandPiece>;
    fn menu(&self, seat: usize) -> Option<Menu>;
    fn menu_entry(&self, seat: usize, index: u16) -> Option<usize>;

    fn own_rules(&self) -> Vec<String>;
    fn own_note(&self) -> Option<String>;
    fn own_mover(&self, seat: usize) -> Option<String>;
    fn own_action(&self, seat: usize, index: u16) -> Option<String>;
    fn own_ending(&self) -> Option<String>;
    fn own_objection(&self, seat: usize, cells: &[Spot]) -> Option<String>;
    /// See [`Commentary::winning_chances`](crate::Commentary::winning_chances).
    fn winning_chances(&self, score: Score) -> f64;

    fn read_position(&self, text: &str, flags: &Flags, warn: Warn) -> Result<State>;
    fn read_boards(&self, text: &str) -> Result<Vec<State>>;
    fn read_records(&self, text: &str) -> Result<Vec<Transcript<State>>>;
    fn read_openings(&self, path: &Path) -> Result<Openings>;
    fn write_record(&self, game: &MatchRecord) -> Result<Option<(&'static str, String)>>;
    fn start_options(&self) -> Option<&'static str>;
    fn with_deal(&self, flags: &Flags) -> Result<State>;
    fn json_start(&self, record: &Value, folder: Option<&Path>) -> Result<Option<State>>;
    fn json_move(&self, entry: &Value) -> Result<String>;
    fn move_to_json(&self, word: &str) -> Value;
    fn json_facts(&self) -> Vec<(&'static str, Value)>;
    /// Checks that a word has the form of a turn in a record.
    fn check_word(&self, word: &str) -> Result<()>;
    /// The indices under which a legal turn's moves are listed, and its word.
    fn legal_turn(&self, word: &str) -> Result<(Vec<u16>, String)>;
    /// The index under which a seat's legal move is listed.
    fn legal_index(&self, seat: usize, index: u16) -> Result<u16>;
    /// The position after a foul, and the reason.
    fn play_foul(&self, word: &str) -> Option<(State, String)>;
}

impl Deref for dyn AnyGame {
    type Target = dyn AnyContest;

    fn deref(&self) -> &Self::Target {
        self.contest()
    }
}

impl dyn AnyGame {
    /// The start under the rules of this name, or under the default ones.
    pub fn start(&self, rules: Option<&str>) -> Result<State> {
        let (game, known) = (self.info().name, self.info().rules);
        let Some(name) = rules else { return Ok(self.adopt(&*self.default_start())) };
        match known.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(self.adopt(&*self.under_rules(index))),
            None if known.is_empty() => bail!("{game} has only one set of rules"),
            None => bail!("{game} has {}, not {name:?}", known.join(" and ")),
        }
    }

    /// Reads a position's line.
    pub fn read(&self, line: &str) -> Result<State> {
        Ok(self.adopt(&*self.contest().read(line).map_err(anyhow::Error::msg)?))
    }
}

/// An [`AnyGame`] that is owned, and so can be played on.
pub struct State(pub(crate) Box<dyn AnyGame>);

impl Clone for State {
    fn clone(&self) -> Self {
        self.adopt(self.contest())
    }
}

impl Deref for State {
    type Target = dyn AnyGame;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// The one of `games` that has this name.
pub fn find(games: &[&'static dyn AnyGame], name: &str) -> Result<&'static dyn AnyGame> {
    games.iter().copied().find(|game| game.info().name.eq_ignore_ascii_case(name)).with_context(
        || {
            let names: Vec<_> = games.iter().map(|game| game.info().name).collect();
            format!("unknown game {:?}; the games are {}", excerpt(name), names.join(", "))
        },
    )
}
