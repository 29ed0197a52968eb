//! The servers, driven as their clients drive them.

#[cfg(all(feature = "blokus", feature = "tetris2"))]
mod own_players;
mod ugi;
mod unusual_games;
