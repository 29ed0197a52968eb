//! How far a search overruns its time, and how much memory it takes beyond its table.

use std::time::Duration;

use tilewright::search::Limits;
use tilewright::tetress::bench_positions;
use tilewright_benches::{is_benchmarking, player, timed};

const LIMIT: Duration = Duration::from_millis(100);
const SEARCHES: usize = 200;
const TABLE_MEGABYTES: f64 = 16.0;

/// The process's peak resident size, where Linux tells it.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn main() {
    if !is_benchmarking() {
        return;
    }
    for threads in [1, 2] {
        let mut player = player(&format!("default:threads={threads},hash={TABLE_MEGABYTES}"));
        let search = |position| {
            player.new_game(0);
            timed(|| player.choose(position, &Limits::new().time(LIMIT))).saturating_sub(LIMIT)
        };
        let positions = bench_positions();
        let mut overruns: Vec<_> = positions.iter().cycle().take(SEARCHES).map(search).collect();
        overruns.sort();
        let [median, p99, worst] = [50, 99, 100].map(|rank| overruns[SEARCHES * rank / 100 - 1]);
        println!(
            "overrun of {LIMIT:?}, {threads} thread(s), {SEARCHES} searches: \
             median {median:.1?}, 99th percentile {p99:.1?}, worst {worst:.1?}"
        );
    }
    if let Some(peak) = peak_megabytes() {
        println!("peak memory of the process beyond the table: {:.1} MB", peak - TABLE_MEGABYTES);
    }
}
