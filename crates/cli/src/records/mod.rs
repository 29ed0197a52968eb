//! Game records in every form that the tool reads, checked move by move.

mod json;
mod listed;
mod move_list;
mod own;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use tilewright::text;
use tilewright_arena::Lines;
use tilewright_catalogue::phrases::counted;
use tilewright_catalogue::{Record, State, erase};

use crate::games::ToolGame;
use crate::output;
use crate::setup::Setup;

/// The largest file of records: some hundred thousand games.
const LIMIT_BYTES: u64 = 256 << 20;

/// What a file turns out to hold.
pub enum Contents {
    /// At least one game.
    Games(Vec<Record>),
    /// Text that is no kind of record.
    Other(String),
}

/// Where the games of a file begin, if they don't say.
pub struct Source<'a> {
    /// What the command line gives: nothing, one start for all games, or one for each.
    pub starts: &'a [Box<dyn State>],
    /// The start otherwise, or the option that must give it.
    usual: Result<Box<dyn State>, &'static str>,
}

impl Source<'_> {
    fn start(&self, game: usize) -> Result<Box<dyn State>> {
        match (self.starts, &self.usual) {
            ([], Err(option)) => bail!("the record doesn't say how the game began; give {option}"),
            ([], Ok(start)) | ([start], _) => Ok(start.clone()),
            (starts, _) => starts.get(game).cloned().with_context(|| {
                format!(
                    "there are more games than the {} of --board",
                    counted(starts.len(), "board")
                )
            }),
        }
    }
}

/// Reads a file of any form, or a folder of our own records. Errors name the file.
pub fn read<G: ToolGame>(
    path: &Path,
    setup: &Setup,
    starts: &[Box<dyn State>],
) -> Result<Contents> {
    let name = text::name(path);
    if path.is_dir() {
        let games = own::read(G::any(), Lines::open([path])?)?;
        ensure!(!games.is_empty(), "{name}: the folder holds no finished game");
        return Ok(Contents::Games(games));
    }
    let text = text::read(path, LIMIT_BYTES)?;
    ensure!(!text.trim().is_empty(), "{name} is empty");
    let games = if let Some(lines) = own::recognise(&text) {
        own::read(G::any(), Lines::of_text(&name, lines))?
    } else {
        let read_from = |usual: &dyn State| {
            let needed = G::START_OPTION.filter(|_| !setup.names_start());
            let source = Source { starts, usual: needed.map_or(Ok(usual.boxed()), Err) };
            read_foreign(&text, path.parent().unwrap_or(path), usual.downcast::<G>()?, &source)
        };
        let hint = |error| {
            let fitting = setup.alternatives(G::any()).find(|usual| read_from(&**usual).is_ok());
            match fitting.and_then(|usual| usual.rules()) {
                Some(rules) => anyhow!("{error:#}; the file is valid with --rules {rules}"),
                None => error,
            }
        };
        read_from(&*setup.start(G::any())?).map_err(hint).context(name)?
    };
    for (number, game) in (1..).zip(&games).filter(|(_, game)| game.left_out > 0) {
        let moves = counted(game.left_out, "move");
        output::warn(format_args!("game {number} ends in a forfeit; leaving out {moves} after it"));
    }
    Ok(if games.is_empty() { Contents::Other(text) } else { Contents::Games(games) })
}

/// The game that `--record` asks for, or with a warning the first of several.
pub fn pick(records: Vec<Record>, number: Option<usize>) -> Result<Record> {
    let games = counted(records.len(), "game");
    if number.is_none() && records.len() > 1 {
        output::warn(format_args!("taking the first of {games} (see --record)"));
    }
    let number = number.unwrap_or(1);
    let record = number.checked_sub(1).and_then(|index| records.into_iter().nth(index));
    record.with_context(|| {
        format!("--record is {number}, but the file holds {games}, numbered from 1")
    })
}

fn read_foreign<G: ToolGame>(
    text: &str,
    folder: &Path,
    usual: &G,
    source: &Source,
) -> Result<Vec<Record>> {
    if json::is_json(text) {
        return json::read(text, &|index, game: &Value| {
            let stated = match game["start"].as_str() {
                Some(start) => Some(G::from_text(start).map_err(|why| anyhow!("start: {why}"))?),
                None => usual.listed_start(game, folder)?,
            };
            listed::read(game, stated.map_or_else(|| source.start(index), |own| Ok(erase(own))))
        });
    }
    let native = usual.read_native_records(text, source)?;
    if !native.is_empty() {
        return Ok(native);
    }
    Ok(move_list::read(text, source, |word| G::check_word(word).is_ok())?.into_iter().collect())
}
