//! A player for the `BlokusHacker` platform's Duo referee, which talks through files.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tilewright_engine::phrases::excerpt;
use tilewright_engine::{Budget, Player, PlayerError, PlayerSpec, Players, text};
use tilewright_protocols::ServeError;

use crate::{Bitboard, Cell, Colour, Duo, Move, Position, Variant};

/// How often the referee's file is read.
const POLL: Duration = Duration::from_millis(5);

/// After this long without a message, the referee has gone.
const PATIENCE: Duration = Duration::from_secs(1000);

/// The longest file that can be a message.
const MESSAGE_LIMIT_BYTES: u64 = 1 << 16;

/// What a player writes once it can place nothing.
const GIVING_UP: &str = "-1 -1\n0\n2";

/// Plays one game of Duo on `BlokusHacker`, as the player that reads `GUI{N}Data.txt` and writes
/// `Player{N}Data.txt`. Black is player 1.
pub struct BlokusHackerServer {
    player: Box<dyn Player<Position<Duo>>>,
    budget: Budget,
    move_time: Duration,
    seat: Seat,
}

impl BlokusHackerServer {
    /// Plays `colour` with the one of `players` that `spec` describes.
    ///
    /// # Errors
    ///
    /// There is no such player, or its weights can't be read.
    pub fn with_players(
        colour: Colour<Duo>,
        players: &Players<Position<Duo>>,
        spec: &PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, PlayerError> {
        Ok(Self {
            player: players.build(spec, warn)?,
            budget: spec.budget,
            move_time: Duration::from_secs(1),
            seat: Seat { colour, position: Position::default(), counter: None },
        })
    }

    /// How long to search when the spec sets no limit. The default is a second.
    #[must_use]
    pub fn move_time(self, move_time: Duration) -> Self {
        Self { move_time, ..self }
    }

    /// Plays through the files in the referee's folder until it has nothing left to place.
    ///
    /// # Errors
    ///
    /// Names a file that can't be used, holds an impossible move, or stays silent for too long.
    pub fn serve(mut self, folder: &Path) -> Result<(), ServeError> {
        if !folder.is_dir() {
            return Err(fault_in(folder, "there is no such folder".to_owned()));
        }
        let number = self.seat.colour.index() + 1;
        let inbox = folder.join(format!("GUI{number}Data.txt"));
        let outbox = folder.join(format!("Player{number}Data.txt"));
        let limits = self.budget.or(self.budget.time(self.move_time)).limits();
        loop {
            self.await_turn(&inbox)?;
            let position = &mut self.seat.position;
            position.set_to_move(self.seat.colour);
            let report = self.player.choose(position, &limits).ok();
            let placement = report.map(|report| report.best_move).filter(|&mv| mv != Move::PASS);
            let written = fs::write(&outbox, placement.map_or(GIVING_UP.to_owned(), describe));
            written.map_err(|cause| fault_in(&outbox, cause.to_string()))?;
            match placement {
                Some(mv) => position.play_unchecked(mv),
                None => return Ok(()),
            }
        }
    }

    fn await_turn(&mut self, inbox: &Path) -> Result<(), ServeError> {
        let began = Instant::now();
        loop {
            let message = match text::read(inbox, MESSAGE_LIMIT_BYTES) {
                Ok(message) => message,
                Err(text::TextError::Io { cause, .. })
                    if cause.kind() == io::ErrorKind::NotFound =>
                {
                    String::new()
                }
                Err(cause) => return Err(fault_in(inbox, cause.to_string())),
            };
            if self.seat.hear(&message).map_err(|cause| fault_in(inbox, cause))? {
                return Ok(());
            }
            if began.elapsed() >= PATIENCE {
                let held = excerpt(&message);
                let cause = format!("no new message came in {PATIENCE:?}; it holds {held:?}");
                return Err(fault_in(inbox, cause));
            }
            thread::sleep(POLL);
        }
    }
}

/// What one player knows of the game.
struct Seat {
    colour: Colour<Duo>,
    position: Position<Duo>,
    /// The number in the last message that had no move.
    counter: Option<i64>,
}

impl Seat {
    /// Takes in the referee's file, and says whether it held news. It may be half written, so what
    /// has not the form of a message is no news rather than an error.
    fn hear(&mut self, message: &str) -> Result<bool, String> {
        let numbers = |line: &str| {
            line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>()
        };
        let lines: Option<Vec<_>> = message.lines().take(3).map(numbers).collect();
        let Some([cells, number, flag]) = lines.as_deref() else { return Ok(false) };
        match (&number[..], &flag[..]) {
            (&[counter], [0]) if Some(counter) > self.counter => {
                self.counter = Some(counter);
                Ok(true)
            }
            (&[piece], [1]) => self.hear_placement(cells, piece),
            _ => Ok(false),
        }
    }

    fn hear_placement(&mut self, numbers: &[i64], stated: i64) -> Result<bool, String> {
        let mut cells = Bitboard::EMPTY;
        // Some players pad a small piece with -1 -1.
        for pair in numbers.chunks(2).filter(|pair| *pair != [-1, -1]) {
            cells |=
                cell_at(pair).ok_or_else(|| format!("{pair:?} is not a row and a column"))?.into();
        }
        let mv = Move::from_cells(cells).filter(|&mv| piece_number(mv) as i64 == stated);
        let mv = mv.ok_or_else(|| format!("the cells do not make piece {stated}"))?;
        let opponent = self.colour.next();
        if self.position.placed(opponent).any(|placed| placed == mv) {
            return Ok(false);
        }
        self.position.set_to_move(opponent);
        self.position.try_play(mv).map(|()| true).map_err(|cause| cause.to_string())
    }
}

/// The platform counts rows from the top.
fn cell_at(pair: &[i64]) -> Option<Cell<Duo>> {
    let &[row, column] = pair else { return None };
    Cell::new(column.try_into().ok()?, (Duo::SIZE - 1).checked_sub(row.try_into().ok()?)?)
}

/// The platform numbers the pieces in our order, from 1.
fn piece_number(mv: Move<Duo>) -> usize {
    mv.piece().map_or(0, |piece| piece.index() + 1)
}

fn describe(mv: Move<Duo>) -> String {
    let cells = mv.cells().map(|cell| format!("{} {}", Duo::SIZE - 1 - cell.row(), cell.column()));
    format!("{}\n{}\n1", cells.collect::<Vec<_>>().join(" "), piece_number(mv))
}

fn fault_in(path: &Path, cause: String) -> ServeError {
    ServeError::Message { place: path.display().to_string(), cause }
}

#[cfg(test)]
mod tests {
    use proptest::proptest;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn black() -> Seat {
        Seat { colour: Colour::FIRST, position: Position::default(), counter: None }
    }

    #[test]
    fn each_message_is_news_once() {
        let (mut seat, placement) = (black(), "7 7 8 7 8 8 9 8 9 9 \r\n18\r\n1\r\njunk");
        for (message, is_news) in [
            ("", false),
            ("-1 -1\n0\n0", true),
            ("-1 -1\n0\n0", false),
            ("7 7 8 7 8 8 9 8 9 9\n1", false),
            (placement, true),
            (placement, false),
            ("-1 -1\n4\n0", true),
        ] {
            assert_eq!(seat.hear(message), Ok(is_news), "{message:?}");
        }
        let placed = seat.position.placed(Colour::FIRST.next()).next().unwrap();
        assert_eq!(placed.to_string(), "i5,j5,h6,i6,h7");
        assert_eq!(describe(placed), "9 8 9 9 8 7 8 8 7 7\n18\n1");
    }

    #[test]
    fn an_impossible_move_is_an_error() {
        for (message, cause) in [
            ("9 9 9 10\n3\n1", "do not make piece 3"),
            ("9 14\n1\n1", "[9, 14] is not"),
            ("0 0\n1\n1", "must cover j5"),
        ] {
            assert!(black().hear(message).unwrap_err().contains(cause), "{message:?}");
        }
    }

    proptest! {
        #![proptest_config(Config {
            cases: 300,
            rng_seed: RngSeed::Fixed(2024),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn only_news_changes_the_board(message in "((-1|9|8|10|300|x) ){0,8}\n[0-4]\n[012]") {
            let mut seat = black();
            let is_news = seat.hear(&message) == Ok(true);
            assert!(is_news || seat.position.occupied().is_empty());
        }
    }
}
