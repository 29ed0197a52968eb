//! Game records in every form that the tool reads, checked move by move.

mod json;
mod limits;
mod listed;
mod move_list;
mod own;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use tilewright_arena::Lines;
use tilewright_engine::phrases::counted;
use tilewright_engine::text;

use crate::Flags;
use crate::any::{AnyGame, Record, State};
use crate::{Transcript, Warn};

/// Where one game is wanted, this much of a file is tried first.
const START_BYTES: u64 = 2 << 20;

/// What a file turns out to hold.
pub enum Contents {
    /// At least one game.
    Games(Vec<Record>),
    /// Text that is no kind of record.
    Other(String),
}

/// The options that say which rules a game has, and what it is dealt.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The option `--rules`.
    pub rules: Option<String>,
    /// The game's own flags for the deal.
    pub deal: Flags,
}

impl Setup {
    /// The start that the options describe.
    pub fn start(&self, game: &dyn AnyGame) -> Result<State> {
        let start = game.start(self.rules.as_deref()).context("--rules")?;
        if self.deal.is_empty() {
            return Ok(start);
        }
        start.with_deal(&self.deal).with_context(|| self.deal.to_string())
    }
}

/// Reads a game's records.
pub struct Reader<'a> {
    /// The game.
    pub game: &'a dyn AnyGame,
    /// The rules and the deal of games that don't say.
    pub setup: &'a Setup,
    /// Where they begin, in place of that: nothing, one start for all games, or one for each.
    pub starts: &'a [State],
}

/// Where the games of a file begin, if they don't say.
struct Starts<'a> {
    given: &'a [State],
    /// The start that the options describe.
    base: State,
    /// The options that must say so, if that start is not to be assumed.
    needed: Option<&'static str>,
}

impl Starts<'_> {
    fn of_game(&self, game: usize) -> Result<State> {
        match (self.given, self.needed) {
            ([], Some(option)) => bail!("the record doesn't say how the game began; give {option}"),
            ([], None) => Ok(self.base.clone()),
            ([start], _) => Ok(start.clone()),
            (starts, _) => starts.get(game).cloned().with_context(|| {
                format!(
                    "there are more games than the {} of --board",
                    counted(starts.len(), "board")
                )
            }),
        }
    }
}

impl Reader<'_> {
    /// Reads a file of any form, or a folder of our own records. Errors name the file.
    pub fn read(&self, path: &Path, warn: Warn) -> Result<Contents> {
        let name = text::name(path);
        if path.is_dir() {
            let games = own::read(self.game, Lines::open([path])?)?;
            ensure!(!games.is_empty(), "{name}: the folder holds no finished game");
            return Ok(Contents::Games(games));
        }
        self.read_text(&name, text::read(path, limits::FILE_BYTES)?, path.parent(), warn)
    }

    /// The game that `--record` asks for, if it can be had without checking all the others: one of
    /// our own records, or one near the start of a long file with a game on each line. Otherwise
    /// [`read`](Self::read) it all.
    pub fn peek(&self, path: &Path, number: Option<usize>, warn: Warn) -> Option<Record> {
        // Anything but a file or a folder could not be read a second time.
        let file = path.metadata().ok().filter(|file| file.is_file() || file.is_dir())?;
        let index = number.unwrap_or(1).checked_sub(1)?;
        let (record, has_more) = own::read_nth(self.game, path, index).or_else(|| {
            let is_long = file.is_file() && file.len() > START_BYTES;
            Some((is_long.then(|| self.first_games(path))??.into_iter().nth(index)?, true))
        })?;
        if number.is_none() && has_more {
            warn("taking the first of several games (see --record)".to_owned());
        }
        Some(record)
    }

    fn first_games(&self, path: &Path) -> Option<Vec<Record>> {
        let mut start = Vec::new();
        File::open(path).ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
        let start = text::decode(&start);
        let lines = Some(start.rsplit_once('\n')?.0).filter(|lines| json::is_json(lines))?;
        match self.read_text("", lines.to_owned(), path.parent(), &mut drop).ok()? {
            Contents::Games(games) => Some(games),
            Contents::Other(_) => None,
        }
    }

    /// The same as [`read`](Self::read), where anything but games is an error.
    pub fn games(&self, path: &Path, warn: Warn) -> Result<Vec<Record>> {
        match self.read(path, warn)? {
            Contents::Games(records) => Ok(records),
            Contents::Other(other) => {
                let first = self.game.check_word(text::words(&other).next().unwrap_or_default());
                bail!(
                    "{}: found no game: expected a record, JSON Lines or a list of moves{}",
                    text::name(path),
                    first.err().map(|cause| format!("; {cause}")).unwrap_or_default(),
                );
            }
        }
    }

    /// Reads the text of the file called `name`. Only with its `folder` can it refer to other files.
    pub fn read_text(
        &self,
        name: &str,
        text: String,
        folder: Option<&Path>,
        warn: Warn,
    ) -> Result<Contents> {
        ensure!(!text.trim().is_empty(), "{name} is empty");
        let games = if let Some(lines) = own::recognise(&text) {
            own::read(self.game, Lines::of_text(name, lines))?
        } else {
            let base = self.setup.start(self.game)?;
            let games = self.read_foreign(&text, folder, &base, warn);
            games.map_err(|error| self.with_hint(error, &text, folder)).context(name.to_owned())?
        };
        Ok(if games.is_empty() { Contents::Other(text) } else { Contents::Games(games) })
    }

    /// Adds the other rules under which the text is valid, unless the options name some.
    fn with_hint(&self, error: anyhow::Error, text: &str, folder: Option<&Path>) -> anyhow::Error {
        let fits = |rules: &&&str| {
            let base =
                Setup { rules: Some((**rules).to_owned()), ..self.setup.clone() }.start(self.game);
            base.and_then(|base| self.read_foreign(text, folder, &base, &mut drop)).is_ok()
        };
        let mut others =
            self.game.info().rules.iter().skip(1).filter(|_| self.setup.rules.is_none());
        match others.find(fits) {
            Some(rules) => anyhow!("{error:#}; the file is valid with --rules {rules}"),
            None => error,
        }
    }

    fn read_foreign(
        &self,
        text: &str,
        folder: Option<&Path>,
        base: &State,
        warn: Warn,
    ) -> Result<Vec<Record>> {
        let game = self.game;
        let needed = game.start_options().filter(|_| self.setup.deal.is_empty());
        let starts = Starts { given: self.starts, base: base.clone(), needed };
        let is_json = json::is_json(text);
        // JSON with no list of moves can only be in a form of the game's own.
        let is_listed = is_json && ["\"moves\"", "\"turns\""].iter().any(|key| text.contains(key));
        let mut native = if is_listed { Vec::new() } else { base.read_records(text)? };
        if is_json && native.is_empty() {
            let read_game = |index, record: &Value| {
                let stated = match record["start"].as_str() {
                    Some(start) => Some(base.read(start).context("start")?),
                    None => base.json_start(record, folder)?,
                };
                listed::read(record, stated.map_or_else(|| starts.of_game(index), Ok))
            };
            return json::read(text, &read_game, warn);
        }
        // Boards are games with no moves yet. Once the board is given, the text must be its moves.
        if native.is_empty() && self.starts.is_empty() {
            native.extend(
                game.read_boards(text)?.into_iter().map(|board| Transcript::new(board, Vec::new())),
            );
        }
        if native.is_empty() {
            return Ok(move_list::read(game, text, starts.of_game(0), warn)?.into_iter().collect());
        }
        native.into_iter().map(checked).collect()
    }
}

fn checked(transcript: Transcript<State>) -> Result<Record> {
    let Transcript { start, moves, players, offenders, reason, seat } = transcript;
    let mut record = Record::new(start);
    moves.iter().try_for_each(|word| record.play(word))?;
    Ok(Record { players, offenders, reason, seat, ..record })
}

/// The game that `--record` asks for, or with a warning the first of several.
pub fn pick(records: Vec<Record>, number: Option<usize>, warn: Warn) -> Result<Record> {
    let games = counted(records.len(), "game");
    if number.is_none() && records.len() > 1 {
        warn(format!("taking the first of {games} (see --record)"));
    }
    let number = number.unwrap_or(1);
    let record = number.checked_sub(1).and_then(|index| records.into_iter().nth(index));
    record.with_context(|| {
        format!("--record is {number}, but the file holds {games}, numbered from 1")
    })
}
