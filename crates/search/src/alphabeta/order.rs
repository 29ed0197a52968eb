//! The order of moves that a game itself gives.

use std::ops::Range;

use tilewright_core::TwoPlayer;

/// Whether the game gives its moves priorities. It does so for all of them or for none.
pub(crate) fn has_fixed_order<G: TwoPlayer>(position: &G) -> bool {
    let mut first = None;
    position.for_each_move(|mv| first = first.or(Some(mv)));
    first.is_some_and(|mv| position.move_priority(mv).is_some())
}

/// Most nodes need no more moves than this, so the rest are not sorted until then.
const PICKED_UNSORTED: usize = 3;

/// The moves of every node on the current line, each node's in the game's order.
pub(crate) struct MoveStack<M>(Vec<(i32, M)>);

impl<M: Copy> MoveStack<M> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds the moves that need trying, and says where they are. Among moves of one
    /// priority, `merit` decides.
    #[inline]
    pub(crate) fn push_moves<G: TwoPlayer<Move = M>>(
        &mut self,
        position: &G,
        may_skip: bool,
        merit: impl Fn(M) -> i16,
    ) -> Range<usize> {
        let start = self.0.len();
        position.for_each_move(|mv| {
            if !(may_skip && position.can_skip(mv)) {
                self.push(position, mv, merit(mv));
            }
        });
        start..self.0.len()
    }

    /// The same for the noisy moves.
    #[inline]
    pub(crate) fn push_noisy_moves<G: TwoPlayer<Move = M>>(
        &mut self,
        position: &G,
    ) -> Range<usize> {
        let start = self.0.len();
        position.for_each_noisy_move(|mv| self.push(position, mv, 0));
        start..self.0.len()
    }

    #[inline]
    fn push<G: TwoPlayer<Move = M>>(&mut self, position: &G, mv: M, merit: i16) {
        let priority = i32::from(position.move_priority(mv).unwrap_or_default());
        self.0.push(((priority << 16).saturating_add(merit.into()), mv));
    }

    /// The move of a node that has this `rank`. They must be asked for in order, from 0.
    #[inline]
    pub(crate) fn pick(&mut self, moves: &Range<usize>, rank: usize) -> M {
        let rest = &mut self.0[moves.start + rank..moves.end];
        if rank < PICKED_UNSORTED {
            let best = rest.iter().map(|&(key, _)| key).max();
            let place = rest.iter().position(|&(key, _)| Some(key) == best).unwrap_or_default();
            let picked = rest[place];
            rest.copy_within(..place, 1);
            rest[0] = picked;
        } else if rank == PICKED_UNSORTED {
            rest.sort_by_key(|&(key, _)| std::cmp::Reverse(key));
        }
        rest[0].1
    }

    /// That of a move that has been picked.
    #[inline]
    pub(crate) fn merit(&self, moves: &Range<usize>, rank: usize) -> i32 {
        i32::from(self.0[moves.start + rank].0 as i16)
    }

    #[inline]
    pub(crate) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}
