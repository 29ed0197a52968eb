//! How much a program has worked, where the system shows it as Linux does.

use std::fs;
use std::time::Duration;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// The CPU time of a process and its descendants. It is zero where it is not known.
pub(super) fn time_of(process: u32) -> Duration {
    let read = |file: String| fs::read_to_string(file).unwrap_or_default();
    let status = read(format!("/proc/{process}/stat"));
    let after_name = status.rsplit(')').next().unwrap_or_default();
    // User and system time, of the process and of the children that it has waited for.
    let ticks = after_name.split_whitespace().skip(11).take(4).flat_map(str::parse::<u32>);
    let children = read(format!("/proc/{process}/task/{process}/children"));
    let children = children.split_whitespace().flat_map(str::parse).map(time_of);
    ticks.map(|ticks| TICK * ticks).chain(children).sum()
}
