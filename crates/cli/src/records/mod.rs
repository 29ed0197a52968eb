//! Game records in every form that the tool reads, checked move by move.

mod json;
mod move_list;
mod own;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tilewright::{Outcome, Side, text};
use tilewright_arena::Lines;

use crate::games::{ToolGame, result_name};

/// The largest file of records: some hundred thousand games.
const LIMIT_BYTES: u64 = 256 << 20;

/// A game whose moves are all legal.
pub struct Record<G: ToolGame> {
    /// Where it began.
    pub start: G,
    /// What was played.
    pub moves: Vec<G::Move>,
    /// Where that led.
    pub end: G,
    /// What stopped it there, other than the rules.
    pub stop: Option<Stop>,
}

/// An end to a game that the moves don't show.
pub enum Stop {
    /// A side lost by a fault.
    Forfeit { loser: Side, reason: String },
    /// The game broke off with this error and no result.
    Abandoned(String),
}

impl<G: ToolGame> Record<G> {
    /// A game with no moves yet.
    pub fn new(start: G) -> Self {
        Self { end: start.clone(), start, moves: Vec::new(), stop: None }
    }

    /// Adds a move, given in any of the game's notations.
    pub fn play(&mut self, word: &str) -> Result<()> {
        let number = self.moves.len() + 1;
        let place = || format!("move {number}");
        let mv = word.parse().with_context(place)?;
        self.end = self.end.try_after(mv).with_context(place)?;
        self.moves.push(mv);
        Ok(())
    }

    /// The result, by forfeit or by the rules, or `None` if the game is unfinished.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.stop {
            Some(Stop::Forfeit { loser, .. }) => Some(Outcome::Win(!loser)),
            _ => self.end.outcome(),
        }
    }

    /// Checks the result that a file states for the game.
    fn require_result(&self, stated: &str) -> Result<()> {
        let actual = self.outcome().map_or("no result yet", result_name::<G>);
        ensure!(
            stated.trim().eq_ignore_ascii_case(actual),
            "the record's result is {stated:?}, but the moves give {actual}"
        );
        Ok(())
    }
}

/// What a file turns out to hold.
pub enum Contents<G: ToolGame> {
    /// At least one game.
    Games(Vec<Record<G>>),
    /// Text that is no kind of record.
    Other(String),
}

/// Reads a file of any form, or a folder of our own records. Errors name the file.
pub fn read<G: ToolGame>(path: &Path) -> Result<Contents<G>> {
    let name = text::name(path);
    if path.is_dir() {
        let games = own::read(Lines::open([path])?)?;
        ensure!(!games.is_empty(), "{name}: the folder holds no finished game");
        return Ok(Contents::Games(games));
    }
    let text = text::read(path, LIMIT_BYTES)?;
    ensure!(!text.trim().is_empty(), "{name} is empty");
    let games = if own::is_ours(&text) {
        own::read(Lines::of_text(&name, text.as_str()))?
    } else {
        read_foreign(&text).context(name)?
    };
    Ok(if games.is_empty() { Contents::Other(text) } else { Contents::Games(games) })
}

fn read_foreign<G: ToolGame>(text: &str) -> Result<Vec<Record<G>>> {
    if json::is_json(text) {
        return json::read(text);
    }
    let native = G::read_native_records(text)?;
    if native.is_empty() { Ok(move_list::read(text)?.into_iter().collect()) } else { Ok(native) }
}
