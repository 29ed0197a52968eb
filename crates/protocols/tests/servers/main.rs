//! The servers, driven as their clients drive them.

mod dialects;
mod ugi;
mod unusual_games;
