//! Thread counts on the command line.

use clap::builder::RangedU64ValueParser;
pub use tilewright_arena::any::all_cores;

/// More threads than any machine has cores, and few enough to start.
const MOST: u64 = 1024;

/// Parses a number of threads.
pub fn parser() -> RangedU64ValueParser<usize> {
    (1..=MOST).into()
}
