//! Random games in which no paths meet, so that the solver does without its table near their ends.
//! Now and then a subtree is far larger or wider than the others at its ply.

use std::cell::Cell;
use std::ops::RangeInclusive;

use tilewright_core::{Game, GameValue, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_search::{Evaluator, Goal, Limits, NoEvaluation, Score, SearcherBuilder};

thread_local! {
    /// How many positions this thread has looked up in a table.
    static LOOKED_UP: Cell<u64> = const { Cell::new(0) };
}

#[derive(Clone, Copy, Debug)]
struct Thicket {
    key: u64,
    /// The plies to the end, unless some are added on the way.
    height: u32,
    may_grow: bool,
    has_margin: bool,
    has_hints: bool,
}

impl Thicket {
    fn draw(&self, purpose: u64, bound: u64) -> u64 {
        SplitMix::new(self.key ^ purpose).next_u64() % bound
    }

    fn lead(&self) -> i32 {
        self.draw(30, 9) as i32 - 4
    }

    /// By plain minimax.
    fn value(&self) -> Score {
        let best = self.move_list().into_iter().map(|mv| self.value_of(mv)).max();
        best.unwrap_or_else(|| NoEvaluation.score(self))
    }

    fn value_of(&self, mv: u16) -> Score {
        let child = self.after(mv);
        child.value().for_mover(self, &child)
    }

    /// The value of some positions that are near the end.
    fn hint(&self, purpose: u64) -> Option<Score> {
        let is_near = self.height <= 2 && !self.may_grow;
        (self.has_hints && is_near && self.draw(purpose, 4) == 0).then(|| self.value())
    }
}

impl Game for Thicket {
    type Move = u16;
    const MOVE_INDICES: usize = 20;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 20).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        let count = match self.draw(31, 200) {
            _ if self.height == 0 => 0,
            0..4 => 14 + self.draw(32, 6),
            roll => 1 + roll % 3,
        };
        (0..count as u16).for_each(visit);
    }

    fn after(&self, mv: u16) -> Self {
        let child = Self { key: self.draw(mv.into(), u64::MAX), height: self.height - 1, ..*self };
        if child.height != 3 || !self.may_grow {
            return child;
        }
        Self { height: if child.draw(33, 300) == 0 { 13 } else { 3 }, may_grow: false, ..child }
    }

    fn key(&self) -> u64 {
        LOOKED_UP.set(LOOKED_UP.get() + 1);
        self.key
    }
}

impl TwoPlayer for Thicket {
    const MAY_MOVE_TWICE: bool = true;

    fn side_to_move(&self) -> Side {
        let is_odd = (self.height % 2 == 1) != (self.draw(34, 8) == 0);
        if is_odd { Side::First } else { Side::Second }
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.height == 0).then(|| match self.lead() {
            0 => Outcome::Draw,
            1.. => Outcome::Win(self.side_to_move()),
            _ => Outcome::Win(!self.side_to_move()),
        })
    }

    fn margin(&self) -> Option<i32> {
        self.has_margin.then(|| self.lead())
    }

    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        assert!(self.height > 0, "a finished game has no bounds");
        let Some(value) = self.hint(35) else { return GameValue::LossIn(0)..=GameValue::WinIn(0) };
        let value = match value.plies_to_end() {
            Some(plies @ 1..) => GameValue::WinIn(plies as u8),
            Some(plies) => GameValue::LossIn(-plies as u8),
            None => GameValue::Margin(value.value()),
        };
        value..=value
    }

    fn margin_bound(&self, _: i32) -> Option<i32> {
        self.hint(36).map(Score::value)
    }

    fn can_skip(&self, mv: u16) -> bool {
        self.hint(37).is_some_and(|value| self.value_of(mv) < value)
    }

    fn move_priority(&self, mv: u16) -> Option<i16> {
        self.has_hints.then(|| self.draw(40 + u64::from(mv), 3) as i16 - 1)
    }
}

#[test]
fn small_subtrees_are_solved_without_the_table() {
    let setup = |threads| SearcherBuilder::new().threads(threads).table_megabytes(1);
    let mut solvers = [1, 3].map(|threads| setup(threads).build_solver(NoEvaluation).unwrap());
    let (mut looked_up, mut positions) = (0, 0);
    for seed in 0..12 {
        let (has_margin, has_hints) = (seed % 2 == 0, seed % 3 != 0);
        let key = SplitMix::new(seed).next_u64();
        let root = Thicket { key, height: 13, may_grow: true, has_margin, has_hints };
        let values: Vec<_> = root.move_list().into_iter().map(|mv| root.value_of(mv)).collect();
        for (index, solver) in solvers.iter_mut().enumerate() {
            LOOKED_UP.set(0);
            let proof = solver.solve(&root, Goal::Exact, &Limits::new()).unwrap();
            assert_eq!(proof.score(), values.iter().copied().max(), "{root:?}");
            assert_eq!(proof.score(), Some(values[usize::from(proof.best_move)]), "{root:?}");
            if index == 0 {
                (looked_up, positions) = (looked_up + LOOKED_UP.get(), positions + proof.positions);
            }
        }
    }
    assert!(2 * looked_up < positions, "{looked_up} of {positions} were looked up");
}
