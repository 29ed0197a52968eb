//! Who moves and who has won, in a game of up to four players.

use crate::search::tree::Shares;
use crate::{Side, TwoPlayer};

/// What the ready-made tree guides need to know about a game. `Default` gives it for two players.
#[derive(Debug)]
pub struct Seats<G> {
    pub(crate) count: usize,
    pub(crate) to_move: fn(&G) -> usize,
    pub(crate) result: fn(&G) -> Option<Shares>,
    pub(crate) softens_results: bool,
}

impl<G> Seats<G> {
    /// A game of `count` players. `to_move` gives the mover's seat, from 0, and `result` each
    /// seat's share of the win, once the game is over.
    ///
    /// # Panics
    ///
    /// Unless there are two to four seats.
    pub fn new(count: usize, to_move: fn(&G) -> usize, result: fn(&G) -> Option<Shares>) -> Self {
        assert!((2..=4).contains(&count), "a game has 2 to 4 seats, not {count}");
        Self { count, to_move, result, softens_results: false }
    }

    /// Says that `result` gives near misses a share too. See
    /// [`Guide::softens_results`](crate::search::tree::Guide::softens_results).
    #[must_use]
    pub fn softened(self) -> Self {
        Self { softens_results: true, ..self }
    }

    /// The shares of a game that nobody is winning.
    pub(crate) fn even_shares(&self) -> Shares {
        std::array::from_fn(|seat| f32::from(seat < self.count) / self.count as f32)
    }
}

impl<G: TwoPlayer> Default for Seats<G> {
    fn default() -> Self {
        let result = |position: &G| {
            let first = position.outcome()?.points(Side::First) as f32;
            Some([first, 1.0 - first, 0.0, 0.0])
        };
        Self::new(2, |position| position.side_to_move().index(), result)
    }
}

impl<G> Clone for Seats<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Seats<G> {}

/// The methods of [`Guide`](crate::search::tree::Guide) that follow from the rules alone, for a
/// guide of the game `G` that has the field `seats`.
macro_rules! rules_from_seats {
    () => {
        fn seat(&self, position: &G) -> usize {
            (self.seats.to_move)(position)
        }

        fn uses_keys(&self) -> bool {
            true
        }

        fn result(&mut self, position: &G) -> Option<Shares> {
            (self.seats.result)(position)
        }

        fn softens_results(&self) -> bool {
            self.seats.softens_results
        }

        fn drawn_result(&self) -> Shares {
            self.seats.even_shares()
        }
    };
}
pub(crate) use rules_from_seats;
