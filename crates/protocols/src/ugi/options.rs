//! The options that `ugi` lists and `setoption` changes.

use std::ops::RangeInclusive;

use tilewright_engine::PlayerSpec;

use super::go::quoted;

const HASH_MEGABYTES: RangeInclusive<usize> = 0..=65_536;
/// The table that a player has unless its spec says otherwise.
const DEFAULT_HASH: usize = 16;
const THREADS: RangeInclusive<usize> = 1..=1024;
const LINES: RangeInclusive<usize> = 1..=256;
/// Level 0 is full strength.
const LEVELS: RangeInclusive<usize> = 0..=9;
/// How the protocol writes an empty string.
const EMPTY: &str = "<empty>";

/// Who plays, and how many lines it shows.
#[derive(Clone)]
pub(super) struct Options {
    pub spec: PlayerSpec,
    pub lines: usize,
}

impl Options {
    /// The `option` lines, with the present values as the defaults.
    pub fn listing(&self, players: &[&str]) -> String {
        let spin = |name, value, range: RangeInclusive<usize>| {
            format!(
                "option name {name} type spin default {value} min {} max {}",
                range.start(),
                range.end()
            )
        };
        let spec = &self.spec;
        let weights =
            spec.weights.as_ref().map_or(EMPTY.to_owned(), |path| path.display().to_string());
        [
            spin("hash", spec.hash.unwrap_or(DEFAULT_HASH), HASH_MEGABYTES),
            spin("threads", spec.threads.unwrap_or(1), THREADS),
            spin("multipv", self.lines, LINES),
            format!(
                "option name player type combo default {} var {}",
                spec.name,
                players.join(" var ")
            ),
            format!("option name weights type string default {weights}"),
            spin("level", spec.level.unwrap_or(0) as usize, LEVELS),
            format!("option name seed type string default {}", spec.seed.unwrap_or(0)),
        ]
        .join("\n")
    }

    /// These options with one changed, or what is wrong with the change.
    pub fn with(&self, name: &str, value: &str) -> Result<Self, String> {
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
        let Self { mut spec, mut lines } = self.clone();
        match name {
            "hash" => spec.hash = Some(number(HASH_MEGABYTES)?),
            "threads" => spec.threads = Some(number(THREADS)?),
            "multipv" => lines = number(LINES)?,
            "player" => spec.name = value.to_ascii_lowercase(),
            "weights" if value == "-" => return Err("weights must come from a file".to_owned()),
            "weights" => spec.weights = (!matches!(value, "" | EMPTY)).then(|| value.into()),
            "level" => spec.level = Some(number(LEVELS)? as u32).filter(|&level| level > 0),
            "seed" => spec.set(name, value).map_err(|error| error.to_string())?,
            _ => return Err(format!("unknown option {}", quoted(name))),
        }
        Ok(Self { spec, lines })
    }
}
