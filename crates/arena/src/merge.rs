//! Reading finished matches back, and joining their shards.

use std::path::{Path, PathBuf};

use ahash::HashMap;

use crate::builds::{ADVICE, Builds, Lineup};
use crate::folder::GAMES_FILE;
use crate::lines::files_at;
use crate::seeds::digest;
use crate::settings::Settings;
use crate::{Error, Lines, Standings};

/// The standings over the games in these match folders, or in the folders just below them.
///
/// The folders may differ in shard, number of games and seed. A game that is in two of them counts
/// once. If several builds of a player played in one folder, only the latest counts.
///
/// # Errors
///
/// Names a folder with other settings or other builds, a bad line, or a game that two folders have differently.
pub fn merge(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Standings, Error> {
    merge_folders(paths, false)
}

/// The same as [`merge`], on your word that all builds of a player play alike.
///
/// # Errors
///
/// As for `merge`.
pub fn merge_same_builds(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Standings, Error> {
    merge_folders(paths, true)
}

fn merge_folders(
    paths: impl IntoIterator<Item: AsRef<Path>>,
    same_builds: bool,
) -> Result<Standings, Error> {
    let mut runs = Vec::new();
    for path in paths {
        for folder in folders_at(path.as_ref())? {
            runs.push((Settings::read(&folder)?, folder));
        }
    }
    let (first, first_folder) = runs.first().ok_or(Error::Setting("no folder is given".into()))?;
    for (settings, folder) in &runs {
        let refuse = |cause| Err(Error::Folder { path: folder.clone(), cause });
        if settings.command != "match" {
            return refuse(format!("was written by `{}`, not by `match`", settings.command));
        }
        if let Some(differences) = first.differences(settings, &["games", "seed", "shard"]) {
            let first = first_folder.display();
            return refuse(format!("has other settings than {first} ({differences})"));
        }
    }

    let mut standings = Standings::new(first)
        .map_err(|cause| Error::Folder { path: first_folder.clone(), cause: cause.to_string() })?;
    let mut seen = HashMap::default();
    let histories = runs.iter().map(|(_, folder)| Builds::read(folder, &first.players));
    let mut histories = histories.collect::<Result<Vec<_>, _>>()?;
    if same_builds {
        histories.iter_mut().for_each(Builds::unite);
    } else {
        check_builds(&runs, &histories)?;
    }
    standings.is_rated = histories.iter().all(Builds::can_be_rated);
    for ((Settings { seed, .. }, folder), builds) in runs.iter().zip(&histories) {
        standings.caveats.extend(builds.caveat());
        for (index, line) in Lines::open([folder.join(GAMES_FILE)])?.enumerate() {
            let line = line?;
            if !builds.counts(index) {
                continue;
            }
            let record = standings.parse(&line)?;
            let moves = digest(record.moves.join(" ").as_bytes());
            match seen.insert((seed, record.number), (moves, folder)) {
                None => standings.add(*seed, &record),
                Some((same, _)) if same == moves => {}
                Some((_, other)) => {
                    let (number, other) = (record.number, other.display());
                    return Err(line.error(format!(
                        "game {number} is also in {other}, with other moves; \
                         runs to be merged need different shards or seeds"
                    )));
                }
            }
        }
    }
    Ok(standings)
}

/// Refuses folders whose latest builds differ.
fn check_builds(runs: &[(Settings, PathBuf)], histories: &[Builds]) -> Result<(), Error> {
    let mut known: Option<(Lineup, &Path)> = None;
    for ((settings, folder), builds) in runs.iter().zip(histories) {
        let Some(latest) = builds.latest() else { continue };
        let (known, first) = known.get_or_insert_with(|| (latest.clone(), folder));
        if let Some(name) = known.changed(latest, &settings.players) {
            let cause = format!("has another build of `{name}` than {}; {ADVICE}", first.display());
            return Err(Error::Folder { path: folder.clone(), cause });
        }
        known.include(latest);
    }
    Ok(())
}

/// The folders that a path stands for. Their games file may be named in their place.
fn folders_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path.join(GAMES_FILE).exists() {
        return Ok(vec![path.to_owned()]);
    }
    let files = files_at(path)?.into_iter().filter(|file| file.ends_with(GAMES_FILE));
    let folders: Vec<_> = files.filter_map(|file| file.parent().map(Path::to_owned)).collect();
    if folders.is_empty() {
        return Err(Error::Folder { path: path.into(), cause: "is not a match folder".into() });
    }
    Ok(folders)
}
