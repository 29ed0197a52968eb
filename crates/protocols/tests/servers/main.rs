//! The servers, driven as their clients drive them.

mod own_players;
mod ugi;
mod unusual_games;
