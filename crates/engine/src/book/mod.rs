//! Opening books.

mod file;
mod growth;
mod player;

use std::collections::hash_map::Entry;

use ahash::HashMap;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub use self::file::BookError;
pub use self::growth::BookPlan;
use crate::{Game, Outcome, Player, TwoPlayer};

/// Moves to play without a search, each with a weight.
///
/// A position is found however it was reached, and so is any of its
/// [symmetric images](Game::canonical_key).
///
/// ```
/// use tilewright::search::Limits;
/// use tilewright::{Book, BookPlan, tetress};
///
/// let (start, limits) = (tetress::Position::default(), Limits::new().depth(1));
/// let book = Book::from_searches(&mut *tetress::bot(), &start, &limits, BookPlan::new().plies(2));
/// let first_move = book.choose(&start, 0);
///
/// let mut bot = book.apply(tetress::bot());
/// let report = bot.choose(&start, &limits)?;
/// assert_eq!((Some(report.best_move), report.nodes), (first_move, 0));
/// # Ok::<(), tilewright::search::GameOver>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "OpeningBook")]
pub struct Book<G: Game> {
    /// In the order in which they were added.
    moves: Vec<BookMove<G>>,
    /// Places in `moves`, by the position's canonical key.
    by_position: HashMap<u64, Vec<usize>>,
    /// The same by the canonical keys before and after the move.
    by_step: HashMap<[u64; 2], usize>,
}

#[derive(Clone, Debug)]
struct BookMove<G: Game> {
    position: G,
    mv: G::Move,
    weight: u32,
}

impl<G: Game> Default for Book<G> {
    fn default() -> Self {
        Self { moves: Vec::new(), by_position: HashMap::default(), by_step: HashMap::default() }
    }
}

impl<G: Game> Book<G> {
    /// A book with no moves.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many moves it has.
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Adds to a move's weight, unless the move is illegal. Says whether it was legal.
    pub fn add(&mut self, position: &G, mv: G::Move, weight: u32) -> bool {
        if !position.is_legal(mv) {
            return false;
        }
        let key = position.canonical_key();
        match self.by_step.entry([key, position.after(mv).canonical_key()]) {
            Entry::Occupied(place) => {
                let known = &mut self.moves[*place.get()];
                known.weight = known.weight.saturating_add(weight);
            }
            Entry::Vacant(_) if weight == 0 => {}
            Entry::Vacant(place) => {
                self.by_position.entry(key).or_default().push(*place.insert(self.moves.len()));
                self.moves.push(BookMove { position: position.clone(), mv, weight });
            }
        }
        true
    }

    /// The same for a move of a game in which the mover scored these points: 1, ½ or 0. A win adds
    /// 2 to the weight, and a draw 1.
    pub fn add_played(&mut self, position: &G, mv: G::Move, points: f64) -> bool {
        self.add(position, mv, (2.0 * points).round() as u32)
    }

    /// [Adds](Self::add_played) the first moves of a game of two, up to any illegal one.
    pub fn add_game(&mut self, start: &G, moves: &[G::Move], outcome: Outcome)
    where
        G: TwoPlayer,
    {
        let mut position = start.clone();
        for &mv in moves {
            if !self.add_played(&position, mv, outcome.points(position.side_to_move())) {
                break;
            }
            position = position.after(mv);
        }
    }

    /// The book without its moves of less than this weight.
    #[must_use]
    pub fn pruned(&self, least_weight: u32) -> Self {
        let mut book = Self::new();
        for kept in self.moves.iter().filter(|known| known.weight >= least_weight) {
            book.add(&kept.position, kept.mv, kept.weight);
        }
        book
    }

    /// One of the position's book moves, with a chance in proportion to its weight. It is legal,
    /// and the same seed always gives the same one.
    pub fn choose(&self, position: &G, seed: u64) -> Option<G::Move> {
        let key = position.canonical_key();
        let mut known = self.by_position.get(&key)?.iter().map(|&place| &self.moves[place]);
        let total: u64 = known.clone().map(|known| u64::from(known.weight)).sum();
        let lot = Xoshiro256PlusPlus::seed_from_u64(seed ^ key).random_range(0..total);
        let mut so_far = 0;
        let chosen = known.find(|known| {
            so_far += u64::from(known.weight);
            so_far > lot
        })?;
        if chosen.position.key() == position.key() && position.is_legal(chosen.mv) {
            return Some(chosen.mv);
        }
        let wanted = chosen.position.after(chosen.mv).canonical_key();
        position.move_list().into_iter().find(|&mv| position.after(mv).canonical_key() == wanted)
    }

    /// Has `player` open from this book, by the seed of [`Player::new_game`]. It still searches
    /// when it is asked for several lines, and where the book would repeat a position.
    pub fn apply(self, player: Box<dyn Player<G>>) -> Box<dyn Player<G>> {
        Box::new(player::BookPlayer { book: self, player, seed: 0 })
    }
}
