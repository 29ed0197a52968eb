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
            Line { score: self.score(self.tried(edge).unwrap_or(root)), moves }
        };
        let edges = self.in_order(root);
        let lines = Line::descending(edges.iter().copied().take(lines).map(line));
        let (best_move, score) = (lines[0].moves[0], lines[0].score);
        // What the best move proves holds for the root if no other move can do better.
        let share = self.tried(edges[0]).and_then(|best| self.proven_share(best, root.seat));
        let share = share.filter(|&share| share >= 1.0 || root.is_solved || root.winner.is_some());
        // A whole share says who wins, and neither how soon nor by how much.
        let winner_only = share.is_some_and(|share| share <= 0.0 || share >= 1.0);
        let proven = share.is_some() && !(winner_only && self.scores_margins());
        let leading = self.leading_moves();
        Report {
            best_move,
            score,
            proven,
            winner_only,
            depth,
            nodes: self.visited,
            positions: self.visited - self.ranked,
            elapsed,
            lines,
            visits: leading.iter().map(|edge| (edge.mv, edge.visits)).collect(),
            mean_scores: leading.into_iter().map(mean).collect(),
            points: None,
        }
    }

    /// Between two seats, the logit of a softened share is a rough margin.
    fn scores_margins(&self) -> bool {
        self.softens_results && self.root().mean(2) <= 0.0
    }

    /// What a node is worth to the root's mover.
    fn score(&self, node: &Node) -> Score {
        let seat = self.root().seat;
        let estimate = Score::of_share(node.mean(seat));
        match self.proven_share(node, seat) {
            Some(share) if !self.scores_margins() => Score::of_share(share),
            Some(1.0) => estimate.max(Score::from_value(1)),
            Some(0.0) => estimate.min(Score::from_value(-1)),
            _ => estimate,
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

    /// A node's tried moves, best first. If there is none, its likeliest.
    fn in_order(&self, node: &Node) -> Vec<&Edge> {
        let tried = self.edges_of(node).iter().take_while(|edge| edge.child != 0).count();
        let mut edges: Vec<_> = self.edges_of(node).iter().take(tried.max(1)).collect();
        let child = |edge: &Edge| &self.nodes[edge.child as usize];
        edges.sort_by(|a, b| self.compare(node.seat, child(b), child(a)));
        edges
    }
}
