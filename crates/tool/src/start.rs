//! START: the arguments that say which position a command begins from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tilewright_catalogue::any::{AnyGame, Contents, Reader, Record, Setup, pick};
use tilewright_engine::phrases::counted;
use tilewright_engine::text;

use crate::flags::BareBoardFlags;
use crate::output;
use crate::setup::SetupOptions;

/// The longest text that is searched for a board. A board itself takes a few hundred bytes.
const BOARD_LIMIT_BYTES: usize = 1 << 20;

/// A file or a position, and then some moves.
#[derive(Args)]
#[command(next_help_heading = "Start")]
pub struct Start {
    /// A board, a position or a game record; - is standard input [default: the starting position]
    #[arg(conflicts_with = "position")]
    file: Option<PathBuf>,
    /// A position on one line, or a bare board
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
    /// Moves to play from there, parted by spaces
    #[arg(long, value_name = "M M …")]
    moves: Option<String>,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    bare: BareBoardFlags,
    /// Which game or board of FILE to take, from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "file")]
    record: Option<usize>,
    /// How many of that game's moves to play [default: all]
    #[arg(long, value_name = "N", requires = "file")]
    ply: Option<usize>,
}

impl Start {
    /// Whether they give a board or a deal, rather than leave those to the game.
    pub fn is_given(&self) -> bool {
        self.file.is_some()
            || self.position.is_some()
            || self.moves.is_some()
            || self.setup.has_deal()
    }

    /// The rules and the deal that they give.
    pub fn setup(&self) -> Setup {
        self.setup.get()
    }

    /// The file that they name.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The game that leads to that position.
    pub fn record(&self, game: &'static dyn AnyGame) -> Result<Record> {
        let (setup, bare) = (self.setup.get(), &self.bare.0);
        let without_board = |record: Result<Record>| {
            ensure!(bare.is_empty(), "{bare}: no bare board was given");
            record
        };
        let start = setup.start(game)?;
        let read = |text: &str| start.read_position(text, bare, &mut output::warn).map(Record::new);
        let reader = Reader { game, setup: &setup, starts: &[] };
        let mut record = match (&self.file, self.position.as_deref()) {
            (Some(path), _) => {
                let warn = &mut output::warn;
                let cut =
                    |whole: Result<Record>| without_board(whole).and_then(|whole| self.cut(whole));
                match reader.peek(path, self.record, warn) {
                    Some(whole) => cut(Ok(whole)),
                    None => match reader.read(path, warn)? {
                        Contents::Games(records) => cut(pick(records, self.record, warn)),
                        Contents::Other(text) => self.read_board(&text, &read),
                    },
                }
                .with_context(|| text::name(path))?
            }
            (None, None | Some("startpos")) => without_board(Ok(Record::new(start.clone())))?,
            (None, Some(text)) => read(text).context("--position")?,
        };
        if let Some((asked, kept)) = setup.rules.as_ref().zip(record.start.rules_name())
            && !asked.eq_ignore_ascii_case(kept)
        {
            output::warn(format_args!("the game keeps its own rules, {kept}, despite --rules"));
        }
        // An error counts the moves from the option's first, and not from the file's.
        let mut sequel = Record::new(record.end);
        for word in text::words(self.moves.as_deref().unwrap_or_default()) {
            sequel.play(word).context("--moves")?;
        }
        if !sequel.moves.is_empty() {
            // The game goes on, so the forfeit that ended it no longer stands.
            (record.offenders, record.reason) = (Vec::new(), None);
        }
        record.moves.extend(sequel.moves);
        record.end = sequel.end;
        Ok(record)
    }

    fn read_board(&self, text: &str, read: &dyn Fn(&str) -> Result<Record>) -> Result<Record> {
        ensure!(
            text.len() <= BOARD_LIMIT_BYTES,
            "found no game record, and a board file may hold only 1 MiB"
        );
        let position = read(text)?;
        ensure!(
            self.record.or(self.ply).is_none(),
            "--record and --ply are for a game record, and this is a board"
        );
        Ok(position)
    }

    /// The game up to `--ply`, with the whole of it as a variation.
    fn cut(&self, mut whole: Record) -> Result<Record> {
        let (ply, moves) = (self.ply.unwrap_or(whole.moves.len()), whole.moves.len());
        ensure!(ply <= moves, "--ply is {ply}, but the game has {}", counted(moves, "move"));
        if ply == moves {
            return Ok(whole);
        }
        let mut record = Record {
            players: whole.players.clone(),
            opening_plies: whole.opening_plies.min(ply),
            seat: whole.seat,
            variations: std::mem::take(&mut whole.variations),
            ..Record::new(whole.start.clone())
        };
        whole.moves[..ply].iter().try_for_each(|word| record.enter(word))?;
        record.variations.push(whole);
        Ok(record)
    }
}
