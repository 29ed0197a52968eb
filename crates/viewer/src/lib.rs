//! The pages that show games: a [`replay_page`], a [`review_page`], and, with the feature `server`,
//! one to play on.
//!
//! The pages know no rules. They get pictures and legal moves from the catalogue.
//!
//! This crate is internal: any release may change it.
#![allow(
    clippy::missing_errors_doc,
    reason = "errors are only ever shown, so each explains itself"
)]
#![cfg_attr(
    not(feature = "server"),
    allow(dead_code, reason = "the page to play on needs more than the others")
)]

#[cfg(feature = "server")]
mod engines;
mod frames;
#[cfg(feature = "server")]
mod host;
#[cfg(feature = "server")]
mod offers;
mod page;
#[cfg(feature = "server")]
mod server;

#[cfg(feature = "server")]
pub use host::{Host, NewGames};
pub use page::{replay_page, review_page};
#[cfg(feature = "server")]
pub use server::serve;
