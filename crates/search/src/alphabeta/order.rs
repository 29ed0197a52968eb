//! The order of moves that a game itself gives.

use tilewright_core::TwoPlayer;

/// Whether the game gives its moves priorities. It does so for all of them or for none.
pub(crate) fn has_fixed_order<G: TwoPlayer>(position: &G) -> bool {
    let mut first = None;
    position.for_each_move(|mv| first = first.or(Some(mv)));
    first.is_some_and(|mv| position.move_priority(mv).is_some())
}

/// The moves of every node on the current line, each node's in the game's order.
pub(crate) struct MoveStack<M>(Vec<(i16, M)>);

impl<M: Copy> MoveStack<M> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds the moves that need trying, best first, and says where they are.
    #[inline]
    pub(crate) fn push_moves<G: TwoPlayer<Move = M>>(
        &mut self,
        position: &G,
        may_skip: bool,
    ) -> std::ops::Range<usize> {
        let start = self.0.len();
        position.for_each_move(|mv| {
            if !(may_skip && position.can_skip(mv)) {
                self.0.push((position.move_priority(mv).unwrap_or_default(), mv));
            }
        });
        self.0[start..].sort_by_key(|&(priority, _)| std::cmp::Reverse(priority));
        start..self.0.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> M {
        self.0[index].1
    }

    #[inline]
    pub(crate) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }
}
