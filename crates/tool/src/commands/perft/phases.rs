//! Timing a program on seeded positions from each phase of the game.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tilewright_catalogue::PerftTree;
use tilewright_catalogue::any::GameSuite;
use tilewright_engine::movegen::{Check, Counting, Phase};
use tilewright_engine::phrases::counted;
use tilewright_engine::search::StopHandle;

use super::timed::{Count, How, Theirs};
use super::{program, suite};
use crate::output;
use crate::timing::Timer;

const POSITIONS: usize = 3;

/// The depth grows until the program's counting takes this long, and longer than its start.
const LONG_ENOUGH: Duration = Duration::from_millis(10);

/// It stops short if the next depth would pass one of these.
const MOST_SECONDS: f64 = 1.5;
const MOST_LISTS: u64 = 2_000_000;
const DEEPEST: u32 = 8;

/// The program counted wrongly, deeper than the suite had looked.
#[derive(Debug, thiserror::Error)]
#[error(
    "But while it was timed, your generator miscounted at depth {depth} from {position:?}. Give \
     that depth and --position to find the move."
)]
struct Miscount {
    position: String,
    depth: u32,
}

/// A program that has been put through the suite, and how ours is to count beside it.
pub struct Phases<'a> {
    pub game: &'a str,
    pub suite: &'a GameSuite,
    pub command: &'a str,
    pub how: How,
    pub threads: usize,
}

/// One run of the program on each position of a phase.
struct Trial {
    trees: Vec<PerftTree>,
    depth: u32,
    paths: u64,
    elapsed: Duration,
    stated: Option<Duration>,
}

impl Phases<'_> {
    /// Prints the check, and times a program that passed it. It fails if the program is wrong.
    pub fn report(&self, check: &Check, as_json: bool, timer: &mut Timer) -> Result<()> {
        let print = |text: String| if as_json { Ok(()) } else { output::line(text) };
        print(check.to_string())?;
        let mut object = suite::json(check);
        if check.failure.is_none() && (!timer.budget.is_zero() || timer.has_baseline()) {
            match self.time(timer).map_err(anyhow::Error::downcast::<Miscount>) {
                Ok(reports) => {
                    let (objects, texts): (Vec<_>, Vec<_>) = reports.into_iter().unzip();
                    object["phases"] = objects.into();
                    print(format!("\n{}", texts.join("\n\n")))?;
                }
                Err(Ok(miscount)) => {
                    print(format!("\n{miscount}"))?;
                    let Miscount { position, depth } = miscount;
                    object["difference"] = json!({
                        "position": position, "depth": depth, "move": null, "fault": "miscounts", "rule": null,
                    });
                }
                Err(Err(error)) => return Err(error),
            }
        }
        if as_json {
            output::json(&object)?;
        }
        if object["difference"].is_null() { Ok(()) } else { Err(output::Failed.into()) }
    }

    /// Each phase's timing, as JSON and as text.
    fn time(&self, timer: &mut Timer) -> Result<Vec<(Value, String)>> {
        let (mut reports, mut seconds_a_list) = (Vec::new(), 0.0);
        // The late phase has few moves, so it is the safe place to learn the program's speed.
        for phase in Phase::ALL.into_iter().rev() {
            let name = format!("perft {}, {phase} phase", self.game);
            let Trial { trees, depth, paths, elapsed, stated } = match timer.saved_depth(&name) {
                Some(depth) => self.trial(phase, depth.clamp(1, DEEPEST))?,
                None => self.deepen(phase, &mut seconds_a_list)?,
            };
            let Self { how, threads, .. } = *self;
            let count = Count { name, trees: &trees, depth, paths, how, threads };
            let run = |depth| {
                let once = |tree| Ok(program::divide(self.command, tree, depth)?.time);
                trees.iter().map(once).collect::<Result<_>>().map(total)
            };
            let first = Theirs::once(paths, elapsed, stated);
            let timings = count.time_beside(&run, (None, &first), timer)?;

            let mut object = timings.json();
            object["phase"] = phase.to_string().into();
            let positions = counted(trees.len(), "position");
            let (rates, conclusion) = (timings.both_rates(), timings.conclusion());
            let text =
                format!("The {phase} phase, {positions} to depth {depth}\n{rates}\n{conclusion}");
            reports.insert(0, (object, text));
        }
        Ok(reports)
    }

    /// Finds a depth that suits the program, which may be a thousand times as slow as another.
    fn deepen(&self, phase: Phase, seconds_a_list: &mut f64) -> Result<Trial> {
        let mut trial = self.trial(phase, 1)?;
        let start = if trial.stated.is_some() { Duration::ZERO } else { trial.elapsed };
        // How many positions have their moves listed at this depth.
        let mut lists = trial.trees.len() as u64;
        loop {
            let counting = trial.stated.unwrap_or(trial.elapsed).saturating_sub(start);
            if trial.depth > 1 || trial.stated.is_some() {
                *seconds_a_list = counting.as_secs_f64() / lists as f64;
            }
            lists += trial.paths;
            let is_affordable =
                lists <= MOST_LISTS && *seconds_a_list * lists as f64 <= MOST_SECONDS;
            if counting >= LONG_ENOUGH.max(start) || !is_affordable || trial.depth == DEEPEST {
                return Ok(trial);
            }
            match self.trial(phase, trial.depth + 1)? {
                deeper if deeper.paths > 0 => trial = deeper,
                _ => return Ok(trial),
            }
        }
    }

    fn trial(&self, phase: Phase, depth: u32) -> Result<Trial> {
        let trees = self.suite.trees(phase, POSITIONS, depth);
        let (mut paths, mut elapsed, mut stated) = (0, Duration::ZERO, Vec::new());
        let sum = |branches: &[(String, u64)]| {
            branches.iter().fold(0_u64, |sum, (_, paths)| sum.saturating_add(*paths))
        };
        for tree in &trees {
            let began = Instant::now();
            let theirs = program::divide(self.command, tree, depth).context("--against")?;
            elapsed += began.elapsed();
            let ours = sum(&tree.divide(depth, Counting::TwoPly, 1, &StopHandle::new())?);
            if sum(&theirs.branches) != ours {
                return Err(Miscount { position: tree.texts().0, depth }.into());
            }
            paths += ours;
            stated.push(theirs.time);
        }
        Ok(Trial { trees, depth, paths, elapsed, stated: total(stated) })
    }
}

/// The program's own time, if it gave one for every run.
fn total(stated: Vec<Option<Duration>>) -> Option<Duration> {
    stated.into_iter().try_fold(Duration::ZERO, |sum, time| Some(sum.saturating_add(time?)))
}
