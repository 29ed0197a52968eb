//! Engine protocols for Tilewright's players.
