//! Engine protocols: UGI for any game of two, and what other protocols are built from.
//!
//! [`UgiServer`] is an engine's side of UGI, and [`client::UgiDriver`] a referee's. Both speak
//! UCI and UAI too, as a [`Dialect`]. A game's own protocols come with that game.

pub mod client;
mod dialect;
mod error;
pub mod lines;
mod ugi;

pub use dialect::Dialect;
pub use error::ServeError;
pub use ugi::UgiServer;
