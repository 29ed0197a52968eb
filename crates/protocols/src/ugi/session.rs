//! When each command takes effect: at once, or after the searches that came before it.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, Write};

use tilewright_engine::search::PonderHandle;
use tilewright_engine::{Notation, Player, TwoPlayer};

use super::command::Command;
use super::engine::{Engine, Job};
use super::go::Go;

/// One conversation with a client.
pub(super) struct Session<G: Notation, W> {
    engine: Engine<G>,
    output: W,
    write_error: Option<io::Error>,
    /// The `go` whose `bestmove` is still owed.
    current: Option<Go>,
    /// That `bestmove` line, once the search is over. It may wait here for `stop` or `ponderhit`.
    answer: Option<String>,
    /// Commands that arrived behind that `go`.
    waiting: VecDeque<Command>,
}

impl<G: Notation + TwoPlayer, W: Write> Session<G, W> {
    pub fn new(engine: Engine<G>, output: W) -> Self {
        Self {
            engine,
            output,
            write_error: None,
            current: None,
            answer: None,
            waiting: VecDeque::new(),
        }
    }

    /// Takes a command from the client, and returns the search to run next, if any.
    pub fn receive(&mut self, command: Command) -> Option<Job<G>> {
        // A client that waits for an answer before it sends `stop` must get one.
        let is_open_ended =
            self.waiting.is_empty() && self.current.as_ref().is_some_and(Go::is_open_ended);
        match command {
            Command::Stop | Command::Quit => self.stop_searches(|_| true),
            Command::EndOfInput => self.stop_searches(Go::is_open_ended),
            Command::PonderHit => {
                self.searches().filter_map(|go| go.ponder.as_ref()).for_each(PonderHandle::hit);
            }
            Command::IsReady => return self.execute(command),
            Command::Query(_) | Command::Bad(_) if is_open_ended => return self.execute(command),
            _ => self.waiting.push_back(command),
        }
        self.advance()
    }

    /// Takes the player back from a search, and returns the search to run next, if any.
    pub fn finish(&mut self, player: Box<dyn Player<G>>, answer: String) -> Option<Job<G>> {
        self.engine.player = Some(player);
        self.answer = Some(answer);
        self.advance()
    }

    /// Sends one or more lines. If nobody is listening, the work stops.
    pub fn say(&mut self, text: impl Display) {
        let sent = self.output.write_all(format!("{text}\n").as_bytes());
        if let Err(error) = sent.and_then(|()| self.output.flush()) {
            self.write_error.get_or_insert(error);
            self.waiting.clear();
            self.stop_searches(|_| true);
        }
    }

    pub fn cannot_write(&self) -> bool {
        self.write_error.is_some()
    }

    pub fn take_write_error(&mut self) -> Option<io::Error> {
        self.write_error.take()
    }

    /// The searches that are running or waiting.
    fn searches(&self) -> impl Iterator<Item = &Go> {
        let waiting = self.waiting.iter().filter_map(|command| match command {
            Command::Go(go) => Some(go),
            _ => None,
        });
        self.current.iter().chain(waiting)
    }

    /// Stops some of those. Each still answers with a move.
    fn stop_searches(&self, chosen: impl Fn(&Go) -> bool) {
        self.searches().filter(|go| chosen(go)).for_each(|go| go.stop.stop());
    }

    /// Gives the answer that is due, and works through the waiting commands up to the next `go`.
    fn advance(&mut self) -> Option<Job<G>> {
        if let Some(go) = &self.current {
            if go.is_open_ended() {
                return None;
            }
            let answer = self.answer.take()?;
            self.current = None;
            self.say(answer);
        }
        while let Some(command) = self.waiting.pop_front() {
            if let Some(job) = self.execute(command) {
                return Some(job);
            }
        }
        None
    }

    fn execute(&mut self, command: Command) -> Option<Job<G>> {
        if matches!(command, Command::IsReady | Command::Go(_))
            && let Err(error) = self.engine.prepare()
        {
            self.remark("error", &error.to_string());
        }
        match command {
            Command::Greeting(dialect) => {
                self.engine.wording.dialect = dialect;
                self.say(self.engine.introduction());
            }
            Command::IsReady => self.say("readyok"),
            Command::SetOption { name, value } => match self.engine.set_option(&name, &value) {
                Ok(warnings) => warnings.iter().for_each(|text| self.remark("warning", text)),
                Err(reason) => self.remark("error", &reason),
            },
            Command::NewGame => self.engine.new_game(),
            Command::Position { fen, moves } => {
                if let Err(reason) = self.engine.set_position(fen.as_deref(), &moves) {
                    self.remark("error", &reason);
                }
            }
            Command::Go(go) => {
                if let Some(word) = &go.ignored {
                    self.remark("warning", &format!("go has no limit called {word}"));
                }
                return self.engine.job(self.current.insert(go));
            }
            Command::Query(query) => self.say(format!("response {}", self.engine.answer(query))),
            Command::Bad(reason) => self.remark("error", &reason),
            Command::PonderHit | Command::Stop | Command::Quit | Command::EndOfInput => {}
        }
        None
    }

    /// An `info string`, kept to one line so that no part of it reads as a reply.
    fn remark(&mut self, kind: &str, text: &str) {
        self.say(format_args!("info string {kind}: {}", text.replace(char::is_control, " ")));
    }
}
