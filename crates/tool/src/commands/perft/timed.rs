//! Timing our count, alone or by turns with a program's.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use tilewright_catalogue::PerftTree;
use tilewright_engine::movegen::Counting;
use tilewright_engine::phrases::{capitalised, counted, grouped};
use tilewright_engine::timing::Timing;
use tilewright_engine::{VectorPath, digest};

use crate::timing::{self, Judgement, Measurement, Timer, Turns};

/// In a count this long, starting the threads and writing the moves are lost.
const DWARFS_SET_UP: Duration = Duration::from_millis(100);

/// The most of a program's own time that is believed, so that sums of it cannot overflow.
const LONGEST_STATED: Duration = Duration::from_secs(1 << 24);

const TOO_QUICK: &str = "your program's counting can't be told from its start: count deeper, or \
                         have it print `seconds S` by a fine clock";

#[derive(Clone, Copy, ValueEnum)]
pub enum How {
    /// Each is listed, as most generators do
    List,
    /// They are counted together
    OnePly,
    /// The last two plies are counted together
    TwoPly,
}

impl From<How> for Counting {
    fn from(how: How) -> Self {
        match how {
            How::List => Self::List,
            How::OnePly => Self::OnePly,
            How::TwoPly => Self::TwoPly,
        }
    }
}

/// A count that is to be timed.
pub struct Count<'a> {
    /// What a baseline calls it.
    pub name: String,
    pub trees: &'a [PerftTree],
    pub depth: u32,
    pub paths: u64,
    pub how: How,
    pub threads: usize,
}

/// Runs a program at some depth, and gives its time by its own clock, if it told that.
pub type Program<'a> = &'a dyn Fn(u32) -> Result<Option<Duration>>;

/// What a program's time rests on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clock {
    Own,
    /// Ours, less the time of a run at depth 1.
    LessStart,
    /// Ours, since the count is lost in the time that the program takes to start.
    WithStart,
}

/// A program's timing.
pub struct Theirs {
    timing: Timing,
    clock: Clock,
    pub paths: u64,
}

impl Theirs {
    /// The one run that checked the program, which took `elapsed` and said `stated`.
    pub fn once(paths: u64, elapsed: Duration, stated: Option<Duration>) -> Self {
        let clock = if stated.is_some() { Clock::Own } else { Clock::WithStart };
        let time = stated.unwrap_or(elapsed).min(LONGEST_STATED);
        Self { timing: Timing::once(time), clock, paths }
    }

    /// Takes the start off, if what is left stands well clear of the noise.
    fn less_start(self, start: &Timing) -> Self {
        let error = |timing: &Timing| timing.seconds * timing.spread.unwrap_or_default();
        let (mut timing, start_error) = (self.timing, error(start));
        let error = error(&timing) + start_error;
        timing.seconds -= start.seconds;
        timing.spread = timing.spread.map(|_| error / timing.seconds);
        let is_clear = timing.seconds > error.max(4.0 * start_error).max(start.seconds / 4.0);
        if is_clear { Self { timing, clock: Clock::LessStart, ..self } } else { self }
    }

    /// How many times as fast ours is, if the program's time is that of its counting.
    fn ratio(&self, ours: &Timing) -> Option<f64> {
        let is_known = self.clock != Clock::WithStart && self.timing.seconds > 0.0;
        is_known.then(|| self.timing.seconds / ours.seconds)
    }

    fn json(&self, ours: &Timing) -> Value {
        let mut object = timing::json(&self.timing, self.paths);
        object["count"] = self.paths.into();
        object["ratio"] = self.ratio(ours).into();
        object["clock"] = json!(match self.clock {
            Clock::Own => "own",
            Clock::LessStart => "less-start",
            Clock::WithStart => "with-start",
        });
        object
    }

    fn text(&self) -> String {
        let clock = match self.clock {
            Clock::Own => "by its own clock",
            Clock::LessStart => "its start left out",
            Clock::WithStart => "its start included",
        };
        let Self { timing, paths, .. } = self;
        let rate = grouped(timing.per_second(*paths));
        format!("{paths} paths in {timing}, {rate} paths a second, {clock}")
    }
}

/// A count with its timings.
pub struct Timed<'a> {
    pub count: &'a Count<'a>,
    pub ours: Timing,
    pub theirs: Option<Theirs>,
    pub judgement: Option<Judgement>,
}

impl Count<'_> {
    /// Times ours alone. A count that has just taken `first` is not repeated if that was long.
    pub fn time(&self, first: Option<Duration>, timer: &mut Timer) -> Result<Timed<'_>> {
        let mut ours = self.ours(first, timer.budget)?;
        let (ours, judgement) = timer.measure(&mut |turns| {
            let timing = turns(&mut [&mut ours])?[0];
            Ok((self.measurement("ours", &timing), timing))
        })?;
        Ok(Timed { count: self, ours, theirs: None, judgement })
    }

    /// Times ours and a program by turns, after one run of each. A baseline keeps the program's
    /// time, since that is the one that its author can change.
    pub fn time_beside(
        &self,
        program: Program,
        (our_first, their_first): (Option<Duration>, &Theirs),
        timer: &mut Timer,
    ) -> Result<Timed<'_>> {
        let mut ours = self.ours(our_first, timer.budget)?;
        let run = |depth, runs| {
            let once = |_| {
                let began = Instant::now();
                let stated = program(depth)?.filter(|_| their_first.clock == Clock::Own);
                Ok(stated.map_or_else(|| began.elapsed(), |time| time.min(LONGEST_STATED)))
            };
            (0..runs).map(once).sum::<Result<Duration>>()
        };
        let first = Some(their_first.timing.duration());
        let mut theirs = beginning_with(first, timer.budget, |runs| run(self.depth, runs));
        let has_baseline = timer.has_baseline();
        let ((ours, theirs), judgement) = timer.measure(&mut |turns: Turns| {
            let timings = if their_first.clock == Clock::Own || self.depth == 1 {
                turns(&mut [&mut ours, &mut theirs])?
            } else {
                turns(&mut [&mut ours, &mut theirs, &mut |runs| run(1, runs)])?
            };
            let mut theirs = Theirs { timing: timings[1], ..*their_first };
            if let Some(start) = timings.get(2) {
                theirs = theirs.less_start(start);
            }
            ensure!(!has_baseline || theirs.ratio(&timings[0]).is_some(), TOO_QUICK);
            Ok((self.measurement("yours", &theirs.timing), (timings[0], theirs)))
        })?;
        Ok(Timed { count: self, ours, theirs: Some(theirs), judgement })
    }

    fn ours(
        &self,
        first: Option<Duration>,
        budget: Duration,
    ) -> Result<impl FnMut(u64) -> Result<Duration>> {
        let count =
            PerftTree::repeater(self.trees, self.depth, self.how.into(), self.busy_threads())?;
        let first = first.filter(|&first| first >= DWARFS_SET_UP);
        Ok(beginning_with(first, budget, move |runs| Ok(count(runs))))
    }

    /// The plies that are counted in one go cannot be shared out.
    fn busy_threads(&self) -> usize {
        let together = if matches!(self.how, How::TwoPly) { 2 } else { 1 };
        if self.depth > together { self.threads } else { 1 }
    }

    fn counting(&self) -> Option<String> {
        self.how.to_possible_value().map(|how| how.get_name().to_owned())
    }

    fn measurement(&self, generator: &str, timing: &Timing) -> Measurement {
        let positions: Vec<_> = self.trees.iter().map(|tree| tree.texts().0).collect();
        let work = json!({
            "generator": generator,
            "position": match &positions[..] {
                [only] => only.clone(),
                all => format!("{:016x}", digest(all.join("\n").as_bytes())),
            },
            "depth": self.depth,
            "count": self.paths,
            "counting": self.counting(),
            "threads": self.busy_threads(),
        });
        Measurement::new(self.name.clone(), &work, timing)
    }
}

/// Work whose first run has been made already. That run is used if it was too long to need warming.
fn beginning_with(
    first: Option<Duration>,
    budget: Duration,
    work: impl Fn(u64) -> Result<Duration>,
) -> impl FnMut(u64) -> Result<Duration> {
    let mut first = first.filter(|&first| first >= budget / 4);
    move |runs| first.take().map_or_else(|| work(runs), Ok)
}

impl Timed<'_> {
    pub fn json(&self) -> Value {
        let Self { count, ours, theirs, judgement } = self;
        let mut object = timing::json(ours, count.paths);
        object["depth"] = count.depth.into();
        object["count"] = count.paths.into();
        object["counting"] = count.counting().into();
        object["threads"] = count.busy_threads().into();
        object["vector_path"] = VectorPath::active().to_string().into();
        if let Some(theirs) = theirs {
            object["against"] = theirs.json(ours);
        }
        object["baseline"] = json!(judgement);
        object
    }

    /// Our rate, and how it came about.
    pub fn our_rate(&self) -> String {
        let Self { count, ours, .. } = self;
        format!(
            "{ours}, {} paths a second, {}, {}, vector path {}",
            grouped(ours.per_second(count.paths)),
            Counting::from(count.how),
            counted(count.busy_threads(), "thread"),
            VectorPath::active(),
        )
    }

    /// A line for each generator.
    pub fn both_rates(&self) -> String {
        let theirs = self.theirs.as_ref().map(Theirs::text).unwrap_or_default();
        format!("Ours:   {} paths in {}\nYours:  {theirs}", self.count.paths, self.our_rate())
    }

    /// Which generator is the faster, and how the program stands to its baseline.
    pub fn conclusion(&self) -> String {
        let faster = match self.theirs.as_ref().and_then(|theirs| theirs.ratio(&self.ours)) {
            Some(ratio) if ratio < 1.0 => format!("Yours is {:.2} times as fast.", 1.0 / ratio),
            Some(ratio) => format!("Ours is {ratio:.2} times as fast."),
            None => format!("{}.", capitalised(TOO_QUICK)),
        };
        match &self.judgement {
            Some(judgement) => format!("{faster}\n{judgement}"),
            None => faster,
        }
    }
}
