//! The heavy code of each variant, compiled here once.
//!
//! A generic function is compiled again in every crate that calls it. So the public ones only look
//! up their variant's routines in a static, whose code belongs to this crate.

use std::any::Any;

use super::greedy::Greedy;
use super::terms::TERM_COUNT;
use super::{Classic, ClassicTwo, Duo, Move, Position, Variant, features, ranking, terms};
use crate::Player;
use crate::learning::Description;

/// Takes an input's move, its index and its value.
pub(super) type AddInput<'a> = &'a mut dyn FnMut(usize, usize, f32);

type RankedMoves<V> = fn(&[f32], &Position<V>) -> Vec<Move<V>>;
type Describe<V> = fn(&Position<V>, Option<&Position<V>>, &mut Description);

pub(super) struct Routines<V: Variant> {
    pub(super) greedy: fn() -> Box<dyn Player<Position<V>>>,
    pub(super) terms: fn(&Position<V>) -> [f32; TERM_COUNT],
    pub(super) describe: Describe<V>,
    pub(super) move_inputs: fn(&Position<V>, &[Move<V>], AddInput),
    pub(super) likely_moves: RankedMoves<V>,
}

static ROUTINES: [&(dyn Any + Sync); 3] =
    [&Routines::<Duo>::NEW, &Routines::<Classic>::NEW, &Routines::<ClassicTwo>::NEW];

impl<V: Variant> Routines<V> {
    const NEW: Self = Self {
        greedy: || Box::new(Greedy::default()),
        terms: terms::values,
        describe: features::describe,
        move_inputs: ranking::move_inputs,
        likely_moves: ranking::likely_moves,
    };
}

pub(super) fn routines<V: Variant>() -> &'static Routines<V> {
    let own = ROUTINES.iter().find_map(|&routines| (routines as &dyn Any).downcast_ref());
    own.expect("`Variant` is sealed, and each is listed")
}
