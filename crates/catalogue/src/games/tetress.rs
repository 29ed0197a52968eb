//! The registration of Tetress.

use anyhow::{Context, Result};
use serde_json::Value;
use tilewright::Side;
use tilewright::tetress::{BoardReader, Cell, LogEnd, Move, Position, RefereeLog, SIZE};
use tilewright_arena::Duel;
use tilewright_arena::phrases::words;

use crate::{BareBoard, Formats, Grid, Marks, Paint, Picture, Registration, Scene, Shape, Spot};
use crate::{Transcript, Warn};

/// Turned, these give all 19 shapes.
const PIECES: [(&str, [(u8, u8); 4]); 7] = [
    ("I", [(0, 0), (0, 1), (0, 2), (0, 3)]),
    ("O", [(0, 0), (0, 1), (1, 0), (1, 1)]),
    ("T", [(0, 0), (0, 1), (0, 2), (1, 1)]),
    ("J", [(0, 0), (1, 0), (1, 1), (1, 2)]),
    ("L", [(0, 2), (1, 0), (1, 1), (1, 2)]),
    ("S", [(0, 1), (0, 2), (1, 0), (1, 1)]),
    ("Z", [(0, 0), (0, 1), (1, 1), (1, 2)]),
];

type Game = Duel<Position>;

/// Tetress, over UGI.
pub fn tetress() -> Registration<Duel<Position>> {
    let tokens = |Duel(position): &Game, seat: usize| {
        position.tokens([Side::First, Side::Second][seat].into()).count().into()
    };
    Registration::of_roster().points(tokens).picture(Tetress).formats(Tetress).ugi()
}

struct Tetress;

impl Picture<Game> for Tetress {
    fn scene(&self, Duel(position): &Game) -> Scene {
        let grid = Grid::new(0..SIZE, 0..SIZE, |row, column| {
            Some(Side::from(position.colour_at(Cell::new(row, column)?)?).index() as u8)
        });
        Scene { wraps: true, ..Scene::new([grid], &[Paint::RED, Paint::BLUE]) }
    }

    fn marks(&self, Duel(position): &Game, _seat: usize, mv: Move) -> Marks {
        let spot = |cell: Cell| Spot::at(cell.row(), cell.column());
        Marks::new(
            mv.cells().map(spot).into(),
            position.cleared_by(mv).into_iter().map(spot).collect(),
        )
    }

    fn hand(&self, _: &Game, seat: usize) -> Vec<Shape> {
        let spot = |(row, column)| Spot::at(row, column);
        PIECES.map(|(name, cells)| Shape::new(name, cells.map(spot).into(), seat)).into()
    }
}

impl Formats<Game> for Tetress {
    fn read_position(&self, _: &Game, text: &str, bare: &BareBoard, warn: Warn) -> Result<Game> {
        let mut reader = bare.actions.into_iter().fold(BoardReader::new(), BoardReader::actions);
        if let Some(colour) = &bare.to_move {
            reader = reader.to_move(colour.parse().context("--to-move")?);
        }
        let (position, assumption) = reader.read(text)?;
        if let Some(assumption) = assumption {
            warn(format!("a bare board: {assumption} (see --to-move and --actions)"));
        }
        Ok(Duel(position))
    }

    fn read_records(&self, _: &Game, text: &str) -> Result<Vec<Transcript<Game>>> {
        let transcript = |log: RefereeLog| {
            let mut game = Transcript::new(Game::default(), words(&log.moves));
            match log.end {
                LogEnd::Forfeit { loser, reason } => {
                    (game.offenders, game.reason) = (vec![Side::from(loser).index()], Some(reason));
                }
                LogEnd::Unfinished { error } => game.reason = error,
                _ => {}
            }
            game
        };
        Ok(RefereeLog::read_all(text)?.into_iter().map(transcript).collect())
    }

    fn json_facts(&self, Duel(position): &Game) -> Vec<(&'static str, Value)> {
        vec![("final_board", position.to_string().split(' ').next().into())]
    }
}
