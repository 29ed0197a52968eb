//! How much a program has worked, where the system shows it as Linux does.

use std::fs;
use std::time::Duration;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// The CPU time that a program has spent since some moment, over any restarts.
#[derive(Default)]
pub(super) struct Meter {
    /// The present process's CPU time at that moment, and at the last look.
    readings: Option<(Duration, Duration)>,
    earlier_lives: Duration,
}

impl Meter {
    pub fn starting_now(process: u32) -> Self {
        // A process that has just ended shows nothing, but the next one will.
        let is_shown =
            || fs::exists("/proc/self/stat").unwrap_or_default().then_some(Duration::ZERO);
        let now = time_of(process).or_else(is_shown);
        Self { readings: now.map(|now| (now, now)), ..Self::default() }
    }

    /// The time so far. Once the process is gone, the last look stands.
    pub fn read(&mut self, process: u32) -> Option<Duration> {
        let (first, last) = self.readings.as_mut()?;
        *last = time_of(process).unwrap_or_default().max(*last);
        Some(self.earlier_lives + last.saturating_sub(*first))
    }

    /// Takes a last look at a process that is to be replaced.
    pub fn retire(&mut self, process: u32) {
        if let Some(spent) = self.read(process) {
            *self = Self { readings: Some(Default::default()), earlier_lives: spent };
        }
    }
}

/// The CPU time of a process and its descendants.
fn time_of(process: u32) -> Option<Duration> {
    let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let after_name = status.rsplit(')').next()?;
    // User and system time, of the process and of the children that it has waited for.
    let ticks = after_name.split_whitespace().skip(11).take(4).flat_map(str::parse::<u32>);
    let children = children_of(process).into_iter().filter_map(time_of);
    Some(ticks.map(|ticks| TICK * ticks).chain(children).sum())
}

/// Each thread lists only the children that it started.
fn children_of(process: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
        let listed = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(listed.split_whitespace().flat_map(str::parse::<u32>));
    }
    children
}

#[cfg(target_os = "linux")]
#[test]
fn the_child_of_any_thread_is_found() {
    use std::process::{self, Command, Stdio};

    let is_found = std::thread::spawn(|| {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let children = children_of(process::id());
        child.wait().unwrap();
        children.contains(&child.id())
    });
    assert!(is_found.join().unwrap());
}
