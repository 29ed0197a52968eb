//! The engine's side of GTP, in Pentobi's dialect.

mod board;
mod clock;
mod session;

use std::io::{self, BufRead, Write};
use std::time::Duration;

use tilewright_engine::{PlayerError, PlayerSpec, Players};
use tilewright_protocols::lines;

use self::board::Game;
use self::session::{Answer, Session, first_word};
use crate::{Position, Variant};

/// Serves the Blokus players over the Go Text Protocol, with the commands of `pentobi-gtp`.
///
/// ```
/// use tilewright::Players;
/// use tilewright::blokus::{Duo, GtpServer, Position};
///
/// let start = Position::<Duo>::default();
/// let server = GtpServer::with_players(start, Players::built_in(), "random".parse()?, &mut drop)?;
/// let mut replies = Vec::new();
/// server.serve("play b e10\nfinal_score\n".as_bytes(), &mut replies)?;
/// assert_eq!(replies, b"= \n\n= B+1\n\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GtpServer {
    session: Session,
}

impl GtpServer {
    /// A server for the one of `players` that `spec` describes, under that player's name. It begins
    /// at `start`, and keeps that start rule in later games. The spec's time, nodes and depth cap
    /// every search. A player that is not built in refuses to change to another board.
    ///
    /// # Errors
    ///
    /// There is no such player, or its weights can't be read.
    pub fn with_players<V: Variant>(
        start: Position<V>,
        players: Players<Position<V>>,
        spec: PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, PlayerError> {
        let board = Box::new(Game::new(players, start, &spec, warn)?);
        Ok(Self { session: Session::new(board, spec, start.start_rule()) })
    }

    /// Gives the engine another name than its player's.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.session.name = Some(name.into());
        self
    }

    /// How long to search when neither a clock nor the spec sets a limit. The default is a second.
    #[must_use]
    pub fn move_time(mut self, time: Duration) -> Self {
        self.session.move_time = time;
        self
    }

    /// Answers commands until `quit` or the end of the input.
    ///
    /// # Errors
    ///
    /// Only if reading or writing fails. A bad command is answered with `?`, and changes nothing.
    pub fn serve(mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        while let Some(line) = lines::next(&mut input)? {
            let (id, answer) = match line.map(|line| tidy(&line)) {
                Ok(line) if line.is_empty() => continue,
                Ok(line) => self.answer(&line),
                Err(too_long) => (None, Err(too_long.to_string())),
            };
            output.write_all(reply(id, &answer).as_bytes())?;
            output.flush()?;
            if self.session.has_quit {
                break;
            }
        }
        Ok(())
    }

    /// A command's number, if it has one, and its answer.
    fn answer(&mut self, line: &str) -> (Option<u64>, Answer) {
        let (first, rest) = first_word(line);
        let id = first.parse().ok();
        let (name, arguments) = if id.is_some() { first_word(rest) } else { (first, rest) };
        (id, self.session.answer(name, arguments))
    }
}

/// A line without its comment and control characters.
fn tidy(line: &str) -> String {
    let command = line.split('#').next().unwrap_or_default();
    command.replace('\t', " ").replace(char::is_control, "").trim().to_owned()
}

fn reply(id: Option<u64>, answer: &Answer) -> String {
    let (status, text) = match answer {
        Ok(text) => ('=', text),
        Err(reason) => ('?', reason),
    };
    let id = id.map(|id| id.to_string()).unwrap_or_default();
    // An empty line would end the reply early.
    format!("{status}{id} {}\n\n", text.trim_end().replace("\n\n", "\n \n"))
}
