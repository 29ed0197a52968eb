//! What the guide is asked at the end of a descent.

use smallvec::SmallVec;
use tilewright_core::Game;

use super::guide::{Guide, Shares};
use crate::drawing_counter::with_counter;
use crate::{Children, SCORE_PER_LOGIT, Score};

/// Below the root, a node begins with this many of its likeliest moves.
pub(super) const FIRST_LISTED: usize = 12;

/// What a position is worth.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) shares: Shares,
    pub(super) is_exact: bool,
}

impl Value {
    pub(super) fn exact(shares: Shares) -> Self {
        Self { shares, is_exact: true }
    }

    pub(super) fn estimate(shares: Shares) -> Self {
        Self { shares, is_exact: false }
    }
}

/// The likeliest moves of a node.
pub(super) struct Expansion {
    pub(super) seat: u8,
    /// Each move's index and prior, likeliest first.
    pub(super) moves: SmallVec<[(u16, f32); FIRST_LISTED]>,
    pub(super) has_every_move: bool,
    /// Positions that were looked at to rank them.
    pub(super) visited: usize,
}

impl Expansion {
    /// Every move, or only the `distinct` ones.
    pub(super) fn of_root<G: Game>(
        guide: &mut impl Guide<G>,
        root: &G,
        distinct: Option<Vec<G::Move>>,
        temperature: f32,
    ) -> Self {
        let mut children = Children::default();
        guide.rank(root, &mut children);
        let mut all = Self::ranked::<G>(guide.seat(root), &mut children, usize::MAX, temperature);
        if let Some(distinct) = distinct.filter(|distinct| distinct.len() < all.moves.len()) {
            all.moves.retain(|&mut (index, _)| distinct.contains(&move_at::<G>(index)));
        }
        all
    }

    pub(super) fn ranked<G: Game>(
        seat: usize,
        children: &mut Children<G::Move>,
        wanted: usize,
        temperature: f32,
    ) -> Self {
        let best = children.best_score().unwrap_or_default();
        let listed = |(mv, score): (G::Move, Score)| {
            let logit = (score.value() - best.value()) as f32 / (SCORE_PER_LOGIT * temperature);
            (G::move_index(mv), odds(logit))
        };
        let mut moves: SmallVec<[_; FIRST_LISTED]> =
            std::iter::from_fn(|| children.take_best()).take(wanted).map(listed).collect();
        let total: f32 = moves.iter().map(|(_, prior)| prior).sum();
        moves.iter_mut().for_each(|(_, prior)| *prior /= total);
        let (seat, has_every_move) = (seat as u8, children.len() <= wanted);
        Self { seat, moves, has_every_move, visited: children.nodes() }
    }

    /// The position after the likeliest move.
    pub(super) fn first_child<G: Game>(&self, position: &G) -> G {
        let after = |&(index, _): &(u16, f32)| position.after(move_at::<G>(index));
        self.moves.first().map_or_else(|| position.clone(), after)
    }
}

/// What a thread learns at the end of a path.
pub(super) struct Leaf {
    /// The moves there, if they were wanted. The keys and a new value are then those of the
    /// position after the first.
    pub(super) expansion: Option<Expansion>,
    pub(super) keys: Keys,
    pub(super) value: Value,
}

/// About e to the power `logit`, which is at most 0. Unlike `exp`, it is the same on every machine.
#[inline]
fn odds(logit: f32) -> f32 {
    (0..6).fold((1.0 + logit / 64.0).max(0.7), |power, _| power * power)
}

/// The tree holds moves by their indices, so that most of it is compiled once for all games.
pub(super) fn move_at<G: Game>(index: u16) -> G::Move {
    G::move_at(index).expect("`move_at` undoes `move_index`")
}

/// What a position is known by.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    /// The game's key, by which it repeats.
    pub(super) position: u64,
    /// That with any [counter](Game::plies_to_draw), on which a proof may depend.
    pub(super) exact: u64,
}

impl Keys {
    pub(super) fn of(position: &impl Game) -> Self {
        let key = position.key();
        Self { position: key, exact: with_counter(key, position) }
    }
}
