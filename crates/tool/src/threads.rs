//! Thread counts on the command line.

use std::num::NonZero;
use std::thread;

use clap::builder::RangedU64ValueParser;

/// More threads than any machine has cores, and few enough to start.
const MOST: u64 = 1024;

/// Parses a number of threads.
pub fn parser() -> RangedU64ValueParser<usize> {
    (1..=MOST).into()
}

/// The number of cores that this process may use.
pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
