//! What the commands that play games share: options and the progress bar.

mod options;
mod watch;

pub use options::{OpeningOptions, RunOptions, TestOptions};
pub use watch::Watch;
