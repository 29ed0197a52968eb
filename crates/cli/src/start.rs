//! START: the arguments that say which position a command begins from.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use tilewright::text;

use crate::games::{State, ToolGame};
use crate::output::{self, counted};
use crate::records::{self, Contents, Record};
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
        let usual = self.setup.start::<G>()?;
        let read = |text: &str| usual.read_position(text, &self.bare).map(G::erased);
        let base = match (&self.file, self.position.as_deref()) {
            (Some(path), _) => match records::read::<G>(path, &self.setup, &[])? {
                Contents::Games(records) => self.pick(&records),
                Contents::Other(text) => self.read_board(&text, &read),
            }
            .with_context(|| text::name(path))?,
            (None, None | Some("startpos")) => self.bare.refuse().map(|()| usual.erased())?,
            (None, Some(text)) => read(text).context("--position")?,
        };
        self.setup.warn_if_overruled(&*base);
        let mut record = Record::new(base);
        for word in text::words(self.moves.as_deref().unwrap_or_default()) {
            record.play(word).context("--moves")?;
        }
        Ok(record.end)
    }

    fn read_board(
        &self,
        text: &str,
        read: &dyn Fn(&str) -> Result<Box<dyn State>>,
    ) -> Result<Box<dyn State>> {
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

    fn pick(&self, records: &[Record]) -> Result<Box<dyn State>> {
        self.bare.refuse()?;
        let games = counted(records.len(), "game");
        if self.record.is_none() && records.len() > 1 {
            output::warn(format_args!("taking the first of {games} (see --record)"));
        }
        let number = self.record.unwrap_or(1);
        let Some(record) = number.checked_sub(1).and_then(|index| records.get(index)) else {
            bail!("--record is {number}, but the file holds {games}, numbered from 1");
        };
        let ply = self.ply.unwrap_or(record.moves.len());
        record.states().nth(ply).with_context(|| {
            format!("--ply is {ply}, but the game has {}", counted(record.moves.len(), "move"))
        })
    }
}
