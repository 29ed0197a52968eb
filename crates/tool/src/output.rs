//! Printing: results to standard output, everything else to standard error.
//!
//! `println!` panics on a closed pipe, so commands print through here and pass the error up.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use tilewright_engine::phrases::grouped;

/// Prints a result and a line end.
pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// Prints a result as one line of JSON.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Prints progress or a remark. Losing one is no reason to stop.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a warning.
pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Whether the error only says that nobody reads our output any more.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// How many of something there were in a second.
pub fn per_second(count: u64, elapsed: Duration) -> u64 {
    (count as f64 / elapsed.as_secs_f64().max(1e-9)) as u64
}

/// Both counts of a search, each with its rate and what it counts.
pub fn search_rates(positions: u64, nodes: u64, elapsed: Duration) -> String {
    let rate = |count| grouped(per_second(count, elapsed));
    let searched =
        format!("{} positions in {elapsed:.2?}, {} a second", grouped(positions), rate(positions));
    if nodes == positions {
        return searched;
    }
    format!(
        "{searched}\nWith the moves that were only ranked, that is {} nodes, {} a second",
        grouped(nodes),
        rate(nodes),
    )
}

/// A check has failed, and the output has said how.
#[derive(Debug, thiserror::Error)]
#[error("the check failed")]
pub struct Failed;
