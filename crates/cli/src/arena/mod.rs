//! What the commands that play games share: options, the progress bar and the report.

mod options;
pub mod report;
mod watch;

pub use options::{RunOptions, TestOptions, warn_of_repeats};
pub use watch::Watch;
