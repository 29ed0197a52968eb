//! Solving any game of two.

use anyhow::Result;
use tilewright_arena::any::AnyContest;
use tilewright_engine::search::{Evaluator, Goal, Limits, Proof, SearcherBuilder};
use tilewright_engine::{Contest, TwoPlayer};

/// Proves a position of one game, and gives the move as a word. A finished game has no proof.
pub type Solver = Box<dyn FnMut(&dyn AnyContest, &Limits) -> Option<Proof<String>> + Send>;

/// How positions are solved.
pub struct SolveOptions {
    /// The threads and the memory.
    pub search: SearcherBuilder,
    /// What to prove.
    pub goal: Goal,
    /// Whether what was learned of one position is kept for the next.
    pub is_warm: bool,
}

type Build = Box<dyn Fn(&SolveOptions) -> Result<Solver> + Send + Sync>;

/// What only a game of two sides in turn can do.
pub(crate) struct Solving<C> {
    pub build: Build,
    /// What a point of margin scores in the game's searches, if it has a margin.
    pub score_per_point: Option<i32>,
    /// The margin by which a seat is ahead.
    pub lead: fn(&C, usize) -> Option<i32>,
}

impl<C: Contest<View: TwoPlayer>> Solving<C> {
    pub fn new<E: Evaluator<C::View> + 'static>(order: fn() -> E) -> Self {
        let build = move |options: &SolveOptions| -> Result<Solver> {
            let SolveOptions { ref search, goal, is_warm } = *options;
            let mut solver = search.clone().build_solver(order())?;
            Ok(Box::new(move |position, limits| {
                let game: &C = position.downcast().expect("a solver is given only its own game");
                let view = game.view(*position.movers().first()?);
                if !is_warm {
                    solver.clear();
                }
                let proof = solver.solve(&view, goal, &position.with_history(limits)).ok()?;
                Some(proof.map(|mv| mv.to_string()))
            }))
        };
        let lead = |game: &C, seat| {
            let view = game.view(seat);
            view.margin().map(|lead| if view.side_to_move().index() == seat { lead } else { -lead })
        };
        let score_per_point = lead(&C::default(), 0).map(|_| E::SCORE_PER_POINT.unwrap_or(1));
        Self { build: Box::new(build), score_per_point, lead }
    }
}
