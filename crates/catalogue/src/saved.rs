//! A game as the page saves it, and as it tells the server of it.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::any::{AnyGame, Record, State};

const VERSION: u64 = 1;

/// One line of JSON with a start and the moves from it.
#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    format: String,
    version: u64,
    game: String,
    start: String,
    #[serde(flatten)]
    main: SavedLine,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    variations: Vec<SavedLine>,
}

/// One way that a game went, from its start.
#[derive(Serialize, Deserialize)]
struct SavedLine {
    moves: Vec<String>,
    #[serde(default)]
    players: Vec<String>,
    /// How many of the moves were dealt, and not chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening_plies: Option<usize>,
    /// The seats that forfeited at the end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offenders: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The result in words, for lists of games. The moves decide, so it is never read.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    headline: Option<String>,
}

impl SavedGame {
    /// The value of its field `"format"`.
    pub const FORMAT: &'static str = "tilewright-game";

    /// A game as it is saved.
    pub fn of(record: &Record) -> Self {
        Self {
            format: Self::FORMAT.to_owned(),
            version: VERSION,
            game: record.start.info().name.to_owned(),
            start: record.start.to_text(),
            main: SavedLine::of(record),
            variations: record.variations.iter().map(SavedLine::of).collect(),
        }
    }

    /// Reads a line. A newer version is refused, whatever its fields.
    pub fn parse(line: &str) -> Result<Self> {
        let (object, format): (Value, _) = (serde_json::from_str(line)?, Self::FORMAT);
        let version = object["version"].as_u64().unwrap_or_default();
        ensure!(
            version <= VERSION,
            "version {version} of {format} is newer than this program, which reads up to {VERSION}"
        );
        Self::deserialize(object).with_context(|| format!("not in the format {format}"))
    }

    /// Plays its moves by the rules.
    pub fn replay(&self, game: &dyn AnyGame) -> Result<Record> {
        let name = game.info().name;
        ensure!(self.game == name, "the game is {:?}, not {name}", self.game);
        let start = game.read(&self.start).context("start")?;
        let mut record = self.main.replay(&start)?;
        for (number, line) in (1..).zip(&self.variations) {
            let variation = line.replay(&start).with_context(|| format!("variation {number}"))?;
            record.variations.push(variation);
        }
        Ok(record)
    }
}

impl SavedLine {
    fn of(record: &Record) -> Self {
        Self {
            moves: record.moves.clone(),
            players: record.players.clone(),
            opening_plies: Some(record.opening_plies).filter(|&plies| plies > 0),
            offenders: record.offenders.clone(),
            reason: record.reason.clone(),
            headline: record.headline(),
        }
    }

    fn replay(&self, start: &State) -> Result<Record> {
        let mut record = Record::new(start.clone());
        record.players.clone_from(&self.players);
        record.opening_plies = self.opening_plies.unwrap_or_default();
        self.moves.iter().try_for_each(|word| record.enter(word))?;
        if let Some(seat) = self.offenders.iter().find(|&&seat| seat >= record.end.sides().len()) {
            bail!("seat {seat} forfeits, but there is no such seat");
        }
        record.offenders.clone_from(&self.offenders);
        record.reason = record.reason.or_else(|| self.reason.clone());
        Ok(record)
    }
}
