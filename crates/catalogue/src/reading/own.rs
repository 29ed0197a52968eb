//! The records that `match`, `selfplay` and `play` write.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tilewright_arena::any::AnyTrainingGame;
use tilewright_arena::{Error, Lines, MatchRecord, RawLine};

use super::json::{is_remark, is_title};
use super::limits::add_game;
use crate::any::{AnyGame, Record, SavedGame};

/// The text without its title or remarks, if it is labelled as one of our own records.
pub fn recognise(text: &str) -> Option<String> {
    let first =
        text.lines().filter(|line| !is_remark(line)).take(2).find(|line| line.contains('{'))?;
    if !(first.contains("\"format\"") && first.contains("\"tilewright-")) {
        return None;
    }
    let (before, _) = text.split_once(first)?;
    let heading = before.lines().count();
    // Blank lines stand in for them, so that errors give the right line.
    let kept = |(index, line)| {
        if (index < heading && is_title(line)) || is_remark(line) { "" } else { line }
    };
    Some(text.lines().enumerate().map(kept).flat_map(|line| ["\n", line]).skip(1).collect())
}

/// Reads only the game with this index in a folder or a file, and says whether another follows.
/// There is none if it is damaged, or if a line before it is not just as we write it.
pub fn read_nth(game: &dyn AnyGame, path: &Path, index: usize) -> Option<(Record, bool)> {
    let is_ours = |line: &RawLine| line.text().starts_with(r#"{"format":"tilewright-"#);
    let mut lines = Lines::open([path]).ok()?;
    let line = lines.by_ref().map_while(|line| line.ok().filter(is_ours)).nth(index)?;
    Some((read(game, [Ok(line)].into_iter()).ok()?.pop()?, lines.next().is_some()))
}

/// Reads every game. Errors name the file and the line.
pub fn read(
    game: &dyn AnyGame,
    lines: impl Iterator<Item = Result<RawLine, Error>>,
) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for line in lines {
        let line = line?;
        let placed = |error| line.error(format!("{error:#}"));
        let record = if line.text().contains(r#""tilewright-selfplay""#) {
            from_selfplay(game, &AnyTrainingGame::parse(&*game.default_start(), &line)?)?
        } else if line.text().contains(&format!("{:?}", SavedGame::FORMAT)) {
            SavedGame::parse(line.text()).and_then(|saved| saved.replay(game)).map_err(placed)?
        } else {
            from_match(game, &MatchRecord::parse(&line)?).map_err(placed)?
        };
        add_game(&mut records, record)?;
    }
    Ok(records)
}

fn from_selfplay(game: &dyn AnyGame, played: &AnyTrainingGame) -> Result<Record> {
    let mut record = Record::new(game.adopt(&*played.start));
    let mut plies = played.plies.iter();
    while plies.len() > 0 {
        let turn: Vec<_> = plies.by_ref().take(record.end.movers().len()).collect();
        let is_dealt = turn.iter().all(|ply| ply.random && ply.score.is_none());
        record.opening_plies += usize::from(is_dealt && record.opening_plies == record.moves.len());
        let moves: Vec<_> = turn.iter().map(|ply| ply.played).collect();
        record.play(&record.end.turn_word(&moves))?;
    }
    Ok(record)
}

fn from_match(expected: &dyn AnyGame, game: &MatchRecord) -> Result<Record> {
    let name = expected.info().name;
    ensure!(game.game == name, "the game is {:?}, not {name}", game.game);
    let start = game.position.as_deref();
    let start = start.map_or_else(|| expected.start(None), |text| expected.read(text));
    let start = start.context("position")?;
    let (players, seats) = (game.players.len(), start.sides().len());
    ensure!(players == seats, "the record has {players} players, but the game has {seats}");
    let mut record = Record::new(start);
    record.players.clone_from(&game.players);
    record.opening_plies = game.opening_plies;
    let mut searches = game.searches.iter().copied();
    for (index, word) in game.moves.iter().enumerate() {
        let movers = if index < game.opening_plies { 0 } else { record.end.movers().len() };
        record.searches.push(searches.by_ref().take(movers).collect());
        record.play(word)?;
    }
    record.offenders = game.forfeits().map(|forfeit| forfeit.seat).collect();
    let reasons = game.forfeits().map(|foul| format!("{}: {}", foul.offence.name(), foul.detail));
    record.reason = reasons.reduce(|first, second| format!("{first}\n{second}"));
    if seats > 1 {
        record.require_result(&game.result)?;
    }
    Ok(record)
}
