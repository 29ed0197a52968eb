//! Tetress as the search and the tools see it.

use tilewright_core::{Game, Outcome, Side, TwoPlayer};
use tilewright_simd::VectorPath;

use crate::{ACTION_LIMIT, Ending, Move, Position, Symmetry, kernels};

impl Game for Position {
    type Move = Move;

    const MOVE_INDICES: usize = Move::COUNT;
    const SYMMETRIES: usize = Symmetry::COUNT;

    #[inline]
    fn move_index(mv: Move) -> u16 {
        mv.0
    }

    #[inline]
    fn move_at(index: u16) -> Option<Move> {
        (usize::from(index) < Move::COUNT).then_some(Move(index))
    }

    #[inline]
    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.legal_moves().into_iter().for_each(visit);
    }

    #[inline(always)]
    fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play_unchecked(mv);
        next
    }

    #[inline]
    fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    fn count_moves(&self) -> usize {
        if self.at_limit() {
            0
        } else {
            kernels::count_moves(VectorPath::active(), &self.board).into()
        }
    }

    fn count_replies(&self) -> u64 {
        if self.actions() + 1 >= ACTION_LIMIT {
            return 0;
        }
        kernels::count_replies(VectorPath::active(), &self.board)
    }

    fn count_three_plies(&self) -> u64 {
        if self.actions() + 2 >= ACTION_LIMIT {
            return 0;
        }
        kernels::count_three_plies(VectorPath::active(), &self.board)
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        self.allows(mv)
    }

    fn image(&self, symmetry: usize) -> Self {
        self.transformed(Symmetry::at(symmetry))
    }

    fn move_image(mv: Move, symmetry: usize) -> Move {
        Symmetry::at(symmetry).of_move(mv)
    }

    // These two need try only a few of the 968.

    fn distinct_moves(&self) -> Vec<Move> {
        self.moves_up_to_symmetry()
    }

    fn canonical_key(&self) -> u64 {
        self.least_key()
    }
}

impl TwoPlayer for Position {
    #[inline]
    fn side_to_move(&self) -> Side {
        self.to_move().into()
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.ending().map(Ending::outcome)
    }

    #[inline]
    fn plies_left(&self) -> Option<u32> {
        Some(ACTION_LIMIT.saturating_sub(self.actions()))
    }
}
