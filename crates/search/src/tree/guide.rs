//! What the tree search asks about a game.

use tilewright_core::Game;

use crate::Children;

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

    /// The result of a draw by repetition. It is asked for only under
    /// [`Limits::history`](crate::Limits::history).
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
