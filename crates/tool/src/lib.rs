//! The `tilewright` command-line tool as a library, for your own bots and games.
//!
//! List your games and players in `main`, and your program has every verb: `analyse`, `perft`,
//! `bench`, `engine`, `match`, `selfplay`, `tune`, `replay`, `review`, `play` and the rest.
//!
//! ```no_run
//! use tilewright::tetress::Position;
//! use tilewright_tool::{Tool, games};
//!
//! fn main() -> std::process::ExitCode {
//!     let tetress = games::tetress().player("hoarder", |search| {
//!         Ok(Box::new(search.build(|position: &Position| i32::from(position.lead()))?))
//!     });
//!     Tool::new("hoarder").game(tetress).run()
//! }
//! ```
//!
//! Each built-in game is a cargo feature, and so is `server`, which `play` needs. All are on by
//! default. For a game of your own, begin with [`duel`].
#![cfg_attr(
    not(feature = "server"),
    allow(dead_code, reason = "only `play` asks some things of a start")
)]

mod arena;
mod commands;
mod flags;
mod game_list;
pub mod games;
mod help;
mod interrupt;
mod output;
mod records;
mod searching;
mod setup;
mod start;
mod threads;
mod timing;
mod tool;

pub use tilewright_arena::MatchRecord;
pub use tilewright_catalogue::any::EngineOptions;
pub use tilewright_catalogue::{
    Commentary, Flag, FlagFor, Flags, Formats, Grid, HandPiece, Marks, Menu, Mistakes, Paint,
    PerftTree, Phase, Picture, Registration, Review, ReviewedMove, Reviewer, Scene, Serving, Spot,
    Transcript, Verdict, Warn, duel, word_of,
};
pub use tilewright_engine::{Contest, Duel, MoveOf};
/// All that a [`Subject`] of your own needs, and the rest of the tuner.
pub use tilewright_tune as tune;
pub use tilewright_tune::{Learned, Named, Subject, Tuning};
pub use tool::Tool;
/// The errors of [`Formats`] and of protocols, and the JSON of [`Formats`].
pub use {anyhow, serde_json};
