//! The tool's commands, one to a module.

mod analyse;
mod bench;
mod book;
mod completions;
mod engine;
mod fit;
mod matches;
mod perft;
#[cfg_attr(not(feature = "server"), path = "no_play.rs")]
mod play;
mod replay;
mod review;
mod selfplay;
mod solve;
mod stats;
mod tune;

use anyhow::Result;
use clap::{Command, Subcommand};

use crate::game_list::GameList;

/// A verb, with its arguments. Each one's help is on its own type.
#[derive(Subcommand)]
pub enum Verb {
    Analyse(analyse::Analyse),
    Perft(perft::Perft),
    Bench(bench::Bench),
    Engine(engine::Engine),
    Solve(solve::Solve),
    Replay(replay::Replay),
    Review(review::Review),
    Match(matches::Match),
    Stats(stats::Stats),
    Selfplay(selfplay::SelfPlay),
    Tune(tune::Tune),
    Book(book::Book),
    Fit(fit::Fit),
    Play(play::Play),
    Completions(completions::Completions),
}

impl Verb {
    /// Runs the command for the game that it names. `command` is the whole command line's definition.
    pub fn run(self, list: &GameList, command: Command) -> Result<()> {
        match self {
            Self::Analyse(verb) => verb.run(list.find(&verb.game)?),
            Self::Perft(verb) => verb.run(list.find(&verb.game)?),
            Self::Bench(verb) => verb.run(list),
            Self::Engine(verb) => verb.run(list),
            Self::Solve(verb) => verb.run(list),
            Self::Replay(verb) => verb.run(list),
            Self::Review(verb) => verb.run(list),
            Self::Match(verb) => verb.run(list.find(&verb.game)?),
            Self::Stats(verb) => verb.run(),
            Self::Selfplay(verb) => verb.run(list.find(&verb.game)?),
            Self::Tune(verb) => verb.run(list.find(&verb.game)?),
            Self::Book(verb) => verb.run(list.find(&verb.game)?),
            Self::Fit(verb) => verb.run(list),
            Self::Play(verb) => verb.run(list),
            Self::Completions(verb) => verb.run(command),
        }
    }
}
