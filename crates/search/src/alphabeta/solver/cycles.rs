//! Solving games whose positions can repeat.
//!
//! Each probe has a defender, the side that a draw would satisfy. On coming back to a position the
//! search assumes that the defender holds it. What rests on that stays out of the table until the
//! position is decided: if the defender does hold it, all of it is true, and otherwise all of it is
//! dropped. The bookkeeping is that of Tarjan's strongly connected components.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::table::ProofTable;
use crate::Score;

/// The positions that the defender is assumed to hold, each with its beta.
#[derive(Default)]
pub(super) struct Assumptions {
    stack: Vec<(u64, Score)>,
    places: HashMap<(u64, Score), usize>,
    /// The first of them that the current node has relied on.
    earliest_used: usize,
}

/// What [`Assumptions::close`] needs to know of a node.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    place: usize,
    parents_earliest: usize,
}

/// The least that holding a position says of its value.
pub(super) fn held(beta: Score) -> Score {
    if beta > Score::DRAW { beta.plus(-1) } else { beta }
}

impl Assumptions {
    pub(super) fn clear(&mut self) {
        self.stack.clear();
        self.places.clear();
    }

    /// Begins a node, or gives `None` if it is assumed to be [`held`] already.
    pub(super) fn open(&mut self, key: u64, beta: Score) -> Option<Frame> {
        match self.places.entry((key, beta)) {
            Entry::Occupied(entry) => {
                self.earliest_used = self.earliest_used.min(*entry.get());
                None
            }
            Entry::Vacant(entry) => {
                let place = *entry.insert(self.stack.len());
                self.stack.push((key, beta));
                let parents_earliest = std::mem::replace(&mut self.earliest_used, place);
                Some(Frame { place, parents_earliest })
            }
        }
    }

    /// Ends a node, and says whether its score is true whatever the path.
    pub(super) fn close(&mut self, frame: Frame, score: Score, table: &ProofTable) -> bool {
        let beta = self.stack[frame.place].1;
        let is_held = (score >= beta) == (Score::DRAW >= beta);
        if is_held && self.earliest_used < frame.place {
            self.earliest_used = self.earliest_used.min(frame.parents_earliest);
            return false;
        }
        let count = (self.stack.len() - frame.place) as u64;
        for (key, beta) in self.stack.drain(frame.place..) {
            self.places.remove(&(key, beta));
            if is_held {
                table.store(key, held(beta), beta, count);
            }
        }
        self.earliest_used = frame.parents_earliest;
        true
    }
}
