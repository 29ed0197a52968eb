//! The tree: choosing a path down it, and backing up what was found there.

use std::ops::Range;

use ahash::HashMap;
use tilewright_core::Game;

use super::bias::{Biases, Estimate, Slot};
use super::guide::Shares;
use super::leaf::{Expansion, FIRST_LISTED, Keys, Leaf, Value, move_at};
use super::puct::{Puct, TreeParameters};
use crate::control::Control;
use crate::game_history::{GameHistory, digest};

/// Once a node has tried its moves, it lists this many times as many.
const WIDENING: usize = 4;

/// A tree always gets this much memory, so that a table of no size still leaves a player.
const MIN_BYTES: usize = 1 << 20;

/// A new root is looked for up to this far below the last one.
const REUSE_PLIES: u64 = 8;

/// The share of the biases that one search hands on to the next.
const KEPT_BIAS: f32 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) mv: u16,
    pub(super) prior: f32,
    /// The node that it leads to, or 0 while it is untried.
    pub(super) child: u32,
    /// Fewer than the child's, if that is also reached by other ways.
    pub(super) visits: u32,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Descents that have come through, finished or not. One that is under way counts as a loss,
    /// which sends other threads elsewhere.
    pub(super) visits: u32,
    under_way: u32,
    /// The sums of their shares; or, once the node is solved, its exact shares.
    sums: [f64; 4],
    /// Likeliest first. They are listed on the second visit, since most nodes get only one.
    pub(super) edges: Range<u32>,
    pub(super) key: u64,
    pub(super) seat: u8,
    pub(super) has_every_move: bool,
    pub(super) is_solved: bool,
    /// The seat that can win alone from here, whatever the others do.
    pub(super) winner: Option<u8>,
    /// It is kept only if biases are corrected.
    estimate: Option<Estimate>,
}

impl Node {
    pub(super) fn mean(&self, seat: u8) -> f32 {
        let sum = self.sums[usize::from(seat) % 4] as f32;
        if self.is_solved { sum } else { sum / self.visits as f32 }
    }

    pub(super) fn with_edges(self, edges: Range<u32>) -> Self {
        Self { edges, ..self }
    }

    /// Finishes a descent that has found these shares, and has not solved the node.
    fn add_descent(&mut self, shares: Shares, biases: &mut Biases) {
        let (earlier, before) = (self.visits - self.under_way, self.estimate.zip(self.value()));
        self.under_way -= 1;
        self.sums = std::array::from_fn(|seat| self.sums[seat] + f64::from(shares[seat]));
        if let Some(((estimate, before), now)) = before.zip(self.value()) {
            biases.learn(estimate, earlier, [before.shares, now.shares]);
        }
    }

    /// What its finished descents came to, if it has any.
    pub(super) fn value(&self) -> Option<Value> {
        let finished = if self.is_solved { 1 } else { self.visits - self.under_way };
        let shares = self.sums.map(|sum| (sum / f64::from(finished)) as f32);
        (finished > 0).then_some(Value { shares, is_exact: self.is_solved })
    }
}

/// The way from the root to where a descent ends, and what is wanted there.
#[derive(Default)]
pub(super) struct Path {
    nodes: Vec<u32>,
    /// Their positions' keys, in a game that can repeat.
    keys: Vec<u64>,
    /// The value to back up, if the tree has it already.
    pub(super) known: Option<Value>,
    /// Its last move.
    slot: Slot,
    /// How many moves to list.
    pub(super) moves_wanted: usize,
    pub(super) temperature: f32,
}

impl Path {
    /// Whether both would list the moves of the same node.
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.moves_wanted.min(other.moves_wanted) > 0 && self.nodes.last() == other.nodes.last()
    }
}

pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// Each node by its key, if the guide allows that.
    pub(super) by_key: Option<HashMap<u64, u32>>,
    pub(super) root: u32,
    /// How far the root is below the first one.
    root_ply: u64,
    /// The root's visits when this search began.
    inherited: u32,
    pub(super) puct: Puct,
    biases: Biases,
    pub(super) softens_results: bool,
    /// In a game that can repeat, the positions before the root, and the result of a draw.
    pub(super) history: Option<(GameHistory, Shares)>,
    pub(super) bytes: usize,
    /// Positions visited or evaluated by this search.
    pub(super) visited: u64,
    /// Of those, the moves that were only ranked.
    pub(super) ranked: u64,
}

/// A node's key. With the ply in it, no path can go round in a circle.
fn key_at(position_key: u64, ply: u64) -> u64 {
    position_key.wrapping_add(ply.wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

impl Tree {
    pub(super) fn new(parameters: &TreeParameters, bytes: usize, uses_keys: bool) -> Self {
        let puct = Puct::new(parameters);
        Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            by_key: uses_keys.then(HashMap::default),
            root: 0,
            root_ply: 0,
            inherited: 0,
            puct,
            biases: Biases::new(puct.bias_correction),
            softens_results: false,
            history: None,
            bytes: bytes.max(MIN_BYTES),
            visited: 0,
            ranked: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.biases.fade(0.0);
        self.clear_nodes();
    }

    fn clear_nodes(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.by_key.iter_mut().for_each(HashMap::clear);
    }

    /// Makes the position of this key the root, with whatever the last search found below it.
    pub(super) fn begin(
        &mut self,
        key: u64,
        moves: &Expansion,
        estimate: &mut dyn FnMut() -> Shares,
    ) {
        let key = self.key_after(&[], key);
        let found = (1..=REUSE_PLIES).map(|plies| self.root_ply + plies).find_map(|ply| {
            let index = *self.by_key.as_ref()?.get(&key_at(key, ply))?;
            let node = &self.nodes[index as usize];
            // A guide that panicked may have left descents unfinished.
            (!node.edges.is_empty() && node.under_way == 0).then_some((index, ply))
        });
        (self.root, self.root_ply) = found.unwrap_or_else(|| {
            self.clear_nodes();
            let sums = estimate().map(f64::from);
            self.nodes.push(Node { visits: 1, sums, key, ..Node::default() });
            (0, 0)
        });
        self.biases.fade(KEPT_BIAS);
        (self.inherited, self.visited, self.ranked) = (self.root().visits, 1, 0);
        self.expand(self.root as usize, moves);
    }

    /// Where positions can repeat, two are alike only if the same ones came before them. So a node's
    /// proof holds under the real rule, and still does when the game has come to it.
    fn key_after(&self, line: &[u64], position_key: u64) -> u64 {
        let past =
            self.history.as_ref().map(|(history, _)| history.digest.wrapping_add(digest(line)));
        position_key ^ past.unwrap_or_default()
    }

    /// The result, if a position comes up for the third time at the end of this line.
    fn repetition(&self, line: &[u64], position_key: u64) -> Option<Shares> {
        let (history, draw) = self.history.as_ref()?;
        let on_line = line.iter().filter(|&&key| key == position_key).count();
        (history.occurrences(position_key) + on_line >= 2).then_some(*draw)
    }

    pub(super) fn root(&self) -> &Node {
        &self.nodes[self.root as usize]
    }

    pub(super) fn descents(&self) -> u32 {
        self.root().visits - self.inherited
    }

    /// Whether to make another descent, on the way to this many.
    pub(super) fn wants_more(&self, descents: u32, control: &Control) -> bool {
        self.descents() < descents
            && !self.is_solved()
            && !self.is_full()
            && !control.is_spent(self.visited)
    }

    pub(super) fn is_forced(&self) -> bool {
        self.root().edges.len() == 1
    }

    pub(super) fn is_solved(&self) -> bool {
        self.root().is_solved
    }

    /// Goes down to a position that the tree knows too little about.
    pub(super) fn choose<G: Game>(&mut self, root: &G, path: &mut Path) -> G {
        path.nodes.clear();
        path.keys.clear();
        (path.known, path.moves_wanted, path.temperature) = (None, 0, self.puct.temperature);
        let (mut position, mut next) = (root.clone(), Some(self.root));
        while let Some(index) = next {
            if self.history.is_some() {
                path.keys.push(position.key());
            }
            let Some(edge) = self.enter(index, path) else { break };
            position = position.after(move_at::<G>(self.edges[edge].mv));
            if self.edges[edge].child == 0 {
                self.link(edge, Keys::of(&position), path);
            }
            next = self.follow(edge, path);
        }
        position
    }

    /// Adds a node to the path, and gives the edge to go on by.
    fn enter(&mut self, index: u32, path: &mut Path) -> Option<usize> {
        let node = &self.nodes[index as usize];
        let edge = if node.is_solved { None } else { self.select_child(node, index == self.root) };
        if node.is_solved {
            path.known = node.value();
        } else if edge.is_none() && node.visits > 0 {
            path.moves_wanted = FIRST_LISTED.max(WIDENING * node.edges.len());
            path.known = node.value().filter(|_| !node.edges.is_empty());
        }
        path.nodes.push(index);
        let node = &mut self.nodes[index as usize];
        (node.visits, node.under_way) = (node.visits + 1, node.under_way + 1);
        edge
    }

    /// Gives an untried edge of the path's last node its child, whose position has these keys.
    fn link(&mut self, edge: usize, keys: Keys, path: &mut Path) {
        let parent = &self.nodes[path.nodes[path.nodes.len() - 1] as usize];
        path.slot = Slot::new(parent.seat, self.edges[edge].mv);
        let key =
            key_at(self.key_after(&path.keys, keys.exact), self.root_ply + path.nodes.len() as u64);
        let new = self.nodes.len() as u32;
        let child = self.by_key.as_mut().map_or(new, |known| *known.entry(key).or_insert(new));
        if child == new {
            let draw = self.repetition(&path.keys, keys.position);
            let sums = draw.unwrap_or_default().map(f64::from);
            self.nodes.push(Node { key, sums, is_solved: draw.is_some(), ..Node::default() });
        }
        self.edges[edge].child = child;
    }

    /// The edge's child, unless other ways have told more about it than this one has heard yet.
    /// Then its mean is backed up as it stands.
    fn follow(&mut self, edge: usize, path: &mut Path) -> Option<u32> {
        let Edge { child, visits, .. } = &mut self.edges[edge];
        let node = &self.nodes[*child as usize];
        *visits += 1;
        if node.visits >= *visits && !node.is_solved {
            path.known = node.value();
        }
        path.known.is_none().then_some(*child)
    }

    pub(super) fn back_up(&mut self, path: &mut Path, leaf: &Leaf) {
        let Value { mut shares, mut is_exact } = leaf.value;
        self.visited += u64::from(is_exact || path.known.is_none());
        let mut ends_in_leaf = true;
        if let Some(expansion) = &leaf.expansion {
            let parent = path.nodes[path.nodes.len() - 1] as usize;
            self.expand(parent, expansion);
            ends_in_leaf = path.known.is_none() && self.enter_first_child(parent, leaf.keys, path);
        }
        is_exact &= ends_in_leaf;
        if ends_in_leaf && !is_exact && path.known.is_none() && self.biases.is_in_use() {
            let last = &mut self.nodes[path.nodes[path.nodes.len() - 1] as usize];
            shares = self
                .biases
                .corrected(*last.estimate.get_or_insert(Estimate { shares, slot: path.slot }));
        }
        let mut has_winner = false;
        for (height, &index) in path.nodes.iter().rev().enumerate() {
            let node = &self.nodes[index as usize];
            let (exact, winner) = match (is_exact, height) {
                _ if node.is_solved => (node.value().map(|value| value.shares), node.winner),
                (true, 0) => (Some(shares), self.sole_winner(shares)),
                (true, _) => (self.solution(node), self.forced_winner(node)),
                (false, _) if has_winner => (None, self.forced_winner(node)),
                (false, _) => (None, None),
            };
            let node = &mut self.nodes[index as usize];
            node.winner = node.winner.or(winner);
            (is_exact, has_winner) = (exact.is_some(), node.winner.is_some());
            if let Some(exact) = exact {
                node.under_way -= 1;
                (node.sums, node.is_solved) = (exact.map(f64::from), true);
            } else {
                node.add_descent(shares, &mut self.biases);
            }
        }
    }

    /// Says whether the child is new. Another thread or another way may have got there first.
    fn enter_first_child(&mut self, parent: usize, keys: Keys, path: &mut Path) -> bool {
        let edge = self.nodes[parent].edges.start as usize;
        if self.nodes[parent].edges.is_empty() || self.edges[edge].child != 0 {
            return false;
        }
        self.link(edge, keys, path);
        let child = self.edges[edge].child;
        self.edges[edge].visits = 1;
        let is_new = self.nodes[child as usize].visits == 0;
        if is_new {
            self.enter(child, path);
        }
        is_new
    }

    pub(super) fn edges_of(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    pub(super) fn tried(&self, edge: &Edge) -> Option<&Node> {
        (edge.child != 0).then(|| &self.nodes[edge.child as usize])
    }

    /// Gives a node those of these moves that it lacks. Its edges move to the end of the list.
    fn expand(&mut self, index: usize, expansion: &Expansion) {
        self.visited += expansion.visited as u64;
        self.ranked += expansion.visited as u64;
        let (node, start) = (&mut self.nodes[index], self.edges.len());
        let listed = node.edges.len();
        if listed > 0 && node.has_every_move {
            return;
        }
        self.edges.extend_from_within(node.edges.start as usize..node.edges.end as usize);
        for &(mv, prior) in &expansion.moves {
            match self.edges[start..][..listed].iter_mut().find(|edge| edge.mv == mv) {
                Some(edge) => edge.prior = prior,
                None => self.edges.push(Edge { mv, prior, child: 0, visits: 0 }),
            }
        }
        node.edges = start as u32..self.edges.len() as u32;
        (node.seat, node.has_every_move) = (expansion.seat, expansion.has_every_move);
    }
}
