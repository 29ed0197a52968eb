//! The three searches.

mod beam;
mod limits;
mod tree;
mod values;
