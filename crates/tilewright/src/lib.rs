//! Fast rules and strong players for tile games.
