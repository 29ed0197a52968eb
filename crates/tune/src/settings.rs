//! `tuning.json`: ties a folder to one run, so that no other overwrites its results.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tilewright_engine::{Weights, text};

use crate::error::Error;
use crate::files;

const SETTINGS_FILE: &str = "tuning.json";

/// Of this file and of the checkpoints.
pub(crate) const VERSION: u32 = 1;

/// Until one of these is there, a folder holds nothing to lose.
const RESULTS: [&str; 5] =
    ["weights.toml", "parameters.toml", "spsa.json", "generation-1", "checkpoint"];

#[derive(Serialize, Deserialize)]
struct Settings {
    version: u32,
    #[serde(flatten)]
    by_name: BTreeMap<String, String>,
}

/// Something that shapes a run.
pub(crate) struct Setting {
    name: &'static str,
    value: String,
    /// What the run of a folder had, if the folder does not say.
    default: String,
}

impl Setting {
    pub fn new(name: &'static str, value: impl Display) -> Self {
        Self { name, value: value.to_string(), default: String::new() }
    }

    pub fn by_default(self, default: impl Display) -> Self {
        Self { default: default.to_string(), ..self }
    }
}

/// Records the settings that shape a run, unless the folder has the results of other ones.
pub(crate) fn claim(folder: &Path, wanted: Vec<Setting>) -> Result<(), Error> {
    let path = folder.join(SETTINGS_FILE);
    let result = RESULTS.into_iter().find(|name| folder.join(name).exists());
    let Some(result) = result else {
        let given = wanted.into_iter().filter(|setting| !setting.value.is_empty());
        let by_name = given.map(|setting| (setting.name.to_owned(), setting.value)).collect();
        return write(&path, &Settings { version: VERSION, by_name });
    };
    if !path.exists() {
        return Err(refusal(folder, &format!("it holds {result} from something else")));
    }
    let found = read::<Settings>(&path)?.by_name;
    for Setting { name, value, default } in &wanted {
        let stored = found.get(*name).unwrap_or(default);
        if stored != value {
            let [was, is] = [stored, value].map(|it| if it.is_empty() { "none" } else { it });
            let cause = format!("it holds another run: its {name} is {was}, not {is}");
            return Err(refusal(folder, &cause));
        }
    }
    Ok(())
}

/// Whether `folder` holds the results of a tuning that began from just these weights.
pub fn began_from(folder: &Path, start: &Weights) -> bool {
    let found = read::<Settings>(&folder.join(SETTINGS_FILE));
    found.is_ok_and(|found| found.by_name.get("start") == Some(&files::fingerprint(start)))
        && has_results(folder)
}

pub(crate) fn has_results(folder: &Path) -> bool {
    RESULTS.iter().any(|name| folder.join(name).exists())
}

fn refusal(folder: &Path, cause: &str) -> Error {
    Error::file(folder, format!("{cause}; choose another folder"))
}

/// Reads a JSON file whose `version` is not newer than ours.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let json = text::read(path, 64 << 20).map_err(tilewright_arena::Error::from)?;
    let malformed = |cause| Error::file(path, cause);
    let fields: serde_json::Value = serde_json::from_str(&json).map_err(malformed)?;
    if let Some(newer) = fields["version"].as_u64().filter(|&version| version > VERSION.into()) {
        let cause = format!("version {newer} is newer than this program's, {VERSION}");
        return Err(Error::file(path, cause));
    }
    serde_json::from_value(fields).map_err(malformed)
}

pub(crate) fn write(path: &Path, content: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_vec_pretty(content).map_err(|cause| Error::file(path, cause))?;
    files::replace(path, &json)
}
