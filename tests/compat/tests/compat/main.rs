//! The public API of the first release, used as an outside crate would use it.
//!
//! A change that needs an edit here breaks someone's program. Add tests, but change none.

mod arena;
mod nim;
mod players;
mod protocols;
mod rules;
mod search;
mod tune;
mod weights;
