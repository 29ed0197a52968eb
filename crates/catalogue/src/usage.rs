//! What a game adds to the command line: flags of its own, and help.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

/// What a [`Flag`] is for. That decides which verbs have it, and who gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagFor {
    /// What the game begins with. It goes to [`Formats::with_deal`](crate::Formats::with_deal).
    Deal,
    /// What a bare board leaves unsaid. It goes to
    /// [`Formats::read_position`](crate::Formats::read_position).
    BareBoard,
    /// What `perft` counts. It goes to the function of [`perft`](crate::Registration::perft).
    Perft,
    /// How `engine` speaks the protocol of this name. It goes to the
    /// [`EngineOptions`](crate::any::EngineOptions).
    Protocol(&'static str),
}

/// An option of the command line that a game adds, with [`Registration::flag`](crate::Registration::flag).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flag {
    /// What it is for.
    pub purpose: FlagFor,
    /// Its name, without the two dashes.
    pub name: &'static str,
    /// What the help calls its value, if it takes one.
    pub value: Option<&'static str>,
    /// Its line in the help, which follows the name of the game or the protocol.
    pub help: &'static str,
}

impl Flag {
    /// The option `--name VALUE`.
    pub fn new(
        purpose: FlagFor,
        name: &'static str,
        value: &'static str,
        help: &'static str,
    ) -> Self {
        Self { purpose, name, value: Some(value), help }
    }

    /// The option `--name`, which takes no value.
    pub fn switch(purpose: FlagFor, name: &'static str, help: &'static str) -> Self {
        Self { purpose, name, value: None, help }
    }
}

/// The flags that were given, with their values. It displays as their names.
///
/// ```
/// use tilewright_tool::Flags;
///
/// let flags = Flags::default().with("stones", Some("4")).with("pits", Some("many"));
/// assert_eq!(flags.parse::<u8>("stones")?, Some(4));
/// assert_eq!(flags.parse::<u8>("rows")?, None);
/// assert_eq!(flags.parse::<u8>("pits").unwrap_err().to_string(), "--pits");
/// # Ok::<(), tilewright_tool::anyhow::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Flags(Vec<(String, String)>);

impl Flags {
    /// Adds a flag, unless its value is `None`.
    #[must_use]
    pub fn with(mut self, name: &str, value: Option<impl ToString>) -> Self {
        self.0.extend(value.map(|value| (name.to_owned(), value.to_string())));
        self
    }

    /// Whether none was given.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether this one was given.
    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// A flag's value, if it was given.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(given, _)| given == name).map(|(_, value)| value.as_str())
    }

    /// The same, parsed. The error names the flag.
    pub fn parse<T>(&self, name: &str) -> Result<Option<T>>
    where
        T: FromStr<Err: Error + Send + Sync + 'static>,
    {
        self.get(name).map(str::parse).transpose().with_context(|| format!("--{name}"))
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.0.iter().map(|(name, _)| format!("--{name}")).collect();
        f.write_str(&names.join(" and "))
    }
}

/// A command line in a verb's help.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// What is piped into it, as `printf` takes it.
    pub input: Option<&'static str>,
    /// The verb.
    pub verb: &'static str,
    /// What follows the game's name.
    pub arguments: &'static str,
}

/// All that a game adds to the command line.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Its flags.
    pub flags: Vec<Flag>,
    /// Sentences for the help, each after its verb.
    pub notes: Vec<(&'static str, &'static str)>,
    /// Its examples.
    pub examples: Vec<Example>,
}
