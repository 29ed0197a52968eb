//! The engine's side of each protocol.

mod ugi;

pub use ugi::UgiServer;
