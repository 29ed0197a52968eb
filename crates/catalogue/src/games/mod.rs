//! Each game's entry in the catalogue.

mod blokus;
mod samegame;
mod tetress;
mod tetris2;
