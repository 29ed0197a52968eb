//! `settings.json`: everything that a folder's games depend on.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tilewright_engine::text;

use crate::any_contest::GameInfo;
use crate::entrant::AnyEntrant;
use crate::lines::{Format, LINE_LIMIT};
use crate::stats::Sprt;
use crate::{Error, Run};

pub(crate) const SETTINGS_FILE: &str = "settings.json";

const FORMAT: Format = Format { name: "tilewright-settings", version: 1 };

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    format: String,
    version: u32,
    pub command: String,
    pub game: String,
    pub seats: usize,
    pub players: Vec<String>,
    pub games: u64,
    pub seed: u64,
    shard: String,
    /// The rest, under the names that a refusal uses.
    #[serde(flatten)]
    pub details: BTreeMap<String, String>,
}

impl Settings {
    pub fn new(command: &str, game: GameInfo, run: &Run, entrants: &[AnyEntrant]) -> Self {
        let mut details = BTreeMap::from([("openings".into(), run.openings.describe(game))]);
        for (number, entrant) in (1..).zip(entrants) {
            let budget = run.budget_of(entrant);
            details.insert(format!("limits of player {number}"), budget.to_string());
            if let Some(spec) = &entrant.spec {
                details.insert(format!("spec of player {number}"), spec.clone());
            }
            if let Some(fingerprint) = &entrant.fingerprint {
                details.insert(format!("fingerprint of player {number}"), fingerprint.clone());
            }
            if entrant.is_program() || budget.clock.is_some() {
                details.insert("margin".into(), format!("{:?}", run.margin));
            }
            if entrant.is_program() {
                details.insert("hang timeout".into(), format!("{:?}", run.hang_timeout));
            }
        }
        Self {
            format: FORMAT.name.into(),
            version: FORMAT.version,
            command: command.into(),
            game: game.name.into(),
            seats: game.sides.len(),
            players: entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            games: run.games,
            seed: run.seed,
            shard: run.shard.to_string(),
            details,
        }
    }

    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(SETTINGS_FILE);
        FORMAT.parse(&text::read(&path, LINE_LIMIT)?).map_err(|cause| Error::Folder { path, cause })
    }

    pub fn is_gauntlet(&self) -> bool {
        self.details.get("pairings").is_some_and(|pairings| pairings == "gauntlet")
    }

    pub fn is_both_ways(&self) -> bool {
        self.details.get("seating").is_some_and(|seating| seating == "both ways")
    }

    /// What a report calls a match of more than two players.
    pub fn kind(&self) -> &'static str {
        if self.is_gauntlet() { "Gauntlet" } else { "Round robin" }
    }

    /// The test that a match is played under.
    pub fn sprt(&self) -> Result<Option<Sprt>, Error> {
        match (self.details.get("sprt"), self.details.get("model"), self.players.len()) {
            (Some(_), _, count @ 3..) => {
                Err(Error::Setting(format!("an SPRT takes two players, not {count}")))
            }
            (Some(bounds), Some(model), _) => {
                Ok(Some(bounds.parse::<Sprt>()?.with_model(model.parse()?)))
            }
            _ => Ok(None),
        }
    }

    /// Replaces the file atomically.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(SETTINGS_FILE);
        let json = serde_json::to_string_pretty(self).expect("settings are plain data") + "\n";
        text::replace(&path, json.as_bytes()).map_err(Error::io(&path))
    }

    /// Names each setting, other than those ignored, that `found` has otherwise.
    pub fn differences(&self, found: &Self, ignored: &[&str]) -> Option<String> {
        let [wanted, found] = [self, found].map(|side| serde_json::json!(side));
        let sides = [&wanted, &found].into_iter().filter_map(Value::as_object);
        let mut names: Vec<&String> = sides.flat_map(|side| side.keys()).collect();
        names.sort();
        names.dedup();
        names.retain(|&name| wanted[name] != found[name] && !ignored.contains(&name.as_str()));
        // Older folders have no specs.
        names.retain(|&name| {
            !name.starts_with("spec of") || !(wanted[name].is_null() || found[name].is_null())
        });
        let show = |value: &Value| if value.is_null() { "none".into() } else { value.to_string() };
        let describe = |&name: &&String| {
            format!("{name}: {} there, not {}", show(&found[name]), show(&wanted[name]))
        };
        (!names.is_empty()).then(|| names.iter().map(describe).collect::<Vec<_>>().join("; "))
    }
}
