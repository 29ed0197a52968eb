//! The three searches.

mod beam;
mod connect4;
mod limits;
mod tree;
mod values;
