//! The records that `match` and `selfplay` write.

use anyhow::{Context, Result, ensure};
use tilewright::Notation;
use tilewright_arena::{Lines, MatchRecord, TrainingGame};

use super::Record;
use crate::games::{State, ToolGame};

/// Whether the first line of `text` is labelled as one of our own records.
pub fn is_ours(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.contains("\"format\"") && first.contains("\"tilewright-")
}

/// Reads every game. Errors name the file and the line.
pub fn read<G: ToolGame>(lines: Lines) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for line in lines {
        let line = line?;
        records.push(if line.text().contains(r#""tilewright-selfplay""#) {
            from_selfplay(&TrainingGame::<G>::parse(&line)?)?
        } else {
            from_match::<G>(&MatchRecord::parse(&line)?)
                .map_err(|error| line.error(format!("{error:#}")))?
        });
    }
    Ok(records)
}

fn from_selfplay<G: ToolGame>(game: &TrainingGame<G>) -> Result<Record> {
    let mut record = Record::new(game.start().clone().erased());
    let mut moves = game.steps().map(|step| step.played.to_string());
    while moves.len() > 0 {
        let turn: Vec<_> = moves.by_ref().take(record.end.movers().len()).collect();
        record.play(&turn.join(":"))?;
    }
    Ok(record)
}

fn from_match<G: ToolGame>(game: &MatchRecord) -> Result<Record> {
    let name = G::View::NAME;
    ensure!(game.game == name, "the game is {:?}, not {name}", game.game);
    let start = game.position.as_deref().map_or_else(|| Ok(G::default()), G::from_text);
    replay_match(game, start.map_err(anyhow::Error::msg).context("position")?.erased())
}

fn replay_match(game: &MatchRecord, start: Box<dyn State>) -> Result<Record> {
    let (players, seats) = (game.players.len(), start.sides().len());
    ensure!(players == seats, "the record has {players} players, but the game has {seats}");
    let mut record = Record::new(start);
    game.moves.iter().try_for_each(|word| record.play(word))?;
    record.offenders = game.forfeits().map(|forfeit| forfeit.seat).collect();
    let reasons = game.forfeits().map(|foul| format!("{}: {}", foul.offence.name(), foul.detail));
    record.reason = reasons.reduce(|first, second| format!("{first}\n{second}"));
    if seats > 1 {
        record.require_result(&game.result)?;
    }
    Ok(record)
}
