//! Learned evaluations: a small network for positions, and a linear ranking of moves.
//!
//! A game says what the two see through [`Features`]; the crate `tilewright-tune` trains both, and
//! a [`Table`] holds the result. A [`NetworkEvaluator`] plays it, in any game.
//!
//! A [`Model`] of your own is asked about many positions at once, in either search.

mod batch;
mod evaluator;
mod network;

use std::sync::Arc;

pub use batch::{BatchEvaluator, BatchGuide, Model};
pub use evaluator::{NetworkEvaluator, NetworkGuide};
pub(crate) use network::{Aligned, Sums};
pub use network::{Network, Trace};

use crate::Game;

/// The score that means odds of e to 1. Networks and rankings work in these units.
pub const SCORE_PER_LOGIT: f32 = 400.0;

/// Declares where each block of inputs begins, from their sizes, and how many there are in all.
macro_rules! blocks {
    ($(#[$doc:meta])* $total:ident; $($name:ident: $size:expr,)+) => {
        blocks!(@from 0, $(#[$doc])* $total; $($name: $size,)+);
    };
    (@from $start:expr, $(#[$doc:meta])* $total:ident;) => {
        $(#[$doc])*
        pub(super) const $total: usize = $start;
    };
    (@from $start:expr, $(#[$doc:meta])* $total:ident; $name:ident: $size:expr, $($rest:tt)*) => {
        const $name: usize = $start;
        blocks!(@from $name + $size, $(#[$doc])* $total; $($rest)*);
    };
}
pub(crate) use blocks;

/// Turns logits into shares. It is approximate, but unlike `exp` the same on every machine.
pub(crate) fn softmax(logits: &mut [f32]) {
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
    /// Names this choice of inputs in files. Other inputs need another name.
    const LAYOUT: &'static str;

    /// How many inputs describe a position.
    const POSITION_INPUTS: usize;

    /// How many inputs describe a move. With none, moves are ordered by the network's opinion of
    /// the positions that they lead to.
    const MOVE_INPUTS: usize = 0;

    /// The ranking learns from one position in this many, since each costs as much as many do
    /// for the network.
    const RANKED_ONE_IN: usize = 12;

    /// How many [`likely_moves`](Self::likely_moves) a played move is compared with.
    const LIKELY_MOVES: usize = 0;

    /// Calls `add` with the part, index and value of each input of an unfinished position, part by
    /// part. Most games have only part 0, whose output is the mover's logit. Otherwise the network
    /// runs on each part, and the outputs are dealt round the seats from the mover on.
    fn of_position(&self, position: &G, add: impl FnMut(usize, usize, f32));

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

/// The numbers of a learned player: its network's, then its ranking's.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) layout: String,
    pub(crate) numbers: Arc<[f32]>,
}

impl Table {
    /// The table of a network and a ranking that were trained on `F`.
    pub fn new<G: Game, F: Features<G>>(network: &[f32], ranking: &[f32]) -> Self {
        Self { layout: F::LAYOUT.to_owned(), numbers: [network, ranking].concat().into() }
    }

    /// The network's parameters and the ranking's, if the table was made for `F`.
    pub fn parts<G: Game, F: Features<G>>(&self) -> Option<(&[f32], &[f32])> {
        let network = Network::parameter_count(F::POSITION_INPUTS);
        let fits = self.layout == F::LAYOUT && self.numbers.len() == network + F::MOVE_INPUTS;
        fits.then(|| self.numbers.split_at(network))
    }
}
