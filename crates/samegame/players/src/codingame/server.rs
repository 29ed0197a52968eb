//! The bot's side of `CodinGame`'s protocol for `SameGame`.
//!
//! It goes into the bot of one file, so it uses only the rules and the standard library.

use std::io::{self, BufRead, Read, Write};
use std::time::{Duration, Instant};

use tilewright_samegame::{Move, Position};

pub(crate) const FIRST_TURN: Duration = Duration::from_secs(20);
pub(crate) const LATER_TURN: Duration = Duration::from_millis(50);
pub(crate) const SIDE: usize = 15;

/// What is kept back from every turn, and what share more, since a wide search is slow to tidy up.
const SPARE: Duration = Duration::from_millis(17);
const SPARE_SHARE: f64 = 0.02;

/// A row takes 44 bytes at most.
const LINE_LIMIT_BYTES: u64 = 4096;

/// Answers each board of 15 lines with a move.
///
/// ```
/// use tilewright::samegame::{self, CodinGameServer};
/// use tilewright::search::Limits;
///
/// let mut bot = samegame::bot();
/// let (input, mut output) = (format!("{}\n", ["3"; 15].join(" ")).repeat(15), Vec::new());
/// CodinGameServer::new().serve(input.as_bytes(), &mut output, |position, time| {
///     Some(bot.choose(position, &Limits::new().time(time)).ok()?.best_move)
/// })?;
/// assert_eq!(output, b"0 0\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct CodinGameServer {
    first_turn: Duration,
}

impl Default for CodinGameServer {
    fn default() -> Self {
        Self { first_turn: FIRST_TURN }
    }
}

impl CodinGameServer {
    /// A server with 20 s for the first turn, and 50 ms for each later one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the time for the first turn.
    pub fn first_turn(self, first_turn: Duration) -> Self {
        Self { first_turn }
    }

    /// Serves until the input ends. `choose` gets each board and the time that it may take, and
    /// gives a move if there is one.
    ///
    /// # Errors
    ///
    /// Reading or writing failed, or a board is malformed or has no move. That names its turn.
    pub fn serve(
        self,
        mut input: impl BufRead,
        mut output: impl Write,
        mut choose: impl FnMut(&Position, Duration) -> Option<Move>,
    ) -> io::Result<()> {
        for turn in 1_u64.. {
            let at_turn =
                |error: io::Error| io::Error::new(error.kind(), format!("turn {turn}: {error}"));
            let Some(text) = read_rows(&mut input).map_err(at_turn)? else { break };
            let began = Instant::now();
            let position: Position = text.parse().map_err(invalid).map_err(at_turn)?;
            if position.rows() != SIDE {
                return Err(at_turn(invalid(format!("a board is {SIDE} rows, and no other line"))));
            }
            let allowed = if turn == 1 { self.first_turn } else { LATER_TURN };
            let time =
                allowed.saturating_sub(allowed.mul_f64(SPARE_SHARE) + SPARE + began.elapsed());
            let mv =
                choose(&position, time).ok_or_else(|| at_turn(invalid("the board has no move")))?;
            writeln!(output, "{} {}", mv.column, mv.row)?;
            output.flush()?;
        }
        Ok(())
    }
}

fn invalid(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

/// The next board's lines, unless the input has ended.
fn read_rows(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut rows = Vec::new();
    while rows.len() < SIDE {
        let mut line = Vec::new();
        match input.by_ref().take(LINE_LIMIT_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 if rows.is_empty() => return Ok(None),
            0 => {
                return Err(invalid(format!("the board ends after {} of {SIDE} rows", rows.len())));
            }
            LINE_LIMIT_BYTES => {
                return Err(invalid(format!(
                    "row {} has {LINE_LIMIT_BYTES} bytes or more",
                    rows.len() + 1
                )));
            }
            _ => {
                // A board is ASCII, so this takes care of byte-order marks and of UTF-16.
                line.retain(|&byte| !matches!(byte, 0 | 0xBB | 0xBF | 0xEF | 0xFE | 0xFF));
                let row = String::from_utf8_lossy(&line).trim().to_owned();
                rows.extend(Some(row).filter(|row| !row.is_empty()));
            }
        }
    }
    Ok(Some(rows.join("\n")))
}
