//! Keeping a proven win in a game that can repeat.
//!
//! The table holds what is true whatever the game so far. A selective search finds some win, not
//! the quickest, so it could go from one won position to another for ever. So the table keeps the
//! quickest win that is known of each position, and each search begins with those of its moves. The
//! distance then falls with every move.

use tilewright_core::TwoPlayer;

use super::node::MAX_PLY;
use super::selectivity::PLY;
use super::table::{Bound, Entry, TranspositionTable};
use crate::Score;
use crate::game_history::Repeated;

/// Whether play can go round in a circle.
#[inline]
pub(super) fn can_come_back<G: TwoPlayer>(position: &G) -> bool {
    G::REPETITION_DRAWS || position.plies_to_draw().is_some()
}

impl Entry {
    /// What it says of the same position with more left on its counter, which is no more than was
    /// seen before this one's could run out.
    #[inline]
    pub(super) fn for_any_counter(self, position: &impl TwoPlayer) -> Self {
        let Some(plies) = position.plies_to_draw() else { return self };
        let depth = self.depth.min((plies.min(MAX_PLY as u32) as i32 - 1) * PLY);
        let proven = self.proven && self.score.distance().is_none_or(|distance| distance < plies);
        Self { depth, proven, ..self }
    }

    /// What is left of it for a position whose [counter](tilewright_core::Game::plies_to_draw) may
    /// run out sooner than that of the one that was stored.
    #[inline]
    pub(super) fn for_counter(self, position: &impl TwoPlayer) -> Self {
        let Some(plies) = position.plies_to_draw() else { return self };
        let reach = self.score.distance().unwrap_or((self.depth.max(0) / PLY) as u32);
        if reach >= plies {
            return Self { score: Score::DRAW, depth: i16::MIN.into(), proven: false, ..self };
        }
        // How far off the end of a margin lies is not known.
        let is_margin = !self.score.is_decisive() && self.score != Score::DRAW;
        Self { proven: self.proven && !is_margin, ..self }
    }

    /// Whether it proves that one side does better than a draw.
    fn proves_winner(self) -> bool {
        let is_bounded = match self.bound {
            Bound::Exact => self.score != Score::DRAW,
            Bound::Lower => self.score > Score::DRAW,
            Bound::Upper => self.score < Score::DRAW,
        };
        is_bounded && (self.proven || self.score.is_decisive())
    }

    /// The most plies that the winner needs, if it proves that.
    pub(super) fn plies_to_win(self) -> Option<u32> {
        self.score.distance().filter(|_| self.proves_winner())
    }
}

impl TranspositionTable {
    /// Forgets the proofs that may lead through a position which has come to be a draw since the
    /// last search. A win that is no slower than that position's own cannot, and those are the ones
    /// that the winner needs next.
    pub(super) fn forget_proofs_through(&mut self, repeated: &Repeated, before: &Repeated) {
        let new = repeated.0.iter().filter(|&&key| !before.contains(key));
        let proofs = new.filter_map(|&key| self.probe(key)).filter(|entry| entry.proves_winner());
        if let Some(safe) = proofs.map(|entry| entry.plies_to_win().unwrap_or(0)).min() {
            self.retain(|entry| {
                !entry.proves_winner() || entry.plies_to_win().is_some_and(|plies| plies <= safe)
            });
        }
    }

    /// Corrects the scores of the root moves that draw by repetition or are known to win.
    pub(super) fn fill_in_known_results<G: TwoPlayer>(
        &self,
        root: &G,
        moves: &mut [(G::Move, Score)],
        repeated: &Repeated,
    ) {
        for (mv, score) in moves {
            match self.known_result(root, *mv, repeated) {
                Some(Score::DRAW) => *score = Score::DRAW,
                Some(win) => *score = win.max(*score),
                None => {}
            }
        }
    }

    fn known_result<G: TwoPlayer>(
        &self,
        root: &G,
        mv: G::Move,
        repeated: &Repeated,
    ) -> Option<Score> {
        let child = root.after(mv);
        if repeated.contains(child.key()) {
            return Some(Score::DRAW);
        }
        let score = match child.outcome() {
            Some(outcome) if child.margin().is_none() => {
                Score::of_outcome(outcome, child.side_to_move())
            }
            _ => {
                let entry = self.probe(child.key())?.for_counter(&child);
                entry.proves_winner().then_some(entry.score)?
            }
        };
        Some(score.for_mover(root, &child)).filter(|score| score.is_win())
    }
}
