//! Learned evaluations: a small network for positions, and a linear ranking of moves.
//!
//! A game says what the two see through [`Features`]; the crate `tilewright-tune` trains both, and
//! a [`Table`] holds the result.

mod network;

use std::sync::Arc;

pub(crate) use network::{Aligned, Sums};
pub use network::{Network, Trace};

use crate::Game;

/// The score that means odds of e to 1. Networks and rankings work in these units.
pub const SCORE_PER_LOGIT: f32 = 400.0;

/// What a learned player sees of a game. Inputs are sparse, and of a size near 1.
pub trait Features<G: Game>: Clone + Send + Sync + 'static {
    /// Names this choice of inputs in files. Other inputs need another name.
    const LAYOUT: &'static str;

    /// How many inputs describe a position.
    const POSITION_INPUTS: usize;

    /// How many inputs describe a move.
    const MOVE_INPUTS: usize;

    /// Calls `add` with the index and value of each input of an unfinished position.
    fn of_position(&self, position: &G, add: impl FnMut(usize, f32));

    /// Calls `add` with a move's place in `moves`, and the index and value of one of its inputs,
    /// for one legal move after another.
    fn of_moves(&self, position: &G, moves: &[G::Move], add: impl FnMut(usize, usize, f32));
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
