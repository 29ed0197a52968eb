//! Monte Carlo tree search for one to four players, each of whom plays for their own share.
//!
//! There are no random playouts. A descent ends at a new position, whose shares a [`Guide`]
//! estimates, and chooses among moves by their priors and mean shares (Rosin's PUCT). Finished
//! games are backed up exactly, so endings are solved.

mod bias;
mod gather;
mod guide;
mod leaf;
mod memory;
mod nodes;
mod proofs;
mod puct;
mod report;
mod selection;

use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use tilewright_core::Game;

use crate::control::Control;
use crate::team::Team;
use crate::{Children, GameOver, Limits, Report};
pub use guide::{Guide, Shares};
use leaf::{Expansion, Keys, Leaf, Value, move_at};
use nodes::{Path, Tree};
pub use puct::TreeParameters;

/// A tree searcher, from [`SearcherBuilder::build_tree`](crate::SearcherBuilder::build_tree).
///
/// Its scores are 400 times the logit of the mover's share, and depth `d` stands for `4 × 2^d`
/// descents. When the tree fills its memory, its least visited parts make room, which for a moment
/// takes half as much again. On one thread, under a depth or node limit, the same searches since
/// [`clear`](Self::clear) always give the same results.
#[doc(alias("MCTS", "PUCT"))]
pub struct TreeSearcher<G, U> {
    guides: Vec<U>,
    team: Team,
    tree: Tree,
    game: PhantomData<G>,
}

impl<G: Game, U: Guide<G>> TreeSearcher<G, U> {
    pub(crate) fn new(guides: Vec<U>, team: Team, rules: &TreeParameters, bytes: usize) -> Self {
        let mut tree = Tree::new(rules, bytes, guides[0].uses_keys());
        tree.softens_results = guides[0].softens_results();
        Self { guides, team, tree, game: PhantomData }
    }

    /// Forgets earlier searches.
    pub fn clear(&mut self) {
        self.tree.clear();
    }

    /// Finds the best move, and calls `progress`, on this thread, at each depth.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn search_with_progress(
        &mut self,
        root: &G,
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        self.deepen(root, limits, &mut progress)
    }

    /// It is not generic over `progress`, so that all callers share one copy.
    fn deepen(
        &mut self,
        root: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        let guide = &mut self.guides[0];
        if guide.result(root).is_some() {
            return Err(GameOver);
        }
        let control = Control::start(limits, || guide.time_share(root));
        let tree = &mut self.tree;
        tree.history = limits.history.clone().map(|history| (history, guide.drawn_result()));
        let is_symmetric =
            limits.history.as_ref().is_none_or(|history| history.repeated(root.key()).is_empty());
        let distinct = is_symmetric.then(|| root.distinct_moves());
        let moves = Expansion::of_root(guide, root, distinct, tree.puct.temperature);
        tree.begin(Keys::of(root).exact, &moves, &mut || guide.estimate(root));
        let forced = tree.is_forced() && limits.clock.is_some();
        let last_depth = if forced { 1 } else { limits.depth.unwrap_or(u32::MAX).clamp(1, 29) };
        let mut depth = 0;
        loop {
            depth += 1;
            loop {
                let shared = Mutex::new(&mut *tree);
                self.team.run(&mut self.guides, |_, guide| {
                    if guide.batch_size() > 1 {
                        gather::descend(guide, root, &shared, &control, 4 << depth);
                    } else {
                        descend(guide, root, &shared, &control, 4 << depth);
                    }
                });
                if !tree.is_full() || control.is_spent(tree.visited) {
                    break;
                }
                tree.prune();
            }
            let report = tree.report(limits.lines.max(1), depth, control.elapsed());
            let report = report.map(|&index| move_at::<G>(index));
            progress(&report);
            if depth == last_depth || tree.is_solved() || control.is_spent(tree.visited) {
                return Ok(report);
            }
        }
    }
}

/// Grows the tree until it has had `descents` or is full. Only choosing a path and backing it up hold the
/// lock; the guide, which costs far more, works outside it.
fn descend<G: Game>(
    guide: &mut impl Guide<G>,
    root: &G,
    shared: &Mutex<&mut Tree>,
    control: &Control,
    descents: u32,
) {
    let (mut path, mut children) = (Path::default(), Children::default());
    let mut tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
    while tree.wants_more(descents, control) {
        let position = tree.choose(root, &mut path);
        drop(tree);
        let leaf = evaluate_leaf(guide, &position, &path, &mut children);
        tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
        tree.back_up(&mut path, &leaf);
    }
}

/// Asks the guide what the path wants to know.
fn evaluate_leaf<G: Game>(
    guide: &mut impl Guide<G>,
    position: &G,
    path: &Path,
    children: &mut Children<G::Move>,
) -> Leaf {
    let expansion = (path.moves_wanted > 0 && guide.result(position).is_none()).then(|| {
        children.clear();
        guide.rank(position, children);
        let seat = guide.seat(position);
        Expansion::ranked::<G>(seat, children, path.moves_wanted, path.temperature)
    });
    let first_child = expansion.as_ref().map(|moves| moves.first_child(position));
    let end = first_child.as_ref().unwrap_or(position);
    let value = (path.known.or_else(|| guide.result(end).map(Value::exact)))
        .unwrap_or_else(|| Value::estimate(guide.estimate(end)));
    Leaf { expansion, keys: Keys::of(end), value }
}
