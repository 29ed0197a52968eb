//! One sweep: of a whole game, or to revise a part of one.

use std::ops::{ControlFlow, Range};

use tilewright_samegame::{Board, Cells, Job, Move, Position};
use tilewright_search::beam::{Beam, Puzzle, Solution, Team};

use super::puzzle::{Evaluation, Favourites, TilePuzzle};
use super::reorder::{Prefix, opening};
use super::track::Track;

/// A sweep that is to be made.
pub(crate) struct SweepPlan {
    pub(crate) width: usize,
    /// How much of the network's output counts.
    pub(crate) trust: f32,
    pub(crate) favourites: Option<Favourites>,
    pub(crate) revision: Option<Revision>,
}

impl SweepPlan {
    /// A sweep of the whole game, as wide as its limits afford.
    pub(crate) const WHOLE: Self =
        Self { width: usize::MAX, trust: 0.9, favourites: None, revision: None };
}

/// A game, and the part of it that a sweep solves anew.
pub(crate) struct Revision {
    pub(crate) game: Vec<Move>,
    pub(crate) prefix: Prefix,
    /// The columns that need not keep to the game after that.
    pub(crate) free: Range<usize>,
}

/// The narrowest sweep tries, on each level, about a move for every ten tiles.
pub(crate) fn least_nodes(position: &Position) -> u32 {
    position.tiles_left().pow(2) / 10
}

/// Makes a sweep, and gives its game from the first move.
pub(crate) struct Sweep<'a, E> {
    pub(crate) evaluation: &'a E,
    pub(crate) plan: SweepPlan,
    pub(crate) limits: Beam,
    pub(crate) team: &'a Team,
    pub(crate) watch: &'a mut dyn FnMut() -> ControlFlow<()>,
}

impl<E: Evaluation> Job for Sweep<'_, E> {
    type Output = Solution<Move>;

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, mut board: Board<C, PLANES>) -> Self::Output {
        let Self { evaluation, plan, limits, team, watch } = self;
        let mut puzzle = TilePuzzle::new(evaluation, plan.trust);
        puzzle.favourites = plan.favourites;
        let (mut kept, mut points) = (Vec::new(), 0);
        if let Some(Revision { game, prefix, free }) = &plan.revision {
            puzzle.track = Some(Track::new(board, game, free));
            kept = opening(&board, game, *prefix);
        }
        for &mv in &kept {
            let (next, more) = puzzle.play(&board, mv);
            (board, points) = (next, points + more);
        }
        let limits = limits.narrowed(plan.width);
        let mut found = limits.search_with(&puzzle, &board, team, &mut |_| watch());
        found.score += points;
        found.exact &= kept.is_empty();
        found.moves.splice(..0, kept);
        found
    }
}
