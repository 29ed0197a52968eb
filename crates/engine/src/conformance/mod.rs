//! Checks that a game keeps the promises of [`Game`], [`TwoPlayer`] and [`Notation`].
//!
//! A search trusts those promises, and plays badly without complaint if one is broken. A [`Suite`]
//! plays seeded random games, and names the first broken promise with the moves that lead to it.
//!
//! ```
//! use tilewright::conformance::{Contract, Suite};
//! use tilewright::{Game, Outcome, Side, SplitMix, TwoPlayer};
//!
//! /// Two players take one or two matches, and whoever cannot has lost.
//! #[derive(Clone, Debug)]
//! struct Matches(u16, Side);
//!
//! impl Game for Matches {
//!     type Move = u16;
//!     const MOVE_INDICES: usize = 2;
//!     fn move_index(taken: u16) -> u16 { taken - 1 }
//!     fn move_at(index: u16) -> Option<u16> { (index < 2).then(|| index + 1) }
//!     fn for_each_move(&self, visit: impl FnMut(u16)) { (1..=self.0.min(2)).for_each(visit) }
//!     fn after(&self, taken: u16) -> Self { Self(self.0 - taken, !self.1) }
//!     // The mistake: the key leaves out whose turn it is.
//!     fn key(&self) -> u64 { SplitMix::new(self.0.into()).next_u64() }
//! }
//!
//! impl TwoPlayer for Matches {
//!     fn side_to_move(&self) -> Side { self.1 }
//!     fn outcome(&self) -> Option<Outcome> { (self.0 == 0).then_some(Outcome::Win(!self.1)) }
//! }
//!
//! let violation = Suite::new(Matches(9, Side::First)).two_player().run().unwrap_err();
//! assert_eq!(violation.contract(), Contract::Keys);
//! assert!(violation.to_string().contains("the side to move differs"));
//! ```

mod hints;
mod keys;
mod moves;
mod notation;
mod symmetries;
#[cfg(test)]
pub(crate) mod tests;
mod turns;
mod violation;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::keys::{KeyLog, Property};
pub use self::violation::{Contract, Violation};
use self::violation::{Failure, Printer, require};
use crate::{Game, Notation, TwoPlayer, random_move};

/// Trying every move in every position is slow. Games that begin after this many tries have been
/// made try only the legal ones, and no symmetry.
const EXHAUSTIVE_TRIES: usize = 400_000;

/// A game that can go on for ever is left after this many moves.
const LONGEST_GAME: usize = 2_000;

/// One trait's checks of a position.
type Check<G> = fn(&Case<G>) -> Result<(), Failure>;

/// A position under test.
struct Case<'a, G: Game> {
    position: &'a G,
    legal: &'a [G::Move],
    /// The moves whose legality is asked: the legal ones, and perhaps all others.
    candidates: &'a [G::Move],
    /// Whether the slow checks are still made.
    is_thorough: bool,
    printer: &'a Printer<G>,
}

/// The checks to run on a game. See the [module's example](self).
///
/// It checks [`Game`]. Add [`two_player`](Self::two_player) and [`notation`](Self::notation) if the
/// game has those traits.
#[must_use = "nothing is checked until the suite is run"]
pub struct Suite<G: Game> {
    start: G,
    games: u64,
    seed: u64,
    may_repeat: bool,
    checks: Vec<Check<G>>,
    /// What positions with one key must agree on.
    properties: Vec<Property<G>>,
    printer: Printer<G>,
}

impl<G: Game> Suite<G> {
    /// A suite whose games begin at `start`.
    ///
    /// It does not compile if [`MOVE_INDICES`](Game::MOVE_INDICES) is above 65,535:
    ///
    /// ```compile_fail,E0080
    /// # #[derive(Clone, Debug)]
    /// # struct Huge;
    /// impl tilewright::Game for Huge {
    ///     const MOVE_INDICES: usize = 100_000;
    ///     // …
    /// #   type Move = u16;
    /// #   fn move_index(mv: u16) -> u16 { mv }
    /// #   fn move_at(index: u16) -> Option<u16> { Some(index) }
    /// #   fn for_each_move(&self, _: impl FnMut(u16)) {}
    /// #   fn after(&self, _: u16) -> Self { Self }
    /// #   fn key(&self) -> u64 { 0 }
    /// }
    /// let suite = tilewright::conformance::Suite::new(Huge);
    /// ```
    pub fn new(start: G) -> Self {
        const {
            assert!(
                G::MOVE_INDICES <= u16::MAX as usize,
                "MOVE_INDICES must be at most 65,535, since tables store a move in 16 bits"
            );
        }
        Self {
            start,
            games: 100,
            seed: 0,
            may_repeat: true,
            checks: vec![moves::check, symmetries::check, moves::check_distinct_moves],
            properties: Vec::new(),
            printer: Printer::by_debug(),
        }
    }

    /// How many random games to play; 100 by default, and at least one.
    pub fn games(self, games: u64) -> Self {
        Self { games: games.max(1), ..self }
    }

    /// Plays other games than those of the default seed, 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Also checks [`TwoPlayer`]: the turns, the outcome, the margin, the bound on the game's
    /// length and, near the ends of the games, what it tells the search.
    pub fn two_player(mut self) -> Self
    where
        G: TwoPlayer,
    {
        self.checks
            .extend([turns::check, hints::check, symmetries::check_results] as [Check<G>; 3]);
        self.may_repeat = G::REPETITION_DRAWS || self.start.plies_to_draw().is_some();
        self.properties.push(("the margin differs", |a, b| a.margin() == b.margin()));
        self.properties
            .push(("the side to move differs", |a, b| a.side_to_move() == b.side_to_move()));
        self.properties.push(("the outcome differs", |a, b| a.outcome() == b.outcome()));
        self
    }

    /// Also checks [`Notation`], and writes a violation's position and moves in that notation.
    ///
    /// Equal keys need not mean equal text, so a position may be written as the moves that led to it.
    pub fn notation(mut self) -> Self
    where
        G: Notation,
    {
        self.checks.push(notation::check);
        self.properties.push(("the diagram differs", |a, b| a.diagram() == b.diagram()));
        Self { printer: Printer::by_notation(), ..self }
    }

    /// Plays the games, and checks each position.
    ///
    /// # Errors
    ///
    /// The first broken promise. It prints in full, so a test can simply unwrap it.
    pub fn run(&self) -> Result<(), Violation> {
        let printer = &self.printer;
        let all_moves = moves::indexed_moves(printer)
            .map_err(|failure| printer.violation(failure, &self.start, &[]))?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut keys = KeyLog::new(&self.properties);
        let mut tries = 0;
        for _ in 0..self.games {
            let is_thorough = tries < EXHAUSTIVE_TRIES;
            let (mut position, mut played) = (self.start.clone(), Vec::new());
            let mut line = ahash::HashSet::default();
            while played.len() < LONGEST_GAME {
                let mut legal = Vec::new();
                position.for_each_move(|mv| legal.push(mv));
                let candidates = if is_thorough { &all_moves } else { &legal };
                tries += candidates.len();
                let case =
                    Case { position: &position, legal: &legal, candidates, is_thorough, printer };
                (self.checks.iter().try_for_each(|check| check(&case)))
                    .and_then(|()| keys.check(&case))
                    .and_then(|()| {
                        let is_new = self.may_repeat || line.insert(position.key());
                        require!(is_new, Repetition, "this one has the key of an earlier one");
                        Ok(())
                    })
                    .map_err(|failure| printer.violation(failure, &position, &played))?;

                let Some(mv) = random_move(&position, &mut random) else { break };
                position = position.after(mv);
                played.push(mv);
            }
        }
        Ok(())
    }
}
