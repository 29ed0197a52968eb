//! Tetris2 in the tool.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use tilewright::tetris2::{Field, Position};
use tilewright_arena::Tetris2Table;
use tilewright_catalogue::word_of;
use tilewright_protocols::BotzoneServer;

use super::ToolGame;
use crate::commands::{Engine, Protocol};
use crate::output;
use crate::start::BareBoard;

impl ToolGame for Tetris2Table {
    const PROTOCOLS: &'static [Protocol] = &[Protocol::Botzone];

    const START_OPTION: Option<&'static str> = Some("\"first_piece\" or --first-piece");

    fn serve(self, engine: Engine) -> Result<()> {
        let server = BotzoneServer::new(engine.player)
            .turn_time(engine.time.unwrap_or(Engine::MOVE_TIME))
            .rules(self.0.rules());
        let server = if engine.keep_running { server.keep_running() } else { server };
        Ok(server.serve(io::stdin().lock(), io::stdout(), &mut output::warn)?)
    }

    /// A bare field is Red's, in place of its empty one at the start.
    fn read_position(&self, text: &str, bare: &BareBoard) -> Result<Self> {
        bare.refuse()?;
        if text.contains('|') {
            return Ok(Self(text.parse()?));
        }
        let [empty, field] = [Field::EMPTY, text.parse()?].map(|field| field.to_string());
        Ok(Self(self.0.to_string().replacen(&empty, &field, 1).parse()?))
    }

    fn listed_start(&self, game: &Value, _folder: &Path) -> Result<Option<Self>> {
        let Some(piece) = game.get("first_piece") else { return Ok(None) };
        let rules = game.get("rules").map(|rules| word_of(rules).parse()).transpose();
        let rules = rules.context("rules")?.unwrap_or(self.0.rules());
        Ok(Some(Self(Position::new(word_of(piece).parse().context("first_piece")?, rules))))
    }
}
