//! Showing a run's progress, and stopping it on Ctrl-C.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tilewright_arena::Progress;
use tilewright_engine::search::StopHandle;

use crate::{interrupt, output};

/// How often progress is written where there is no terminal for a bar.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// The user's view of a run, and their way to stop it.
pub struct Watch {
    bar: ProgressBar,
    last_line: Instant,
    stop: StopHandle,
}

impl Watch {
    /// Starts to listen for Ctrl-C and SIGTERM.
    pub fn start() -> Result<Self> {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} games, {eta} left  {msg}")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let stop = interrupt::stop_on_interrupt()?;
        Ok(Self { bar, last_line: Instant::now(), stop })
    }

    /// The handle that a signal stops.
    pub fn stop_handle(&self) -> StopHandle {
        self.stop.clone()
    }

    /// Shows that a game has finished.
    pub fn show(&mut self, progress: Progress, score: &str) {
        let Progress { resumed, done, total, .. } = progress;
        if done == resumed + 1 {
            if resumed > 0 {
                self.note(format_args!("resumed after {resumed} of {total} games"));
            }
            self.bar.set_length(total);
            self.bar.set_position(done);
            self.bar.reset_eta();
        }
        self.bar.set_position(done);
        self.bar.set_message(score.to_owned());
        if !io::stderr().is_terminal() && self.last_line.elapsed() > LINE_INTERVAL {
            self.last_line = Instant::now();
            output::note(format!("{done}/{total} games  {score}").trim_end());
        }
    }

    /// Prints a remark above the bar.
    pub fn note(&self, text: impl Display) {
        self.bar.suspend(|| output::note(text));
    }

    /// Takes the bar away and prints the results. After a signal, it says how to go on.
    pub fn finish(self, print_results: impl FnOnce() -> io::Result<()>) -> Result<()> {
        self.bar.finish_and_clear();
        print_results()?;
        if self.stop.is_stopped() {
            output::note("interrupted; with --out, the same command resumes");
        }
        Ok(())
    }
}
