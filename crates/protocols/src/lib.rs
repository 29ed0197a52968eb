//! Engine protocols: UGI for any game of two, and what other protocols are built from.
//!
//! [`UgiServer`] is an engine's side of UGI, and [`client::UgiDriver`] a referee's. A game's own
//! protocols come with that game.

pub mod client;
mod error;
pub mod lines;
mod ugi;

pub use error::ServeError;
pub use ugi::UgiServer;
