//! Parallel alpha-beta search for any two-player game.
