//! Matches, referees' logs and other saved games, as data for a fit.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tilewright_arena::Lines;
use tilewright_arena::any::{AnyTrainingGame, Ply};
use tilewright_engine::phrases::counted;
use tilewright_engine::{digest, text};

use crate::Warn;
use crate::any::{AnyGame, Contents, Reader, Record, Setup};

/// Gives files of self-play that stand for `data`. Games in other forms are written into `folder`,
/// under a name that goes by their content, so that a tuning can tell them from other data.
pub fn training_data(
    game: &dyn AnyGame,
    data: &[PathBuf],
    folder: &Path,
    warn: Warn,
) -> Result<Vec<PathBuf>> {
    let reader = Reader { game, setup: &Setup::default(), starts: &[] };
    let (mut paths, mut records) = (Vec::new(), 0);
    let (mut lines, mut unfinished) = (BTreeSet::new(), 0);
    for path in data {
        let (own, others): (Vec<_>, Vec<_>) =
            files_at(path)?.into_iter().partition(|it| is_self_play(it));
        ensure!(own.len() + others.len() > 0, "{}: the folder holds no games", path.display());
        paths.extend(if others.is_empty() { vec![path.clone()] } else { own });
        for file in others {
            let games = if file == *path {
                reader.games(&file, warn)?
            } else if let Contents::Games(games) = reader.read(&file, warn)? {
                games
            } else {
                warn(format!("{} holds no game", file.display()));
                continue;
            };
            records += games.len();
            for record in games {
                match training_game(&record)? {
                    Some(game) => _ = lines.insert(game.to_json() + "\n"),
                    None => unfinished += 1,
                }
            }
        }
    }
    if unfinished > 0 {
        let all = counted(records, "game");
        warn(format!("left out {unfinished} of {all}, which were unfinished or forfeited"));
    }
    if !lines.is_empty() {
        let content = String::from_iter(lines).into_bytes();
        let path = folder.join(format!("data-{:016x}.jsonl", digest(&content)));
        text::replace(&path, &content)
            .with_context(|| format!("cannot write {}", path.display()))?;
        paths.push(path);
    }
    ensure!(data.is_empty() || !paths.is_empty(), "the data holds no game that was played out");
    Ok(paths)
}

/// A folder stands for the files in it and in the folders just below it: those of JSON Lines if it
/// has any, as our own folders do, and otherwise all that are neither hidden nor empty.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = |folder: &Path| {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
        let shown = entries.iter().filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
        anyhow::Ok(shown.map(fs::DirEntry::path).collect::<Vec<_>>())
    };
    let mut files = Vec::new();
    for entry in entries(path)? {
        files.extend(if entry.is_dir() { entries(&entry)? } else { vec![entry] });
    }
    let is_lines =
        |it: &PathBuf| it.extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl"));
    if files.iter().any(is_lines) {
        files.retain(is_lines);
    } else {
        files.retain(|file| file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0));
    }
    files.sort();
    Ok(files)
}

/// What is no file, or has no line, is left for the fit to judge.
fn is_self_play(file: &Path) -> bool {
    let first = || Lines::open([file]).ok()?.next();
    !file.is_file()
        || first()
            .is_none_or(|it| it.is_ok_and(|line| line.text().contains("\"tilewright-selfplay\"")))
}

/// The game, if it was played to its end. A forfeit says nothing of the positions before it.
fn training_game(record: &Record) -> Result<Option<AnyTrainingGame>> {
    if !record.end.is_over() || !record.offenders.is_empty() || record.reason.is_some() {
        return Ok(None);
    }
    let (mut now, mut plies) = (record.start.clone(), Vec::new());
    for (number, word) in record.moves.iter().enumerate() {
        let (turn, _) = now.legal_turn(word)?;
        let random = number < record.opening_plies;
        plies.extend(turn.iter().map(|&played| Ply { played, random, ..Ply::default() }));
        now.0.play_unchecked(&turn);
    }
    // With no number of its own, a game that is there twice has the same line, and counts once.
    Ok(Some(AnyTrainingGame { number: 0, start: record.start.boxed(), plies, end: now.boxed() }))
}
