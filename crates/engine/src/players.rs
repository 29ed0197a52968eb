//! Players by name: ours, and any that you add.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::handicap::Handicap;
use crate::player::Built;
use crate::search::SearcherBuilder;
use crate::{Game, PlayerError, PlayerSpec, RandomPlayer, Roster, Weights};

/// The table of an added player, unless its spec gives `hash`.
const MEGABYTES: usize = 16;

type Warn<'a> = &'a mut dyn FnMut(String);
type Factory<G> = Arc<dyn Fn(&PlayerSpec, Warn) -> Built<G> + Send + Sync>;

/// The players that a [`PlayerSpec`] may name. The protocol servers and the arena take them.
///
/// ```
/// use tilewright::search::Limits;
/// use tilewright::{Players, tetress::Position};
///
/// let players = Players::built_in().with("hoarder", |search| {
///     Ok(Box::new(search.build(|position: &Position| i32::from(position.lead()))?))
/// });
/// let mut bot = players.build(&"hoarder:hash=1".parse()?, &mut drop)?;
/// assert!(bot.choose(&Position::default(), &Limits::new().depth(1)).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Players<G: Game> {
    entries: Vec<Entry<G>>,
}

#[derive(Clone)]
struct Entry<G: Game> {
    name: String,
    is_built_in: bool,
    factory: Factory<G>,
}

impl<G: Game> Default for Players<G> {
    fn default() -> Self {
        Self { entries: Vec::new() }.with("random", |_| Ok(Box::new(RandomPlayer::new(0))))
    }
}

// The list never changes once it is built. A server that holds one stays safe to unwind through.
impl<G: Game> UnwindSafe for Players<G> {}
impl<G: Game> RefUnwindSafe for Players<G> {}

impl<G: Game> fmt::Debug for Players<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl<G: Roster> Players<G> {
    /// The game's built-in players.
    pub fn built_in() -> Self {
        let entry = |&name: &&str| Entry {
            name: name.to_owned(),
            is_built_in: true,
            factory: Arc::new(G::player),
        };
        Self { entries: G::PLAYERS.iter().map(entry).collect() }
    }
}

impl<G: Game> Players<G> {
    /// Only the player `random`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a player, in place of any with that name.
    ///
    /// `build` gets the threads and the memory that the spec asks for. The options `level` and
    /// `seed` are applied to what it returns, and `weights` is refused.
    pub fn with(
        self,
        name: &str,
        build: impl Fn(SearcherBuilder) -> Built<G> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, move |spec, _| match spec.weights {
            Some(_) => {
                Err(PlayerError::UnusedOption { name: spec.name.clone(), option: "weights" })
            }
            None => build(spec.search(MEGABYTES)),
        })
    }

    /// Adds a player that takes the option `weights`, a file with the terms called `term_names`.
    /// `usual` gives its weights without the option, and whatever the file leaves out.
    pub fn with_weights(
        self,
        name: &str,
        term_names: Vec<String>,
        usual: impl Fn() -> Result<Weights, PlayerError> + Send + Sync + 'static,
        build: impl Fn(&Weights, SearcherBuilder) -> Built<G> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, move |spec, warn| {
            let weights = match &spec.weights {
                Some(path) => usual()?.with_file(path, &term_names, warn)?,
                None => usual()?,
            };
            build(&weights, spec.search(MEGABYTES))
        })
    }

    fn add(
        mut self,
        name: &str,
        build: impl Fn(&PlayerSpec, Warn) -> Built<G> + Send + Sync + 'static,
    ) -> Self {
        let factory =
            Arc::new(move |spec: &_, warn: Warn| Ok(Handicap::for_any(spec, build(spec, warn)?)));
        self.entries.retain(|entry| !entry.name.eq_ignore_ascii_case(name));
        self.entries.push(Entry { name: name.to_owned(), is_built_in: false, factory });
        self
    }

    /// The players' names.
    pub fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// The name of the player that `spec` describes, as it was written when it was added. A
    /// built-in player gives `None`.
    pub fn own_name(&self, spec: &PlayerSpec) -> Option<&str> {
        self.find(spec).filter(|entry| !entry.is_built_in).map(|entry| entry.name.as_str())
    }

    /// The player that `spec` describes. `warn` hears of anything odd in its weights file.
    ///
    /// # Errors
    ///
    /// There is no such player, or it cannot be set up as asked.
    pub fn build(&self, spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<G> {
        // A roster may know more names than it lists.
        let roster = || self.entries.iter().find(|entry| entry.is_built_in);
        let added = self.entries.iter().any(|entry| !entry.is_built_in);
        match self.find(spec).or_else(|| roster().filter(|_| !added)) {
            Some(entry) => (entry.factory)(spec, warn),
            None => Err(PlayerError::Unlisted {
                name: spec.name.clone(),
                known: self.names().join(", "),
            }),
        }
    }

    fn find(&self, spec: &PlayerSpec) -> Option<&Entry<G>> {
        self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(&spec.name))
    }
}
