//! The rules of Tetress on u128 bitboards, with vector move generation.
