//! `builds.json`: which builds of the players played which of a match folder's games.
//!
//! Only the games of the latest builds are counted. The others stay in the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ahash::HashSet;
use serde::{Deserialize, Serialize};
use tilewright_engine::phrases::counted;
use tilewright_engine::{digest, text};

use crate::folder::GAMES_FILE;
use crate::lines::{Format, LINE_LIMIT};
use crate::{Error, Lines};

const BUILDS_FILE: &str = "builds.json";

const FORMAT: Format = Format { name: "tilewright-builds", version: 1 };

pub(crate) const ADVICE: &str =
    "if the builds play alike, say so with --same-builds (in Python, same_builds=True)";

/// For each entrant, the digests of builds that count as one. It has none if they are unknown.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BuildDigests(Vec<BTreeSet<String>>);

impl BuildDigests {
    pub fn new(digests: impl Iterator<Item = u64>) -> Self {
        Self(digests.map(|digest| BTreeSet::from([format!("{digest:016x}")])).collect())
    }

    /// The name of the first player that has another build in `other`.
    pub fn changed<'a>(&self, other: &Self, names: &'a [String]) -> Option<&'a String> {
        let mut players = self.0.iter().zip(&other.0).zip(names);
        let changed = players.find(|((own, other), _)| are_other_builds(own, other));
        changed.map(|(_, name)| name)
    }

    pub fn include(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.extend(other.iter().cloned());
        }
    }
}

/// Whether two sets of a player's digests are not known to be of one build.
pub(crate) fn are_other_builds(own: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    own != other && own.is_disjoint(other)
}

/// Consecutive lines of the games file.
#[derive(Serialize, Deserialize)]
struct Period {
    /// Counted from 0.
    first_line: usize,
    builds: BuildDigests,
    /// Whether several builds played, and nothing says which played which game.
    is_mixed: bool,
}

#[derive(Deserialize)]
struct Stored {
    periods: Vec<Period>,
}

/// The history of one folder's builds.
pub(crate) struct Builds {
    folder: PathBuf,
    names: Vec<String>,
    periods: Vec<Period>,
    lines: usize,
    /// The lines that differ.
    pub games: usize,
}

impl Builds {
    /// Reads the history of the games that are now in the folder, by the players with these names.
    pub fn read(folder: &Path, names: &[String]) -> Result<Self, Error> {
        let (mut lines, mut distinct) = (0, HashSet::default());
        for line in Lines::open([folder.join(GAMES_FILE)])? {
            distinct.insert(digest(line?.text().as_bytes()));
            lines += 1;
        }
        let path = folder.join(BUILDS_FILE);
        let json = if path.exists() { text::read(&path, LINE_LIMIT)? } else { "{}".to_owned() };
        let mut periods = parse(&json, names).map_err(|cause| Error::Folder { path, cause })?;
        periods.retain(|period| period.first_line < lines);
        let (folder, names) = (folder.to_owned(), names.to_vec());
        Ok(Self { folder, names, periods, lines, games: distinct.len() })
    }

    pub fn write(&self) -> Result<(), Error> {
        let Format { name, version } = FORMAT;
        let json = serde_json::json!({"format": name, "version": version, "periods": self.periods});
        let path = self.folder.join(BUILDS_FILE);
        text::replace(&path, format!("{json:#}\n").as_bytes()).map_err(Error::io(&path))
    }

    /// The builds whose games count, unless there are no games.
    pub fn latest(&self) -> Option<&BuildDigests> {
        self.periods.last().map(|period| &period.builds)
    }

    /// Those of one entrant.
    pub fn latest_of(&self, entrant: usize) -> BTreeSet<String> {
        self.latest().and_then(|builds| builds.0.get(entrant)).cloned().unwrap_or_default()
    }

    /// Notes that these builds play from now on.
    pub fn begin(&mut self, mut builds: BuildDigests) {
        let same = self.periods.iter().rfind(|period| self.is_played_by(period, &builds));
        if let Some(period) = same {
            builds.include(&period.builds);
        }
        self.periods.push(Period { first_line: self.lines, builds, is_mixed: false });
    }

    /// Takes the user's word that all the builds play alike.
    pub fn unite(&mut self) {
        let Some(Period { mut builds, .. }) = self.periods.pop() else { return };
        self.periods.iter().for_each(|period| builds.include(&period.builds));
        self.periods = vec![Period { first_line: 0, builds, is_mixed: false }];
    }

    /// Whether the game on this line, from 0, was played by the latest builds.
    pub fn counts(&self, line: usize) -> bool {
        let begun = self.periods.partition_point(|period| period.first_line <= line);
        let (Some(period), Some(latest)) = (self.periods[..begun].last(), self.latest()) else {
            return false;
        };
        begun == self.periods.len() || self.is_played_by(period, latest)
    }

    /// Whether the games that count are of one build for each player.
    pub fn can_be_rated(&self) -> bool {
        self.periods.last().is_none_or(|period| !period.is_mixed)
    }

    /// Says which games are left out of the rating, if any are.
    pub fn caveat(&self) -> Option<String> {
        let folder = self.folder.display();
        if !self.can_be_rated() {
            return Some(format!("the games in {folder} mix builds, and are not rated; {ADVICE}"));
        }
        let latest = self.latest()?;
        let left_out = (0..self.lines).filter(|&line| !self.counts(line)).count();
        let changed = self.periods.iter().find_map(|it| it.builds.changed(latest, &self.names));
        let whose = changed.map_or("a player".to_owned(), |name| format!("`{name}`"));
        (left_out > 0).then(|| {
            let games = counted(left_out, "game");
            format!("this leaves out {games} in {folder} by another build of {whose}; {ADVICE}")
        })
    }

    fn is_played_by(&self, period: &Period, builds: &BuildDigests) -> bool {
        !period.is_mixed && period.builds.changed(builds, &self.names).is_none()
    }
}

/// A file with no `format` lists, under each player's name, the builds that have played.
fn parse(json: &str, names: &[String]) -> Result<Vec<Period>, String> {
    let Ok(by_name) = serde_json::from_str::<BTreeMap<String, BTreeSet<String>>>(json) else {
        return FORMAT.parse(json).map(|Stored { periods }| periods);
    };
    let builds = names.iter().map(|name| by_name.get(name).cloned().unwrap_or_default());
    let is_mixed = by_name.values().any(|builds| builds.len() > 1);
    Ok(vec![Period { first_line: 0, builds: BuildDigests(builds.collect()), is_mixed }])
}
