//! `tilewright replay`.

use std::io;

use anyhow::Result;
use clap::Args;
use serde_json::{Map, Value, json};
use tilewright_arena::MoveSearch;
use tilewright_catalogue::any::Record;
use tilewright_engine::phrases::counted;

use crate::game_list::GameList;
use crate::output;
use crate::records::Records;

/// Check game records against the rules, and show them
#[derive(Args)]
pub struct Replay {
    /// The game
    pub game: String,
    #[command(flatten)]
    records: Records,
    /// Show the board after every move
    #[arg(long, conflicts_with_all = ["json", "html"])]
    boards: bool,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

impl Replay {
    /// Runs the command.
    pub fn run(&self, list: &GameList) -> Result<()> {
        let records = self.records.read(list.find(&self.game)?)?;
        self.records.write_page(|| tilewright_viewer::replay_page(&records[0], list.program))?;
        let is_shown = !self.records.has_page() || (self.json && !self.records.prints_page());
        if is_shown { self.show_all(&records) } else { Ok(()) }
    }

    fn show_all(&self, records: &[Record]) -> Result<()> {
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

    fn show(&self, record: &Record) -> io::Result<()> {
        let sides = record.start.sides();
        let width = sides.iter().map(|side| side.len()).fold(5, usize::max);
        let longest = record.moves.iter().map(String::len).max().unwrap_or(0);
        let mut states = record.states().peekable();
        for (number, mv) in (1..).zip(&record.moves) {
            let movers = states.next().map(|state| state.movers()).unwrap_or_default();
            let mover = if let [seat] = movers[..] { sides[seat] } else { "both" };
            let search = record.searches_in_words(number - 1).unwrap_or_default();
            output::line(format!("{number:3}. {mover:width$} {mv:longest$}  {search}").trim_end())?;
            if let Some(state) =
                states.peek().filter(|_| self.boards && number < record.moves.len())
            {
                output::line(format_args!("\n{}\n", state.diagram()))?;
            }
        }
        let end = &record.end;
        output::line(format_args!("\n{}\n\n{}", end.diagram(), end.to_text()))?;

        let result = record.verdict().unwrap_or_else(|| "unfinished".to_owned());
        let moves = counted(record.moves.len(), "move");
        output::line(format_args!("Result: {result} after {moves}{}", end.points_clause()))?;
        let mut reasons = record.reason.iter().flat_map(|reason| reason.lines());
        reasons.try_for_each(|line| output::line(format_args!("  {line}")))
    }
}

fn summary(record: &Record) -> Value {
    let (sides, points) = (record.end.sides(), record.end.points());
    let scores = sides.iter().zip(&points).map(|(&side, &score)| (side.to_owned(), score.into()));
    let mut object = json!({
        "game": record.start.info().name,
        "start": record.start.to_text(),
        "moves": record.moves,
        "result": record.result(),
        "ending": record.ending(),
        "reason": record.reason,
        "scores": scores.collect::<Map<_, _>>(),
        "position": record.end.to_text(),
    });
    if record.searches.iter().any(|turn| !turn.is_empty()) {
        let search = |search: &MoveSearch| {
            let seconds = search.time.as_secs_f64();
            json!({"score": search.score, "depth": search.depth, "seconds": seconds})
        };
        let turns = record.searches.iter().map(|turn| turn.iter().map(search).collect::<Value>());
        object["searches"] = turns.collect();
    }
    if let [score] = points[..] {
        object["score"] = score.into();
        object["cleared"] = (record.ending() == Some("cleared")).into();
    }
    object
}
