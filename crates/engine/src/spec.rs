//! A player's name and options, as one word.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;

use crate::parameters::read_settings;
use crate::{Budget, WeightsError, parse_clock, parse_duration};

const MAX_HASH_MEGABYTES: usize = 1 << 16;

/// Marks a player's own option that has the name of one of ours.
const OWN_PREFIX: &str = "option.";

/// A player and its options, written like `mobility:weights=my.toml,nodes=20000`. An outside
/// program is written `cmd:COMMAND LINE`, or with options `cmd[time=1s]:COMMAND LINE`.
///
/// An option that is not among [`OPTIONS`](Self::OPTIONS) is the player's own: a parameter, or
/// anything that a program offers. `option.depth=3` sets one that has the name of one of ours.
///
/// ```
/// let spec: tilewright::PlayerSpec = "plain:depth=3,hash=64".parse()?;
/// assert_eq!((spec.name.as_str(), spec.budget.depth), ("plain", Some(3)));
/// # Ok::<(), tilewright::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerSpec {
    /// Which player. A program's name is its whole spec, as it was written.
    pub name: String,
    /// The option `name`: what records and reports call the player, in place of its spec.
    pub label: Option<String>,
    /// The options `time`, `clock`, `nodes` and `depth`. Whoever asks for a move applies them.
    pub budget: Budget,
    /// Threads for one search.
    pub threads: Option<usize>,
    /// The table's size in megabytes.
    pub hash: Option<usize>,
    /// A weights file. What it leaves out [stays as the player has it](crate::Weights::with_file).
    pub weights: Option<PathBuf>,
    /// Strength, from 1 to 9, in place of full strength.
    pub level: Option<u32>,
    /// The seed of the player's random choices.
    pub seed: Option<u64>,
    /// The file of a [`Book`](crate::Book) to open from. A program's `book` is its own option.
    pub book: Option<PathBuf>,
    /// Whether it [thinks on its opponent's time](crate::Pondering).
    pub ponder: bool,
    /// The command line of an outside program.
    pub command: Option<String>,
    /// The protocol in which that program is asked, where the game has several.
    pub protocol: Option<String>,
    /// A file of lines `name = value`, which set the player's parameters.
    pub parameters: Option<PathBuf>,
    /// The player's own options, each with its value. They overrule that file.
    pub options: Vec<(String, String)>,
}

/// Why text is no [`PlayerSpec`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// There is nothing before the colon.
    #[error("the player has no name")]
    NoName,
    /// A program's spec has no place for its command line.
    #[error("expected cmd:COMMAND or cmd[OPTIONS]:COMMAND")]
    NoCommand,
    /// This option has no `=`.
    #[error("player option {0:?} needs a value, as in nodes=20000")]
    NoValue(String),
    /// An option's value is wrong.
    #[error("player option {option}={value}: {cause}")]
    BadValue {
        /// The option.
        option: String,
        /// Its value.
        value: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl PlayerSpec {
    /// The options that every spec takes.
    pub const OPTIONS: &[&str] = &[
        "time",
        "clock",
        "nodes",
        "depth",
        "threads",
        "hash",
        "weights",
        "parameters",
        "level",
        "seed",
        "book",
        "ponder",
        "name",
    ];

    /// This player, with no options.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.trim().to_ascii_lowercase(),
            label: None,
            budget: Budget::default(),
            threads: None,
            hash: None,
            weights: None,
            level: None,
            seed: None,
            book: None,
            ponder: false,
            command: None,
            protocol: None,
            parameters: None,
            options: Vec::new(),
        }
    }

    /// Whether it names an outside program.
    pub fn is_program(&self) -> bool {
        self.command.is_some()
    }

    /// What records and reports call the player: its option `name`, or else the whole spec.
    pub fn display_name(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.to_string())
    }

    /// Sets one option from text.
    ///
    /// # Errors
    ///
    /// Its value is wrong; then nothing changes. The player's own options are checked when it is
    /// built.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), SpecError> {
        let written = option.trim();
        let (option, value) = (written.to_ascii_lowercase(), value.trim());
        let bad = |cause: &dyn fmt::Display| SpecError::BadValue {
            option: option.clone(),
            value: value.to_owned(),
            cause: cause.to_string(),
        };
        let not_a_count = |_| bad(&"expected a whole number from 1 up");
        match option.as_str() {
            "time" => self.budget.time = Some(parse_duration(value).map_err(|e| bad(&e))?),
            "clock" => self.budget.clock = Some(parse_clock(value).map_err(|e| bad(&e))?),
            "nodes" => {
                self.budget.nodes = Some(value.parse().map(NonZeroU64::get).map_err(not_a_count)?);
            }
            "depth" => {
                self.budget.depth = Some(value.parse().map(NonZeroU32::get).map_err(not_a_count)?);
            }
            "threads" => {
                self.threads = Some(value.parse().map(NonZeroUsize::get).map_err(not_a_count)?);
            }
            "hash" => match value.parse() {
                Ok(megabytes @ 0..=MAX_HASH_MEGABYTES) => self.hash = Some(megabytes),
                _ => return Err(bad(&format!("expected 0 to {MAX_HASH_MEGABYTES} megabytes"))),
            },
            "weights" | "parameters" if value.is_empty() => {
                return Err(bad(&"expected a file name"));
            }
            "parameters" => self.parameters = Some(value.into()),
            "weights" => self.weights = Some(value.into()),
            "level" => match value.parse() {
                Ok(level @ 1..=9) => self.level = Some(level),
                _ => return Err(bad(&"expected a level from 1 to 9")),
            },
            "seed" => self.seed = Some(value.parse().map_err(|_| bad(&"expected a whole number"))?),
            "book" if !self.is_program() => match value {
                // Each thread of a match reads it anew, which standard input would not allow.
                "" | "-" => return Err(bad(&"expected a file name")),
                _ => self.book = Some(value.into()),
            },
            "ponder" => match value.to_ascii_lowercase().parse() {
                Ok(ponder) => self.ponder = ponder,
                Err(_) => return Err(bad(&"expected true or false")),
            },
            "name" if value.is_empty() || value.contains(char::is_control) => {
                return Err(bad(&"expected a name, on one line"));
            }
            "name" => self.label = Some(value.to_owned()),
            "protocol" if self.is_program() => self.protocol = Some(value.to_ascii_lowercase()),
            _ if value.contains(char::is_control) => return Err(bad(&"expected one line")),
            _ if option.starts_with(OWN_PREFIX) => {
                self.set_own(&written[OWN_PREFIX.len()..], value);
            }
            _ => self.set_own(written, value),
        }
        Ok(())
    }

    /// Sets one of the player's own [`options`](Self::options), whatever its name.
    pub fn set_own(&mut self, option: &str, value: &str) {
        self.options.retain(|(name, _)| !name.eq_ignore_ascii_case(option));
        self.options.push((option.to_owned(), value.to_owned()));
    }

    /// What the file of [`parameters`](Self::parameters) sets, and then the player's own options.
    ///
    /// # Errors
    ///
    /// The file cannot be read, or has something other than numbers.
    pub fn settings(&self) -> Result<Vec<(String, String)>, WeightsError> {
        let mut settings = self.parameters.as_deref().map_or(Ok(Vec::new()), read_settings)?;
        settings.extend_from_slice(&self.options);
        Ok(settings)
    }

    /// The spec, written from its options as they now are. `to_string` gives a program's as it was
    /// first written.
    pub fn rewritten(&self) -> String {
        let own = self.options.iter().map(|(name, value)| {
            let mut ours = Self::OPTIONS.iter().chain(&["protocol"]);
            let is_ours = ours.any(|ours| ours.eq_ignore_ascii_case(name));
            format!("{}{name}={value}", if is_ours { OWN_PREFIX } else { "" })
        });
        let options = [
            self.protocol.as_ref().map(|protocol| format!("protocol={protocol}")),
            self.weights.as_ref().map(|path| format!("weights={}", path.display())),
            self.parameters.as_ref().map(|path| format!("parameters={}", path.display())),
            self.level.map(|level| format!("level={level}")),
            (!self.budget.is_empty()).then(|| self.budget.to_string()),
            self.threads.map(|threads| format!("threads={threads}")),
            self.hash.map(|hash| format!("hash={hash}")),
            self.seed.map(|seed| format!("seed={seed}")),
            self.book.as_ref().map(|path| format!("book={}", path.display())),
            self.ponder.then(|| "ponder=true".to_owned()),
            self.label.as_ref().map(|label| format!("name={label}")),
        ];
        let options = options.into_iter().flatten().chain(own).collect::<Vec<_>>().join(",");
        match (&self.command, options.is_empty()) {
            (Some(command), true) => format!("cmd:{command}"),
            (Some(command), false) => format!("cmd[{options}]:{command}"),
            (None, true) => self.name.clone(),
            (None, false) => format!("{}:{options}", self.name),
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let whole = text.trim();
        let (mut spec, options) = if whole.split([':', '[']).next() == Some("cmd") {
            let (options, command) = split_program(whole).ok_or(SpecError::NoCommand)?;
            let (name, command) = (whole.to_owned(), Some(command.to_owned()));
            (Self { name, command, ..Self::named("") }, options)
        } else {
            let (name, options) = text.split_once(':').unwrap_or((text, ""));
            (Self::named(name), options)
        };
        if spec.name.is_empty() {
            return Err(SpecError::NoName);
        }
        for option in options.split(',').filter(|option| !option.trim().is_empty()) {
            let no_value = || SpecError::NoValue(option.to_owned());
            let (option, value) = option.split_once('=').ok_or_else(no_value)?;
            spec.set(option, value)?;
        }
        Ok(spec)
    }
}

/// The options and the command line of a `cmd` spec.
fn split_program(spec: &str) -> Option<(&str, &str)> {
    match spec.strip_prefix("cmd:") {
        Some(command) => Some(("", command)),
        None => spec.strip_prefix("cmd[")?.split_once("]:"),
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_program() { f.pad(&self.name) } else { f.pad(&self.rewritten()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_survives_being_written_and_read() {
        let text = "Default: weights=a b.toml,level=3,time=1.5s,clock=180s+2s,nodes=9,DEPTH=4,\
                    threads=2,hash=8,book=b,ponder=TRUE,seed=0,name=My Bot,Lead=2.5,option.Depth=7,parameters=p.toml,";
        let spec: PlayerSpec = text.parse().unwrap();
        assert_eq!(spec.budget.time.unwrap().as_millis(), 1500);
        assert_eq!(spec.options[1], ("Depth".to_owned(), "7".to_owned()));
        assert_eq!(spec.display_name(), "My Bot");
        assert_eq!(spec.to_string().parse(), Ok(spec));
    }

    #[test]
    fn a_program_keeps_its_text() {
        let text = "cmd[depth=2,protocol=GTP]:./Bot --at a:b,c";
        let spec: PlayerSpec = text.parse().unwrap();
        assert_eq!(spec.command.as_deref(), Some("./Bot --at a:b,c"));
        assert_eq!((spec.budget.depth, spec.protocol.as_deref()), (Some(2), Some("gtp")));
        assert_eq!(spec.to_string(), text);
    }

    #[test]
    fn an_error_names_the_option() {
        for (text, named) in [
            ("plain:nodes=0", "nodes=0"),
            ("plain:time=5", "time=5"),
            ("plain:clock=1s+x", "\"x\""),
            ("plain:level=10", "1 to 9"),
            ("plain:ponder=1", "true or false"),
            ("plain:name=", "expected a name"),
            ("plain:hash", "\"hash\" needs a value"),
            ("cmd[Style=a\nquit]:bot", "one line"),
            ("cmd[depth=1:bot", "expected cmd:"),
            (":depth=1", "no name"),
        ] {
            let message = text.parse::<PlayerSpec>().unwrap_err().to_string();
            assert!(message.contains(named), "{message}");
        }
    }
}
