//! One thread's null-window search to the end of the game.
//!
//! A search is given a `beta`. A score that reaches it is a lower bound, and any other an upper
//! bound. Wins and losses are counted from the root.

mod moves;
mod small;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;
use tilewright_core::{GameValue, Outcome, SplitMix, TwoPlayer};

use super::cycles::{Assumptions, held};
use super::forecast::Forecast;
use super::table::ProofTable;
use crate::alphabeta::busy::BusyNodes;
use crate::alphabeta::history::MoveHistory;
use crate::control::{Control, NodeCounter};
use crate::drawing_counter::with_counter;
use crate::game_history::Repeated;
use crate::score::turn_passes;
use crate::{Children, Evaluator, Score};
use moves::Candidate;

/// No line is followed further, and no longer distance is stored. Scores have room for the sum.
pub(super) const MAX_PLY: usize = 999;

/// How many nodes a thread searches before it looks at what the others have done.
const SYNC_NODES: u64 = 256;

/// A lone thread has only the limits to look at, and its nodes may be slow.
const POLL_NODES: u64 = 64;

/// An answer from `margin_bound` is taken to cost as much as this many nodes.
const NODES_PER_ANSWER: u64 = 3;

/// Why a search has no answer.
#[derive(Clone, Copy)]
pub(super) enum Abort {
    /// A limit was reached.
    Stopped,
    /// A line is longer than [`MAX_PLY`].
    TooDeep,
    /// Another thread has answered the node at this ply.
    Answered(u16, Score),
    /// Another thread has answered the probe.
    Overtaken,
    /// The probe will be begun again, and find its work in the table.
    Paused,
}

/// What all threads of a solve look at.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) table: &'a ProofTable,
    pub(super) control: &'a Control,
    /// Present when more than one thread searches.
    pub(super) busy: Option<&'a BusyNodes>,
    /// How many probes have been answered.
    pub(super) probes: &'a AtomicU32,
    /// Once a thread has expanded this many nodes all pause, for the table to grow or for others
    /// to join.
    pub(super) pause_at: u64,
    pub(super) is_paused: &'a AtomicBool,
    pub(super) has_margin: bool,
    pub(super) has_fixed_order: bool,
    pub(super) repeated: &'a Repeated,
    /// Keeps what is proven with these repeated positions apart from what is with others.
    pub(super) salt: u64,
}

/// What a thread keeps from one solve to the next.
#[repr(align(128))]
pub(super) struct ThreadData<G: TwoPlayer, E> {
    pub(super) evaluator: E,
    pub(super) history: MoveHistory<G>,
    pub(super) forecast: Forecast,
    /// The moves that wait at each node of the current line.
    candidates: Vec<Candidate<G::Move>>,
    spare_children: Vec<Children<G::Move>>,
    assumptions: Assumptions,
    /// The key and beta of each node on the current line, below the root, if threads share it.
    path: Vec<(u64, Score)>,
}

impl<G: TwoPlayer, E> ThreadData<G, E> {
    pub(super) fn new(evaluator: E) -> Self {
        Self {
            evaluator,
            history: MoveHistory::new(),
            forecast: Forecast::new(),
            candidates: Vec::new(),
            spare_children: Vec::new(),
            assumptions: Assumptions::default(),
            path: Vec::new(),
        }
    }
}

/// A node while its moves are searched.
struct Node<'a, G: TwoPlayer> {
    position: &'a G,
    ply: usize,
    beta: Score,
    best_score: Score,
    best_move: Option<G::Move>,
    /// How many of its moves have been searched, or answered by the table.
    tried: u32,
    /// Moves that other threads were in.
    deferred: SmallVec<[G::Move; 4]>,
}

impl<'a, G: TwoPlayer> Node<'a, G> {
    #[inline]
    fn new(position: &'a G, ply: usize, beta: Score) -> Self {
        let (best_score, deferred) = (-Score::INFINITE, SmallVec::new());
        Self { position, ply, beta, best_score, best_move: None, tried: 0, deferred }
    }

    #[inline]
    fn record(&mut self, mv: G::Move, score: Score) {
        self.best_score = self.best_score.max(score);
        self.best_move = Some(mv);
    }

    #[inline]
    fn is_cut_off(&self) -> bool {
        self.best_score >= self.beta
    }
}

/// Whether the turn passes to `child`, and the beta there.
#[inline]
fn step<G: TwoPlayer>(parent: &G, child: &G, beta: Score) -> (bool, Score) {
    let passes = turn_passes(parent, child);
    (passes, child_beta(beta, passes))
}

#[inline]
fn child_beta(beta: Score, passes: bool) -> Score {
    if passes { Score(1 - beta.0) } else { beta }
}

/// What a finished game is worth, counted from the root.
#[inline(always)]
fn final_score<G: TwoPlayer>(position: &G, ply: usize) -> Score {
    if let Some(margin) = position.margin() {
        return Score::from_value(margin);
    }
    let outcome = position.outcome().unwrap_or(Outcome::Draw);
    Score::of_outcome(outcome, position.side_to_move()).delayed(ply as i16)
}

/// Whichever of a position's own bounds answers `beta`, counted from the root.
#[inline(always)]
fn answer((lower, upper): (Score, Score), ply: usize, beta: Score) -> Option<Score> {
    let beta = beta.delayed(-(ply as i16));
    let bound = if lower >= beta { lower } else { upper };
    (lower >= beta || upper < beta).then(|| bound.delayed(ply as i16))
}

/// Whether the game's hints and the evaluator's hold. They know nothing of repeated positions.
#[inline]
fn hints_hold<G: TwoPlayer>(repeated: &Repeated) -> bool {
    !G::REPETITION_DRAWS || repeated.is_empty()
}

#[inline]
pub(super) fn can_skip<G: TwoPlayer>(position: &G, mv: G::Move, repeated: &Repeated) -> bool {
    hints_hold::<G>(repeated) && position.can_skip(mv)
}

/// The least and the most that an unfinished position is worth, counted from itself.
#[inline]
pub(super) fn bounds<G: TwoPlayer>(
    position: &G,
    has_margin: bool,
    repeated: &Repeated,
) -> (Score, Score) {
    let (lower, upper) = if hints_hold::<G>(repeated) {
        position.result_bounds().into_inner()
    } else {
        (GameValue::LossIn(0), GameValue::WinIn(0))
    };
    let most = if has_margin { Score::from_value(i32::MAX) } else { Score::win_in(1) };
    (Score::of_game_value(lower, 1).max(-most), Score::of_game_value(upper, 1).min(most))
}

pub(super) struct Worker<'a, G: TwoPlayer, E> {
    shared: Shared<'a>,
    data: &'a mut ThreadData<G, E>,
    counter: NodeCounter,
    /// The nodes that this thread has visited, and when it next looks up from them.
    nodes: u64,
    next_poll: u64,
    counted: u64,
    /// How many of those had their moves searched, and were given a place in the table.
    pub(super) expanded: u64,
    /// The count of nodes at which the search of a small subtree is dropped.
    small_until: u64,
    /// The work that went into answers from `margin_bound`.
    answering: u64,
    /// The number of the probe that it is on.
    probe: u32,
    /// How many nodes of the path are marked as busy.
    claimed: usize,
}

impl<'a, G: TwoPlayer, E: Evaluator<G>> Worker<'a, G, E> {
    pub(super) fn new(shared: Shared<'a>, data: &'a mut ThreadData<G, E>) -> Self {
        let counter = NodeCounter::default();
        Self {
            shared,
            data,
            counter,
            nodes: 0,
            next_poll: 0,
            counted: 0,
            expanded: 0,
            small_until: 0,
            answering: 0,
            probe: 0,
            claimed: 0,
        }
    }

    pub(super) fn flush_nodes(&mut self) {
        self.counter.count((self.nodes - self.counted) as usize);
        self.counted = self.nodes;
        self.counter.flush(self.shared.control);
    }

    /// Whether the root is worth `beta`, and if so by which move.
    pub(super) fn probe(
        &mut self,
        root: &G,
        beta: Score,
        number: u32,
    ) -> Result<(Score, Option<G::Move>), Abort> {
        self.probe = number;
        self.data.assumptions.clear();
        let mut node = Node::new(root, 0, beta);
        self.search_moves(&mut node)?;
        Ok((node.best_score, node.best_move))
    }

    /// A measure of all that this thread has done, in nodes.
    #[inline]
    fn work(&self) -> u64 {
        self.nodes + self.answering
    }

    /// What the game knows of a position, if that answers `beta`.
    #[inline(always)]
    fn ask_game(&self, position: &G, ply: usize, beta: Score) -> Option<Score> {
        let repeated = self.shared.repeated;
        if position.outcome().is_some() {
            return Some(final_score(position, ply));
        }
        if G::REPETITION_DRAWS && repeated.contains(position.key()) {
            return Some(Score::DRAW);
        }
        answer(bounds(position, position.margin().is_some(), repeated), ply, beta)
    }

    /// A position's key in the table, whose entry is sent for at once.
    #[inline(always)]
    fn prefetched_key(&self, position: &G) -> u64 {
        let Shared { repeated, salt, table, .. } = self.shared;
        let key = if hints_hold::<G>(repeated) {
            position.symmetric_key()
        } else {
            position.key() ^ salt
        };
        // The table compares only some of the bits, so each must bear on those.
        let key = SplitMix::new(with_counter(key, position)).next_u64();
        table.prefetch(key);
        key
    }

    #[inline(always)]
    fn ask_table(&mut self, key: u64, ply: usize, beta: Score) -> Option<Score> {
        let score = self.shared.table.probe(key, beta.delayed(-(ply as i16)));
        self.data.forecast.note_probe(score.is_some());
        score.map(|score| score.delayed(ply as i16))
    }

    #[inline(always)]
    fn ask_margin_bound(&mut self, position: &G, beta: Score) -> Option<Score> {
        if !self.shared.has_margin {
            return None;
        }
        let bound = self.data.evaluator.margin_bound(position, beta.value())?;
        self.answering += NODES_PER_ANSWER;
        Some(Score::from_value(bound))
    }

    #[inline(always)]
    fn ask_proven_bounds(&mut self, position: &G, ply: usize, beta: Score) -> Option<Score> {
        let (lower, upper) = self.data.evaluator.proven_bounds(position)?.into_inner();
        answer((Score::of_game_value(lower, 1), Score::of_game_value(upper, 1)), ply, beta)
    }

    /// Searches a position that could not be looked up.
    #[inline(always)]
    fn search(&mut self, position: &G, key: u64, ply: usize, beta: Score) -> Result<Score, Abort> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        if ply >= MAX_PLY {
            return Err(Abort::TooDeep);
        }
        self.expanded += 1;
        let (table, beta_here) = (self.shared.table, beta.delayed(-(ply as i16)));
        if hints_hold::<G>(self.shared.repeated)
            && let Some(score) = self
                .ask_margin_bound(position, beta)
                .or_else(|| self.ask_proven_bounds(position, ply, beta))
        {
            table.store(key, score.delayed(-(ply as i16)), beta_here, 1);
            return Ok(score);
        }
        // A probe for a distance ends at that distance, and so needs no watch for cycles.
        let mut frame = None;
        if G::REPETITION_DRAWS && !beta.is_decisive() {
            frame = self.data.assumptions.open(key, beta);
            if frame.is_none() {
                return Ok(held(beta));
            }
        }

        let work_before = self.work();
        let mut node = Node::new(position, ply, beta);
        match (self.search_if_small(&node), self.shared.busy) {
            (Some(score), _) => node.best_score = score,
            (None, None) => self.search_moves(&mut node)?,
            (None, Some(busy)) => self.search_moves_in_company(&mut node, key, busy)?,
        }
        let (score, work) = (node.best_score, self.work() - work_before);
        self.data.forecast.note_subtree(ply, work);

        let stored = score.delayed(-(ply as i16));
        if frame.is_none_or(|frame| self.data.assumptions.close(frame, score, table))
            && stored.distance().is_none_or(|plies| plies <= MAX_PLY as u32)
        {
            table.store(key, stored, beta_here, work);
        }
        Ok(score)
    }

    /// Searches a node's moves while the other threads can see it, and can answer it.
    #[inline]
    fn search_moves_in_company(
        &mut self,
        node: &mut Node<'_, G>,
        key: u64,
        busy: &BusyNodes,
    ) -> Result<(), Abort> {
        self.data.path.push((key, node.beta));
        let searched = self.search_moves(node);
        self.data.path.pop();
        if self.claimed > self.data.path.len() {
            self.claimed -= 1;
            busy.release(key);
        }
        match searched {
            Err(Abort::Answered(ply, score)) if usize::from(ply) == node.ply => {
                node.best_score = score;
                Ok(())
            }
            _ => searched,
        }
    }

    /// Looks at the limits, and at what the other threads have done.
    #[cold]
    fn poll(&mut self) -> Result<(), Abort> {
        let Shared { table, control, busy, .. } = self.shared;
        self.counter.count((self.nodes - self.counted) as usize);
        let stride = if busy.is_some() { SYNC_NODES } else { POLL_NODES };
        (self.counted, self.next_poll) = (self.nodes, self.nodes + stride);
        if self.counter.is_due() {
            self.counter.poll(control).map_err(|_| Abort::Stopped)?;
        }
        self.data.forecast.update();
        if self.expanded >= self.shared.pause_at || self.shared.is_paused.load(Relaxed) {
            self.shared.is_paused.store(true, Relaxed);
            return Err(Abort::Paused);
        }
        let Some(busy) = busy else { return Ok(()) };
        if self.shared.probes.load(Relaxed) != self.probe {
            return Err(Abort::Overtaken);
        }
        // Only a node that is still open at a poll is likely to be worth keeping others out of.
        let path = &self.data.path;
        path[self.claimed..].iter().for_each(|&(key, _)| busy.mark(key));
        self.claimed = path.len();
        for (ply, &(key, beta)) in (1..).zip(path).filter(|_| !G::REPETITION_DRAWS) {
            if let Some(score) = table.probe(key, beta.delayed(-ply)) {
                return Err(Abort::Answered(ply as u16, score.delayed(ply)));
            }
        }
        Ok(())
    }
}
