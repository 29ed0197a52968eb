//! A player's parameters, and which of them are tuned.

use tilewright_engine::{Parameter, Parameters};

use crate::error::Error;
use crate::options::Options;
use crate::selection::tuned_among;

/// A start of more parameters than this is known by a digest, and not by their values.
const MOST_LISTED: usize = 12;

/// Options that say what a player may spend or how it is run, where more would simply be better.
const RESOURCES: &[&str] = &[
    "hash",
    "threads",
    "multipv",
    "level",
    "seed",
    "skilllevel",
    "moveoverhead",
    "ucielo",
    "nodestime",
    "depth",
    "maxdepth",
    "searchdepth",
    "timelimit",
];

fn is_resource(name: &str) -> bool {
    RESOURCES.contains(&name.replace([' ', '_'], "").to_lowercase().as_str())
}

/// What is tuned by play.
#[derive(Clone, Debug)]
pub struct Tunable {
    /// Tells it from other players. A folder stores it.
    pub(crate) kind: String,
    /// Tells its start from others, if the parameters are not all of it.
    pub(crate) fingerprint: Option<String>,
    pub(crate) start: Parameters,
    /// Those that are tuned unless `only` names others.
    pub(crate) tuned_by_default: Vec<String>,
    /// The resources that are part of the result, even if they are not tuned.
    pub(crate) kept: Vec<String>,
}

impl Tunable {
    /// The player of this name, which starts with these parameters. Those that are named like a
    /// program's resources, such as `Hash` and `Threads`, are tuned only if `only` names them.
    pub fn new(name: &str, start: Parameters) -> Self {
        let tuned_by_default =
            start.names().into_iter().filter(|name| !is_resource(name)).collect();
        Self { kind: name.to_owned(), fingerprint: None, start, tuned_by_default, kept: Vec::new() }
    }

    /// Keeps these parameters in the result, even if they are named like resources. Give those that
    /// were set, so that the result's file describes the player that was tested.
    #[must_use]
    pub fn keeping(self, names: Vec<String>) -> Self {
        Self { kept: names, ..self }
    }

    /// Has only these parameters tuned, unless `only` names others.
    #[must_use]
    pub fn tuned_by_default(mut self, names: &[String]) -> Self {
        self.tuned_by_default.retain(|name| names.contains(name));
        self
    }

    /// The start without the resources that nobody has chosen, which a result should not fix.
    pub(super) fn start_of(&self, tuned: &[Parameter]) -> Parameters {
        let is_kept = |name: &str| self.kept.iter().any(|kept| kept.eq_ignore_ascii_case(name));
        let is_shown =
            |it: &&Parameter| !is_resource(&it.name) || is_kept(&it.name) || tuned.contains(it);
        self.start.as_slice().iter().filter(is_shown).cloned().collect()
    }

    /// What a folder knows the start by.
    pub(super) fn fingerprint_of(&self, tuned: &[Parameter]) -> String {
        let settings: Vec<_> =
            tuned.iter().map(|it| format!("{}={}", it.name, it.text())).collect();
        let listed = settings.join(",");
        match &self.fingerprint {
            Some(fingerprint) => fingerprint.clone(),
            None if tuned.len() <= MOST_LISTED => listed,
            None => format!("parameters {:016x}", tilewright_engine::digest(listed.as_bytes())),
        }
    }

    /// The parameters that are tuned.
    pub(super) fn select(&self, options: &Options) -> Result<Vec<Parameter>, Error> {
        self.start.check()?;
        let is_wanted =
            |it: &Parameter| !options.only.is_empty() || self.tuned_by_default.contains(&it.name);
        let is_free = tuned_among(&options.only, &options.freeze, &self.start.names())?;
        let marked = self.start.as_slice().iter().zip(is_free);
        let tuned = marked.filter(|&(it, is_tuned)| is_tuned && is_wanted(it) && it.min < it.max);
        let tuned: Vec<_> = tuned.map(|(parameter, _)| parameter.clone()).collect();
        if tuned.is_empty() {
            return Err(Error::Data(
                "there is nothing to tune: the player has no parameters, terms or numeric options \
                 that are free to change",
            ));
        }
        Ok(tuned)
    }
}
