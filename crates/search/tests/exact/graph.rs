//! Random games in which many paths meet, and the turn passes or not as it happens.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use tilewright_core::{Game, GameValue, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_search::{Evaluator, NoEvaluation, Score};

use crate::truth::Truth;

const PLACES: u64 = 160;

/// With `CYCLES` a move may lead back. With `has_hints` the game tells the search all that it may,
/// loosely and at random, from the truth about the same game without them.
#[derive(Clone)]
pub struct Graph<const CYCLES: bool> {
    seed: u64,
    place: u64,
    has_margin: bool,
    has_hints: bool,
    truth: Option<Arc<Truth<Self>>>,
}

impl<const CYCLES: bool> Graph<CYCLES> {
    pub fn truth(seed: u64, has_margin: bool, has_hints: bool) -> Truth<Self> {
        let start = Self { seed, place: 0, has_margin, has_hints, truth: None };
        Truth::of(&Self { truth: has_hints.then(|| Arc::new(Truth::of(&start.plain()))), ..start })
    }

    fn plain(&self) -> Self {
        Self { has_hints: false, truth: None, ..*self }
    }

    fn draw(&self, purpose: u64, bound: u64) -> u64 {
        SplitMix::new(self.key() ^ purpose).next_u64() % bound
    }

    fn lead(&self) -> i32 {
        self.draw(22, 19) as i32 - 9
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

impl<const CYCLES: bool> fmt::Debug for Graph<CYCLES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (CYCLES, self.has_hints, self.has_margin, self.seed, self.place).fmt(f)
    }
}

impl<const CYCLES: bool> Game for Graph<CYCLES> {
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

impl<const CYCLES: bool> TwoPlayer for Graph<CYCLES> {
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
        (self.has_hints && !CYCLES).then(|| PLACES.saturating_sub(self.place) as u32)
    }

    fn margin(&self) -> Option<i32> {
        self.has_margin.then(|| self.lead())
    }

    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        let bound = |purpose, sign: i32| {
            let truth = self.truth.as_deref().filter(|_| self.draw(purpose, 4) == 0)?;
            Some(self.bound(truth.value(&self.plain()), sign * self.draw(purpose + 1, 4) as i32))
        };
        bound(30, -1).unwrap_or(GameValue::LossIn(0))..=bound(32, 1).unwrap_or(GameValue::WinIn(0))
    }

    fn margin_bound(&self, target: i32) -> Option<i32> {
        let truth = self.truth.as_deref().filter(|_| self.draw(34, 4) == 0)?;
        let margin = truth.value(&self.plain()).value();
        Some(if margin >= target { target.max(margin - 2) } else { (target - 1).min(margin + 2) })
    }

    fn can_skip(&self, mv: u16) -> bool {
        let is_worse =
            |truth: &Truth<_>| truth.value_of_move(&self.plain(), mv) < truth.value(&self.plain());
        self.draw(40 + u64::from(mv), 3) == 0 && self.truth.as_deref().is_some_and(is_worse)
    }

    fn move_priority(&self, mv: u16) -> Option<i16> {
        (self.has_hints && self.seed.is_multiple_of(2))
            .then(|| self.draw(50 + u64::from(mv), 3) as i16)
    }
}

/// The evaluations are one type, since each type compiles a whole search.
#[derive(Clone, Copy)]
pub enum Guess {
    /// Means nothing, but now and then knows of a win, and overstates its distance.
    Noise,
    /// The margin so far, if there is one.
    Margin,
}

impl<const CYCLES: bool> Evaluator<Graph<CYCLES>> for Guess {
    const SCORE_PER_POINT: Option<i32> = Some(1);

    fn evaluate(&mut self, position: &Graph<CYCLES>) -> Score {
        if let Self::Margin = self {
            return NoEvaluation.evaluate(position);
        }
        let truth = position.truth.as_deref().filter(|_| position.draw(98, 5) == 0);
        match truth.and_then(|truth| truth.value(&position.plain()).plies_to_end()) {
            Some(plies @ 1..) => Score::win_in(plies as u8 + 5),
            _ => Score::from_value(position.draw(99, 41) as i32 - 20),
        }
    }
}
