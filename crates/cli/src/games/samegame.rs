//! `SameGame` in the tool.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use tilewright::samegame::{self, Position};
use tilewright::{Roster, text};
use tilewright_arena::SameGameTable;
use tilewright_catalogue::{Record, erase, word_of};
use tilewright_protocols::CodinGameServer;

use super::ToolGame;
use crate::commands::{Engine, Protocol};
use crate::output;
use crate::records::Source;

/// The largest file that a record may name as its board.
const BOARD_LIMIT_BYTES: u64 = 1 << 20;

impl ToolGame for SameGameTable {
    const PROTOCOLS: &'static [Protocol] = &[Protocol::Codingame];

    const START_OPTION: Option<&'static str> = Some("\"board\", --board or --position");

    fn serve(self, engine: Engine) -> Result<()> {
        let mut player = Position::player(&engine.player, &mut output::warn).context("--player")?;
        let server =
            engine.time.into_iter().fold(CodinGameServer::new(), CodinGameServer::first_turn);
        Ok(server.serve(io::stdin().lock(), io::stdout(), |position, time| {
            Some(player.choose(position, &engine.player.budget.limits().time(time)).ok()?.best_move)
        })?)
    }

    /// Boards are games with no moves yet. Once the board is given, the text must be its moves.
    fn read_native_records(&self, text: &str, source: &Source) -> Result<Vec<Record>> {
        if !source.starts.is_empty() {
            return Ok(Vec::new());
        }
        let boards = samegame::read_boards(text)?.into_iter();
        Ok(boards.map(|board| Record::new(erase(Self::from(board)))).collect())
    }

    /// `"board"` is a file beside the record's, the rows joined by `/`, or a list of the rows.
    fn listed_start(&self, game: &Value, folder: &Path) -> Result<Option<Self>> {
        let board: Position = match &game["board"] {
            Value::Null => return Ok(None),
            Value::Array(rows) => {
                let row = |row| word_of(row).replace(['[', ']', '"'], "");
                rows.iter().map(row).collect::<Vec<_>>().join("\n").parse().context("board")?
            }
            board => read_board(&word_of(board), folder)?,
        };
        Ok(Some(board.into()))
    }
}

fn read_board(board: &str, folder: &Path) -> Result<Position> {
    let path = folder.join(board);
    if path.is_file() {
        return text::read(&path, BOARD_LIMIT_BYTES)?.parse().with_context(|| text::name(&path));
    }
    let quoted = tilewright_core::excerpt(board);
    board.parse().with_context(|| format!("{quoted:?} is no file beside the record, nor a board"))
}
