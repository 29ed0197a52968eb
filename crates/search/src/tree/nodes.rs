//! The tree: choosing a path down it, and backing up what was found there.

use std::ops::Range;
use std::time::Duration;

use smallvec::SmallVec;
use tilewright_core::Game;

use super::{Guide, Shares};
use crate::control::Control;
use crate::{Children, Line, Report, Score};

const SCORE_PER_LOGIT: f32 = 400.0;

/// Below the root, a node keeps only this many of its likeliest moves.
pub(super) const MAX_CHILDREN: usize = 32;

/// The weight of the priors against the mean shares.
const EXPLORATION: f32 = 0.4;

/// How far below its parent's mean an untried move is expected to be.
const FPU_REDUCTION: f32 = 0.04;

/// How far the mean of a move with one visit is distrusted in the final choice.
const LCB_WIDTH: f32 = 0.3;

/// A tree always gets this much memory, so that a table of no size still leaves a player.
const MIN_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Edge<M> {
    mv: M,
    prior: f32,
    /// The node that it leads to, or 0 while it is untried.
    child: u32,
}

#[derive(Clone, Default)]
struct Node {
    /// Descents that have come through, finished or not. One that is under way counts as a loss,
    /// which sends other threads elsewhere.
    visits: u32,
    /// The sums of their shares; or, once the node is solved, its exact shares.
    sums: [f64; 4],
    /// Likeliest first. They are listed on the second visit, since most nodes get only one.
    edges: Range<u32>,
    seat: u8,
    has_every_move: bool,
    is_solved: bool,
}

impl Node {
    fn mean(&self, seat: u8) -> f32 {
        let sum = self.sums[usize::from(seat) % 4] as f32;
        if self.is_solved { sum } else { sum / self.visits as f32 }
    }

    fn exact_shares(&self) -> Shares {
        self.sums.map(|sum| sum as f32)
    }
}

/// The way from the root to where a descent ends.
pub(super) struct Path<M> {
    nodes: Vec<u32>,
    moves: Vec<M>,
    end: End,
}

#[derive(Clone, Copy)]
enum End {
    New,
    Unexpanded,
    Solved(Shares),
}

impl<M> Default for Path<M> {
    fn default() -> Self {
        Self { nodes: Vec::new(), moves: Vec::new(), end: End::New }
    }
}

impl<M: Copy> Path<M> {
    pub(super) fn position<G: Game<Move = M>>(&self, root: &G) -> G {
        self.moves.iter().fold(root.clone(), |position, &mv| position.after(mv))
    }

    pub(super) fn solution(&self) -> Option<Shares> {
        if let End::Solved(shares) = self.end { Some(shares) } else { None }
    }

    pub(super) fn is_unexpanded(&self) -> bool {
        matches!(self.end, End::Unexpanded)
    }

    /// Whether both would list the moves of the same node.
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.is_unexpanded() && self.nodes.last() == other.nodes.last()
    }
}

/// The moves of a node.
pub(super) struct Expansion<M> {
    seat: u8,
    edges: SmallVec<[Edge<M>; MAX_CHILDREN]>,
    has_every_move: bool,
    visited: usize,
}

impl<M: Copy> Expansion<M> {
    fn of<G: Game<Move = M>>(
        guide: &mut impl Guide<G>,
        position: &G,
        children: &mut Children<M>,
        max_children: usize,
    ) -> Self {
        children.clear();
        guide.rank(position, children);
        Self::ranked(guide.seat(position), children, max_children)
    }

    pub(super) fn ranked(seat: usize, children: &mut Children<M>, max_children: usize) -> Self {
        let best = children.best_score().unwrap_or_default();
        let edge = |(mv, score): (M, Score)| {
            let prior = odds((score.value() - best.value()) as f32 / SCORE_PER_LOGIT);
            Edge { mv, prior, child: 0 }
        };
        let mut edges: SmallVec<[_; MAX_CHILDREN]> =
            std::iter::from_fn(|| children.take_best()).take(max_children).map(edge).collect();
        let total: f32 = edges.iter().map(|edge| edge.prior).sum();
        edges.iter_mut().for_each(|edge| edge.prior /= total);
        let (seat, has_every_move) = (seat as u8, children.len() <= max_children);
        Self { seat, edges, has_every_move, visited: children.nodes() }
    }

    /// The position after the likeliest move.
    pub(super) fn first_child<G: Game<Move = M>>(&self, position: &G) -> G {
        self.edges.first().map_or_else(|| position.clone(), |edge| position.after(edge.mv))
    }
}

/// What a thread learns at the end of a path.
pub(super) struct Leaf<M> {
    /// The moves there, if they were missing. The shares are then those after the first.
    pub(super) expansion: Option<Expansion<M>>,
    pub(super) shares: Shares,
    pub(super) is_exact: bool,
}

impl<M: Copy> Leaf<M> {
    pub(super) fn of<G: Game<Move = M>>(
        guide: &mut impl Guide<G>,
        position: &G,
        path: &Path<M>,
        children: &mut Children<M>,
    ) -> Self {
        let expansion = match path.end {
            End::Solved(shares) => return Self { expansion: None, shares, is_exact: true },
            End::Unexpanded if guide.result(position).is_none() => {
                Some(Expansion::of(guide, position, children, MAX_CHILDREN))
            }
            _ => None,
        };
        let leaf = expansion
            .as_ref()
            .map_or_else(|| position.clone(), |moves| moves.first_child(position));
        let result = guide.result(&leaf);
        let shares = result.unwrap_or_else(|| guide.estimate(&leaf));
        Self { expansion, shares, is_exact: result.is_some() }
    }
}

pub(super) struct Tree<M> {
    nodes: Vec<Node>,
    edges: Vec<Edge<M>>,
    bytes: usize,
    /// Positions visited or evaluated.
    pub(super) visited: u64,
}

impl<M: Copy + Eq> Tree<M> {
    /// The tree of an unfinished position, with one move of each symmetric set.
    pub(super) fn new<G: Game<Move = M>>(
        guide: &mut impl Guide<G>,
        root: &G,
        bytes: usize,
    ) -> Self {
        let mut expansion = Expansion::of(guide, root, &mut Children::default(), usize::MAX);
        let distinct = root.distinct_moves();
        if distinct.len() < expansion.edges.len() {
            expansion.edges.retain(|edge| distinct.contains(&edge.mv));
        }
        let nodes =
            vec![Node { visits: 1, sums: guide.estimate(root).map(f64::from), ..Node::default() }];
        let mut tree = Self { nodes, edges: Vec::new(), bytes: bytes.max(MIN_BYTES), visited: 1 };
        tree.expand(0, &expansion);
        tree
    }

    pub(super) fn descents(&self) -> u32 {
        self.nodes[0].visits - 1
    }

    /// Whether to make another descent, on the way to this many.
    pub(super) fn wants_more(&self, descents: u32, control: &Control) -> bool {
        self.descents() < descents
            && !self.is_solved()
            && !self.is_full()
            && !control.is_spent(self.visited)
    }

    pub(super) fn is_forced(&self) -> bool {
        self.nodes[0].edges.len() == 1
    }

    pub(super) fn is_solved(&self) -> bool {
        self.nodes[0].is_solved
    }

    pub(super) fn is_full(&self) -> bool {
        size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..]) >= self.bytes
    }

    /// Frees at least half of the memory, by forgetting what lies below the least visited nodes.
    /// Those keep their means. No descent may be under way.
    pub(super) fn prune(&mut self) {
        let bytes_kept = |least: u32| -> usize {
            let busy = self.nodes.iter().filter(|node| node.visits >= least);
            let edges = busy.flat_map(|node| self.edges_of(node));
            edges.map(|edge| size_of_val(edge) + self.tried(edge).map_or(0, size_of_val)).sum()
        };
        let mut thresholds = (2..u32::BITS).map(|power| 1 << power);
        let least =
            thresholds.find(|&least| bytes_kept(least) <= self.bytes / 2).unwrap_or(u32::MAX);

        let (mut nodes, mut edges, mut index) = (vec![self.nodes[0].clone()], Vec::new(), 0);
        while let Some(node) = nodes.get(index) {
            let is_kept = index == 0 || node.visits >= least;
            let (old_edges, start) = (if is_kept { self.edges_of(node) } else { &[] }, edges.len());
            for edge in old_edges {
                let child = if edge.child == 0 { 0 } else { nodes.len() as u32 };
                nodes.extend(self.tried(edge).cloned());
                edges.push(Edge { child, ..*edge });
            }
            nodes[index].edges = start as u32..edges.len() as u32;
            index += 1;
        }
        (self.nodes, self.edges) = (nodes, edges);
    }

    pub(super) fn choose(&mut self, path: &mut Path<M>) {
        path.nodes.clear();
        path.moves.clear();
        let mut index = 0;
        path.end = loop {
            path.nodes.push(index);
            let edge = self.select_child(&self.nodes[index as usize]);
            let node = &mut self.nodes[index as usize];
            node.visits += 1;
            match edge {
                _ if node.is_solved => break End::Solved(node.exact_shares()),
                None if node.visits == 1 => break End::New,
                None => break End::Unexpanded,
                Some(edge) => {
                    path.moves.push(self.edges[edge].mv);
                    index = self.child(edge);
                }
            }
        };
    }

    pub(super) fn back_up(&mut self, path: &mut Path<M>, leaf: Leaf<M>) {
        let Leaf { expansion, shares, mut is_exact } = leaf;
        let mut last = path.nodes[path.nodes.len() - 1] as usize;
        if let Some(expansion) = expansion {
            // Another thread may have listed the same moves meanwhile.
            if self.nodes[last].edges.is_empty() {
                self.expand(last, &expansion);
            }
            last = self.child(self.nodes[last].edges.start as usize) as usize;
            self.nodes[last].visits += 1;
            path.nodes.push(last as u32);
        }
        self.visited += 1;
        for index in path.nodes.iter().rev().map(|&index| index as usize) {
            let exact = match is_exact {
                true if index == last => Some(shares),
                true => self.solution(index),
                false => None,
            };
            is_exact = exact.is_some();
            let node = &mut self.nodes[index];
            if let Some(exact) = exact {
                (node.sums, node.is_solved) = (exact.map(f64::from), true);
            } else if !node.is_solved {
                node.sums = std::array::from_fn(|seat| node.sums[seat] + f64::from(shares[seat]));
            }
        }
    }

    pub(super) fn report(&self, lines: usize, depth: u32, elapsed: Duration) -> Report<M> {
        let root = &self.nodes[0];
        let line = |edge: &Edge<M>| {
            let next = |edge: &&Edge<M>| self.in_order(self.tried(edge)?).first().copied();
            let moves = std::iter::successors(Some(edge), next).map(|edge| edge.mv).collect();
            let share = self.tried(edge).unwrap_or(root).mean(root.seat).clamp(1e-6, 1.0 - 1e-6);
            let logit = (share / (1.0 - share)).ln();
            Line { score: Score::from_value((SCORE_PER_LOGIT * logit).round() as i32), moves }
        };
        let tried = self.edges_of(root).iter().filter(|edge| edge.child != 0).count();
        let best = self.in_order(root).into_iter().take(lines.min(tried).max(1));
        let lines = Line::descending(best.map(line));
        let (best_move, score, proven) = (lines[0].moves[0], lines[0].score, root.is_solved);
        // A whole share says who wins, and not how soon.
        let winner_only = proven && root.exact_shares().contains(&1.0);
        Report { best_move, score, proven, winner_only, depth, nodes: self.visited, elapsed, lines }
    }

    fn edges_of(&self, node: &Node) -> &[Edge<M>] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    fn tried(&self, edge: &Edge<M>) -> Option<&Node> {
        (edge.child != 0).then(|| &self.nodes[edge.child as usize])
    }

    fn child(&mut self, edge: usize) -> u32 {
        if self.edges[edge].child == 0 {
            self.edges[edge].child = self.nodes.len() as u32;
            self.nodes.push(Node::default());
        }
        self.edges[edge].child
    }

    fn expand(&mut self, index: usize, expansion: &Expansion<M>) {
        let (node, start) = (&mut self.nodes[index], self.edges.len() as u32);
        self.edges.extend_from_slice(&expansion.edges);
        node.edges = start..self.edges.len() as u32;
        (node.seat, node.has_every_move) = (expansion.seat, expansion.has_every_move);
        self.visited += expansion.visited as u64;
    }

    fn select_child(&self, node: &Node) -> Option<usize> {
        let exploration = EXPLORATION * (node.visits as f32).sqrt();
        let (mut best, mut best_puct) = (None, f32::MIN);
        for (index, edge) in (node.edges.start as usize..).zip(self.edges_of(node)) {
            let puct = match self.tried(edge) {
                // With nothing more to learn there, it is worth just its share.
                Some(child) if child.is_solved => child.mean(node.seat),
                Some(child) => {
                    child.mean(node.seat) + exploration * edge.prior / (child.visits + 1) as f32
                }
                None => node.mean(node.seat) - FPU_REDUCTION + exploration * edge.prior,
            };
            // Where the best move is solved, the others are looked into now and then regardless.
            let is_put_off = self.tried(edge).is_some_and(|child| child.is_solved)
                && node.visits.is_multiple_of(2);
            let puct = if is_put_off { puct - 2.0 } else { puct };
            if puct > best_puct {
                (best, best_puct) = (Some(index), puct);
            }
            // Moves are tried in order, so the rest are untried too, and less likely.
            if edge.child == 0 {
                break;
            }
        }
        best
    }

    /// The node's exact shares, if all its moves are solved.
    fn solution(&self, index: usize) -> Option<Shares> {
        let node = &self.nodes[index];
        let mut best = None::<&Node>;
        for edge in self.edges_of(node) {
            let child = self.tried(edge).filter(|child| child.is_solved && node.has_every_move)?;
            best =
                best.filter(|best| best.mean(node.seat) >= child.mean(node.seat)).or(Some(child));
        }
        best.map(Node::exact_shares)
    }

    /// A node's moves, best first: by their shares, less a margin that shrinks with their visits.
    fn in_order(&self, node: &Node) -> Vec<&Edge<M>> {
        let lower_bound = |edge: &Edge<M>| match self.tried(edge) {
            Some(child) if child.is_solved => child.mean(node.seat),
            Some(child) => child.mean(node.seat) - LCB_WIDTH / (child.visits as f32).sqrt(),
            None => f32::MIN,
        };
        let mut edges: Vec<_> = self.edges_of(node).iter().collect();
        edges.sort_by(|a, b| lower_bound(b).total_cmp(&lower_bound(a)));
        edges
    }
}

/// About e to the power `logit`, which is at most 0. Unlike `exp`, it is the same on every machine.
fn odds(logit: f32) -> f32 {
    (0..6).fold((1.0 + logit / 64.0).max(0.7), |power, _| power * power)
}
