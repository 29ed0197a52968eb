//! The engine's side of UGI, UAI and UCI.
//!
//! The caller's thread reads commands and one more searches. Whichever has news locks the
//! session and acts on it, so `go` reaches the search in one hand-over and `bestmove` in none.

mod command;
mod engine;
mod go;
mod info;
mod options;
mod session;

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tilewright_engine::search::{Limits, Report};
use tilewright_engine::{Notation, Player, PlayerError, PlayerSpec, Players, TwoPlayer};

use self::command::Command;
use self::engine::{Engine, Job};
use self::session::Session;
use crate::{Dialect, lines};

/// A search for a reply to ponder on gets the move's time and nodes divided by this.
const GUESS_DIVISOR: u32 = 32;

/// Serves a game's players over the Universal Game Interface, or another [`Dialect`] of it.
///
/// ```
/// use tilewright::{Players, tetress::Position};
/// use tilewright_protocols::UgiServer;
///
/// let players = Players::<Position>::built_in();
/// let server = UgiServer::with_players(players, "greedy".parse()?, &mut |_warning| {})?;
/// let mut replies = Vec::new();
/// server.serve("position startpos\ngo depth 1\n".as_bytes(), &mut replies)?;
/// assert!(String::from_utf8(replies)?.contains("bestmove "));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct UgiServer<G: Notation + TwoPlayer> {
    engine: Engine<G>,
}

impl<G: Notation + TwoPlayer> UgiServer<G> {
    /// A server for the one of `players` that `spec` describes, under that player's name. The
    /// spec's time, nodes and depth cap every bounded `go`.
    ///
    /// ```
    /// use tilewright::{Players, tetress::Position};
    /// use tilewright_protocols::UgiServer;
    ///
    /// let players = Players::new().with("Hoarder", |search| {
    ///     Ok(Box::new(search.build(|position: &Position| i32::from(position.lead()))?))
    /// });
    /// let server = UgiServer::with_players(players, "hoarder".parse()?, &mut |_warning| {})?;
    /// let mut replies = Vec::new();
    /// server.serve("ugi\n".as_bytes(), &mut replies)?;
    /// assert!(replies.starts_with(b"id name Hoarder\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// There is no such player, or its weights can't be read.
    pub fn with_players(
        players: Players<G>,
        spec: PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, PlayerError> {
        Ok(Self { engine: Engine::new(players, spec, warn)? })
    }

    /// Gives the engine another name than its player's.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.engine.name = Some(name.into());
        self
    }

    /// The dialect to speak until a client greets it in another. The default is UGI.
    #[must_use]
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.engine.wording.dialect = dialect;
        self
    }

    /// How long to search when neither `go` nor the spec sets a limit. The default is a second.
    #[must_use]
    pub fn move_time(mut self, time: Duration) -> Self {
        self.engine.move_time = time;
        self
    }

    /// Answers commands until `quit`, or until the input ends and every search in it is done.
    ///
    /// # Errors
    ///
    /// Only if reading or writing fails. A bad command is answered with an `info string`.
    pub fn serve(self, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
        let dialect = self.engine.wording.dialect;
        let session = &Mutex::new(Session::new(self.engine, output));
        let (jobs, inbox) = mpsc::channel();
        thread::scope(|scope| {
            let searcher = thread::Builder::new().name("search".to_owned());
            searcher.spawn_scoped(scope, move || {
                for job in inbox {
                    search(session, job);
                }
            })?;
            let read = read_commands(input, dialect, session, &jobs);
            drop(jobs);
            read
        })?;
        lock(session).take_write_error().map_or(Ok(()), Err)
    }
}

fn read_commands<G: Notation + TwoPlayer, W: Write>(
    mut input: impl BufRead,
    mut dialect: Dialect,
    session: &Mutex<Session<G, W>>,
    jobs: &Sender<Job<G>>,
) -> io::Result<()> {
    loop {
        let read = lines::next(&mut input).map(|line| match line {
            Some(Ok(line)) => Command::parse(&line, dialect),
            Some(Err(too_long)) => Command::Bad(too_long.to_string()),
            None => Command::EndOfInput,
        });
        let (command, failure) = match read {
            Ok(command) => (command, None),
            Err(error) => (Command::Quit, Some(error)),
        };
        if let Command::Greeting(greeted) = command {
            dialect = greeted;
        }
        let is_last = matches!(command, Command::Quit | Command::EndOfInput);
        let mut session = lock(session);
        let searcher_is_gone = session.receive(command).is_some_and(|job| jobs.send(job).is_err());
        if is_last || searcher_is_gone || session.cannot_write() {
            return failure.map_or(Ok(()), Err);
        }
    }
}

/// Runs one search, and then each that was waiting behind it.
fn search<G: Notation + TwoPlayer, W: Write>(session: &Mutex<Session<G, W>>, first: Job<G>) {
    let mut next = Some(first);
    while let Some(Job { mut player, position, limits, wording, may_ponder }) = next {
        let mut nodes_shown = None;
        let report = player.think(&position, &limits, &mut |report| {
            nodes_shown = Some(report.nodes);
            lock(session).say(info::lines(&position, report, &wording));
        });
        let reply = match &report {
            Ok(report) if may_ponder => guess_reply(&mut *player, &position, &limits, report),
            Ok(report) if wording.dialect == Dialect::Uci => report.expected_reply(),
            _ => None,
        };
        let mut session = lock(session);
        match &report {
            Ok(report) if nodes_shown == Some(report.nodes) => {}
            Ok(report) => session.say(info::lines(&position, report, &wording)),
            Err(_) => session.say("info string the game is over"),
        }
        let answer = match &report {
            Ok(report) => info::best_move(&position, report.best_move, reply, &wording),
            Err(_) => format!("bestmove {}", wording.dialect.no_move()),
        };
        next = session.finish(player, answer);
    }
}

/// A move that became the best at the last moment has no line yet, so a brief search finds one.
fn guess_reply<G: TwoPlayer>(
    player: &mut dyn Player<G>,
    position: &G,
    limits: &Limits,
    report: &Report<G::Move>,
) -> Option<G::Move> {
    report.expected_reply().or_else(|| {
        let limits = limits.clone().next_turn(report.elapsed, &[position.key()]);
        let brief = limits.share(1.0 / f64::from(GUESS_DIVISOR));
        let brief = brief.nodes(report.nodes / u64::from(GUESS_DIVISOR)).lines(1);
        Some(player.choose(&position.after(report.best_move), &brief).ok()?.best_move)
    })
}

/// A panic on one thread reaches the caller when the scope ends, so the other carries on.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
