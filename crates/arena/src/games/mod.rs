//! The built-in games that are not a plain [`Duel`](crate::Duel).

#[cfg(feature = "blokus")]
pub(crate) mod blokus;
#[cfg(feature = "samegame")]
pub(crate) mod samegame;
#[cfg(feature = "tetris2")]
pub(crate) mod tetris2;
