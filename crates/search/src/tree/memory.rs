//! Keeping the tree within its memory.

use super::nodes::{Edge, Node, Tree};

/// A node, and about what its place in the map of keys takes.
const NODE_BYTES: usize = size_of::<Node>() + 32;

impl Tree {
    pub(super) fn is_full(&self) -> bool {
        self.nodes.len() * NODE_BYTES + size_of_val(&self.edges[..]) >= self.bytes
    }

    /// Frees at least half of the memory: what earlier roots have left, and then what lies below
    /// the least visited nodes. Those keep their means. No descent may be under way.
    pub(super) fn prune(&mut self) {
        let mut thresholds = [0].into_iter().chain((2..u32::BITS).map(|power| 1 << power));
        let kept =
            thresholds.find_map(|least| Some((least, self.reachable(least, self.bytes / 2)?)));
        let (least, order) = kept.unwrap_or_else(|| {
            (u32::MAX, self.reachable(u32::MAX, usize::MAX).unwrap_or_default())
        });

        let mut places = vec![0; self.nodes.len()];
        (0..).zip(&order).for_each(|(place, &index)| places[index as usize] = place);
        let (mut nodes, mut edges) = (Vec::with_capacity(order.len()), Vec::new());
        for &index in &order {
            let start = edges.len() as u32;
            edges.extend(self.kept_edges(index, least).iter().map(|edge| Edge {
                child: self.tried(edge).map_or(0, |_| places[edge.child as usize]),
                ..*edge
            }));
            let node = self.nodes[index as usize].clone();
            nodes.push(node.with_edges(start..edges.len() as u32));
        }
        if let Some(by_key) = &mut self.by_key {
            by_key.clear();
            by_key.extend(nodes.iter().map(|node| node.key).zip(0..));
        }
        (self.nodes, self.edges, self.root) = (nodes, edges, 0);
    }

    fn kept_edges(&self, index: u32, least_visits: u32) -> &[Edge] {
        let node = &self.nodes[index as usize];
        if index == self.root || node.visits >= least_visits { self.edges_of(node) } else { &[] }
    }

    /// The nodes that the root reaches through those with enough visits, if they fit in `bytes`.
    fn reachable(&self, least_visits: u32, bytes: usize) -> Option<Vec<u32>> {
        let (mut order, mut is_seen) = (vec![self.root], vec![false; self.nodes.len()]);
        let (mut next, mut bytes_left) = (0, bytes);
        while let Some(&index) = order.get(next) {
            let edges = self.kept_edges(index, least_visits);
            bytes_left = bytes_left.checked_sub(NODE_BYTES + size_of_val(edges))?;
            for edge in edges.iter().filter(|edge| edge.child != 0) {
                if !std::mem::replace(&mut is_seen[edge.child as usize], true) {
                    order.push(edge.child);
                }
            }
            next += 1;
        }
        Some(order)
    }
}
