//! The registration of `SameGame`.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tilewright::samegame::{self, Move, Position};
use tilewright::text;
use tilewright_arena::SameGameTable;
use tilewright_protocols::CodinGameServer;
use tilewright_protocols::client::CodinGameDriver;

use crate::any::word_of;
use crate::{Formats, Grid, Marks, Paint, Picture, Registration, Scene, Serving, Spot};

/// The largest file that a record may name as its board.
const BOARD_LIMIT_BYTES: u64 = 1 << 20;

const PAINTS: [Paint; samegame::MAX_COLOURS] = [
    Paint::RED,
    Paint::BLUE,
    Paint::YELLOW,
    Paint::GREEN,
    Paint::PURPLE,
    Paint::ORANGE,
    Paint::BLACK,
    Paint::WHITE,
];

/// `SameGame`, over `CodinGame`'s protocol.
pub fn samegame() -> Registration<SameGameTable> {
    Registration::<SameGameTable>::of_roster()
        .points(|game, _seat| game.score.into())
        .picture(SameGame)
        .formats(SameGame)
        .protocol("codingame", serve)
        .driver::<CodinGameDriver>()
}

fn serve(Serving { players, options, warn, .. }: Serving<SameGameTable>) -> Result<()> {
    let mut player = players.build(&options.player, warn).context("--player")?;
    let server = options.time.into_iter().fold(CodinGameServer::new(), CodinGameServer::first_turn);
    Ok(server.serve(io::stdin().lock(), io::stdout(), |position, time| {
        Some(player.choose(position, &options.player.budget.limits().time(time)).ok()?.best_move)
    })?)
}

struct SameGame;

impl Picture<SameGameTable> for SameGame {
    fn scene(&self, SameGameTable { position, .. }: &SameGameTable) -> Scene {
        let (rows, columns) = (position.rows() as u8, position.columns());
        let grid = Grid::new((0..rows).rev(), 0..columns, |row, column| {
            position.colour_at(Move { column, row: rows - 1 - row })
        });
        Scene::new([grid], &PAINTS)
    }

    fn marks(&self, game: &SameGameTable, seat: usize, mv: Move) -> Marks {
        Marks::new(Vec::new(), self.cells(game, seat, mv))
    }

    fn cells(&self, game: &SameGameTable, _seat: usize, mv: Move) -> Vec<Spot> {
        let top = game.position.rows() as u8 - 1;
        game.position.region(mv).iter().map(|cell| Spot::at(top - cell.row, cell.column)).collect()
    }
}

impl Formats<SameGameTable> for SameGame {
    fn read_boards(&self, text: &str) -> Result<Vec<SameGameTable>> {
        Ok(samegame::read_boards(text)?.into_iter().map(Into::into).collect())
    }

    fn start_options(&self) -> Option<&'static str> {
        Some("\"board\", --board or --position")
    }

    /// `"board"` is a file beside the record's, the rows joined by `/`, or a list of the rows.
    fn json_start(
        &self,
        _: &SameGameTable,
        record: &Value,
        folder: &Path,
    ) -> Result<Option<SameGameTable>> {
        let board: Position = match &record["board"] {
            Value::Null => return Ok(None),
            Value::Array(rows) => {
                let row = |row| word_of(row).replace(['[', ']', '"'], "");
                rows.iter().map(row).collect::<Vec<_>>().join("\n").parse().context("board")?
            }
            board => read_board(&word_of(board), folder)?,
        };
        Ok(Some(board.into()))
    }

    fn move_to_json(&self, word: &str) -> Value {
        word.parse().map_or(Value::Null, |Move { column, row }| json!([column, row]))
    }

    fn json_facts(&self, game: &SameGameTable) -> Vec<(&'static str, Value)> {
        let left = game.position.tiles_left();
        vec![("score", game.score.into()), ("cleared", (left == 0).into()), ("left", left.into())]
    }

    /// Any cell of a region names it.
    fn usual_name(&self, position: &Position, mv: Move) -> Move {
        position.region(mv).first().copied().unwrap_or(mv)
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
