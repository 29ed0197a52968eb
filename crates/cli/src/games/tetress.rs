//! Tetress in the tool.

use std::io;

use anyhow::{Context, Result};
use serde_json::Value;
use tilewright::tetress::{self, BoardReader, LogEnd, Position, RefereeLog};
use tilewright::{Side, TwoPlayer};
use tilewright_arena::{Duel, Entrant};
use tilewright_protocols::UgiServer;
use tilewright_protocols::client::UgiDriver;

use super::ToolGame;
use crate::commands::{Engine, Protocol};
use crate::output;
use crate::records::{Record, Source};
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

    fn entrant(spec: &str) -> Result<Entrant<Position>> {
        Ok(Entrant::parse::<UgiDriver>(spec, &mut output::warn)?)
    }

    fn points(&self, seat: usize) -> i64 {
        self.0.tokens([Side::First, Side::Second][seat].into()).count().into()
    }

    fn terms(view: &Position) -> Vec<(String, f32)> {
        tetress::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("final_board", self.0.to_string().split(' ').next().into())]
    }

    fn next_seat(&self) -> usize {
        self.0.side_to_move().index()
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
            let mut record = Record::new(Self::default().erased());
            (record.moves, record.end) = (output::words(&log.moves), Self(log.position).erased());
            match log.end {
                LogEnd::Forfeit { loser, reason } => {
                    record.offenders.push(Side::from(loser).index());
                    record.reason = Some(reason);
                }
                LogEnd::Unfinished { error } => record.reason = error,
                LogEnd::Finished => {}
            }
            record
        };
        Ok(RefereeLog::read_all(text)?.into_iter().map(record).collect())
    }
}
