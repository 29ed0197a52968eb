//! Monte Carlo tree search for one to four players, each of whom plays for their own share.
//!
//! There are no random playouts. A descent ends at a new position, whose shares a [`Guide`]
//! estimates, and chooses among moves by their priors and mean shares (Rosin's PUCT). Finished
//! games are backed up exactly, so endings are solved.

mod gather;
mod leaf;
mod memory;
mod nodes;
mod proofs;
mod puct;
mod report;

use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use tilewright_core::Game;

use crate::control::Control;
use crate::crew::Crew;
use crate::team::Team;
use crate::{Children, GameOver, Limits, Report};
use leaf::Leaf;
use nodes::{Path, Tree};
pub use puct::TreeParameters;

/// Each seat's share of the win. They add up to 1, and a seat that the game lacks has 0.
pub type Shares = [f32; 4];

/// What the tree search needs to know about a game. Each thread has its own clone.
#[doc(alias("Policy", "MctsEvaluator"))]
pub trait Guide<G: Game>: Clone + Send {
    /// The seat that is to move, from 0 to 3.
    fn seat(&self, position: &G) -> usize;

    /// The result, if the game is over.
    fn result(&mut self, position: &G) -> Option<Shares>;

    /// Whether a [`result`](Self::result) gives near misses a share, so that the search plays for
    /// points too. The seats with the largest share are then the real winners, and proofs are about
    /// them.
    fn softens_results(&self) -> bool {
        false
    }

    /// The result of a draw by repetition. It is asked for only under [`Limits::history`].
    fn drawn_result(&self) -> Shares {
        [0.5, 0.5, 0.0, 0.0]
    }

    /// The shares that an unfinished position promises.
    fn estimate(&mut self, position: &G) -> Shares;

    /// Adds each legal move to `children`. One that scores 400 more is e times as likely.
    fn rank(&mut self, position: &G, children: &mut Children<G::Move>);

    /// Whether the search knows positions by their [keys](Game::key). It then searches a position
    /// once however it is reached, and keeps what lies below the next root from one move to the
    /// next.
    fn uses_keys(&self) -> bool {
        false
    }

    /// How many descents a thread may make before it asks about their ends. With more than one, it
    /// asks through [`estimate_all`](Self::estimate_all) and [`rank_all`](Self::rank_all).
    fn batch_size(&self) -> usize {
        1
    }

    /// Does [`estimate`](Self::estimate) for several positions.
    fn estimate_all(&mut self, positions: &[G], shares: &mut [Shares]) {
        for (position, shares) in positions.iter().zip(shares) {
            *shares = self.estimate(position);
        }
    }

    /// Does [`rank`](Self::rank) for several positions.
    fn rank_all(&mut self, positions: &[G], children: &mut [Children<G::Move>]) {
        for (position, children) in positions.iter().zip(children) {
            self.rank(position, children);
        }
    }

    /// The share of a game clock that this move deserves, from 0 to 1.
    fn time_share(&mut self, position: &G) -> f64 {
        let _ = position;
        1.0 / 30.0
    }
}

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
        let moves = leaf::Expansion::of_root(guide, root, distinct, tree.puct.temperature);
        tree.begin(root.key(), &moves, &mut || guide.estimate(root));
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
        let leaf = Leaf::of(guide, &position, &path, &mut children);
        tree = shared.lock().unwrap_or_else(PoisonError::into_inner);
        tree.back_up(&mut path, &leaf);
    }
}

/// The tree holds moves by their indices, so that most of it is compiled once for all games.
fn move_at<G: Game>(index: u16) -> G::Move {
    G::move_at(index).expect("`move_at` undoes `move_index`")
}
