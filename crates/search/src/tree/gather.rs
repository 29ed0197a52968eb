//! Descents in rounds, for a guide that judges many positions at once.

use std::sync::{Mutex, PoisonError};

use tilewright_core::Game;

use super::nodes::{Expansion, Leaf, MAX_CHILDREN, Path, Tree};
use super::{Guide, Shares};
use crate::Children;
use crate::control::Control;

/// The descents of one round cannot learn from each other, so it adds at most this share of those
/// that went before.
const GROWTH: f64 = 0.25;

/// Grows the tree until it has had `descents` or is full. A descent that is under way counts as a
/// loss, which spreads a round over the tree.
pub(super) fn descend<G: Game>(
    guide: &mut impl Guide<G>,
    root: &G,
    shared: &Mutex<&mut Tree<G::Move>>,
    control: &Control,
    descents: u32,
) {
    let mut children = Vec::new();
    let mut tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
    while tree.wants_more(descents, control) {
        let allowed =
            f64::from(tree.descents()) * GROWTH.min(control.left_for_each_spent(tree.visited));
        let size = (allowed as usize).min((descents - tree.descents()) as usize);
        let mut paths = choose(&mut tree, size.clamp(1, guide.batch_size()));
        drop(tree);
        let leaves = judge(guide, root, &paths, &mut children);
        tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
        for (path, leaf) in paths.iter_mut().zip(leaves) {
            tree.back_up(path, leaf);
        }
    }
}

/// Up to `size` paths. Once two end at the same node, more would only repeat work.
fn choose<M: Copy + Eq>(tree: &mut Tree<M>, size: usize) -> Vec<Path<M>> {
    let mut paths: Vec<Path<M>> = Vec::with_capacity(size);
    while paths.len() < size {
        let mut path = Path::default();
        tree.choose(&mut path);
        let collides = path.solution().is_none() && paths.iter().any(|other| other.meets(&path));
        paths.push(path);
        if collides {
            break;
        }
    }
    paths
}

/// What [`Leaf::of`] gives for each path, from one ranking and one estimate.
fn judge<G: Game>(
    guide: &mut impl Guide<G>,
    root: &G,
    paths: &[Path<G::Move>],
    children: &mut Vec<Children<G::Move>>,
) -> Vec<Leaf<G::Move>> {
    let mut ends: Vec<G> = paths.iter().map(|path| path.position(root)).collect();
    let unexpanded: Vec<usize> = (0..paths.len())
        .filter(|&index| paths[index].is_unexpanded() && guide.result(&ends[index]).is_none())
        .collect();
    let parents: Vec<G> = unexpanded.iter().map(|&index| ends[index].clone()).collect();
    children.resize_with(children.len().max(parents.len()), Children::default);
    children.iter_mut().for_each(Children::clear);
    if !parents.is_empty() {
        guide.rank_all(&parents, &mut children[..parents.len()]);
    }

    let mut expansions: Vec<_> = paths.iter().map(|_| None).collect();
    for ((index, parent), children) in unexpanded.into_iter().zip(&parents).zip(children) {
        let expansion = Expansion::ranked(guide.seat(parent), children, MAX_CHILDREN);
        ends[index] = expansion.first_child(parent);
        expansions[index] = Some(expansion);
    }

    let result = |(path, end): (&Path<_>, &G)| path.solution().or_else(|| guide.result(end));
    let results: Vec<Option<Shares>> = paths.iter().zip(&ends).map(result).collect();
    let open = ends.into_iter().zip(&results).filter(|(_, result)| result.is_none());
    let open: Vec<G> = open.map(|(end, _)| end).collect();
    let mut estimates = vec![Shares::default(); open.len()];
    if !open.is_empty() {
        guide.estimate_all(&open, &mut estimates);
    }

    let mut estimates = estimates.into_iter();
    let leaf = |(expansion, result): (_, Option<Shares>)| Leaf {
        expansion,
        shares: result.or_else(|| estimates.next()).unwrap_or_default(),
        is_exact: result.is_some(),
    };
    expansions.into_iter().zip(results).map(leaf).collect()
}
