//! What a thread has at hand while it searches.

use std::sync::atomic::AtomicBool;

use tilewright_core::TwoPlayer;

use crate::alphabeta::busy::BusyNodes;
use crate::alphabeta::calibration::Calibration;
use crate::alphabeta::lasting_history::Slot;
use crate::alphabeta::selectivity::PLY;
use crate::alphabeta::table::TranspositionTable;
use crate::alphabeta::thread_data::ThreadData;
use crate::control::{Control, NodeCounter};
use crate::game_history::Repeated;
use crate::{Evaluator, Score, Selectivity};

/// What all threads of a search look at.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a TranspositionTable,
    pub(crate) control: &'a Control,
    pub(crate) selectivity: Option<&'a Selectivity>,
    pub(crate) calibration: Calibration,
    pub(crate) repeated: &'a Repeated,
    /// The game orders its moves itself.
    pub(crate) has_fixed_order: bool,
    /// The evaluator plays for what the game's bounds and skipped moves are about: the margin, if
    /// there is one. And no repeated position, which the game cannot know of, upsets them.
    pub(crate) trusts_game: bool,
    /// Present when more than one thread searches.
    pub(crate) busy: Option<&'a BusyNodes>,
}

pub(crate) struct Worker<'a, G: TwoPlayer, E> {
    pub(super) shared: Shared<'a>,
    pub(super) data: &'a mut ThreadData<G, E>,
    /// Set when another thread has finished the root move that this one is on.
    pub(super) aborted: &'a AtomicBool,
    /// With other threads about, it breaks off once this many replies have failed to refute its root
    /// move, and sets this to 0.
    pub(crate) patience: usize,
    pub(super) counter: NodeCounter,
    /// With this depth or less, no position is searched, however few moves it has.
    pub(super) horizon: i32,
    /// From this depth on, it keeps out of the children that other threads are in.
    pub(super) sharing_depth: i32,
    /// How often a score has rested on an estimate. A subtree that adds nothing is solved.
    pub(crate) estimates: u64,
    /// The first ply whose position the current node's subtree has come back to.
    pub(super) earliest_repeated: usize,
    /// The ply that the line's last null move led to, or 0.
    pub(super) null_move_ply: usize,
    /// Each is 0 unless that history is kept.
    pub(super) history_weight: i32,
    pub(super) correction_percent: i32,
}

impl<'a, G: TwoPlayer, E: Evaluator<G>> Worker<'a, G, E> {
    /// Whether the scores of a batch are those that the children would get at the horizon.
    pub(super) const CHILDREN_ARE_LEAVES: bool = E::EXACT_CHILDREN
        && E::QUIESCENCE_PLIES == 0
        && G::NOISY_PLIES == 0
        && !G::REPETITION_DRAWS;

    pub(crate) fn new(
        shared: Shared<'a>,
        data: &'a mut ThreadData<G, E>,
        aborted: &'a AtomicBool,
    ) -> Self {
        let horizon = shared.selectivity.map_or(0, |rules| -rules.tight_reach);
        let rules = shared.selectivity.unwrap_or(&Selectivity::BASELINE);
        // The last ply of a full-width search is over too soon.
        let has_frontier = Self::CHILDREN_ARE_LEAVES && shared.selectivity.is_none();
        Self {
            shared,
            data,
            aborted,
            patience: usize::MAX,
            counter: NodeCounter::default(),
            horizon,
            sharing_depth: if has_frontier { 3 * PLY } else { 2 * PLY },
            estimates: 0,
            earliest_repeated: usize::MAX,
            null_move_ply: 0,
            history_weight: rules.history_weight,
            correction_percent: if shared.calibration.is_swinging() {
                0
            } else {
                rules.correction_percent
            },
        }
    }

    /// Whether a win or a loss needs no more search: it is within `plies`, or the search is
    /// selective and so proves only the winner anyway.
    #[inline]
    pub(super) fn is_settled(&self, score: Score, plies: u32) -> bool {
        score
            .distance()
            .is_some_and(|distance| distance <= plies || self.shared.selectivity.is_some())
    }

    #[inline]
    pub(super) fn can_skip(&self, position: &G, mv: G::Move) -> bool {
        self.shared.trusts_game && position.can_skip(mv)
    }

    /// Steps into `child`. The caller tells the evaluator when it leaves.
    #[inline]
    pub(super) fn enter(&mut self, ply: usize, position: &G, mv: G::Move, child: &G) {
        self.data.history.play(ply, mv);
        if self.history_weight > 0 || self.correction_percent > 0 {
            self.data.lasting.play(ply, Slot::of(position, mv));
        }
        self.data.evaluator.enter(position, mv, child);
    }

    pub(crate) fn flush_nodes(&mut self) {
        self.counter.flush(self.shared.control);
    }
}
