//! Who plays which game, from which seat and on which opening.
//!
//! A *table* is a group of entrants who meet. A *round* is one table on one opening, with a game
//! for each rotation of the seats. Every table plays an opening before any plays the next.

use crate::Error;

const ENTRANT_LIMIT: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Schedule {
    pub seats: usize,
    pub round_length: usize,
    tables: Vec<Vec<usize>>,
}

impl Schedule {
    /// A round robin, or a gauntlet of the first entrant against each other one. With one seat, two
    /// entrants take turns at the same board.
    pub fn for_match(entrants: usize, seats: usize, is_gauntlet: bool) -> Result<Self, Error> {
        if !(2..=ENTRANT_LIMIT).contains(&entrants) {
            let cause = format!("a match takes 2 to {ENTRANT_LIMIT} players, not {entrants}");
            return Err(Error::Setting(cause));
        }
        if !(1..=4).contains(&seats) {
            return Err(Error::Setting(format!("a game has 1 to 4 seats, not {seats}")));
        }
        let round_length = seats.max(2);
        let tables = if is_gauntlet {
            (1..entrants).map(|rival| vec![0, rival]).collect()
        } else {
            combinations(entrants, entrants.min(round_length))
        };
        Ok(Self { seats, round_length, tables })
    }

    /// Has each of two entrants be the lone one in turn, where there are more than two seats.
    pub fn both_ways(self) -> Self {
        let ways = |table: &Vec<usize>| match table[..] {
            [lone, rival] if self.seats > 2 => vec![vec![lone, rival], vec![rival, lone]],
            _ => vec![table.clone()],
        };
        Self { tables: self.tables.iter().flat_map(ways).collect(), ..self }
    }

    /// One entrant in every seat, and an opening for every game.
    pub fn for_self_play(seats: usize) -> Self {
        Self { seats, round_length: 1, tables: vec![vec![0]] }
    }

    pub fn round(&self, game: u64) -> u64 {
        game / self.round_length as u64
    }

    pub fn opening(&self, game: u64) -> u64 {
        self.round(game) / self.tables.len() as u64
    }

    /// The entrant in each seat. A table's first entrant has one seat, and goes round; the others
    /// fill the rest.
    pub fn lineup(&self, game: u64) -> Vec<usize> {
        let table = &self.tables[(self.round(game) % self.tables.len() as u64) as usize];
        let rotation = (game % self.round_length as u64) as usize;
        let entrant = |seat: usize| match (seat + self.round_length - rotation) % self.round_length
        {
            0 => table[0],
            place => table[1 + (place - 1) % (table.len() - 1)],
        };
        (0..self.seats).map(entrant).collect()
    }
}

/// All rising lists of `size` numbers below `count`.
fn combinations(count: usize, size: usize) -> Vec<Vec<usize>> {
    let extend = |list: Vec<usize>| {
        let first = list.last().map_or(0, |last| last + 1);
        (first..count).map(move |next| [list.as_slice(), &[next]].concat())
    };
    (0..size).fold(vec![Vec::new()], |lists, _| lists.into_iter().flat_map(extend).collect())
}
