//! `tilewright replay`.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Map, Value, json};
use tilewright::{Side, text};

use crate::games::{
    GameCommand, GameName, ToolGame, result_name, result_phrase, scores_phrase, side_name,
};
use crate::output::{self, counted};
use crate::records::{self, Contents, Record, Stop};

/// Check game records against the rules, and show them
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright replay tetress game.log
  tilewright replay tetress games.jsonl --json")]
pub struct Replay {
    /// The game
    pub game: GameName,
    /// A referee's log, JSON Lines, a list of moves or a match's folder; - is standard input
    file: PathBuf,
    /// Show the board after every move
    #[arg(long, conflicts_with = "json")]
    boards: bool,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

impl GameCommand for Replay {
    fn run<G: ToolGame>(self) -> Result<()> {
        let records = match records::read::<G>(&self.file)? {
            Contents::Games(records) => records,
            Contents::Other(other) => {
                let first = text::words(&other).next().unwrap_or_default().parse::<G::Move>();
                bail!(
                    "{}: found no game: expected a referee's log, JSON Lines or a list of moves{}",
                    text::name(&self.file),
                    first.err().map(|cause| format!("; {cause}")).unwrap_or_default(),
                );
            }
        };
        for (index, record) in records.iter().enumerate() {
            if self.json {
                output::json(&summary(record))?;
                continue;
            }
            if records.len() > 1 {
                let gap = if index == 0 { "" } else { "\n" };
                output::line(format_args!("{gap}Game {} of {}", index + 1, records.len()))?;
            }
            self.show(record)?;
        }
        Ok(())
    }
}

impl Replay {
    fn show<G: ToolGame>(&self, record: &Record<G>) -> io::Result<()> {
        let mut position = record.start.clone();
        for (number, &mv) in (1..).zip(&record.moves) {
            output::line(format_args!(
                "{number:3}. {:5} {mv}",
                side_name::<G>(position.side_to_move())
            ))?;
            position = position.after(mv);
            if self.boards && number < record.moves.len() {
                output::line(format_args!("\n{}\n", position.diagram()))?;
            }
        }
        output::line(format_args!("\n{}\n\n{position}", position.diagram()))?;

        let result = record.outcome().map_or("unfinished".to_owned(), result_phrase::<G>);
        let how = ending(record).map(|ending| format!(" ({ending})")).unwrap_or_default();
        let moves = counted(record.moves.len(), "move");
        output::line(format_args!(
            "Result: {result}{how} after {moves}; {}",
            scores_phrase(&position)
        ))?;
        for line in reason(record).unwrap_or_default().lines() {
            output::line(format_args!("  {line}"))?;
        }
        Ok(())
    }
}

fn summary<G: ToolGame>(record: &Record<G>) -> Value {
    let score = |side| (side_name::<G>(side).to_owned(), record.end.score(side).into());
    json!({
        "game": G::NAME,
        "start": record.start.to_string(),
        "moves": output::words(&record.moves),
        "result": record.outcome().map(result_name::<G>),
        "ending": ending(record),
        "reason": reason(record),
        "scores": Map::from_iter([Side::First, Side::Second].map(score)),
        "position": record.end.to_string(),
    })
}

fn ending<G: ToolGame>(record: &Record<G>) -> Option<&'static str> {
    match record.stop {
        Some(Stop::Forfeit { .. }) => Some("forfeit"),
        _ => record.end.ending_name(),
    }
}

fn reason<G: ToolGame>(record: &Record<G>) -> Option<&str> {
    record
        .stop
        .as_ref()
        .map(|(Stop::Forfeit { reason, .. } | Stop::Abandoned(reason))| reason.as_str())
}
