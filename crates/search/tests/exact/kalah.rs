//! Kalah on three pits a side: a last seed in the store earns another move.

use tilewright_core::{Game, Outcome, Side, TwoPlayer, digest};
use tilewright_search::{Children, Evaluator, Score};

const PITS: usize = 3;

/// With `DECLARED`, it tells the search of its double moves and its margin.
#[derive(Clone, Copy, Debug)]
pub struct Kalah<const DECLARED: bool> {
    /// The mover's pits and store, and then the other side's.
    seeds: [u8; 2 * PITS + 2],
    mover: Side,
}

impl<const DECLARED: bool> Kalah<DECLARED> {
    pub fn new(seeds: u8) -> Self {
        Self { seeds: [seeds, seeds, seeds, 0, seeds, seeds, seeds, 0], mover: Side::First }
    }

    pub fn lead(&self) -> i32 {
        i32::from(self.seeds[PITS]) - i32::from(self.seeds[2 * PITS + 1])
    }
}

impl<const DECLARED: bool> Game for Kalah<DECLARED> {
    type Move = usize;
    const MOVE_INDICES: usize = PITS;

    fn move_index(pit: usize) -> u16 {
        pit as u16
    }

    fn move_at(index: u16) -> Option<usize> {
        Some(index.into()).filter(|&pit| pit < PITS)
    }

    fn for_each_move(&self, visit: impl FnMut(usize)) {
        (0..PITS).filter(|&pit| self.seeds[pit] > 0).for_each(visit);
    }

    fn after(&self, mut pit: usize) -> Self {
        let Self { mut seeds, mut mover } = *self;
        for _ in 0..std::mem::take(&mut seeds[pit]) {
            pit = (pit + 1) % (2 * PITS + 1);
            seeds[pit] += 1;
        }
        if pit < PITS && seeds[pit] == 1 && seeds[2 * PITS - pit] > 0 {
            seeds[PITS] +=
                std::mem::take(&mut seeds[pit]) + std::mem::take(&mut seeds[2 * PITS - pit]);
        }
        if seeds.chunks(PITS + 1).any(|row| row[..PITS] == [0; PITS]) {
            for row in seeds.chunks_mut(PITS + 1) {
                row[PITS] = row.iter_mut().map(std::mem::take).sum();
            }
        }
        if pit != PITS {
            seeds.rotate_left(PITS + 1);
            mover = !mover;
        }
        Self { seeds, mover }
    }

    fn key(&self) -> u64 {
        digest(&self.seeds) ^ digest(&[self.mover as u8])
    }
}

impl<const DECLARED: bool> TwoPlayer for Kalah<DECLARED> {
    const MAY_MOVE_TWICE: bool = DECLARED;

    fn side_to_move(&self) -> Side {
        self.mover
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.count_moves() == 0).then(|| match self.lead() {
            0 => Outcome::Draw,
            1.. => Outcome::Win(self.mover),
            _ => Outcome::Win(!self.mover),
        })
    }

    fn margin(&self) -> Option<i32> {
        DECLARED.then(|| self.lead())
    }

    /// The seeds are held from the mover's side, so who that is makes no difference.
    fn symmetric_key(&self) -> u64 {
        digest(&self.seeds)
    }
}

/// Counts the stores, and offers the search the first few moves of each position.
#[derive(Clone)]
pub struct Stores {
    moves: usize,
}

impl Stores {
    pub const ALL_MOVES: Self = Self { moves: PITS };
    pub const FIRST_MOVE: Self = Self { moves: 1 };
}

impl Evaluator<Kalah<true>> for Stores {
    const SCORE_PER_POINT: Option<i32> = Some(1);

    fn evaluate(&mut self, position: &Kalah<true>) -> Score {
        Score::from_value(position.lead())
    }

    fn score_children(&mut self, position: &Kalah<true>, children: &mut Children<usize>) {
        for mv in position.move_list().into_iter().take(self.moves) {
            let child = position.after(mv);
            children.push(mv, self.score(&child).for_mover(position, &child));
        }
    }
}

/// Counts the stores, and does not trust that while the mover can capture.
#[derive(Clone)]
pub struct Captures;

impl Evaluator<Kalah<true>> for Captures {
    const SCORE_PER_POINT: Option<i32> = Some(1);
    const QUIESCENCE_PLIES: u8 = 2;

    fn evaluate(&mut self, position: &Kalah<true>) -> Score {
        Score::from_value(position.lead())
    }

    fn is_quiet(&mut self, Kalah { seeds, .. }: &Kalah<true>) -> bool {
        let lasts = (0..PITS).map(|pit| pit + usize::from(seeds[pit]));
        !lasts.zip(0..).any(|(last, pit)| {
            pit < last && last < PITS && seeds[last] == 0 && seeds[2 * PITS - last] > 0
        })
    }
}
