//! Matches, match statistics and self-play for Tilewright.
