//! Players by name.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::search::{GameOver, Limits, Report, SearcherBuilder};
use crate::{
    Book, BookError, Game, Handicap, Notation, ParameterError, Parameters, Player, PlayerError,
    PlayerResult, PlayerSpec, Pondering, RandomPlayer, Searches, Weights,
};

/// They suit a search of unknown speed.
const DEFAULT_LEVELS: [Handicap; 9] = [
    Handicap::one_ply().blundering(40),
    Handicap::one_ply().blundering(12),
    Handicap::nodes(30),
    Handicap::nodes(150),
    Handicap::nodes(750),
    Handicap::nodes(3_000),
    Handicap::nodes(12_000),
    Handicap::nodes(50_000),
    Handicap::nodes(200_000),
];

const DEFAULT_MEGABYTES: usize = 16;

type Build<G> = dyn Fn(&Weights, &Parameters, SearcherBuilder) -> PlayerResult<G> + Send + Sync;
type Wrap<G> = fn(Box<dyn Player<G>>) -> Box<dyn Player<G>>;
type LoadBook<G> = fn(&Path) -> Result<Book<G>, BookError>;
type OwnWeights = dyn Fn() -> Result<Weights, PlayerError> + Send + Sync;
type SearchesOf = dyn Fn(&Weights) -> Searches + Send + Sync;

/// The players that a [`PlayerSpec`] may name. The protocol servers, the arena and the tool take
/// them.
///
/// ```
/// use tilewright::{Players, tetress::Position};
///
/// let players = Players::built_in().with("hoarder", |search| {
///     Ok(Box::new(search.build(|position: &Position| i32::from(position.lead()))?))
/// });
/// assert_eq!(players.names(), ["default", "mobility", "plain", "greedy", "hoarder", "random"]);
/// let bot = players.build(&"hoarder:level=3,hash=1".parse()?, &mut drop)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Players<G: Game> {
    entries: Vec<Entry<G>>,
    load_book: Option<LoadBook<G>>,
}

#[derive(Clone)]
struct Entry<G: Game> {
    name: String,
    build: Arc<Build<G>>,
    /// The names of its terms and its own weights, if it takes the option `weights`.
    weights: Option<(Vec<String>, Arc<OwnWeights>)>,
    searches: Arc<SearchesOf>,
    /// Those that it declared, if it has no weights.
    parameters: Parameters,
    levels: [Handicap; 9],
    megabytes: usize,
    program: Option<Program>,
    vary: Wrap<G>,
}

impl<G: Game> Entry<G> {
    /// Its own weights, or those of the spec's file.
    fn weights(
        &self,
        spec: &PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Weights, PlayerError> {
        match (&self.weights, &spec.weights) {
            (Some((names, own)), Some(path)) => Ok(own()?.with_file(path, names, warn)?),
            (Some((_, own)), None) => own(),
            (None, Some(_)) => Err(no_weights(&spec.name)),
            (None, None) => Ok(Weights::default()),
        }
    }

    /// Its parameters when it has these weights, with the values that the spec sets.
    fn parameters(&self, spec: &PlayerSpec, weights: &Weights) -> Result<Parameters, PlayerError> {
        self.parameters.check()?;
        let own = match &self.weights {
            Some((names, _)) => weights.parameters(names, (self.searches)(weights)),
            None => self.parameters.clone(),
        };
        configured(own, spec)
    }
}

fn configured(mut parameters: Parameters, spec: &PlayerSpec) -> Result<Parameters, PlayerError> {
    if let Some(path) = &spec.parameters {
        parameters = parameters.with_file(path)?;
    }
    let has_any = !parameters.as_slice().is_empty();
    parameters.with_settings(&spec.options).map_err(|error| match error {
        ParameterError::Unknown { name, known } => {
            let own = if has_any { format!(", and the parameters {known}") } else { String::new() };
            PlayerError::UnknownOption { name, known: PlayerSpec::OPTIONS.join(", ") + &own }
        }
        other => other.into(),
    })
}

/// What an engine calls itself, whichever of its players it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program {
    /// Its name.
    pub name: &'static str,
    /// Its version.
    pub version: &'static str,
}

impl Program {
    /// The program of the built-in players.
    pub const TILEWRIGHT: Self = Self { name: "Tilewright", version: env!("CARGO_PKG_VERSION") };
}

/// A game that comes with players.
///
/// `Home` is any type of the crate that has the players. It lets that crate implement this for
/// rules that lie in another, and callers leave it to be inferred.
pub trait Roster<Home = Self>: Game {
    /// The game's players.
    fn players() -> Players<Self>;

    /// The one that `spec` describes; see [`Players::build`].
    ///
    /// # Errors
    ///
    /// There is no such player, or it cannot be set up as asked.
    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> PlayerResult<Self> {
        Self::players().build(spec, warn)
    }
}

impl<G: Game> Default for Players<G> {
    fn default() -> Self {
        Self { entries: Vec::new(), load_book: None }
            .with("random", |_| Ok(Box::new(RandomPlayer::new(0))))
    }
}

impl<G: Game> fmt::Debug for Players<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl<G: Game> Players<G> {
    /// Only the player `random`.
    pub fn new() -> Self {
        Self::default()
    }

    /// The players that the game comes with.
    pub fn built_in<Home>() -> Self
    where
        G: Roster<Home>,
    {
        G::players()
    }

    /// Adds a player, in place of any with that name.
    ///
    /// `build` gets the threads and the memory that the spec asks for. The options `level` and
    /// `seed` are applied to what it returns, and `weights` is refused.
    pub fn with(
        self,
        name: &str,
        build: impl Fn(SearcherBuilder) -> PlayerResult<G> + Send + Sync + 'static,
    ) -> Self {
        self.with_parameters(name, Parameters::new(), move |_, search| build(search))
    }

    /// Adds a player with parameters of its own. A spec sets them, as in `hoarder:lead=3`, an engine
    /// offers them as options, and `tune` tunes them. `build` gets the values to play with.
    ///
    /// ```
    /// use tilewright::{Parameters, Players, tetress::Position};
    ///
    /// let parameters = Parameters::new().whole("lead", 10, 0..=100);
    /// let players = Players::new().with_parameters("hoarder", parameters, |values, search| {
    ///     let lead = values["lead"] as i32;
    ///     Ok(Box::new(search.build(move |position: &Position| lead * i32::from(position.lead()))?))
    /// });
    /// assert_eq!(players.parameters(&"hoarder:lead=3".parse()?)?["lead"], 3.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_parameters(
        self,
        name: &str,
        parameters: Parameters,
        build: impl Fn(&Parameters, SearcherBuilder) -> PlayerResult<G> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, None, parameters, Arc::new(move |_, values, search| build(values, search)))
    }

    /// Adds a player that takes the option `weights`, a file with the terms called `term_names`.
    /// `own` gives its weights without the option, and whatever the file leaves out.
    pub fn with_weights(
        self,
        name: &str,
        term_names: Vec<String>,
        own: impl Fn() -> Result<Weights, PlayerError> + Send + Sync + 'static,
        build: impl Fn(&Weights, SearcherBuilder) -> PlayerResult<G> + Send + Sync + 'static,
    ) -> Self {
        let build: Arc<Build<G>> = Arc::new(move |weights, _, search| build(weights, search));
        self.add(name, Some((term_names, Arc::new(own))), Parameters::new(), build)
    }

    /// Says which search parameters of its weights the player of this name has a use for. A spec
    /// may set only those. By default it may set any.
    pub fn searches(
        self,
        name: &str,
        searches: impl Fn(&Weights) -> Searches + Send + Sync + 'static,
    ) -> Self {
        let searches: Arc<SearchesOf> = Arc::new(searches);
        self.change_each(|entry| {
            if entry.name.eq_ignore_ascii_case(name) {
                entry.searches = Arc::clone(&searches);
            }
        })
    }

    /// Says what `level=1` to `level=9` mean for the players so far. By default they go from one ply
    /// with many blunders to 200,000 nodes.
    pub fn levels(self, levels: [Handicap; 9]) -> Self {
        self.change_each(|entry| entry.levels = levels)
    }

    /// Gives the players so far this much memory, unless a spec has `hash`. The default is 16.
    pub fn megabytes(self, megabytes: usize) -> Self {
        self.change_each(|entry| entry.megabytes = megabytes)
    }

    /// Has the option `seed` wrap the players so far in `vary`, which varies their play by the seed
    /// of [`Player::new_game`]. An alpha-beta searcher needs no wrapper.
    pub fn variety(self, vary: Wrap<G>) -> Self {
        self.change_each(|entry| entry.vary = vary)
    }

    /// Lets every player take the option `book`. That is a step of its own, since only a game with
    /// a notation can read a [`Book`]. The tool and the UGI server take it for you.
    pub fn with_books(self) -> Self
    where
        G: Notation,
    {
        Self { load_book: Some(|path| Book::load(path)), ..self }
    }

    /// Has the players so far go by the name of one program. By default each goes by its own.
    pub fn program(self, program: Program) -> Self {
        self.change_each(|entry| entry.program = Some(program))
    }

    /// The players' names.
    pub fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// The program that the player of this name belongs to, if any.
    pub fn program_of(&self, name: &str) -> Option<Program> {
        self.find(name).ok()?.program
    }

    /// The name as it was written when the player was added, unless it goes by a program's.
    pub fn own_name(&self, name: &str) -> Option<&str> {
        let entry = self.find(name).ok()?;
        entry.program.is_none().then_some(entry.name.as_str())
    }

    /// The weights of the player of this name.
    ///
    /// # Errors
    ///
    /// There is no such player, it has no weights, or they cannot be read.
    pub fn weights(&self, name: &str) -> Result<Weights, PlayerError> {
        let (_, own) = self.find(name)?.weights.as_ref().ok_or_else(|| no_weights(name))?;
        own()
    }

    /// The parameters of the player that `spec` describes, with the values that it sets. Those of
    /// a player with weights are its named terms and its search parameters.
    ///
    /// # Errors
    ///
    /// There is no such player, or it cannot be set up as asked.
    pub fn parameters(&self, spec: &PlayerSpec) -> Result<Parameters, PlayerError> {
        let entry = self.find(&spec.name)?;
        entry.parameters(spec, &entry.weights(spec, &mut drop)?)
    }

    /// The player that `spec` describes. `warn` hears of anything odd in its weights file.
    ///
    /// # Errors
    ///
    /// There is no such player, or it cannot be set up as asked.
    pub fn build(&self, spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> PlayerResult<G> {
        let entry = self.find(&spec.name)?;
        let mut weights = entry.weights(spec, warn)?;
        let parameters = entry.parameters(spec, &weights)?;
        if let Some((names, _)) = &entry.weights {
            weights = weights.with_parameters(names, &parameters);
        }
        let search = SearcherBuilder::new().threads(spec.threads.unwrap_or(1));
        let search = search.table_megabytes(spec.hash.unwrap_or(entry.megabytes));
        let search = if spec.seed.is_some() { search.variety() } else { search };
        let mut player = (entry.build)(&weights, &parameters, search)?;
        if spec.seed.is_some() {
            player = (entry.vary)(player);
        }
        if let Some(level) = spec.level {
            player = entry.levels[level.clamp(1, 9) as usize - 1].apply(player);
        }
        if let Some(path) = &spec.book {
            player = self.load_book.ok_or(PlayerError::NoBooks)?(path)?.apply(player);
        }
        if let Some(seed) = spec.seed {
            player.new_game(seed);
            player = Box::new(Seeded { player, seed });
        }
        if spec.ponder {
            player = Box::new(Pondering::new(player));
        }
        Ok(player)
    }

    /// The player of this name, with these weights in place of its own.
    ///
    /// # Errors
    ///
    /// There is no such player, the weights are not for it, or the search cannot be set up.
    pub fn build_with(
        &self,
        name: &str,
        weights: &Weights,
        search: SearcherBuilder,
    ) -> PlayerResult<G> {
        match self.find(name)? {
            Entry { weights: Some(_), build, .. } => build(weights, &Parameters::new(), search),
            _ => Err(no_weights(name)),
        }
    }

    fn add(
        mut self,
        name: &str,
        weights: Option<(Vec<String>, Arc<OwnWeights>)>,
        parameters: Parameters,
        build: Arc<Build<G>>,
    ) -> Self {
        self.entries.retain(|entry| !entry.name.eq_ignore_ascii_case(name));
        self.entries.push(Entry {
            name: name.to_owned(),
            build,
            weights,
            searches: Arc::new(|_| Searches { selective: true, tree: true }),
            parameters,
            levels: DEFAULT_LEVELS,
            megabytes: DEFAULT_MEGABYTES,
            program: None,
            vary: |player| player,
        });
        self.entries.sort_by_key(|entry| entry.name == "random");
        self
    }

    fn change_each(mut self, change: impl FnMut(&mut Entry<G>)) -> Self {
        self.entries.iter_mut().for_each(change);
        self
    }

    fn find(&self, name: &str) -> Result<&Entry<G>, PlayerError> {
        let found = self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| PlayerError::Unknown {
            name: name.to_owned(),
            known: self.names().join(", "),
        })
    }
}

fn no_weights(name: &str) -> PlayerError {
    PlayerError::UnusedOption { name: name.to_owned(), option: "weights" }
}

/// Mixes a seed of its own into each game's.
struct Seeded<G> {
    player: Box<dyn Player<G>>,
    seed: u64,
}

impl<G: Game> Player<G> for Seeded<G> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        self.player.think(position, limits, progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(self.seed ^ seed);
    }

    fn stop_pondering(&mut self) {
        self.player.stop_pondering();
    }
}
