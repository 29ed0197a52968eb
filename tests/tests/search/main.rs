//! The three searches.

mod ataxx;
mod beam;
mod connect4;
mod limits;
mod tree;
mod values;
