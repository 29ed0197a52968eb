//! `tilewright replay`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::{Map, Value, json};
use tilewright::text;
use tilewright_arena::phrases::counted;
use tilewright_catalogue::BareBoard;
use tilewright_catalogue::any::{AnyGame, Contents, Reader, Record, pick};

use crate::output;
use crate::setup::SetupOptions;

/// Check game records against the rules, and show them
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright replay tetress game.log
  tilewright replay blokus-duo game.blksgf --boards
  tilewright replay tetress my-match --record 3 --html game.html
  tilewright replay tetris2 games.jsonl --rules no-combo --json
  tilewright replay samegame solution.json --board board.txt")]
pub struct Replay {
    /// The game
    pub game: String,
    /// A record, JSON Lines, a list of moves or a match's folder; - is standard input
    file: PathBuf,
    #[command(flatten)]
    setup: SetupOptions,
    /// Where games begin that don't say so themselves
    #[arg(long, value_name = "TEXT", conflicts_with = "first_piece")]
    position: Option<String>,
    /// The same from a file, which may hold a board for each game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["first_piece", "position"])]
    board: Option<PathBuf>,
    /// Show the board after every move
    #[arg(long, conflicts_with = "json")]
    boards: bool,
    /// Write one game as a page that steps through it; - is standard output
    #[arg(long, value_name = "OUT", conflicts_with = "boards")]
    html: Option<PathBuf>,
    /// Take only this game of FILE, from 1
    #[arg(long, value_name = "N")]
    record: Option<usize>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

impl Replay {
    /// Runs the command.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        let (setup, warn) = (&self.setup.get(), &mut output::warn);
        let usual = setup.start(game)?;
        let position = |text: &str| {
            let read = game.read_position(&usual, text, &BareBoard::default(), &mut output::warn);
            read.map(|position| usual.with(position))
        };
        let starts = match (&self.position, &self.board) {
            (Some(text), _) => vec![position(text).context("--position")?],
            (_, Some(path)) => match (Reader { game, setup, starts: &[] }).read(path, warn)? {
                Contents::Games(games) => games.into_iter().map(|game| game.end).collect(),
                Contents::Other(text) => vec![position(&text).with_context(|| text::name(path))?],
            },
            _ => Vec::new(),
        };
        match (Reader { game, setup, starts: &starts }).read(&self.file, warn)? {
            Contents::Games(records) => self.deliver(records),
            Contents::Other(other) => {
                let first = game.check_word(text::words(&other).next().unwrap_or_default());
                bail!(
                    "{}: found no game: expected a record, JSON Lines or a list of moves{}",
                    text::name(&self.file),
                    first.err().map(|cause| format!("; {cause}")).unwrap_or_default(),
                );
            }
        }
    }

    fn deliver(&self, mut records: Vec<Record>) -> Result<()> {
        if self.html.is_some() || self.record.is_some() {
            records = vec![pick(records, self.record, &mut output::warn)?];
        }
        let Some(path) = &self.html else { return self.show_all(&records) };
        let page = tilewright_viewer::replay_page(&records[0]);
        if path.as_os_str() == "-" {
            return Ok(output::line(page)?);
        }
        write_page(path, &page)
            .with_context(|| format!("--html: cannot write {}", path.display()))?;
        output::note(format_args!("wrote {}", path.display()));
        if self.json { self.show_all(&records) } else { Ok(()) }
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
        let mut states = record.states().peekable();
        for (number, mv) in (1..).zip(&record.moves) {
            let movers = states.next().map(|state| state.movers()).unwrap_or_default();
            let mover = if let [seat] = movers[..] { sides[seat] } else { "both" };
            output::line(format_args!("{number:3}. {mover:width$} {mv}"))?;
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

/// Only a page is replaced, so that a slip of the hand can't cost a record.
fn write_page(path: &Path, page: &str) -> Result<()> {
    match fs::metadata(path) {
        Ok(device) if !device.is_file() => return Ok(fs::write(path, page)?),
        Ok(file) if file.len() > 0 => {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            ensure!(
                extension == "html" || extension == "htm",
                "it exists, and its name is no page's"
            );
        }
        _ => {}
    }
    Ok(text::replace(path, page.as_bytes())?)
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
    if let [score] = points[..] {
        object["score"] = score.into();
        object["cleared"] = (record.ending() == Some("cleared")).into();
    }
    object
}
