//! The answers to the page's questions. Each brings the whole game, so the host keeps none.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tilewright_catalogue::any::{AnyGame, Contents, Reader, Record, SavedGame, Setup};
use tilewright_catalogue::{Flags, Spot, Warn};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, PlayerSpec, text};

use crate::engines::{Engines, level_of};
use crate::frames::{annotations, sides};
use crate::offers::show;

/// A browser slows down over a longer list.
const GAMES_LISTED: usize = 10_000;

/// The engine's side of the page.
pub struct Host {
    opening: Record,
    new_games: NewGames,
    file: Option<PathBuf>,
    /// Tells this run of the server from others.
    launch: String,
    name: String,
    spec: PlayerSpec,
    engines: Mutex<Engines>,
}

/// Where games begin.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NewGames {
    /// Each goes on from the opening.
    FromOpening,
    /// Each is dealt a board or pieces of its own.
    Dealt,
    /// The first goes on from the opening, and later ones are dealt.
    DealtAfterOpening,
}

/// What the page asks.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Question {
    /// For a new game.
    Start { seed: u64 },
    /// For the games in a file's text.
    Open { name: String, text: String },
    /// For the games in the host's own file.
    List,
    /// For the frames from `first` on, and what may be played next.
    Show { game: SavedGame, first: usize },
    /// For the rule against a seat's choosing these rows and columns.
    Why { game: SavedGame, seat: usize, board: u8, cells: Vec<[u8; 2]> },
    /// For the engine's move in each of these seats. Without a level it plays at full strength.
    Think { game: SavedGame, seats: Vec<usize>, level: Option<u32>, seed: Option<u64> },
    /// For more of a review than the last `known` plies.
    Review { game: SavedGame, known: usize },
}

impl Host {
    /// Every game goes on from `opening`. The engine is `spec`, at the level that the page asks for,
    /// and the page calls it `name`.
    pub fn new(
        opening: Record,
        name: String,
        spec: PlayerSpec,
        budget: Budget,
        warn: Warn,
    ) -> Result<Self> {
        let engines = Mutex::new(Engines::new(opening.start.clone(), spec.clone(), budget, warn)?);
        let launch = SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos().to_string();
        Ok(Self {
            opening,
            new_games: NewGames::FromOpening,
            file: None,
            launch,
            name,
            spec,
            engines,
        })
    }

    /// Has games begin elsewhere.
    #[must_use]
    pub fn new_games(self, new_games: NewGames) -> Self {
        Self { new_games, ..self }
    }

    /// Lets the page list the games of this file or folder, unless it can be read only once.
    #[must_use]
    pub fn file(self, file: Option<&Path>) -> Self {
        let file = file.filter(|path| path.is_file() || path.is_dir());
        Self { file: file.map(Path::to_owned), ..self }
    }

    fn game(&self) -> &dyn AnyGame {
        &*self.opening.start
    }

    /// What the page knows from the start.
    pub(crate) fn introduction(&self) -> Value {
        let (start, mut data) = (&self.opening.start, self.arguments());
        data["game"] = self.game().info().name.into();
        data["sides"] = sides(start);
        data["drops"] = start.scene().is_some_and(|scene| scene.drops).into();
        data["opening"] = json!(SavedGame::of(&self.opening));
        data["new_games"] = json!(self.new_games);
        data["level"] = level_of(&self.spec).into();
        data
    }

    /// What the page hears with every answer, since the server may have been started anew.
    pub(crate) fn arguments(&self) -> Value {
        json!({
            "launch": self.launch,
            "file": self.file.as_deref().map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()),
            "rules": self.opening.start.rules_name(),
            "engine": self.name,
            "has_levels": !self.spec.is_program(),
        })
    }

    /// `stop` tells that the page no longer waits.
    pub(crate) fn answer(&self, question: Question, stop: &StopHandle) -> Result<Value> {
        let replay = |game: SavedGame| game.replay(self.game());
        Ok(match question {
            Question::Start { .. } if self.new_games == NewGames::FromOpening => {
                json!(SavedGame::of(&self.opening))
            }
            Question::Start { seed } => {
                json!(SavedGame::of(&Record::new(self.opening.start.dealt(seed))))
            }
            Question::Open { name, text } => {
                self.list(&name, |reader, warn| reader.read_text(&name, text, None, warn))?
            }
            Question::List => {
                let path = self.file.as_deref().context("the server was given no file")?;
                self.list(&text::name(path), |reader, warn| reader.read(path, warn))?
            }
            Question::Show { game, first } => show(&replay(game)?, first),
            Question::Why { game, seat, board, cells } => {
                let cells: Vec<_> =
                    cells.iter().map(|&[row, column]| Spot { board, row, column }).collect();
                waiting_for(replay(game)?, &[seat])?.end.objection(seat, &cells).into()
            }
            Question::Think { game, seats, level, seed } => {
                let record = waiting_for(replay(game)?, &seats)?;
                json!(self.engines(stop)?.think(&record, &seats, level, seed, stop)?)
            }
            Question::Review { game, known } => {
                let record = replay(game)?;
                annotations(&record, &self.engines(stop)?.review(&record, known, stop)?)
            }
        })
    }

    /// Waits for the engines. A question that was dropped meanwhile builds no player.
    fn engines(&self, stop: &StopHandle) -> Result<MutexGuard<'_, Engines>> {
        let engines = self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        ensure!(!stop.is_stopped(), "the question was dropped");
        Ok(engines)
    }

    /// The games that `read` finds, or the board that it finds instead, and what was odd about them.
    fn list(
        &self,
        name: &str,
        read: impl FnOnce(&Reader, Warn) -> Result<Contents>,
    ) -> Result<Value> {
        let (game, mut warnings) = (self.game(), Vec::new());
        let setup =
            Setup { rules: self.opening.start.rules_name().map(Into::into), ..Setup::default() };
        let mut warn = |text| warnings.push(text);
        let records = match read(&Reader { game, setup: &setup, starts: &[] }, &mut warn)? {
            Contents::Games(records) => records,
            Contents::Other(text) => {
                let board = setup.start(game)?.read_position(&text, &Flags::default(), &mut warn);
                vec![Record::new(board.context(name.to_owned())?)]
            }
        };
        if records.len() > GAMES_LISTED {
            warn(format!("these are the first {GAMES_LISTED} of {} games", records.len()));
        }
        let games: Vec<_> = records.iter().take(GAMES_LISTED).map(SavedGame::of).collect();
        Ok(json!({ "games": games, "warnings": warnings }))
    }
}

/// The game, if it waits for each of these seats.
fn waiting_for(record: Record, seats: &[usize]) -> Result<Record> {
    ensure!(record.result().is_none(), "the game is over");
    let movers = record.end.movers();
    let are_movers = seats.len() <= movers.len() && seats.iter().all(|seat| movers.contains(seat));
    ensure!(are_movers, "the seats to move are {movers:?}");
    Ok(record)
}
