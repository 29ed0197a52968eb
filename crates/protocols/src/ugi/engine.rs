//! The engine's state, and what each command does to it between searches.

use std::time::Duration;

use tilewright_engine::search::Limits;
use tilewright_engine::{
    Budget, Notation, Outcome, Parameters, Player, PlayerError, PlayerSpec, Players, Program, Side,
    TwoPlayer,
};

use super::command::Query;
use super::go::Go;
use super::options::{OURS, Options};
use crate::dialect::{Dialect, Wording};

/// A position, a player and its options. A change that fails changes nothing.
pub(super) struct Engine<G: Notation> {
    /// The limit when there is no other.
    pub move_time: Duration,
    /// Away while it searches.
    pub player: Option<Box<dyn Player<G>>>,
    /// What it calls itself, in place of its player's name.
    pub name: Option<String>,
    pub wording: Wording,
    players: Players<G>,
    options: Options,
    /// The player's own, as the options set them.
    parameters: Parameters,
    /// What the player was last built from in full. Its memory and threads wait until a client
    /// needs them, since one that is starting up may still ask for less.
    built: Option<PlayerSpec>,
    position: G,
    /// The positions before it, in a game that can repeat.
    earlier: Vec<G>,
    /// The player's seed for this game. With a book or a `seed`, each game that is played has its own.
    seed: u64,
    has_searched: bool,
}

/// Everything that one search needs.
pub(super) struct Job<G: Notation> {
    pub player: Box<dyn Player<G>>,
    pub position: G,
    pub limits: Limits,
    pub wording: Wording,
    /// Whether the client will want a reply to ponder on.
    pub may_ponder: bool,
}

impl<G: Notation + TwoPlayer> Engine<G> {
    pub fn new(
        players: Players<G>,
        spec: PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, PlayerError> {
        let (players, options) = (players.with_books(), Options::new(spec));
        Ok(Self {
            move_time: Duration::from_secs(1),
            player: Some(players.build(&smallest(&options.spec), warn)?),
            name: None,
            wording: Wording::of::<G>(),
            parameters: players.parameters(&options.spec)?,
            players,
            options,
            built: None,
            position: G::default(),
            earlier: Vec::new(),
            seed: 0,
            has_searched: false,
        })
    }

    /// The answer to a greeting.
    pub fn introduction(&self) -> String {
        let player = &self.options.spec.name;
        let dialect = self.wording.dialect;
        // Checkers of the older dialects require an author.
        let author = if dialect == Dialect::Ugi { "" } else { "\nid author unknown" };
        let identity = match (&self.name, self.players.program_of(player)) {
            (Some(name), _) => format!("id name {name}{author}"),
            (None, Some(Program { name, version })) => {
                format!("id name {name} {version}\nid author the {name} developers")
            }
            (None, None) => {
                format!("id name {}{author}", self.players.own_name(player).unwrap_or(player))
            }
        };
        let options = self.options.listing(&self.players.names(), &self.parameters, dialect);
        format!("{identity}\n{options}\n{}ok", dialect.name())
    }

    /// Changes an option, and returns any warnings about the new player.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Vec<String>, String> {
        // A tuner sets dozens of these at each start, so they are checked without a build.
        if !OURS.contains(&name) && self.parameters.get(name).is_some() {
            self.parameters.set_text(name, value).map_err(|error| error.to_string())?;
            self.options.spec.set_own(name, value);
            return Ok(Vec::new());
        }
        let options = self.options.with(name, value, &self.parameters)?;
        let mut warnings = Vec::new();
        if options.spec != self.options.spec {
            let warn = &mut |warning| warnings.push(warning);
            self.players
                .build(&smallest(&options.spec), warn)
                .map_err(|error| error.to_string())?;
            self.parameters =
                self.players.parameters(&options.spec).map_err(|error| error.to_string())?;
        }
        self.options = options;
        Ok(warnings)
    }

    /// Builds the player that the options describe, unless it is built or away.
    pub fn prepare(&mut self) -> Result<(), PlayerError> {
        if self.player.is_none() || self.built.as_ref() == Some(&self.options.spec) {
            return Ok(());
        }
        let failure = self.build().err();
        if failure.is_some() {
            // The rest was checked when it was set, so the memory or the threads are at fault.
            let (spec, built) = (&mut self.options.spec, self.built.as_ref());
            (spec.hash, spec.threads) = built.map_or((None, None), |old| (old.hash, old.threads));
            self.build()?;
        }
        failure.map_or(Ok(()), Err)
    }

    fn build(&mut self) -> Result<(), PlayerError> {
        let player = self.players.build(&self.options.spec, &mut drop)?;
        self.player.insert(player).new_game(self.seed);
        self.built = Some(self.options.spec.clone());
        Ok(())
    }

    pub fn new_game(&mut self) {
        (self.position, self.earlier) = (G::default(), Vec::new());
        let varies = self.options.spec.book.is_some() || self.options.spec.seed.is_some();
        self.seed += u64::from(std::mem::take(&mut self.has_searched) && varies);
        if let Some(player) = &mut self.player {
            player.new_game(self.seed);
        }
    }

    pub fn set_position(&mut self, fen: Option<&str>, moves: &str) -> Result<(), String> {
        let mut position =
            fen.map_or_else(|| Ok(G::default()), str::parse).map_err(|error| error.to_string())?;
        let mut earlier = Vec::new();
        for (number, word) in (1..).zip(moves.split_whitespace()) {
            let mv = self
                .wording
                .heard(word)
                .parse()
                .map_err(|error| format!("move {number}: {error}"))?;
            earlier.extend(G::REPETITION_DRAWS.then(|| position.clone()));
            position = position.try_after(mv).map_err(|error| format!("move {number}: {error}"))?;
        }
        (self.position, self.earlier) = (position, earlier);
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let repeats = self.earlier.iter().filter(|earlier| earlier.key() == self.position.key());
        self.position.outcome().or((repeats.count() >= 2).then_some(Outcome::Draw))
    }

    /// The word after `response`.
    pub fn answer(&self, query: Query) -> String {
        match query {
            Query::FirstPlayersTurn => (self.position.side_to_move() == Side::First).to_string(),
            Query::GameOver => self.outcome().is_some().to_string(),
            Query::Result => String::from(match self.outcome() {
                Some(Outcome::Win(Side::First)) => "p1win",
                Some(Outcome::Win(Side::Second)) => "p2win",
                Some(Outcome::Draw) => "draw",
                None => "none",
            }),
        }
    }

    /// Sends the player off to search, unless it is away already.
    pub fn job(&mut self, go: &Go) -> Option<Job<G>> {
        let mover = self.position.side_to_move();
        let mut budget = Budget::default();
        if !go.infinite {
            budget.time = Some(self.move_time);
            budget = go.budget(mover, self.options.spec.budget).or(budget);
        }
        let mut limits =
            budget.limits().lines(self.options.lines).stop(go.stop.clone()).history(&self.earlier);
        let may_ponder = self.options.ponder || go.ponder.is_some();
        if may_ponder {
            limits = limits.expecting_hits();
        }
        if let Some(handle) = &go.ponder {
            limits = limits.ponder(handle.clone());
        }
        self.has_searched = true;
        let (position, wording) = (self.position.clone(), self.wording.clone());
        Some(Job { player: self.player.take()?, position, limits, wording, may_ponder })
    }
}

/// The same player with no table and one thread, which is enough to check a spec.
fn smallest(spec: &PlayerSpec) -> PlayerSpec {
    let mut spec = spec.clone();
    (spec.hash, spec.threads) = (Some(0), None);
    spec
}
