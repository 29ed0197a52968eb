//! Tetress in the tool.

use std::sync::Arc;

use anyhow::{Context, Result};
use tilewright::tetress::{
    self, BoardReader, LearnedFeatures, LogEnd, MobilityTerms, Position, RefereeLog,
};
use tilewright::{Side, Weights};
use tilewright_tune::{Learned, Named, Subject};

use super::ToolGame;
use crate::output;
use crate::records::{Record, Stop};
use crate::start::BareBoard;

impl ToolGame for Position {
    fn read_position(text: &str, bare: &BareBoard) -> Result<Self> {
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
        Ok(position)
    }

    fn read_native_records(text: &str) -> Result<Vec<Record<Self>>> {
        let record = |log: RefereeLog| {
            let stop = match log.end {
                LogEnd::Forfeit { loser, reason } => {
                    Some(Stop::Forfeit { loser: loser.into(), reason })
                }
                LogEnd::Unfinished { error } => error.map(Stop::Abandoned),
                LogEnd::Finished => None,
            };
            Record { start: Self::default(), moves: log.moves, end: log.position, stop }
        };
        Ok(RefereeLog::read_all(text)?.into_iter().map(record).collect())
    }

    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>> {
        let named = Named::new(MobilityTerms).played_by(tetress::weighted_player);
        match player {
            "mobility" => Some(Arc::new(named)),
            "default" => Some(Arc::new(Learned::new(LearnedFeatures, named))),
            _ => None,
        }
    }

    fn built_in_weights(player: &str) -> Option<Weights> {
        tetress::built_in_weights(player)
    }

    fn score(&self, side: Side) -> i64 {
        self.tokens(side.into()).count().into()
    }

    fn terms(&self) -> Vec<(String, f32)> {
        tetress::terms(self)
    }
}
