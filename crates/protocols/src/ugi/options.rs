//! The options that `ugi` lists and `setoption` changes.

use std::ops::RangeInclusive;

use tilewright_engine::phrases::some_of;
use tilewright_engine::{Parameter, Parameters, PlayerSpec};

use super::go::quoted;
use crate::Dialect;

const HASH_MEGABYTES: RangeInclusive<usize> = 0..=65_536;
/// The table that a player has unless its spec says otherwise.
const DEFAULT_HASH: usize = 16;
const THREADS: RangeInclusive<usize> = 1..=1024;
const LINES: RangeInclusive<usize> = 1..=256;
/// Level 0 is full strength.
const LEVELS: RangeInclusive<usize> = 0..=9;
/// An evaluation may have more terms than a client would read. All can be set even so.
const MOST_LISTED: usize = 1_000;
pub(super) const OURS: [&str; 9] =
    ["hash", "threads", "multipv", "player", "weights", "level", "seed", "book", "ponder"];
/// How the protocol writes an empty string.
const EMPTY: &str = "<empty>";

/// Who plays, and how many lines it shows.
#[derive(Clone)]
pub(super) struct Options {
    pub spec: PlayerSpec,
    pub lines: usize,
    /// Whether the client may have it ponder. It never does so unasked, so this is not in `spec`.
    pub ponder: bool,
}

impl Options {
    pub fn new(mut spec: PlayerSpec) -> Self {
        Self { ponder: std::mem::take(&mut spec.ponder), spec, lines: 1 }
    }

    /// The `option` lines, with the present values as the defaults.
    pub fn listing(&self, players: &[&str], parameters: &Parameters, dialect: Dialect) -> String {
        let spin = |name, value, range: RangeInclusive<usize>| {
            format!(
                "option name {name} type spin default {value} min {} max {}",
                range.start(),
                range.end()
            )
        };
        let spec = &self.spec;
        let [weights, book] = [&spec.weights, &spec.book]
            .map(|path| path.as_ref().map_or(EMPTY.to_owned(), |path| path.display().to_string()));
        // Runners of the older dialects look for these names as they are usually written.
        let [hash, threads, multipv] = match dialect {
            Dialect::Ugi => ["hash", "threads", "multipv"],
            _ => ["Hash", "Threads", "MultiPV"],
        };
        let ours = [
            spin(hash, spec.hash.unwrap_or(DEFAULT_HASH), HASH_MEGABYTES),
            spin(threads, spec.threads.unwrap_or(1), THREADS),
            spin(multipv, self.lines, LINES),
            format!(
                "option name player type combo default {} var {}",
                spec.name,
                players.join(" var ")
            ),
            format!("option name weights type string default {weights}"),
            spin("level", spec.level.unwrap_or(0) as usize, LEVELS),
            format!("option name seed type string default {}", spec.seed.unwrap_or(0)),
            format!("option name book type string default {book}"),
            format!("option name Ponder type check default {}", self.ponder),
        ];
        let is_free = |own: &&Parameter| !OURS.contains(&own.name.to_lowercase().as_str());
        let own = parameters
            .as_slice()
            .iter()
            .filter(is_free)
            .take(MOST_LISTED)
            .map(|own| offer(own, dialect));
        ours.into_iter().chain(own).collect::<Vec<_>>().join("\n")
    }

    /// These options with one changed, or what is wrong with the change.
    pub fn with(&self, name: &str, value: &str, parameters: &Parameters) -> Result<Self, String> {
        let number = |range: RangeInclusive<usize>| {
            value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                format!(
                    "{name} must be from {} to {}, not {}",
                    range.start(),
                    range.end(),
                    quoted(value)
                )
            })
        };
        let Self { mut spec, mut lines, mut ponder } = self.clone();
        match name {
            "hash" => spec.hash = Some(number(HASH_MEGABYTES)?),
            "threads" => spec.threads = Some(number(THREADS)?),
            "multipv" => lines = number(LINES)?,
            "player" if spec.name.eq_ignore_ascii_case(value) => {}
            "player" => {
                (spec.name, spec.parameters) = (value.to_ascii_lowercase(), None);
                spec.options.clear();
            }
            "weights" if value == "-" => return Err("weights must come from a file".to_owned()),
            "weights" => spec.weights = (!matches!(value, "" | EMPTY)).then(|| value.into()),
            "level" => spec.level = Some(number(LEVELS)? as u32).filter(|&level| level > 0),
            "book" if matches!(value, "" | EMPTY) => spec.book = None,
            "ponder" => {
                spec.set(name, value).map_err(|error| error.to_string())?;
                ponder = std::mem::take(&mut spec.ponder);
            }
            "seed" | "book" => spec.set(name, value).map_err(|error| error.to_string())?,
            _ => {
                let known = [OURS.map(str::to_owned).to_vec(), parameters.names()].concat();
                let known = some_of(&known);
                return Err(format!("unknown option {}; the options are {known}", quoted(name)));
            }
        }
        Ok(Self { spec, lines, ponder })
    }
}

/// A `spin` holds only whole numbers. Fractions go as strings, unless there is a range to tell of
/// and the dialect is UGI: the others have no `float`.
fn offer(parameter: &Parameter, dialect: Dialect) -> String {
    let Parameter { name, min, max, .. } = parameter;
    let has_range = parameter.is_whole || dialect == Dialect::Ugi;
    let ends =
        [("min", min), ("max", max)].into_iter().filter(|(_, end)| has_range && end.is_finite());
    let range = ends.map(|(keyword, end)| format!(" {keyword} {end}")).collect::<Vec<_>>().concat();
    let kind = match (parameter.is_whole, range.is_empty()) {
        (true, _) => "spin",
        (false, true) => "string",
        (false, false) => "float",
    };
    format!("option name {name} type {kind} default {}{range}", parameter.text())
}
