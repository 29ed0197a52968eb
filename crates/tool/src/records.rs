//! What `replay` and `review` share: a file of games, and a page that shows one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tilewright_catalogue::Flags;
use tilewright_catalogue::any::{AnyGame, Contents, Reader, Record, pick};
use tilewright_engine::text;

use crate::setup::SetupOptions;
use crate::{flags, output};

/// A file of games, where they begin, and the page to write.
#[derive(Args)]
pub struct Records {
    /// A record, JSON Lines, a list of moves or a match's folder; - is standard input
    file: PathBuf,
    #[command(flatten)]
    setup: SetupOptions,
    /// Where games begin that don't say so themselves
    #[arg(long, value_name = "TEXT", conflicts_with = flags::DEAL)]
    position: Option<String>,
    /// The same from a file, which may hold a board for each game
    #[arg(long, value_name = "FILE", conflicts_with_all = [flags::DEAL, "position"])]
    board: Option<PathBuf>,
    /// Write one game as a page that steps through it; - is standard output
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Take only this game of FILE, from 1
    #[arg(long, value_name = "N")]
    record: Option<usize>,
}

impl Records {
    /// The games that are asked for. For a page, that is one.
    pub fn read(&self, game: &'static dyn AnyGame) -> Result<Vec<Record>> {
        let (setup, warn) = (&self.setup.get(), &mut output::warn);
        let start = setup.start(game)?;
        let position = |text: &str| start.read_position(text, &Flags::default(), &mut output::warn);
        let starts = match (&self.position, &self.board) {
            (Some(text), _) => vec![position(text).context("--position")?],
            (_, Some(path)) => match (Reader { game, setup, starts: &[] }).read(path, warn)? {
                Contents::Games(games) => games.into_iter().map(|game| game.end).collect(),
                Contents::Other(text) => vec![position(&text).with_context(|| text::name(path))?],
            },
            _ => Vec::new(),
        };
        let reader = Reader { game, setup, starts: &starts };
        if let Some(path) = &self.html {
            check_replaceable(path).with_context(|| cannot_write(path))?;
        } else if self.record.is_none() {
            return reader.games(&self.file, warn);
        }
        Ok(vec![match reader.peek(&self.file, self.record, warn) {
            Some(record) => record,
            None => pick(reader.games(&self.file, warn)?, self.record, warn)?,
        }])
    }

    /// Whether `--html` is given.
    pub fn has_page(&self) -> bool {
        self.html.is_some()
    }

    /// Whether the page takes standard output, so that nothing else may.
    pub fn prints_page(&self) -> bool {
        self.html.as_ref().is_some_and(|path| path.as_os_str() == "-")
    }

    /// Writes the page, if one is asked for.
    pub fn write_page(&self, page: impl FnOnce() -> String) -> Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        if self.prints_page() {
            return Ok(output::line(page())?);
        }
        if fs::metadata(path).is_ok_and(|device| !device.is_file()) {
            fs::write(path, page()).with_context(|| cannot_write(path))?;
        } else {
            text::replace(path, page().as_bytes()).with_context(|| cannot_write(path))?;
        }
        output::note(format_args!("wrote {}", path.display()));
        Ok(())
    }
}

/// Only a page is replaced, so that a slip of the hand can't cost a record.
fn check_replaceable(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_taken = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    let is_page = extension == "html" || extension == "htm" || path.as_os_str() == "-";
    ensure!(is_page || !is_taken, "it exists, and its name is no page's");
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("--html: cannot write {}", path.display())
}
