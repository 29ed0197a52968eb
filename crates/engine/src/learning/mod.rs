//! Learned evaluations: a network for positions, and a policy that ranks moves.
//!
//! A game says what the two see through [`Features`]; the crate `tilewright-tune` trains both, and
//! a [`Table`] holds the result. A [`NetworkEvaluator`] plays it, in any game. An evaluator of your
//! own can run the [`IntegerNetwork`] or the [`DenseNetwork`], and the [`Policy`], as ours do.
//!
//! A [`BatchModel`] of your own is asked about many positions at once, in either search.

mod accumulator;
mod batch;
mod block;
mod dense;
mod description;
mod evaluator;
mod index_policy;
mod integer;
mod network;
mod policy;
mod shape;
mod table;
#[cfg(test)]
mod tests;

pub use batch::{BatchEvaluator, BatchGuide, BatchModel};
pub(crate) use block::Block;
pub use dense::DenseNetwork;
pub use description::{Description, Owner, Part, Row};
pub use evaluator::{NetworkEvaluator, NetworkGuide};
pub use integer::{CellPools, IntegerNetwork};
pub use network::{Network, Slopes, Trace};
pub use policy::{Policy, PolicySums};
pub use shape::Shape;
pub(crate) use table::Form;
pub use table::{Layers, Table};

use crate::Game;
pub use crate::search::SCORE_PER_LOGIT;

/// Without priors, a move whose position promises this much more of the win is e times as likely.
const SHARE_PER_LOGIT: f32 = 0.125;

/// Declares where each block of a network's inputs begins, from their sizes, and how many inputs
/// there are in all.
///
/// ```
/// tilewright::input_blocks! {
///     INPUTS;
///     BIAS: 1,
///     OWN_DISCS: 64,
///     RIVAL_DISCS: 64,
/// }
/// assert_eq!((BIAS, OWN_DISCS, RIVAL_DISCS, INPUTS), (0, 1, 65, 129));
/// ```
#[macro_export]
macro_rules! input_blocks {
    ($(#[$doc:meta])* $total:ident; $($name:ident: $size:expr,)+) => {
        $crate::input_blocks!(@from 0, $(#[$doc])* $total; $($name: $size,)+);
    };
    (@from $start:expr, $(#[$doc:meta])* $total:ident;) => {
        $(#[$doc])*
        pub(crate) const $total: usize = $start;
    };
    (@from $start:expr, $(#[$doc:meta])* $total:ident; $name:ident: $size:expr, $($rest:tt)*) => {
        const $name: usize = $start;
        $crate::input_blocks!(@from $name + $size, $(#[$doc])* $total; $($rest)*);
    };
}

/// Turns logits into shares. It is approximate, but unlike `exp` the same on every machine.
#[inline]
pub fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    for logit in &mut *logits {
        *logit = (0..10).fold((1.0 + (*logit - top) / 1024.0).max(0.97), |power, _| power * power);
    }
    let total: f32 = logits.iter().sum();
    for odds in logits {
        *odds /= total;
    }
}

/// What a learned player sees of a game. Inputs are sparse, and of a size near 1.
pub trait Features<G: Game>: Clone + Send + Sync + 'static {
    /// Names this choice of inputs in files. Other inputs need another name; but a table that
    /// is wider than 32 still plays if inputs are only added after those of their kind.
    const LAYOUT: &'static str;

    /// How many inputs describe a position.
    const POSITION_INPUTS: usize;

    /// How many of those, the last ones, describe cells. All cells share one layer, so the network
    /// learns each local pattern once for the whole board. Such an input's value is always 1.
    const CELL_INPUTS: usize = 0;

    /// How many inputs each cell has. They are given one after another.
    const INPUTS_PER_CELL: usize = 0;

    /// The numbers of position and move inputs that tables of width 32 had, if inputs have been
    /// added since. Such a table's file does not say.
    const FIRST_INPUTS: (usize, usize) = (Self::POSITION_INPUTS, Self::MOVE_INPUTS);

    /// Whether a table that is wider than 32 ranks moves with a hidden layer too.
    const HIDDEN_POLICY: bool = false;

    /// How many inputs describe a move.
    const MOVE_INPUTS: usize = 0;

    /// Whether a new table without move inputs learns to rank moves by their
    /// [indices](Game::move_index), from the network's first layer. That needs inputs which show
    /// the board, and a few counts do not. With no policy, a move is ranked by evaluating the
    /// position that it leads to, which is much slower.
    const INDEX_POLICY: bool = Self::POSITION_INPUTS - Self::CELL_INPUTS >= 32;

    /// Where a search gave no visits, the ranking learns from one position in this many, since
    /// each costs as much as many do for the network.
    const RANKED_ONE_IN: usize = 12;

    /// How many [`likely_moves`](Self::likely_moves) a played move is compared with.
    const LIKELY_MOVES: usize = 0;

    /// Calls `add` with the part, index and value of each input of an unfinished position, part by
    /// part. Most games have only part 0, whose output is the mover's logit. Otherwise the network
    /// runs on each part. Part 0 then counts for the mover, part 1 for the next seat, and so on.
    fn of_position(&self, position: &G, add: impl FnMut(usize, usize, f32));

    /// Gives the inputs of [`of_position`](Self::of_position) to `out`. In training, `end` is how
    /// the game ended. Override it to [say](Part::add_owner) who has each cell then, which teaches
    /// the network far more than the result does. Begin as the default does, by passing each input
    /// to [`Description::add`].
    fn describe(&self, position: &G, end: Option<&G>, out: &mut Description) {
        let _ = end;
        self.of_position(position, |part, index, value| out.add(part, index, value));
    }

    /// Calls `add` with a move's place in `moves`, and the index and value of one of its inputs,
    /// for one legal move after another.
    fn of_moves(&self, position: &G, moves: &[G::Move], add: impl FnMut(usize, usize, f32)) {
        let _ = (position, moves, add);
    }

    /// The legal moves that `ranking` likes best, in its order: more than
    /// [`LIKELY_MOVES`](Self::LIKELY_MOVES), or all. Among hundreds of moves, a random sample would
    /// seldom hold a real rival.
    fn likely_moves(&self, ranking: &[f32], position: &G) -> Vec<G::Move> {
        let _ = (ranking, position);
        Vec::new()
    }
}
