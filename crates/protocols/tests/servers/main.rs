//! The servers, driven as their clients drive them.

mod ugi;
mod unusual_games;
