//! The referee's side of a protocol: asking another program for its moves.
//!
//! A [`Driver`] knows a protocol's words. The [`Link`] beneath it owns the process and its
//! deadlines, so a driver may wait for an answer in a plain loop.

mod options;
mod script;
mod ugi;

use std::time::Duration;

use tilewright_engine::search::{Clock, Score};
use tilewright_engine::{Budget, Parameters};

pub use script::Script;
pub use ugi::UgiDriver;

/// Lines of text to and from a program.
pub trait Link {
    /// Sends a line, without blocking.
    ///
    /// # Errors
    ///
    /// The program has stopped reading.
    fn send(&mut self, line: &str) -> Result<(), Fault>;

    /// Waits for the next line.
    ///
    /// # Errors
    ///
    /// The program has gone, run out of time or written too much.
    fn receive(&mut self) -> Result<String, Fault>;

    /// Ends the program's input, once it has read what was sent.
    fn close_input(&mut self);

    /// Kills the program and starts it again, within the same deadline.
    ///
    /// # Errors
    ///
    /// It can't be started.
    fn restart(&mut self) -> Result<(), Fault>;

    /// Gives the program its whole time again, when the driver has set an answer aside.
    fn renew_deadline(&mut self) {}
}

/// One protocol, spoken to one program. Every method passes on its link's faults.
#[expect(clippy::missing_errors_doc, reason = "the trait's own documentation covers them")]
pub trait Driver {
    /// Hears of the words of the program's command line, before the greeting.
    fn set_command(&mut self, _words: &[&str]) {}

    /// Opens the conversation, sets the named options and waits until the program is ready.
    fn greet(&mut self, link: &mut dyn Link, options: &[(&str, String)]) -> Result<(), Fault>;

    /// Asks a program that has been greeted for its numeric options, with their defaults. A protocol
    /// that cannot list any gives none.
    fn parameters(&mut self, _link: &mut dyn Link) -> Result<Parameters, Fault> {
        Ok(Parameters::new())
    }

    /// Announces a new game and waits until the program is ready.
    fn new_game(&mut self, link: &mut dyn Link) -> Result<(), Fault>;

    /// Asks for a move.
    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault>;

    /// Has the program think about a request that it may get next, without waiting for it. That is
    /// the game after its move and the [reply that it expects](Reply::ponder).
    fn ponder(&mut self, _link: &mut dyn Link, _request: &Request) -> Result<(), Fault> {
        Ok(())
    }

    /// Ends any such thinking, and waits until it has ended.
    fn stop_pondering(&mut self, _link: &mut dyn Link) -> Result<(), Fault> {
        Ok(())
    }

    /// How long the program may fairly take over a request, or `None` for no limit. This is the
    /// request's own time for a move, unless the program can't be told of that.
    fn fair_time(&self, request: &Request) -> Option<Duration> {
        request.budget.time
    }

    /// Whether that time is for the processor's work, so that a busy machine is no fault.
    fn counts_cpu_time(&self) -> bool {
        false
    }

    /// Asks the program to exit.
    fn quit(&mut self, link: &mut dyn Link) -> Result<(), Fault>;
}

/// A game so far, and the limits on its next move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The position before the first move, unless it is the usual start.
    pub position: Option<String>,
    /// The moves since, as words.
    pub moves: Vec<String>,
    /// The seat that is to move, counted from 0.
    pub seat: usize,
    /// That seat's limits, with its clock as it now stands.
    pub budget: Budget,
    /// The clock of each seat that has one.
    pub clocks: Vec<Option<Clock>>,
}

impl Request {
    /// A request for the move after these, with no limit.
    pub fn new(position: Option<String>, moves: Vec<String>, seat: usize) -> Self {
        Self { position, moves, seat, ..Self::default() }
    }
}

/// A program's answer, not yet checked against the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The move, as a word.
    pub best_move: String,
    /// The opponent's move that the program expects, if it is to [ponder](Driver::ponder).
    pub ponder: Option<String>,
    /// The last evaluation reported, for the side to move, unless it was a forced result.
    pub score: Option<i32>,
    /// The forced result, if that was reported last.
    pub forced: Option<Score>,
    /// The last line of best play reported, as words.
    pub line: Vec<String>,
    /// The last depth reported, or 0.
    pub depth: u32,
    /// The last node count reported, or 0.
    pub nodes: u64,
    /// The last count of positions searched, from a program that tells them from its nodes.
    pub positions: Option<u64>,
    /// A tree search's [visits](tilewright_engine::search::Report::visits), if they are known.
    pub visits: Vec<(u16, u32)>,
    /// The moves among those that were tried, each with the value of its mean score.
    pub move_scores: Vec<(u16, i32)>,
}

impl Reply {
    /// A move, with nothing known of its search.
    pub fn new(best_move: String) -> Self {
        Self { best_move, ..Self::default() }
    }
}

/// Why a conversation with a program broke down.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It exited, or closed its output.
    #[error("stopped running")]
    Closed,
    /// Its deadline passed.
    #[error("gave no answer")]
    Silent,
    /// It left too much input unread.
    #[error("stopped reading its input")]
    Deaf,
    /// It wrote too much without answering.
    #[error("flooded its output")]
    Flood,
    /// It doesn't offer an option that was to be set.
    #[error("has no option `{0}`")]
    NoSuchOption(String),
    /// An option does not fit those that it offers, as these words say.
    #[error("{0}")]
    BadOption(String),
    /// It answered a valid command with an error.
    #[error("refused `{command}`: {reason}")]
    Refused {
        /// What it was sent.
        command: String,
        /// What it said.
        reason: String,
    },
    /// Its answer does not have the protocol's form, for this reason.
    #[error("gave a bad answer: {0}")]
    Garbled(String),
    /// It gave up the game.
    #[error("resigned")]
    Resigned,
    /// The protocol has no words for this game, through no fault of the program.
    #[error("cannot be told of {0}")]
    Unsupported(&'static str),
    /// The caller no longer wants the answer.
    #[error("was interrupted")]
    Interrupted,
}
