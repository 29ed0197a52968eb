//! Who can be entered: built-in players, a library user's own, and outside programs.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use tilewright_engine::{
    Budget, Game, Player, PlayerSpec, Players, Roster, SpecError, WeightsError, text,
};
use tilewright_protocols::client::Driver;

use crate::Error;
use crate::any_contest::{AnyPlayer, erase_player};
use crate::seeds::digest;

const WEIGHTS_LIMIT: u64 = 1 << 30;

type Warn<'a> = &'a mut dyn FnMut(String);
type Factory = dyn Fn(Warn) -> Result<Box<dyn AnyPlayer>, String> + Send + Sync;

/// A named recipe for a player. Each thread of a run builds its own player from it, once.
///
/// ```
/// use tilewright::search::Searcher;
/// use tilewright::tetress::Position;
/// use tilewright_arena::Entrant;
///
/// let lead = |position: &Position| i32::from(position.lead());
/// let entrant = Entrant::new("hoarder", move || Box::new(Searcher::new(lead)));
/// assert_eq!(entrant.name(), "hoarder");
/// ```
#[derive(Clone)]
pub struct Entrant<G: Game>(AnyEntrant, PhantomData<fn() -> G>);

/// An [`Entrant`] whose game's type is hidden.
#[derive(Clone)]
#[expect(missing_docs, reason = "see the methods of `Entrant`")]
pub struct AnyEntrant {
    pub name: String,
    /// Its spec, without what a folder keeps apart: the name, the limits and the files.
    pub(crate) spec: Option<String>,
    pub(crate) budget: Budget,
    pub fingerprint: Option<String>,
    pub(crate) weights: Option<PathBuf>,
    pub(crate) ponders: bool,
    pub(crate) kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    InProcess(Arc<Factory>),
    Program(Launch),
}

/// How to start an outside program and talk to it.
#[derive(Clone)]
pub(crate) struct Launch {
    pub program: String,
    pub arguments: Vec<String>,
    pub options: Vec<(String, String)>,
    pub driver: fn() -> Box<dyn Driver>,
}

impl<G: Game> Entrant<G> {
    /// Enters a player of your own.
    pub fn new(
        name: impl Into<String>,
        factory: impl Fn() -> Box<dyn Player<G>> + Send + Sync + 'static,
    ) -> Self {
        Self::of(AnyEntrant::new(name.into(), move |_| Ok(erase_player(factory()))))
    }

    /// Enters one of the players that the game comes with; see [`listed`](Self::listed).
    ///
    /// # Errors
    ///
    /// Says why the player can't be built.
    pub fn built_in<Home>(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Result<Self, Error>
    where
        G: Roster<Home>,
    {
        Self::listed(&G::players(), spec, warn)
    }

    /// Enters the one of `players` that `spec` describes, with the limits that it gives.
    ///
    /// # Errors
    ///
    /// Says why the player can't be built.
    pub fn listed(
        players: &Players<G>,
        spec: &PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, Error> {
        let (players, recipe) = (players.clone(), spec.clone());
        let entrant = AnyEntrant::new(spec.display_name(), move |warn| {
            players.build(&recipe, warn).map(erase_player).map_err(|cause| cause.to_string())
        });
        // One is built now, so that mistakes and warnings show once, before any game.
        if let Kind::InProcess(factory) = &entrant.kind {
            factory(warn).map_err(|cause| Error::Player { name: entrant.name.clone(), cause })?;
        }
        entrant.with_spec(spec).map(Self::of)
    }

    /// Enters an outside program, given as `cmd:COMMAND LINE` or `cmd[OPTIONS]:COMMAND LINE`.
    ///
    /// The command line is split into words as a shell would, but no shell runs it.
    ///
    /// # Errors
    ///
    /// Names a malformed option or command line. The program is not started yet.
    pub fn program<D: Driver + Default + 'static>(spec: &str) -> Result<Self, Error> {
        let refuse =
            |cause: SpecError| Error::Player { name: spec.into(), cause: cause.to_string() };
        AnyEntrant::program(&spec.parse().map_err(refuse)?, || Box::new(D::default())).map(Self::of)
    }

    /// Gives this player another name in records and reports.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self::of(AnyEntrant { name: name.into(), ..self.0 })
    }

    /// Gives this player limits of its own, in place of the run's.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self::of(AnyEntrant { budget, ..self.0 })
    }

    /// Stands for whatever shapes the player's moves and is not in its name, such as its weights.
    /// A folder is resumed only with the fingerprint that began it.
    #[must_use]
    pub fn fingerprint(self, fingerprint: impl Into<String>) -> Self {
        Self::of(AnyEntrant { fingerprint: Some(fingerprint.into()), ..self.0 })
    }

    /// The name in records and reports.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    fn of(entrant: AnyEntrant) -> Self {
        Self(entrant, PhantomData)
    }
}

impl<G: Game> From<Entrant<G>> for AnyEntrant {
    fn from(entrant: Entrant<G>) -> Self {
        entrant.0
    }
}

#[expect(clippy::missing_errors_doc, reason = "see the methods of `Entrant`")]
impl AnyEntrant {
    /// Enters the players that `factory` builds.
    pub fn new(
        name: String,
        factory: impl Fn(Warn) -> Result<Box<dyn AnyPlayer>, String> + Send + Sync + 'static,
    ) -> Self {
        Self::of_kind(name, Kind::InProcess(Arc::new(factory)))
    }

    /// See [`Entrant::program`].
    pub fn program(spec: &PlayerSpec, driver: fn() -> Box<dyn Driver>) -> Result<Self, Error> {
        let refuse = |cause: &str| Error::Player { name: spec.to_string(), cause: cause.into() };
        let command =
            spec.command.as_ref().ok_or_else(|| refuse(&SpecError::NoCommand.to_string()));
        let mut words = split_command(command?)
            .ok_or_else(|| refuse("a quotation mark is not closed"))?
            .into_iter();
        let launch = Launch {
            program: words.next().ok_or_else(|| refuse("the command is empty"))?,
            arguments: words.collect(),
            options: protocol_options(spec).map_err(|cause| refuse(&cause.to_string()))?,
            driver,
        };
        Self::of_kind(spec.display_name(), Kind::Program(launch)).with_spec(spec)
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.kind, Kind::Program(_))
    }

    fn of_kind(name: String, kind: Kind) -> Self {
        Self {
            name,
            spec: None,
            budget: Budget::default(),
            fingerprint: None,
            weights: None,
            ponders: false,
            kind,
        }
    }

    fn with_spec(mut self, spec: &PlayerSpec) -> Result<Self, Error> {
        let files =
            [("weights", &spec.weights), ("parameters", &spec.parameters), ("book", &spec.book)];
        for (option, path) in files {
            let Some(path) = path else { continue };
            if path.as_os_str() == "-" {
                let cause = format!("each thread reads its {option}, so give a file and not `-`");
                return Err(Error::Player { name: spec.to_string(), cause });
            }
            let mark =
                format!("{option} {:016x}", digest(text::read(path, WEIGHTS_LIMIT)?.as_bytes()));
            self.fingerprint =
                Some(self.fingerprint.map_or(mark.clone(), |it| format!("{it}, {mark}")));
        }
        let mut bare = spec.clone();
        (bare.label, bare.budget, bare.weights) = (None, Budget::default(), None);
        (bare.parameters, bare.book) = (None, None);
        self.spec = Some(bare.rewritten());
        Ok(Self {
            budget: spec.budget,
            weights: spec.weights.clone(),
            ponders: spec.ponder,
            ..self
        })
    }
}

/// Splits a command line into words as a shell would, unless a quotation mark is left open. On
/// Windows a backslash parts a path, and escapes nothing.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(command) } else { shlex::split(command) }
}

fn split_keeping_backslashes(command: &str) -> Option<Vec<String>> {
    // No command line can hold a NUL, so it can stand in for them.
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let words = split_keeping_backslashes(r#"C:\bots\bot.exe "C:\My Bots\" '\\host\x'"#);
    assert_eq!(words.unwrap(), [r"C:\bots\bot.exe", r"C:\My Bots\", r"\\host\x"]);
}

/// The options that are the program's to apply, since they are not limits.
fn protocol_options(spec: &PlayerSpec) -> Result<Vec<(String, String)>, WeightsError> {
    let options = [
        ("protocol", spec.protocol.clone()),
        ("threads", spec.threads.map(|threads| threads.to_string())),
        ("hash", spec.hash.map(|megabytes| megabytes.to_string())),
        ("weights", spec.weights.as_ref().map(|path| path.display().to_string())),
        ("level", spec.level.map(|level| level.to_string())),
        ("seed", spec.seed.map(|seed| seed.to_string())),
        ("ponder", spec.ponder.then(|| "true".to_owned())),
    ];
    let options = options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let mut options: Vec<_> = options.chain(spec.settings()?).collect();
    // The choice of a player comes before what is set for it.
    options.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("player"));
    Ok(options)
}
