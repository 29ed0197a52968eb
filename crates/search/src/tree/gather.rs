//! Descents in rounds, for a guide that judges many positions at once.

use std::sync::{Mutex, PoisonError};

use tilewright_core::Game;

use super::leaf::{Expansion, Keys, Leaf, Value};
use super::nodes::{Path, Tree};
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
    shared: &Mutex<&mut Tree>,
    control: &Control,
    descents: u32,
) {
    let mut children = Vec::new();
    let mut tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
    while tree.wants_more(descents, control) {
        let allowed =
            f64::from(tree.descents()) * GROWTH.min(control.left_for_each_spent(tree.visited));
        let size = (allowed as usize).min((descents - tree.descents()) as usize);
        let (mut paths, ends) = choose(&mut tree, root, size.clamp(1, guide.batch_size()));
        drop(tree);
        let leaves = judge(guide, ends, &paths, &mut children);
        tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
        for (path, leaf) in paths.iter_mut().zip(leaves) {
            tree.back_up(path, &leaf);
        }
    }
}

/// Up to `size` paths, and where they end. Once two end at the same node, more would only repeat
/// work.
fn choose<G: Game>(tree: &mut Tree, root: &G, size: usize) -> (Vec<Path>, Vec<G>) {
    let (mut paths, mut ends) = (Vec::<Path>::with_capacity(size), Vec::with_capacity(size));
    while paths.len() < size {
        let mut path = Path::default();
        ends.push(tree.choose(root, &mut path));
        let collides = paths.iter().any(|other| other.meets(&path));
        paths.push(path);
        if collides {
            break;
        }
    }
    (paths, ends)
}

/// What `evaluate_leaf` gives for each path, from one ranking and one estimate.
fn judge<G: Game>(
    guide: &mut impl Guide<G>,
    mut ends: Vec<G>,
    paths: &[Path],
    children: &mut Vec<Children<G::Move>>,
) -> Vec<Leaf> {
    let unexpanded: Vec<usize> = (0..paths.len())
        .filter(|&index| paths[index].moves_wanted > 0 && guide.result(&ends[index]).is_none())
        .collect();
    let parents: Vec<G> = unexpanded.iter().map(|&index| ends[index].clone()).collect();
    children.resize_with(children.len().max(parents.len()), Children::default);
    children.iter_mut().for_each(Children::clear);
    if !parents.is_empty() {
        guide.rank_all(&parents, &mut children[..parents.len()]);
    }

    let mut expansions: Vec<_> = paths.iter().map(|_| None).collect();
    for ((index, parent), children) in unexpanded.into_iter().zip(&parents).zip(children) {
        let Path { moves_wanted, temperature, .. } = paths[index];
        let expansion =
            Expansion::ranked::<G>(guide.seat(parent), children, moves_wanted, temperature);
        ends[index] = expansion.first_child(parent);
        expansions[index] = Some(expansion);
    }

    let known =
        |(path, end): (&Path, &G)| path.known.or_else(|| guide.result(end).map(Value::exact));
    let known: Vec<Option<Value>> = paths.iter().zip(&ends).map(known).collect();
    let keys: Vec<Keys> = ends.iter().map(Keys::of).collect();
    let open = ends.into_iter().zip(&known).filter(|(_, known)| known.is_none());
    let open: Vec<G> = open.map(|(end, _)| end).collect();
    let mut estimates = vec![Shares::default(); open.len()];
    if !open.is_empty() {
        guide.estimate_all(&open, &mut estimates);
    }

    let mut estimates = estimates.into_iter();
    let leaf = |((expansion, known), keys): ((_, Option<Value>), _)| Leaf {
        expansion,
        keys,
        value: known.unwrap_or_else(|| Value::estimate(estimates.next().unwrap_or_default())),
    };
    expansions.into_iter().zip(known).zip(keys).map(leaf).collect()
}
