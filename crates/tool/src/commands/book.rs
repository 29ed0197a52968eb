//! `tilewright book`.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use indicatif::ProgressBar;
use serde_json::json;
use tilewright_catalogue::any::{AnyGame, BuiltBook, Question, Reader, Record};
use tilewright_engine::phrases::counted;
use tilewright_engine::{BookPlan, Budget, PlayerSpec, parse_duration, text};

use crate::interrupt::stop_on_interrupt;
use crate::start::Start;
use crate::{output, searching, threads};

/// The options that mean nothing for a book of games.
const SEARCHING: [&str; 8] =
    ["player", "time", "depth", "nodes", "threads", "lines", "margin", "positions"];

/// Build an opening book, from searches or from games
///
/// Any player then opens from it, as in default:book=FILE. With no limit given, a search takes a
/// second. Ctrl-C writes the book so far.
#[derive(Args)]
pub struct Book {
    /// The game
    pub game: String,
    /// Write the book to this new file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The length of the longest line
    #[arg(long, value_name = "N", default_value_t = BookPlan::new().plies, value_parser = count())]
    plies: usize,
    /// Take the moves from these records or folders of games, and search nothing
    #[arg(long, value_name = "GAMES", num_args = 1.., conflicts_with_all = SEARCHING)]
    from: Vec<PathBuf>,
    /// Leave out the games' moves of less weight. A win adds 2, and a draw 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "from")]
    min_weight: u32,
    /// Who searches: a name with options, or 'cmd:COMMAND LINE'
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// Search each position for this long, such as 250ms or 20s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Search each position this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search each position for this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// Be prepared for this many of each position's best moves
    #[arg(long, value_name = "N", default_value_t = BookPlan::new().lines, value_parser = count())]
    lines: usize,
    /// Also play those that score less than this below the best
    #[arg(long, value_name = "SCORE", default_value_t = BookPlan::new().margin)]
    margin: u16,
    /// The most positions to search
    #[arg(long, value_name = "N", default_value_t = BookPlan::new().positions, value_parser = count())]
    positions: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

fn count() -> RangedU64ValueParser<usize> {
    (1..=1_000_000).into()
}

impl Book {
    /// Runs the command.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        let (name, start) = (self.out.display(), self.start.record(game)?);
        let cannot_write = || format!("--out: cannot write {name}");
        ensure!(self.out.as_os_str() != "-", "--out: a book needs a file");
        ensure!(!self.out.exists(), "--out: {name} exists; remove it, or give another name");
        // A folder that takes no file is better found before the searches than after.
        text::replace(&self.out, b"")
            .and_then(|()| fs::remove_file(&self.out))
            .with_context(cannot_write)?;
        let book = if self.from.is_empty() {
            self.search(game, &start)?
        } else {
            self.gather(game, &start)?
        };
        text::replace(&self.out, book.text.as_bytes()).with_context(cannot_write)?;
        if self.json {
            return Ok(output::json(&json!({ "moves": book.moves }))?);
        }
        Ok(output::line(format_args!("{} in {name}", counted(book.moves, "move")))?)
    }

    fn search(&self, game: &'static dyn AnyGame, start: &Record) -> Result<BuiltBook> {
        ensure!(!start.end.is_over(), "the game is over, so there is nothing to search");
        let mut engine = searching::engine(game, &self.player, self.threads, ("--hash", None))?;
        let budget = Budget::new().time(self.time).nodes(self.nodes).depth(self.depth);
        let question = Question { budget, stop: stop_on_interrupt()?, ..Question::default() };
        let plan = BookPlan::new().plies(self.plies).lines(self.lines).margin(self.margin);
        let bar = ProgressBar::new(self.positions as u64);
        let book =
            engine.build_book(start, &question, plan.positions(self.positions), &mut || bar.inc(1));
        bar.finish_and_clear();
        book
    }

    fn gather(&self, game: &'static dyn AnyGame, start: &Record) -> Result<BuiltBook> {
        let given = self.start.is_given().then(|| start.end.clone());
        let reader = Reader { game, setup: &self.start.setup(), starts: given.as_slice() };
        let mut games = Vec::new();
        for path in &self.from {
            games.extend(reader.games(path, &mut output::warn)?);
        }
        let book = start.end.book_of_games(&games, self.plies, self.min_weight)?;
        if !book.covers_start {
            output::warn(
                "the book has no move for the start; it takes none below --min-weight, and none \
                 that a match dealt out, which --opening-plies 0 prevents",
            );
        }
        Ok(book)
    }
}
