//! Tetress in the tool.

use std::io;

use anyhow::{Context, Result};
use tilewright::Side;
use tilewright::tetress::{BoardReader, LogEnd, Position, RefereeLog};
use tilewright_arena::Duel;
use tilewright_catalogue::phrases::words;
use tilewright_catalogue::{Record, erase};
use tilewright_protocols::UgiServer;

use super::ToolGame;
use crate::commands::{Engine, Protocol};
use crate::output;
use crate::records::Source;
use crate::start::BareBoard;

impl ToolGame for Duel<Position> {
    const PROTOCOLS: &'static [Protocol] = &[Protocol::Ugi];

    fn serve(self, engine: Engine) -> Result<()> {
        let server =
            UgiServer::<Position>::new(engine.player, &mut output::warn).context("--player")?;
        Ok(server
            .move_time(engine.time.unwrap_or(Engine::MOVE_TIME))
            .serve(io::stdin().lock(), io::stdout())?)
    }

    fn read_position(&self, text: &str, bare: &BareBoard) -> Result<Self> {
        let mut reader = BoardReader::new();
        if let Some(colour) = &bare.to_move {
            reader = reader.to_move(colour.parse().context("--to-move")?);
        }
        if let Some(actions) = bare.actions {
            reader = reader.actions(actions);
        }
        let (position, assumption) = reader.read(text)?;
        if let Some(assumption) = assumption {
            output::warn(format_args!("a bare board: {assumption} (see --to-move and --actions)"));
        }
        Ok(Self(position))
    }

    fn read_native_records(&self, text: &str, _source: &Source) -> Result<Vec<Record>> {
        let record = |log: RefereeLog| {
            let mut record = Record::new(erase(Self::default()));
            (record.moves, record.end) = (words(&log.moves), erase(Self(log.position)));
            match log.end {
                LogEnd::Forfeit { loser, reason } => {
                    record.offenders.push(Side::from(loser).index());
                    record.reason = Some(reason);
                }
                LogEnd::Unfinished { error } => record.reason = error,
                _ => {}
            }
            record
        };
        Ok(RefereeLog::read_all(text)?.into_iter().map(record).collect())
    }
}
