//! The door through which a game and its players reach the tool, its pages and Python.
//!
//! A game enters as a [`Registration`], and the built-in ones do just the same. The
//! crate `tilewright-tool` re-exports what a registration needs. Everything above the door sees
//! a game as an [`any::AnyGame`], and so is compiled once.
//!
//! Use this crate through `tilewright-tool`. By itself it is internal: any release may change it.
#![allow(
    clippy::missing_errors_doc,
    reason = "errors are only ever shown, so each explains itself"
)]

mod any_game;
pub mod arrays;
mod book;
mod commentary;
mod erasure;
mod formats;
mod perft;
mod picture;
mod players;
mod reading;
mod record;
mod registration;
mod review;
mod saved;
mod scene;
mod serving;
mod solving;
mod state;
mod story;
mod suite;
mod svg;
mod training;
mod tuning;
mod usage;

pub use commentary::Commentary;
pub use formats::{Formats, Transcript, word_of};
pub use perft::PerftTree;
pub use picture::Picture;
pub use registration::{Registration, duel};
pub use review::{Mistakes, Phase, Review, ReviewedMove, Reviewer, Verdict};
pub use scene::{Grid, HandPiece, Marks, Menu, Paint, Scene, Spot};
pub use serving::Serving;
pub use tilewright_arena::MatchRecord;
/// All that a [`Subject`](tune::Subject) of your own needs, and the rest of the tuner.
pub use tilewright_tune as tune;
pub use tilewright_tune::{Learned, Named};
pub use usage::{Flag, FlagFor, Flags};

/// Registered games, with their types hidden.
pub mod any {
    pub use crate::any_game::{AnyGame, State, find};
    pub use crate::book::{BookSource, BuiltBook};
    pub use crate::players::{Answer, Choose, Engine, Question};
    pub use crate::reading::{Contents, Reader, Setup, pick};
    pub use crate::record::Record;
    pub use crate::saved::SavedGame;
    pub use crate::serving::EngineOptions;
    pub use crate::solving::{SolveOptions, Solver};
    pub use crate::suite::GameSuite;
    pub use crate::training::training_data;
    pub use crate::tuning::TuneOptions;
    pub use crate::usage::{Example, Usage};
}

/// Hears of whatever is odd but no reason to stop.
pub type Warn<'a> = &'a mut dyn FnMut(String);
