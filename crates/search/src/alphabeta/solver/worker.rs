//! One thread's null-window search to the end of the game.
//!
//! A search is given a `beta`. A score that reaches it is a lower bound, and any other an upper
//! bound. Wins and losses are counted from the root.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;
use tilewright_core::{GameValue, SplitMix, TwoPlayer};

use super::cycles::{Assumptions, held};
use super::table::ProofTable;
use crate::alphabeta::busy::BusyNodes;
use crate::alphabeta::history::MoveHistory;
use crate::control::{Control, NodeCounter};
use crate::game_history::Repeated;
use crate::score::turn_passes;
use crate::{Children, Evaluator, Score};

/// No line is followed further, and no longer distance is stored. Scores have room for the sum.
pub(super) const MAX_PLY: usize = 999;

/// How many nodes a thread searches before it looks at what the others have done.
const SYNC_NODES: u64 = 256;

/// A lone thread has only the limits to look at, and its nodes may be slow.
const POLL_NODES: u64 = 64;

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
    /// After this many nodes the threads pause, for the table to grow or for others to join.
    pub(super) pause_at: u64,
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
            candidates: Vec::new(),
            spare_children: Vec::new(),
            assumptions: Assumptions::default(),
            path: Vec::new(),
        }
    }
}

/// A move whose child, of this key, could not be looked up.
#[derive(Clone, Copy)]
struct Candidate<M> {
    key: u64,
    priority: i16,
    mv: M,
}

/// A node while its moves are searched.
struct Node<'a, G: TwoPlayer> {
    position: &'a G,
    ply: usize,
    beta: Score,
    best_score: Score,
    best_move: Option<G::Move>,
    /// Moves that other threads were in.
    deferred: SmallVec<[G::Move; 4]>,
}

impl<'a, G: TwoPlayer> Node<'a, G> {
    #[inline]
    fn new(position: &'a G, ply: usize, beta: Score) -> Self {
        let (best_score, deferred) = (-Score::INFINITE, SmallVec::new());
        Self { position, ply, beta, best_score, best_move: None, deferred }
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

    /// Whether the turn passes to `child`, and the beta there.
    #[inline]
    fn beta_of(&self, child: &G) -> (bool, Score) {
        let passes = turn_passes(self.position, child);
        (passes, if passes { Score(1 - self.beta.0) } else { self.beta })
    }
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
    /// The number of the probe that it is on.
    probe: u32,
    /// How many nodes of the path are marked as busy.
    claimed: usize,
}

impl<'a, G: TwoPlayer, E: Evaluator<G>> Worker<'a, G, E> {
    pub(super) fn new(shared: Shared<'a>, data: &'a mut ThreadData<G, E>) -> Self {
        let counter = NodeCounter::default();
        Self { shared, data, counter, nodes: 0, next_poll: 0, counted: 0, probe: 0, claimed: 0 }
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

    /// Whether a node was open at a poll, and so is likely to be worth sharing.
    #[inline]
    fn is_large(&self, node: &Node<'_, G>) -> bool {
        node.ply <= self.claimed
    }

    /// What the game or the table knows of a position, if that answers `beta`; or else its key.
    #[inline(always)]
    fn look_up(&self, position: &G, ply: usize, beta: Score) -> Result<Score, u64> {
        if let Some(outcome) = position.outcome() {
            let won = || Score::of_outcome(outcome, position.side_to_move()).delayed(ply as i16);
            return Ok(position.margin().map_or_else(won, Score::from_value));
        }
        let Shared { repeated, salt, has_margin, .. } = self.shared;
        if G::REPETITION_DRAWS && repeated.contains(position.key()) {
            return Ok(Score::DRAW);
        }
        let (lower, upper) = bounds(position, has_margin, repeated);
        let beta_here = beta.delayed(-(ply as i16));
        if lower >= beta_here || upper < beta_here {
            return Ok(if lower >= beta_here { lower } else { upper }.delayed(ply as i16));
        }
        let key = if hints_hold::<G>(repeated) {
            position.symmetric_key()
        } else {
            position.key() ^ salt
        };
        // The table compares only some of the bits, so each must bear on those.
        let key = SplitMix::new(key).next_u64();
        self.shared.table.probe(key, beta_here).map(|score| score.delayed(ply as i16)).ok_or(key)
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
        if let Some(score) = self.ask_evaluator(position, key, ply, beta) {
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

        let nodes_before = self.nodes;
        let mut node = Node::new(position, ply, beta);
        let searched = match self.shared.busy {
            None => self.search_moves(&mut node),
            Some(busy) => self.search_moves_in_company(&mut node, key, busy),
        };
        searched?;

        let (score, table) = (node.best_score, self.shared.table);
        let stored = score.delayed(-(ply as i16));
        if frame.is_none_or(|frame| self.data.assumptions.close(frame, score, table))
            && stored.distance().is_none_or(|plies| plies <= MAX_PLY as u32)
        {
            table.store(key, stored, beta.delayed(-(ply as i16)), self.nodes - nodes_before);
        }
        Ok(score)
    }

    /// The evaluator's bound, if that answers `beta`.
    #[inline(always)]
    fn ask_evaluator(&mut self, position: &G, key: u64, ply: usize, beta: Score) -> Option<Score> {
        if !hints_hold::<G>(self.shared.repeated) {
            return None;
        }
        let (lower, upper) = self.data.evaluator.proven_bounds(position)?.into_inner();
        let (lower, upper) = (Score::of_game_value(lower, 1), Score::of_game_value(upper, 1));
        let beta = beta.delayed(-(ply as i16));
        let score = (lower >= beta).then_some(lower).or((upper < beta).then_some(upper))?;
        self.shared.table.store(key, score, beta, 1);
        Some(score.delayed(ply as i16))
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

    #[inline(never)]
    fn search_moves(&mut self, node: &mut Node<'_, G>) -> Result<(), Abort> {
        if self.shared.has_fixed_order {
            let start = self.data.candidates.len();
            self.push_candidates(node);
            let searched = self.search_in_fixed_order(node, start);
            self.data.candidates.truncate(start);
            searched?;
        } else {
            let mut children = self.data.spare_children.pop().unwrap_or_default();
            children.clear();
            let searched = self.search_in_scored_order(node, &mut children);
            self.data.spare_children.push(children);
            searched?;
        }
        while !node.is_cut_off()
            && let Some(mv) = node.deferred.pop()
        {
            self.search_move(node, mv, false)?;
        }
        Ok(())
    }

    /// Looks up every child before any is searched, since one may be known to cut off. The rest go
    /// on the stack, best first.
    #[inline]
    fn push_candidates(&mut self, node: &mut Node<'_, G>) {
        let (position, start) = (node.position, self.data.candidates.len());
        position.for_each_move(
            #[inline(always)]
            |mv| {
                if node.is_cut_off() || can_skip(position, mv, self.shared.repeated) {
                    return;
                }
                let child = position.after(mv);
                let (passes, beta) = node.beta_of(&child);
                self.nodes += 1;
                match self.look_up(&child, node.ply + 1, beta) {
                    Ok(score) => node.record(mv, score.negated_if(passes)),
                    Err(key) => {
                        let priority = position.move_priority(mv).unwrap_or_default();
                        let candidate = Candidate { key, priority, mv };
                        let stack = &mut self.data.candidates;
                        let mut place = stack.len();
                        stack.push(candidate);
                        while place > start && stack[place - 1].priority < priority {
                            stack[place] = stack[place - 1];
                            place -= 1;
                        }
                        stack[place] = candidate;
                    }
                }
            },
        );
    }

    #[inline]
    fn search_in_fixed_order(&mut self, node: &mut Node<'_, G>, start: usize) -> Result<(), Abort> {
        for index in start..self.data.candidates.len() {
            if node.is_cut_off() {
                break;
            }
            let Candidate { key, mv, .. } = self.data.candidates[index];
            if index > start && self.shared.busy.is_some() && self.is_large(node) {
                self.search_move(node, mv, true)?;
            } else {
                self.counter.note_position();
                self.search_child(node, mv, &node.position.after(mv), key)?;
            }
        }
        Ok(())
    }

    fn search_in_scored_order(
        &mut self,
        node: &mut Node<'_, G>,
        children: &mut Children<G::Move>,
    ) -> Result<(), Abort> {
        let (position, side) = (node.position, node.position.side_to_move().index());
        self.data.evaluator.score_children(position, children);
        self.nodes += children.nodes() as u64;
        // The batch has the true score of every move that ends the game.
        if position.plies_left() == Some(1)
            && !self.shared.has_margin
            && let Some(score) =
                children.best_score().filter(|&s| s.is_decisive() || s == Score::DRAW)
            && let Some(mv) = children.scoring(score)
        {
            node.record(mv, score.delayed(node.ply as i16));
            return Ok(());
        }
        children.adjust(|mv| self.data.history.bonus(side, mv));
        children.skip(|mv| can_skip(position, mv, self.shared.repeated));
        while !node.is_cut_off()
            && let Some((mv, _)) = children.take_best()
        {
            self.search_move(node, mv, node.best_move.is_some())?;
            if node.is_cut_off() {
                self.data.history.reward(side, mv);
            } else {
                self.data.history.penalise(side, mv);
            }
        }
        Ok(())
    }

    fn search_move(
        &mut self,
        node: &mut Node<'_, G>,
        mv: G::Move,
        may_defer: bool,
    ) -> Result<(), Abort> {
        let child = node.position.after(mv);
        let (passes, beta) = node.beta_of(&child);
        self.nodes += 1;
        self.counter.note_position();
        match self.look_up(&child, node.ply + 1, beta) {
            Ok(score) => node.record(mv, score.negated_if(passes)),
            Err(key) => match self.shared.busy.filter(|_| may_defer && self.is_large(node)) {
                Some(busy) if busy.has(key) => node.deferred.push(mv),
                Some(busy) => {
                    // Marking it only at the next poll would let two threads enter it together.
                    let _claim = busy.claim(key);
                    self.search_child(node, mv, &child, key)?;
                }
                None => self.search_child(node, mv, &child, key)?,
            },
        }
        Ok(())
    }

    #[inline(always)]
    fn search_child(
        &mut self,
        node: &mut Node<'_, G>,
        mv: G::Move,
        child: &G,
        key: u64,
    ) -> Result<(), Abort> {
        let (passes, beta) = node.beta_of(child);
        self.data.evaluator.enter(node.position, mv, child);
        let score = self.search(child, key, node.ply + 1, beta);
        self.data.evaluator.leave();
        node.record(mv, score?.negated_if(passes));
        Ok(())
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
        if control.nodes() + self.counter.unflushed() >= self.shared.pause_at {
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
