//! The records that `match`, `selfplay` and `play` write.

use anyhow::{Context, Result, ensure};
use tilewright_arena::{Lines, MatchRecord};
use tilewright_catalogue::{AnyGame, Record, Rehearsal};
use tilewright_viewer::SavedGame;

use super::json::is_remark;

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
    let kept = |(index, line)| if index < heading || is_remark(line) { "" } else { line };
    Some(text.lines().enumerate().map(kept).collect::<Vec<_>>().join("\n"))
}

/// Reads every game. Errors name the file and the line.
pub fn read(game: &dyn AnyGame, lines: Lines) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for line in lines {
        let line = line?;
        let placed = |error| line.error(format!("{error:#}"));
        records.push(if line.text().contains(r#""tilewright-selfplay""#) {
            from_selfplay(game.rehearsal(&line)?)?
        } else if line.text().contains(&format!("{:?}", SavedGame::FORMAT)) {
            SavedGame::parse(line.text()).and_then(|saved| saved.replay(game)).map_err(placed)?
        } else {
            from_match(game, &MatchRecord::parse(&line)?).map_err(placed)?
        });
    }
    Ok(records)
}

fn from_selfplay(rehearsal: Rehearsal) -> Result<Record> {
    let mut record = Record::new(rehearsal.start);
    let game = record.start.game();
    let mut moves = rehearsal.steps.iter().map(|&(index, ..)| game.move_word(index));
    while moves.len() > 0 {
        let turn = moves.by_ref().take(record.end.movers().len());
        record.play(&turn.collect::<Result<Vec<_>>>()?.join(":"))?;
    }
    Ok(record)
}

fn from_match(expected: &dyn AnyGame, game: &MatchRecord) -> Result<Record> {
    let name = expected.name();
    ensure!(game.game == name, "the game is {:?}, not {name}", game.game);
    let start = game.position.as_deref();
    let start = start.map_or_else(|| expected.start(None), |text| expected.read(text));
    let start = start.context("position")?;
    let (players, seats) = (game.players.len(), start.sides().len());
    ensure!(players == seats, "the record has {players} players, but the game has {seats}");
    let mut record = Record::new(start);
    record.players.clone_from(&game.players);
    game.moves.iter().try_for_each(|word| record.play(word))?;
    record.offenders = game.forfeits().map(|forfeit| forfeit.seat).collect();
    let reasons = game.forfeits().map(|foul| format!("{}: {}", foul.offence.name(), foul.detail));
    record.reason = reasons.reduce(|first, second| format!("{first}\n{second}"));
    if seats > 1 {
        record.require_result(&game.result)?;
    }
    Ok(record)
}
