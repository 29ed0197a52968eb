//! The three searches.

mod ataxx;
mod beam;
mod book;
mod connect4;
mod limits;
mod pondering;
mod tree;
mod values;
