//! A solver of any game of two.

use std::marker::PhantomData;

use anyhow::Result;
use tilewright_arena::any::AnyContest;
use tilewright_engine::search::{Evaluator, Goal, Limits, Proof, Score, SearcherBuilder, Solver};
use tilewright_engine::{Contest, TwoPlayer};

pub(crate) type BuildSolver =
    Box<dyn Fn(SearcherBuilder) -> Result<Box<dyn AnySolver>> + Send + Sync>;

/// A [`Solver`] whose game is hidden. It must be given positions of that game.
pub trait AnySolver: Send {
    /// The proof, with its move as a word. A finished game has none.
    fn solve(
        &mut self,
        position: &dyn AnyContest,
        goal: Goal,
        limits: &Limits,
    ) -> Option<Proof<String>>;

    /// Forgets earlier solves.
    fn clear(&mut self);

    /// What a point of margin scores in the game's searches, if it has a margin.
    fn score_per_point(&self) -> Option<i32>;

    /// What the margin of a finished game scores for `seat`, on that scale.
    fn final_score(&self, end: &dyn AnyContest, seat: usize) -> Option<Score>;
}

pub(crate) fn erase_solver<C, E>(solver: Solver<C::View, E>) -> Box<dyn AnySolver>
where
    C: Contest<View: TwoPlayer>,
    E: Evaluator<C::View> + 'static,
{
    Box::new(Erased::<C, E>(solver, PhantomData))
}

struct Erased<C: Contest<View: TwoPlayer>, E>(Solver<C::View, E>, PhantomData<C>);

impl<C: Contest<View: TwoPlayer>, E: Evaluator<C::View>> AnySolver for Erased<C, E> {
    fn solve(
        &mut self,
        position: &dyn AnyContest,
        goal: Goal,
        limits: &Limits,
    ) -> Option<Proof<String>> {
        let contest: &C = position.downcast().expect("a state is handed only to its own game");
        let view = contest.view(*position.movers().first()?);
        Some(
            self.0
                .solve(&view, goal, &position.with_history(limits))
                .ok()?
                .map(|mv| mv.to_string()),
        )
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn score_per_point(&self) -> Option<i32> {
        C::default().view(0).margin().map(|_| E::SCORE_PER_POINT.unwrap_or(1))
    }

    fn final_score(&self, end: &dyn AnyContest, seat: usize) -> Option<Score> {
        let view = end.downcast::<C>()?.view(seat);
        let score = Score::from_value(view.margin()?.saturating_mul(self.score_per_point()?));
        Some(if view.side_to_move().index() == seat { score } else { -score })
    }
}
