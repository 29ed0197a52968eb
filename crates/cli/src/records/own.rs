//! The records that `match` and `selfplay` write.

use anyhow::{Context, Result, ensure};
use tilewright::Side;
use tilewright_arena::{Lines, MatchRecord, TrainingGame};

use super::{Record, Stop};
use crate::games::ToolGame;

/// Whether the first line of `text` is labelled as one of our own records.
pub fn is_ours(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.contains("\"format\"") && first.contains("\"tilewright-")
}

/// Reads every game. Errors name the file and the line.
pub fn read<G: ToolGame>(lines: Lines) -> Result<Vec<Record<G>>> {
    let mut records = Vec::new();
    for line in lines {
        let line = line?;
        records.push(if line.text().contains(r#""tilewright-selfplay""#) {
            from_selfplay(&TrainingGame::parse(&line)?)
        } else {
            from_match(MatchRecord::parse(&line)?)
                .map_err(|error| line.error(format!("{error:#}")))?
        });
    }
    Ok(records)
}

/// The arena has checked these moves already.
fn from_selfplay<G: ToolGame>(game: &TrainingGame<G>) -> Record<G> {
    let start = game.steps().next().map(|step| step.position).unwrap_or_default();
    let moves: Vec<_> = game.steps().map(|step| step.played).collect();
    let end = moves.iter().fold(start.clone(), |position, &mv| position.after(mv));
    Record { start, moves, end, stop: None }
}

fn from_match<G: ToolGame>(game: MatchRecord) -> Result<Record<G>> {
    ensure!(game.game == G::NAME, "the game is {:?}, not {}", game.game, G::NAME);
    let start = game.position.as_deref().map(str::parse).transpose().context("position")?;
    let mut record = Record::new(start.unwrap_or_default());
    for word in &game.moves {
        record.play(word)?;
    }
    record.stop = game.forfeit.map(|forfeit| Stop::Forfeit {
        loser: if forfeit.seat == 0 { Side::First } else { Side::Second },
        reason: format!("{}: {}", forfeit.offence.name(), forfeit.detail),
    });
    record.require_result(&game.result)?;
    Ok(record)
}
