//! What finished games prove about the nodes above them.
//!
//! A node is *solved* once it is known what best play gives each seat. With more than two seats,
//! that may rest on how a seat that has lost anyway chooses among the others. So a node has a
//! *winner* only if that seat wins alone whatever the others do.

use std::cmp::Ordering;

use super::Shares;
use super::nodes::{Node, Tree};

impl Tree {
    /// Who really wins a game that ends with these shares.
    fn real_result(&self, shares: Shares) -> Shares {
        if !self.softens_results {
            return shares;
        }
        let best = shares.into_iter().fold(0.0, f32::max);
        let winners = shares.iter().filter(|&&share| share >= best).count() as f32;
        shares.map(|share| f32::from(share >= best) / winners)
    }

    /// The seat that has won a finished game alone.
    pub(super) fn sole_winner(&self, shares: Shares) -> Option<u8> {
        self.real_result(shares).iter().position(|&share| share >= 1.0).map(|seat| seat as u8)
    }

    /// The seat's real share with best play, if that is known.
    fn real_share(&self, node: &Node, seat: u8) -> Option<f32> {
        match node.winner {
            Some(winner) => Some(f32::from(winner == seat)),
            None if node.is_solved => Some(self.real_result(node.value()?.shares)[seat as usize]),
            None => None,
        }
    }

    /// The same, unless it is a win that another seat could spoil.
    pub(super) fn proven_share(&self, node: &Node, seat: u8) -> Option<f32> {
        self.real_share(node, seat).filter(|&share| share < 1.0 || node.winner.is_some())
    }

    /// Compares two moves of `seat` by the nodes that they lead to. A forced win is best.
    pub(super) fn compare(&self, seat: u8, a: &Node, b: &Node) -> Ordering {
        let wins = |node: &Node| node.winner == Some(seat);
        (wins(a).cmp(&wins(b)))
            .then(self.merit(a, seat).total_cmp(&self.merit(b, seat)))
            .then(a.is_solved.cmp(&b.is_solved))
    }

    /// A node's mean, less a margin that shrinks with its visits. A known result counts for half:
    /// enough to rank solved nodes by it, and too little to give up a narrow loss for a rout.
    fn merit(&self, node: &Node, seat: u8) -> f32 {
        let doubt =
            if node.is_solved { 0.0 } else { self.puct.lcb_width / (node.visits as f32).sqrt() };
        let share = node.mean(seat) - doubt;
        self.real_share(node, seat).map_or(share, |real| real.midpoint(share))
    }

    /// The node's winner, if one of its moves wins for the mover or all have the same winner.
    pub(super) fn forced_winner(&self, node: &Node) -> Option<u8> {
        let winners = || self.edges_of(node).iter().map(|edge| self.tried(edge)?.winner);
        if winners().any(|winner| winner == Some(node.seat)) {
            return Some(node.seat);
        }
        let first = winners().next()?;
        first.filter(|_| node.has_every_move && winners().all(|winner| winner == first))
    }

    /// The node's exact shares, if all its moves are solved or one cannot be bettered.
    pub(super) fn solution(&self, node: &Node) -> Option<Shares> {
        let edges = self.edges_of(node);
        let solved = || edges.iter().filter_map(|edge| self.tried(edge)).filter(|to| to.is_solved);
        let best = solved().min_by(|a, b| self.compare(node.seat, b, a))?;
        let is_complete = node.has_every_move && solved().count() == edges.len();
        let takes_all = best.winner == Some(node.seat) && best.mean(node.seat) >= 1.0;
        (is_complete || takes_all).then_some(best.value()?.shares)
    }
}
