//! Fast rules and strong players for tile games.

pub mod text;
