//! Everything that the tool knows about one game.

use std::sync::Arc;

use anyhow::Result;
use tilewright_arena::any::InPlay;
use tilewright_engine::movegen::Suite;
use tilewright_engine::search::{Evaluator, NoEvaluation, SearcherBuilder};
use tilewright_engine::{
    Bench, Contest, Duel, Notation, Parameters, PlayerError, PlayerResult, Players, PlayoutGuide,
    Searches, Seats, TwoPlayer, Weights,
};
use tilewright_protocols::Dialect;
use tilewright_protocols::client::{Driver, UgiDriver};
use tilewright_tune::{Subject, Tuning};

use crate::any::{AnyGame, GameSuite};
use crate::formats::Plain;
use crate::serving::serve_ugi;
use crate::solving::Solving;
use crate::usage::{Example, Flag, Usage};
use crate::{Commentary, Flags, Formats, PerftTree, Picture, Serving};

type Serve<C> = fn(Serving<C>) -> Result<()>;
type MakeSuite<C> = Box<dyn Fn(&C) -> GameSuite + Send + Sync>;
type Perft<C> = fn(&C, u32, &Flags) -> Result<PerftTree>;

/// A game with its players, ready to be handed to the tool. Only the rules are required.
///
/// Begin with [`duel`] for a game of your own, or with one of `games` to add
/// players to ours.
///
/// ```
/// use tilewright::tetress::Position;
/// # use tilewright_tool::games;
///
/// let tetress = games::tetress().player("hoarder", |search| {
///     Ok(Box::new(search.build(|position: &Position| i32::from(position.lead()))?))
/// });
/// ```
#[must_use]
pub struct Registration<C: Contest> {
    pub(crate) players: Players<C::View>,
    /// By their players' names. The first is tuned unless another is named.
    pub(crate) subjects: Vec<(String, Arc<dyn Subject<C>>)>,
    /// A player with parameters that was added after them all, and so is tuned in their place.
    pub(crate) tuned_by_play: Option<String>,
    pub(crate) named_weights: Vec<(&'static str, Weights)>,
    pub(crate) tuning_defaults: Box<dyn Fn(Tuning<C>) -> Tuning<C> + Send + Sync>,
    pub(crate) bench: Option<fn() -> Bench>,
    pub(crate) points: Option<fn(&C, usize) -> i64>,
    pub(crate) picture: Option<Box<dyn Picture<C>>>,
    pub(crate) commentary: Box<dyn Commentary<C>>,
    pub(crate) formats: Box<dyn Formats<C>>,
    pub(crate) perft: Option<Perft<C>>,
    pub(crate) suite: Option<MakeSuite<C>>,
    pub(crate) solving: Option<Solving<C>>,
    /// The first is spoken unless another is named.
    pub(crate) protocols: Vec<(&'static str, Serve<C>)>,
    pub(crate) usage: Usage,
    pub(crate) driver: fn() -> Box<dyn Driver>,
    /// A pointer, so that the tool's code for the game is compiled where the registration is made,
    /// and not again in each program that adds a player to it.
    erase: fn(Self) -> &'static dyn AnyGame,
}

/// A position with its game. This is what an [`AnyGame`] is.
pub(crate) struct Registered<C: Contest> {
    pub game: &'static Registration<C>,
    pub position: InPlay<C>,
}

/// Registers a game of two sides. It speaks UGI and can be solved, and its players are `random` and
/// `playout`, which is also its `default`.
pub fn duel<G: TwoPlayer + Notation>() -> Registration<Duel<G>> {
    Registration::new().playouts(Seats::default()).ugi().solver(|| NoEvaluation)
}

impl<C: Contest> Default for Registration<C> {
    fn default() -> Self {
        Self {
            players: Players::new().with_books(),
            subjects: Vec::new(),
            tuned_by_play: None,
            named_weights: Vec::new(),
            tuning_defaults: Box::new(|tuning| tuning),
            bench: None,
            points: None,
            picture: None,
            commentary: Box::new(Plain),
            formats: Box::new(Plain),
            perft: None,
            suite: None,
            solving: None,
            protocols: Vec::new(),
            usage: Usage::default(),
            driver: || Box::new(UgiDriver::for_game::<C::View>()),
            erase: |game| {
                let (game, position) = (Box::leak(Box::new(game)), InPlay::new(C::default()));
                Box::leak(Box::new(Registered { game, position }))
            },
        }
    }
}

impl<C: Contest> Registration<C> {
    /// Registers a game of any shape, with only the player `random` and no protocol.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes these players in place of those so far. A bot can then have the same ones without the
    /// tool.
    pub fn players(self, players: Players<C::View>) -> Self {
        Self { players: players.with_books(), subjects: Vec::new(), tuned_by_play: None, ..self }
    }

    /// Adds a player, in place of any with that name; see [`Players::with`]. The one called
    /// `default` plays when no other is named.
    pub fn player(
        mut self,
        name: &str,
        build: impl Fn(SearcherBuilder) -> PlayerResult<C::View> + Send + Sync + 'static,
    ) -> Self {
        self.forget_subject(name);
        Self { players: self.players.with(name, build), ..self }
    }

    /// Adds a player with parameters of its own, which a spec sets and `tune` tunes by play; see
    /// [`Players::with_parameters`].
    pub fn player_with(
        mut self,
        name: &str,
        parameters: Parameters,
        build: impl Fn(&Parameters, SearcherBuilder) -> PlayerResult<C::View> + Send + Sync + 'static,
    ) -> Self {
        self.forget_subject(name);
        self.tuned_by_play = Some(name.to_owned());
        Self { players: self.players.with_parameters(name, parameters, build), ..self }
    }

    /// Adds the players `playout` and `default`, which search a tree by random games.
    pub fn playouts(self, seats: Seats<C::View>) -> Self {
        let build = move |search: SearcherBuilder| -> PlayerResult<C::View> {
            Ok(Box::new(search.build_tree(PlayoutGuide::new(seats))?))
        };
        self.player("playout", build).player("default", build)
    }

    /// Adds a player whose weights `tune` fits, and which takes the option `weights`. Without that
    /// option it has the subject's [start](Subject::start). `tune` takes the last one that was
    /// added, unless another is named.
    pub fn tunable(self, name: &str, subject: impl Subject<C>) -> Self {
        self.with_tuned(name, Arc::new(subject), |subject| Ok(subject.start()))
    }

    /// The same with tuned weights built in: the text of `weights.toml`, and the bytes of
    /// `weights.bin`, or none for named terms.
    pub fn tuned(
        self,
        name: &str,
        subject: impl Subject<C>,
        toml: &'static str,
        table: &'static [u8],
    ) -> Self {
        self.with_tuned(name, Arc::new(subject), move |subject| {
            Ok(Weights::embedded(toml, table, &subject.term_names())?)
        })
    }

    /// Lets `tune` fit the weights of one of the [`players`](Self::players).
    pub fn subject(self, player: &str, subject: impl Subject<C>) -> Self {
        self.with_subject(player, Arc::new(subject))
    }

    /// Gives a name to weights that no player takes, for `tune --start`.
    pub fn weights(mut self, name: &'static str, weights: Weights) -> Self {
        self.named_weights.push((name, weights));
        self
    }

    /// Changes some defaults of every tuning of the game, and keeps the rest. The options of `tune`
    /// overrule them.
    pub fn tuning(self, change: fn(Tuning<C>) -> Tuning<C>) -> Self {
        let earlier = self.tuning_defaults;
        Self { tuning_defaults: Box::new(move |tuning| change(earlier(tuning))), ..self }
    }

    /// Sets the fixed search of `bench`. Without one, `default` searches a few random positions.
    pub fn bench(self, bench: fn() -> Bench) -> Self {
        Self { bench: Some(bench), ..self }
    }

    /// Says what the game counts for a seat while it goes on, such as tokens or points.
    pub fn points(self, points: fn(&C, usize) -> i64) -> Self {
        Self { points: Some(points), ..self }
    }

    /// Draws the game on the pages. Without a picture they show its text diagram, and a button for
    /// each move.
    pub fn picture(self, picture: impl Picture<C>) -> Self {
        Self { picture: Some(Box::new(picture)), ..self }
    }

    /// Gives the pages and the review the game's own words: its rules, what a move did, and why it
    /// ended.
    pub fn commentary(self, commentary: impl Commentary<C>) -> Self {
        Self { commentary: Box::new(commentary), ..self }
    }

    /// Adds the ways in which the game's own community writes boards, turns and records.
    pub fn formats(self, formats: impl Formats<C>) -> Self {
        Self { formats: Box::new(formats), ..self }
    }

    /// Has `perft` count something other than the game's moves. `tree` gets the position, the
    /// depth, and the [flags](Self::flag) that are for `perft`.
    pub fn perft(self, tree: fn(&C, u32, &Flags) -> Result<PerftTree>) -> Self {
        Self { perft: Some(tree), ..self }
    }

    /// Declares the suite that `perft` checks a generator on, given the start under some rules.
    /// Without one, it has only positions from seeded games.
    pub fn suite<G: Notation>(self, suite: fn(&C) -> Suite<G>) -> Self {
        Self { suite: Some(Box::new(move |start| GameSuite::new(suite(start)))), ..self }
    }

    /// Lets `solve` take a game of two. `order` makes the evaluator that the solver orders moves
    /// with, unless the game [does that itself](TwoPlayer::move_priority).
    pub fn solver<E: Evaluator<C::View> + 'static>(self, order: fn() -> E) -> Self
    where
        C::View: TwoPlayer,
    {
        Self { solving: Some(Solving::new(order)), ..self }
    }

    /// Adds a protocol that `engine` speaks. The first is the default.
    pub fn protocol(mut self, name: &'static str, serve: fn(Serving<C>) -> Result<()>) -> Self {
        self.protocols.retain(|(other, _)| *other != name);
        self.protocols.push((name, serve));
        self
    }

    /// Adds the protocol `ugi`, and its dialects `uai` and `uci`.
    pub fn ugi(self) -> Self
    where
        C::View: TwoPlayer,
    {
        self.protocol("ugi", |serving| serve_ugi(serving, Dialect::Ugi))
            .protocol("uai", |serving| serve_ugi(serving, Dialect::Uai))
            .protocol("uci", |serving| serve_ugi(serving, Dialect::Uci))
    }

    /// Sets the protocol in which outside programs, given as `cmd:`, are asked for moves. The
    /// default is UGI.
    pub fn driver<D: Driver + Default + 'static>(self) -> Self {
        Self { driver: || Box::new(D::default()), ..self }
    }

    /// Hides the game's type, as the tool does, and gives its start. The registration then lasts as
    /// long as the program.
    pub fn erase(self) -> &'static dyn AnyGame {
        (self.erase)(self)
    }

    /// Adds an option to the command line. Only programs that have this game show it, and it is
    /// refused for any other game.
    ///
    /// ```
    /// use tilewright_tool::{Flag, FlagFor, games};
    ///
    /// let tetress = games::tetress()
    ///     .protocol("greeting", |serving| {
    ///         println!("hello, {}", serving.options.flags.get("to").unwrap_or("referee"));
    ///         Ok(())
    ///     })
    ///     .flag(Flag::new(FlagFor::Protocol("greeting"), "to", "NAME", "whom to greet"))
    ///     .example("engine", "--protocol greeting --to world");
    /// ```
    pub fn flag(mut self, flag: Flag) -> Self {
        self.usage.flags.push(flag);
        self
    }

    /// Adds a sentence to a verb's help.
    pub fn help(mut self, verb: &'static str, sentence: &'static str) -> Self {
        self.usage.notes.push((verb, sentence));
        self
    }

    /// Adds an example to a verb's help. `arguments` is what follows the game's name.
    pub fn example(mut self, verb: &'static str, arguments: &'static str) -> Self {
        self.usage.examples.push(Example { input: None, verb, arguments });
        self
    }

    /// Adds an example to the help of `engine`, in which `printf` pipes `input` into it.
    pub fn engine_example(mut self, input: &'static str) -> Self {
        self.usage.examples.push(Example { input: Some(input), verb: "engine", arguments: "" });
        self
    }

    /// The player of this name, or else the one that is tuned by default, with its subject.
    pub(crate) fn subject_of(
        &self,
        player: Option<&str>,
    ) -> Option<&(String, Arc<dyn Subject<C>>)> {
        let is_wanted = |name: &str| player.is_none_or(|player| player.eq_ignore_ascii_case(name));
        self.subjects.iter().find(|(name, _)| is_wanted(name))
    }

    fn forget_subject(&mut self, player: &str) {
        self.subjects.retain(|(name, _)| !name.eq_ignore_ascii_case(player));
    }

    fn with_subject(mut self, player: &str, subject: Arc<dyn Subject<C>>) -> Self {
        self.forget_subject(player);
        self.subjects.insert(0, (player.to_owned(), Arc::clone(&subject)));
        let searches = move |weights: &Weights| Searches {
            selective: subject.is_selective(),
            tree: subject.uses_tree(weights),
        };
        Self { players: self.players.searches(player, searches), tuned_by_play: None, ..self }
    }

    fn with_tuned(
        self,
        name: &str,
        subject: Arc<dyn Subject<C>>,
        weights: impl Fn(&dyn Subject<C>) -> Result<Weights, PlayerError> + Send + Sync + 'static,
    ) -> Self {
        let (judged, played) = (Arc::clone(&subject), Arc::clone(&subject));
        let build = move |weights: &Weights, search| {
            if played.fits_terms() && weights.table.is_some() {
                return Err(PlayerError::UnwantedTable);
            }
            played.player(weights, search)
        };
        let own = move || weights(&*judged);
        let players = self.players.with_weights(name, subject.term_names(), own, build);
        Self { players, ..self }.with_subject(name, subject)
    }
}
