//! Which cells a colour's own pieces can cover: now, a turn later, and ever.

use fearless_simd::Simd;
use tilewright_engine::simd::dispatch;

use crate::influence::{EVER, Influence, Outlook, are_rivals};
use crate::vector_board::VectorBoard;
use crate::{Colour, Cover, Frontier, Position, Variant};

impl<V: Variant> Outlook<V> {
    #[inline(always)]
    fn join(&mut self, other: &Self) {
        let join = |own: &mut Cover<V>, other: &Cover<V>| {
            own.any |= other.any;
            own.by_four |= other.by_four;
            own.by_five |= other.by_five;
        };
        join(&mut self.safe, &other.safe);
        join(&mut self.now, &other.now);
        join(&mut self.next, &other.next);
        join(&mut self.ever, &other.ever);
        self.held |= other.held;
    }
}

impl<V: Variant> Influence<V> {
    /// Updates the colours' outlooks too.
    pub(crate) fn look_ahead(&mut self, position: &Position<V>) {
        self.update(position);
        if !std::mem::replace(&mut self.has_outlooks, true) {
            dispatch!(simd => self.recompute_outlooks(simd, position));
        }
    }

    #[inline(always)]
    fn recompute_outlooks<S: Simd>(&mut self, simd: S, position: &Position<V>) {
        let colours = &mut self.colours[..Colour::<V>::COUNT];
        for (own, colour) in colours.iter_mut().zip(position.to_move().round()) {
            let (free, pieces, corners, linked) =
                (own.free, own.pieces, own.rings.0[0], own.rings.0[EVER]);
            own.outlook.held = position.cells(colour);
            if corners.is_empty() {
                (own.outlook.now, own.outlook.next, own.outlook.ever) = Default::default();
            } else {
                own.outlook.now = Frontier { free, corners, pieces }.cover();
                let covered = VectorBoard::load(simd, &own.outlook.now.any);
                let corners = corners | covered.diagonals(VectorBoard::load(simd, &free)).cells();
                own.outlook.next = Frontier { free, corners, pieces }.cover();
                own.outlook.ever = Frontier { free: linked, corners: linked, pieces }.cover();
            }
        }
        for place in 0..colours.len() {
            let mut free = colours[place].free;
            for other in (0..colours.len()).filter(|&other| are_rivals::<V>(place, other)) {
                free &= !colours[other].outlook.now.any;
            }
            let own = &mut colours[place];
            let corners = own.rings.0[0] & free;
            let safe = Frontier { free, corners, pieces: own.pieces };
            own.outlook.safe = if corners.is_empty() { Cover::default() } else { safe.cover() };
        }
        for place in 0..colours.len() {
            let mut rivals = Outlook::default();
            for other in (0..colours.len()).filter(|&other| are_rivals::<V>(place, other)) {
                rivals.join(&colours[other].outlook);
            }
            colours[place].rivals_outlook = rivals;
        }
    }
}
