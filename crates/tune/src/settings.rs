//! `tuning.json`: ties a folder to one run, so that no other overwrites its results.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tilewright::text;

use crate::{Error, files};

/// Of this file and of SPSA's checkpoint.
pub(crate) const VERSION: u32 = 1;

/// Until one of these is there, a folder holds nothing to lose.
const RESULTS: [&str; 3] = ["weights.toml", "spsa.json", "generation-1"];

#[derive(Serialize, Deserialize)]
struct Settings {
    version: u32,
    #[serde(flatten)]
    by_name: BTreeMap<String, String>,
}

/// Records the settings that shape a run, unless the folder has the results of other ones.
pub(crate) fn claim<'a>(
    folder: &Path,
    settings: impl IntoIterator<Item = (&'a str, String)>,
) -> Result<(), Error> {
    let wanted: Vec<_> = settings.into_iter().map(|(name, is)| (name.to_owned(), is)).collect();
    let path = folder.join("tuning.json");
    let result = RESULTS.into_iter().find(|name| folder.join(name).exists());
    let Some(result) = result else {
        return write(&path, &Settings { version: VERSION, by_name: BTreeMap::from_iter(wanted) });
    };
    if !path.exists() {
        return Err(refusal(folder, &format!("it holds {result} from something else")));
    }
    let found = read::<Settings>(&path)?.by_name;
    let names = wanted.iter().map(|(name, _)| name).chain(found.keys());
    let value_wanted = |name| wanted.iter().find(|(own, _)| own == name).map(|(_, is)| is);
    match names.into_iter().find(|&name| found.get(name) != value_wanted(name)) {
        Some(name) => {
            let [was, is] =
                [found.get(name), value_wanted(name)].map(|it| it.map_or("none", String::as_str));
            Err(another_run(folder, name, was, is))
        }
        None => Ok(()),
    }
}

/// Refuses a folder whose run has another value for a setting.
pub(crate) fn another_run(folder: &Path, name: &str, was: &str, is: &str) -> Error {
    refusal(folder, &format!("it holds another run: its {name} is {was}, not {is}"))
}

fn refusal(folder: &Path, cause: &str) -> Error {
    Error::file(folder, format!("{cause}; choose another folder"))
}

/// Reads a JSON file whose `version` is not newer than ours.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let json = text::read(path, 1 << 20).map_err(tilewright_arena::Error::from)?;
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
