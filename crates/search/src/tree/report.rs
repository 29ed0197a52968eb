//! Reading the best moves off the tree.

use std::cmp::Reverse;
use std::time::Duration;

use super::nodes::{Edge, Node, Tree};
use crate::{Line, Report, Score};

/// How many moves have their visits reported.
const LEADING_MOVES: usize = 24;

impl Tree {
    /// Its moves are indices.
    pub(super) fn report(&self, lines: usize, depth: u32, elapsed: Duration) -> Report<u16> {
        let root = self.root();
        let mean = |edge: &Edge| Score::of_share(self.tried(edge).unwrap_or(root).mean(root.seat));
        let line = |edge: &Edge| {
            let next = |edge: &&Edge| self.in_order(self.tried(edge)?).first().copied();
            let moves = std::iter::successors(Some(edge), next).map(|edge| edge.mv).collect();
            Line { score: mean(edge), moves }
        };
        let lines = Line::descending(self.in_order(root).into_iter().take(lines).map(line));
        let (best_move, score, proven) = (lines[0].moves[0], lines[0].score, root.is_solved);
        // A whole share says who wins, and not how soon.
        let winner_only = proven && root.value().is_some_and(|value| value.shares.contains(&1.0));
        let leading = self.leading_moves();
        Report {
            best_move,
            score,
            proven,
            winner_only,
            depth,
            nodes: self.visited,
            elapsed,
            lines,
            visits: leading.iter().map(|edge| (edge.mv, edge.visits)).collect(),
            mean_scores: leading.into_iter().map(mean).collect(),
            points: None,
        }
    }

    /// Where few have been tried, the likeliest of the others follow. A solved root has none,
    /// since its visits went to the moves that were hardest to solve.
    fn leading_moves(&self) -> Vec<&Edge> {
        let edges = self.edges_of(self.root()).iter().filter(|_| !self.is_solved()).enumerate();
        let edges = edges.take_while(|(rank, edge)| edge.child != 0 || *rank < LEADING_MOVES);
        let mut edges: Vec<_> = edges.map(|(_, edge)| edge).collect();
        edges.sort_by_key(|edge| Reverse(edge.visits));
        edges.truncate(LEADING_MOVES);
        edges
    }

    /// A node's tried moves, best first: by their shares, less a margin that shrinks with their
    /// visits. If there is none, its likeliest.
    fn in_order(&self, node: &Node) -> Vec<&Edge> {
        let lower_bound = |edge: &Edge| match self.tried(edge) {
            Some(child) if child.is_solved => child.mean(node.seat),
            Some(child) => {
                child.mean(node.seat) - self.puct.lcb_width / (child.visits as f32).sqrt()
            }
            None => f32::MIN,
        };
        let tried = self.edges_of(node).iter().take_while(|edge| edge.child != 0).count();
        let mut edges: Vec<_> = self.edges_of(node).iter().take(tried.max(1)).collect();
        // A proven win goes before a move that has merely won every time.
        let is_solved = |edge: &Edge| self.tried(edge).is_some_and(|child| child.is_solved);
        edges.sort_by(|a, b| {
            lower_bound(b).total_cmp(&lower_bound(a)).then(is_solved(b).cmp(&is_solved(a)))
        });
        edges
    }
}
