//! Random games in which many paths meet, and the turn passes or not as it happens.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use tilewright_core::{Game, GameValue, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_search::{Evaluator, Score};

use crate::truth::Truth;

const PLACES: u64 = 160;

/// With `CYCLES` a move may lead back. With `HINTS` the game tells the search all that it may,
/// loosely and at random, from the truth about the same game without them.
#[derive(Clone)]
pub struct Graph<const CYCLES: bool, const HINTS: bool> {
    seed: u64,
    place: u64,
    has_margin: bool,
    truth: Option<Arc<Truth<Graph<CYCLES, false>>>>,
}

impl<const CYCLES: bool, const HINTS: bool> Graph<CYCLES, HINTS> {
    pub fn truth(seed: u64, has_margin: bool) -> Truth<Self> {
        let start = Self { seed, place: 0, has_margin, truth: None };
        Truth::of(&Self { truth: Some(Arc::new(Truth::of(&start.plain()))), ..start })
    }

    fn plain(&self) -> Graph<CYCLES, false> {
        Graph { seed: self.seed, place: self.place, has_margin: self.has_margin, truth: None }
    }

    fn draw(&self, purpose: u64, bound: u64) -> u64 {
        SplitMix::new(self.key() ^ purpose).next_u64() % bound
    }

    fn lead(&self) -> i32 {
        self.draw(22, 19) as i32 - 9
    }

    fn known(&self) -> Option<&Truth<Graph<CYCLES, false>>> {
        self.truth.as_deref().filter(|_| HINTS)
    }

    /// A true bound, on the side that the sign of `slack` says, and often a loose one.
    fn bound(&self, value: Score, slack: i32) -> GameValue {
        match value.plies_to_end() {
            _ if self.has_margin => GameValue::Margin(value.value() + slack),
            Some(plies @ 1..) => GameValue::WinIn((plies - slack).max(1) as u8),
            Some(plies) => GameValue::LossIn((slack - plies).max(1) as u8),
            None => GameValue::Draw,
        }
    }
}

impl<const CYCLES: bool, const HINTS: bool> fmt::Debug for Graph<CYCLES, HINTS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (CYCLES, HINTS, self.has_margin, self.seed, self.place).fmt(f)
    }
}

impl<const CYCLES: bool, const HINTS: bool> Game for Graph<CYCLES, HINTS> {
    type Move = u16;
    const MOVE_INDICES: usize = 5;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 5).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        let ends = self.place >= PLACES || (self.place > 30 && self.draw(20, 14) == 0);
        (0..if ends { 0 } else { 2 + self.draw(21, 4) as u16 }).for_each(visit);
    }

    fn after(&self, mv: u16) -> Self {
        let back = if CYCLES { 12 } else { 0 };
        let place = (self.place + 1 + self.draw(mv.into(), 30)).saturating_sub(back);
        Self { place, ..self.clone() }
    }

    fn key(&self) -> u64 {
        SplitMix::new(self.seed << 32 | self.place).next_u64()
    }
}

impl<const CYCLES: bool, const HINTS: bool> TwoPlayer for Graph<CYCLES, HINTS> {
    const MAY_MOVE_TWICE: bool = true;
    const REPETITION_DRAWS: bool = CYCLES;

    fn side_to_move(&self) -> Side {
        [Side::First, Side::Second][self.draw(23, 2) as usize]
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.count_moves() == 0).then(|| match self.lead() {
            0 => Outcome::Draw,
            1.. => Outcome::Win(self.side_to_move()),
            _ => Outcome::Win(!self.side_to_move()),
        })
    }

    fn plies_left(&self) -> Option<u32> {
        (HINTS && !CYCLES).then(|| PLACES.saturating_sub(self.place) as u32)
    }

    fn margin(&self) -> Option<i32> {
        self.has_margin.then(|| self.lead())
    }

    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        let bound = |purpose, sign: i32| {
            let truth = self.known().filter(|_| self.draw(purpose, 4) == 0)?;
            Some(self.bound(truth.value(&self.plain()), sign * self.draw(purpose + 1, 4) as i32))
        };
        bound(30, -1).unwrap_or(GameValue::LossIn(0))..=bound(32, 1).unwrap_or(GameValue::WinIn(0))
    }

    fn can_skip(&self, mv: u16) -> bool {
        let is_worse =
            |truth: &Truth<_>| truth.value_of_move(&self.plain(), mv) < truth.value(&self.plain());
        self.draw(40 + u64::from(mv), 3) == 0 && self.known().is_some_and(is_worse)
    }

    fn move_priority(&self, mv: u16) -> Option<i16> {
        (HINTS && self.seed.is_multiple_of(2)).then(|| self.draw(50 + u64::from(mv), 3) as i16)
    }
}

/// An evaluation that means nothing, but now and then knows of a win, and overstates its distance.
#[derive(Clone, Copy)]
pub struct Noise;

impl<const CYCLES: bool, const HINTS: bool> Evaluator<Graph<CYCLES, HINTS>> for Noise {
    const SCORE_PER_POINT: Option<i32> = Some(1);

    fn evaluate(&mut self, position: &Graph<CYCLES, HINTS>) -> Score {
        let truth = position.known().filter(|_| position.draw(98, 5) == 0);
        match truth.and_then(|truth| truth.value(&position.plain()).plies_to_end()) {
            Some(plies @ 1..) => Score::win_in(plies as u8 + 5),
            _ => Score::from_value(position.draw(99, 41) as i32 - 20),
        }
    }
}
