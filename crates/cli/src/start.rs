//! START: the arguments that say which position a command begins from.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tilewright::text;
use tilewright_catalogue::phrases::counted;
use tilewright_catalogue::{Record, State, erase};

use crate::games::ToolGame;
use crate::records::{self, Contents};
use crate::setup::Setup;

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
    setup: Setup,
    #[command(flatten)]
    bare: BareBoard,
    /// Which game or board of FILE to take, from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "file")]
    record: Option<usize>,
    /// How many of that game's moves to play [default: all]
    #[arg(long, value_name = "N", requires = "file")]
    ply: Option<usize>,
}

/// What a bare board leaves unsaid.
#[derive(Args, Default)]
pub struct BareBoard {
    /// Who moves on a bare board
    #[arg(long, value_name = "SIDE")]
    pub to_move: Option<String>,
    /// How many actions led to a bare board
    #[arg(long, value_name = "N")]
    pub actions: Option<u32>,
}

impl BareBoard {
    /// Refuses the options, where there is no board for them.
    pub fn refuse(&self) -> Result<()> {
        let given = self.to_move.is_some() || self.actions.is_some();
        ensure!(
            !given,
            "--to-move and --actions are for a bare board of tetress, and none was given"
        );
        Ok(())
    }
}

impl Start {
    /// The position that the arguments describe.
    pub fn state<G: ToolGame>(&self) -> Result<Box<dyn State>> {
        Ok(self.record::<G>()?.end)
    }

    /// Whether they give a board or a first piece, rather than leave the game to deal them.
    pub fn is_given(&self) -> bool {
        self.file.is_some()
            || self.position.is_some()
            || self.moves.is_some()
            || self.setup.names_start()
    }

    /// The game that leads to that position.
    pub fn record<G: ToolGame>(&self) -> Result<Record> {
        let usual = self.setup.start(G::any())?;
        let read = |text: &str| {
            usual.downcast::<G>()?.read_position(text, &self.bare).map(erase).map(Record::new)
        };
        let mut record = match (&self.file, self.position.as_deref()) {
            (Some(path), _) => match records::read::<G>(path, &self.setup, &[])? {
                Contents::Games(records) => self.pick(records),
                Contents::Other(text) => self.read_board(&text, &read),
            }
            .with_context(|| text::name(path))?,
            (None, None | Some("startpos")) => {
                self.bare.refuse().map(|()| Record::new(usual.clone()))?
            }
            (None, Some(text)) => read(text).context("--position")?,
        };
        self.setup.warn_if_overruled(&*record.start);
        // An error counts the moves from the option's first, and not from the file's.
        let mut sequel = Record::new(record.end);
        for word in text::words(self.moves.as_deref().unwrap_or_default()) {
            sequel.play(word).context("--moves")?;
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

    fn pick(&self, records: Vec<Record>) -> Result<Record> {
        self.bare.refuse()?;
        let whole = records::pick(records, self.record)?;
        let (ply, moves) = (self.ply.unwrap_or(whole.moves.len()), whole.moves.len());
        ensure!(ply <= moves, "--ply is {ply}, but the game has {}", counted(moves, "move"));
        let mut record = Record::new(whole.start);
        whole.moves[..ply].iter().try_for_each(|word| record.enter(word))?;
        Ok(record)
    }
}
