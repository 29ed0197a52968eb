//! The match that a game comes from, among several that are counted together.

use crate::schedule::Schedule;
use crate::settings::Settings;
use crate::{Error, MatchRecord, RawLine};

/// Games with the same origin and number are one game, so a match's shards share their origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origin {
    game: String,
    openings: Option<String>,
    pub seed: u64,
    pub schedule: Schedule,
    /// Each entrant's place in the standings.
    pub places: Vec<usize>,
}

impl Origin {
    pub fn new(settings: &Settings, places: Vec<usize>) -> Result<Self, Error> {
        let schedule = Schedule::for_match(places.len(), settings.seats, settings.is_gauntlet())?;
        Ok(Self {
            game: settings.game.clone(),
            openings: settings.details.get("openings").cloned(),
            seed: settings.seed,
            schedule: if settings.is_both_ways() { schedule.both_ways() } else { schedule },
            places,
        })
    }

    /// Reads a record of this match.
    pub fn parse(&self, line: &RawLine) -> Result<MatchRecord, Error> {
        let record = MatchRecord::parse(line)?;
        if record.game != self.game || record.entrants != self.schedule.lineup(record.number) {
            return Err(line.error("the game or its players are not those of the folder's match"));
        }
        Ok(record)
    }
}
