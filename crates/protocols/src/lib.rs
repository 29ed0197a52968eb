//! Engine protocols for Tilewright's players.

pub mod client;
mod server;

pub use server::UgiServer;
