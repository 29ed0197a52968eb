//! What has been worked out about the last position, for the network and the policy to share.

use std::any::Any;
use std::cell::RefCell;

use tilewright_engine::Game;
use tilewright_engine::simd::dispatch;

use crate::cells::Maps;
use crate::influence::Influence;
use crate::{Position, Variant};

/// A position's influence, and maps of the cells for one colour. It is kept from one position to
/// the next, so that updating it does not allocate.
#[derive(Clone, Debug)]
pub(crate) struct Survey<V: Variant> {
    pub(crate) influence: Influence<V>,
    /// The position's key and the colour's place, of the maps.
    mapped: Option<(u64, usize)>,
    pub(crate) maps: Maps,
}

impl<V: Variant> Default for Survey<V> {
    fn default() -> Self {
        Self { influence: Influence::default(), mapped: None, maps: Maps::new::<V>() }
    }
}

impl<V: Variant> Survey<V> {
    /// Lends this thread's survey, to code that has none of its own.
    pub(crate) fn borrowed<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) });
        let mut survey: Box<Self> =
            SPARE.take().and_then(|it| it.downcast().ok()).unwrap_or_default();
        let result = work(&mut survey);
        SPARE.set(Some(survey));
        result
    }

    /// Maps the cells for the colour at `place`, counted from the mover.
    #[inline(never)]
    pub(crate) fn map(&mut self, position: &Position<V>, place: usize) {
        self.influence.look_ahead(position);
        if self.mapped.replace((position.key(), place)) != Some((position.key(), place)) {
            dispatch!(simd => self.maps.update(simd, &self.influence, place));
        }
    }
}
