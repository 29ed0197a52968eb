//! Engine protocols for Tilewright's players.

pub mod client;
