//! Every game behind one plain interface, for the tool, its pages and the Python package.
//!
//! A game implements [`Listed`] and has a line in [`with_games`]. Everything above sees it as an
//! [`AnyGame`] and its positions as [`State`]s, so the arena and the tuner are compiled once.
//!
//! This crate is internal: any release may change it.
#![allow(
    clippy::missing_errors_doc,
    reason = "errors are only ever shown, so each explains itself"
)]

mod any_game;
mod games;
mod listed;
pub mod perft;
pub mod phrases;
mod players;
mod record;
pub mod report;
mod scene;
mod state;
mod svg;
mod tuning;

pub use any_game::{AnyGame, Rehearsal, find};
pub use listed::{Listed, word_of};
pub use players::{AnyPlayer, Choose, Contender, Findings};
pub use record::Record;
pub use scene::{Grid, Marks, Paint, Scene, Shape, Spot};
pub use state::{State, erase};
pub use tuning::TuneOptions;

/// Hears of whatever is odd but no reason to stop.
pub type Warn<'a> = &'a mut dyn FnMut(String);

/// The list of games. It is handed to the macro `$declare`, as names and [`Listed`] types.
#[macro_export]
macro_rules! with_games {
    ($declare:ident) => {
        $declare! {
            Tetress => tilewright_arena::Duel<tilewright::tetress::Position>,
            BlokusDuo => tilewright_arena::BlokusTable<tilewright::blokus::Duo>,
            Blokus => tilewright_arena::BlokusTable<tilewright::blokus::Classic>,
            BlokusTwo => tilewright_arena::BlokusTable<tilewright::blokus::ClassicTwo>,
            Tetris2 => tilewright_arena::Tetris2Table,
            Samegame => tilewright_arena::SameGameTable,
        }
    };
}
