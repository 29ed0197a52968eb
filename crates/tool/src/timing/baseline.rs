//! Timings that are kept in a file, and the verdict on a new one.

use std::fmt::{self, Display};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tilewright_engine::phrases::{excerpt, listed};
use tilewright_engine::timing::Timing;
use tilewright_engine::{VectorPath, text};

const FORMAT: &str = "tilewright-baseline";
const VERSION: u32 = 1;
const LIMIT_BYTES: u64 = 1 << 20;

/// The spread that a single run is taken to have.
const UNKNOWN_SPREAD: f64 = 0.05;

/// A timing, with all that must be the same for another to be compared with it.
#[derive(Serialize, Deserialize)]
pub struct Measurement {
    /// Tells it from the others of its file, as `bench tetress` does.
    pub(super) name: String,
    pub(super) work: Map<String, Value>,
    pub(super) seconds: f64,
    pub(super) spread: Option<f64>,
    /// The time of the fixed loop that took turns with it.
    pub(super) loop_seconds: f64,
    pub(super) vector_path: String,
}

impl Measurement {
    /// `work` is an object.
    pub fn new(name: String, work: &Value, timing: &Timing) -> Self {
        let mut work = work.as_object().cloned().unwrap_or_default();
        // The fixed loop is slower in a debug build too, which would pass for a slower machine.
        work.insert(
            "build".into(),
            if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        );
        let (Timing { seconds, spread, .. }, path) = (*timing, VectorPath::active());
        Self { name, work, seconds, spread, loop_seconds: 0.0, vector_path: path.to_string() }
    }

    fn is_sound(&self) -> bool {
        [self.seconds, self.loop_seconds].iter().all(|seconds| (1e-12..1e9).contains(seconds))
            && self.spread.is_none_or(|spread| spread >= 0.0)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    format: String,
    version: u32,
    timings: Vec<Measurement>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let (text, name) = (text::read(path, LIMIT_BYTES)?, path.display());
        let not_one = || format!("{name} is not a baseline, such as --save-baseline writes");
        let header: Value = serde_json::from_str(&text).with_context(not_one)?;
        ensure!(header["format"] == FORMAT, not_one());
        ensure!(
            header["version"] == VERSION,
            "{name} has version {}, and this program reads version {VERSION}",
            header["version"]
        );
        let baseline: Self = serde_json::from_str(&text).with_context(|| name.to_string())?;
        if let Some(wrong) = baseline.timings.iter().find(|timing| !timing.is_sound()) {
            bail!("{name}: {:?} has an impossible time or spread", excerpt(&wrong.name));
        }
        Ok(baseline)
    }

    /// Only a baseline or an empty file is written over.
    pub fn check_replaceable(path: &Path) -> Result<()> {
        ensure!(path != Path::new("-"), "name a file, and not standard output");
        let Ok(file) = path.metadata() else { return Ok(()) };
        ensure!(file.is_file(), "{} is not a file", path.display());
        if file.len() > 0 {
            Self::read(path)
                .context("it would replace another file; remove that, or choose a new name")?;
        }
        Ok(())
    }

    pub fn write(path: &Path, timings: Vec<Measurement>) -> Result<()> {
        let baseline = Self { format: FORMAT.into(), version: VERSION, timings };
        let text = serde_json::to_string_pretty(&baseline)? + "\n";
        text::replace(path, text.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Compares a timing with the one of the same work. A change of `tolerance`, as a share, counts
    /// as none.
    pub fn judge(&self, now: &Measurement, tolerance: f64) -> Result<Judgement> {
        let then = self.of_same_work(now)?;
        let spread = |timing: &Measurement| timing.spread.unwrap_or(UNKNOWN_SPREAD);
        let allowance = tolerance + spread(then) + spread(now);
        let side = |ratio: f64| match ratio {
            _ if ratio > 1.0 + allowance => Verdict::Slower,
            _ if ratio < 1.0 / (1.0 + allowance) => Verdict::Faster,
            _ => Verdict::Same,
        };
        let (ratio, machine_ratio) =
            (now.seconds / then.seconds, now.loop_seconds / then.loop_seconds);
        // A change counts only if it is there both by the clock and beside the fixed loop.
        let (by_clock, by_loop) = (side(ratio), side(ratio / machine_ratio));
        Ok(Judgement {
            verdict: if by_clock == by_loop { by_clock } else { Verdict::Same },
            ratio,
            allowance,
            machine_ratio,
            vector_path: then.vector_path.clone(),
        })
    }

    pub fn named(&self, name: &str) -> Option<&Measurement> {
        self.timings.iter().find(|timing| timing.name == name)
    }

    fn of_same_work(&self, now: &Measurement) -> Result<&Measurement> {
        let Some(then) = self.named(&now.name) else {
            let names = self.timings.iter().map(|then| format!("{:?}", excerpt(&then.name)));
            let held = if self.timings.is_empty() { "none".into() } else { listed(names) };
            bail!("it is of other work: it has no timing of {:?}, but has {held}", now.name);
        };
        let difference = |(key, value): (&String, &Value)| {
            let saved = then.work.get(key).unwrap_or(&Value::Null);
            (saved != value).then(|| format!("{key} {saved} there and {value} here"))
        };
        let differences: Vec<_> = now.work.iter().filter_map(difference).collect();
        ensure!(
            differences.is_empty(),
            "it is of other work: {:?} has {}. Time the same work, or save a new baseline",
            now.name,
            differences.join("; ")
        );
        Ok(then)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Faster,
    Same,
    Slower,
}

/// How a timing stands to its baseline.
#[derive(Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The time now, over the baseline's.
    pub ratio: f64,
    /// The change that is put down to noise, as a share.
    allowance: f64,
    /// The same ratio for the fixed loop.
    machine_ratio: f64,
    /// The baseline's.
    vector_path: String,
}

impl Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Faster => "Faster than",
            Verdict::Same => "No clear change from",
            Verdict::Slower => "Slower than",
        };
        let percent = |ratio: f64| 100.0 * (ratio - 1.0);
        write!(
            f,
            "{verdict} the baseline: the time is {:+.1}%, where {:.1}% is allowed and the machine \
             accounts for {:+.1}%",
            percent(self.ratio),
            100.0 * self.allowance,
            percent(self.machine_ratio),
        )?;
        if self.vector_path != VectorPath::active().to_string() {
            write!(f, ". The baseline's vector path was {}", excerpt(&self.vector_path))?;
        }
        Ok(())
    }
}
