//! Game records in every form that the tool reads, checked move by move.

mod json;
mod listed;
mod move_list;
mod own;
mod record;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use record::Record;
use serde_json::Value;
use tilewright::text;
use tilewright_arena::Lines;

use crate::games::{State, ToolGame};
use crate::output::{self, counted};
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
        let games = own::read::<G>(Lines::open([path])?)?;
        ensure!(!games.is_empty(), "{name}: the folder holds no finished game");
        return Ok(Contents::Games(games));
    }
    let text = text::read(path, LIMIT_BYTES)?;
    ensure!(!text.trim().is_empty(), "{name} is empty");
    let games = if own::is_ours(&text) {
        own::read::<G>(Lines::of_text(&name, text.as_str()))?
    } else {
        let read_from = |usual: G| {
            let needed = G::START_OPTION.filter(|_| !setup.names_start());
            let source = Source { starts, usual: needed.map_or(Ok(usual.clone().erased()), Err) };
            read_foreign(&text, path.parent().unwrap_or(path), &usual, &source)
        };
        let hint = |error| match setup
            .alternatives()
            .find(|(_, usual)| read_from(G::clone(usual)).is_ok())
        {
            Some((rules, _)) => anyhow!("{error:#}; the file is valid with --rules {rules}"),
            None => error,
        };
        read_from(setup.start()?).map_err(hint).context(name)?
    };
    for (number, game) in (1..).zip(&games).filter(|(_, game)| game.left_out > 0) {
        let moves = counted(game.left_out, "move");
        output::warn(format_args!("game {number} ends in a forfeit; leaving out {moves} after it"));
    }
    Ok(if games.is_empty() { Contents::Other(text) } else { Contents::Games(games) })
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
            listed::read(game, stated.map_or_else(|| source.start(index), |own| Ok(own.erased())))
        });
    }
    let native = usual.read_native_records(text, source)?;
    if !native.is_empty() {
        return Ok(native);
    }
    Ok(move_list::read(text, source, |word| G::check_word(word).is_ok())?.into_iter().collect())
}
