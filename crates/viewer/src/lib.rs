//! The pages that show games: a [`replay_page`], a [`review_page`], and one to play on, which [`serve`] runs.
//!
//! The pages know no rules. They get pictures and legal moves from the catalogue.
//!
//! This crate is internal: any release may change it.
#![allow(
    clippy::missing_errors_doc,
    reason = "errors are only ever shown, so each explains itself"
)]

mod engines;
mod frames;
mod host;
mod offers;
mod page;
mod server;

pub use host::{Host, NewGames};
pub use page::{replay_page, review_page};
pub use server::serve;
