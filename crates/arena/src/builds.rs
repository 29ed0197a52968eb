//! `builds.json`: which programs played a folder's games, so that a rebuilt one is noticed.
//!
//! A new build may well play as the old one did, so it gets a warning and not a refusal.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use tilewright::{digest, text};

use crate::Error;
use crate::entrant::{AnyEntrant, Kind};
use crate::lines::LINE_LIMIT;

const BUILDS_FILE: &str = "builds.json";

/// A larger file is known by its size alone.
const LARGEST_READ: u64 = 256 << 20;

/// For each player's name, the digests of the builds that have played under it.
type Builds = BTreeMap<String, BTreeSet<String>>;

/// Notes the present build of each entrant. `has_games` says whether the earlier ones played.
pub(crate) fn note(folder: &Path, entrants: &[AnyEntrant], has_games: bool) -> Result<(), Error> {
    let mut builds = if has_games { read(folder)? } else { Builds::new() };
    for entrant in entrants {
        builds.entry(entrant.name.clone()).or_default().insert(identity(entrant));
    }
    let (path, json) = (folder.join(BUILDS_FILE), serde_json::json!(builds));
    text::replace(&path, format!("{json:#}\n").as_bytes()).map_err(Error::io(&path))
}

/// A sentence for each player that has had more than one build in the folder.
pub(crate) fn caveats(folder: &Path) -> Result<Vec<String>, Error> {
    let mixed = read(folder)?.into_iter().filter(|(_, builds)| builds.len() > 1);
    let caveat = |(name, builds): (String, BTreeSet<_>)| {
        let (count, folder) = (builds.len(), folder.display());
        format!("the games in {folder} mix {count} builds of the program that plays `{name}`")
    };
    Ok(mixed.map(caveat).collect())
}

/// A folder from before this file was kept has none.
fn read(folder: &Path) -> Result<Builds, Error> {
    let path = folder.join(BUILDS_FILE);
    if !path.exists() {
        return Ok(Builds::new());
    }
    let builds = serde_json::from_str(&text::read(&path, LINE_LIMIT)?);
    builds.map_err(|cause| Error::Folder { path, cause: cause.to_string() })
}

/// The digest of the running program, or of an outside one and of the script that it is given.
fn identity(entrant: &AnyEntrant) -> String {
    // It runs every built-in player, in every generation of a tuning, so it is read once.
    static RUNNING: LazyLock<String> =
        LazyLock::new(|| digest_of(env::current_exe().ok().as_slice()));
    match &entrant.kind {
        Kind::InProcess(_) => RUNNING.clone(),
        Kind::Program(launch) => {
            // Later arguments may name files that the program writes.
            let script = launch.arguments.iter().find(|argument| !argument.starts_with('-'));
            let files = locate(&launch.program).into_iter().chain(script.map(PathBuf::from));
            digest_of(&files.collect::<Vec<_>>())
        }
    }
}

fn digest_of(files: &[PathBuf]) -> String {
    let content =
        |path: &PathBuf| match fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len() {
            size @ LARGEST_READ.. => Some(size),
            _ => fs::read(path).ok().map(|bytes| digest(&bytes)),
        };
    format!("{:016x}", files.iter().filter_map(content).fold(0, u64::wrapping_add))
}

/// The file that a command runs.
fn locate(program: &str) -> Option<PathBuf> {
    let folders =
        if Path::new(program).components().count() > 1 { None } else { env::var_os("PATH") };
    let places =
        folders.iter().flat_map(env::split_paths).chain([PathBuf::new()]).collect::<Vec<_>>();
    let names = [program.to_owned(), format!("{program}{}", env::consts::EXE_SUFFIX)];
    places
        .iter()
        .flat_map(|place| names.iter().map(|name| place.join(name)))
        .find(|path| path.is_file())
}
