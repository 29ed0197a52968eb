//! What the search needs to know about a game beyond its rules.

use std::ops::RangeInclusive;

use tilewright_core::{GameValue, TwoPlayer};

use crate::{Children, Score};

/// Judges positions. Only [`evaluate`](Self::evaluate) is required; the rest is for speed.
///
/// Each thread searches with its own clone. A closure from `&G` to `i32` is an evaluator.
///
/// The search takes a win or a loss from any of these methods as proven, and its distance as
/// the most that it can take.
pub trait Evaluator<G: TwoPlayer>: Clone + Send {
    /// Whether [`score_children`](Self::score_children) gives just what [`score`](Self::score)
    /// would. If not, its scores only order the moves, and may be rough and cheap.
    const EXACT_CHILDREN: bool = true;

    /// Whether a few calls take far longer than the rest. The search then looks at its limits at
    /// every node, since it cannot tell from its pace when they are due.
    const UNEVEN_COST: bool = false;

    /// What a point of the game's [margin](TwoPlayer::margin) scores. With it the search plays for
    /// the margin, and otherwise for the quickest win. No result may then score more than
    /// [`Score::MAX_ESTIMATE`].
    const SCORE_PER_POINT: Option<i32> = None;

    /// How many plies past the horizon a position that is not [quiet](Self::is_quiet) is searched.
    #[doc(alias = "qsearch")]
    const QUIESCENCE_PLIES: u8 = 0;

    /// What an unfinished position is worth to the side to move.
    fn evaluate(&mut self, position: &G) -> Score;

    /// What any position is worth to the side to move. Override it if evaluating shows anyway
    /// whether the game is over, or to play for points: the search takes any score of a finished
    /// game as exact, so one that gives the margin finds the best margin.
    #[inline]
    fn score(&mut self, position: &G) -> Score {
        match position.outcome() {
            Some(outcome) => match Self::SCORE_PER_POINT.map(|scale| (scale, position.margin())) {
                Some((scale, Some(points))) => Score::from_value(points.saturating_mul(scale)),
                _ => Score::of_outcome(outcome, position.side_to_move()),
            },
            None => self.evaluate(position),
        }
    }

    /// Whether the evaluation of a position at the horizon can be trusted: no capture is pending,
    /// say. If not, all its moves are searched, for up to
    /// [`QUIESCENCE_PLIES`](Self::QUIESCENCE_PLIES).
    #[inline]
    fn is_quiet(&mut self, position: &G) -> bool {
        let _ = position;
        true
    }

    /// Just what the game's [`count_moves`](tilewright_core::Game::count_moves) gives. A selective
    /// search asks at most nodes, so override it if scoring the parent's children has told you.
    #[inline]
    fn count_moves(&mut self, position: &G) -> usize {
        position.count_moves()
    }

    /// Adds each legal move to `children`, with its score [for the mover](Score::for_mover).
    ///
    /// A move that ends the game should get its true score, even if the others are rough, since a
    /// selective search may skip it otherwise. It must, if only one [ply is left](TwoPlayer::plies_left).
    fn score_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        position.for_each_move(|mv| {
            let child = position.after(mv);
            self.enter(position, mv, &child);
            children.push(mv, self.score(&child).for_mover(position, &child));
            self.leave();
        });
    }

    /// Adds each legal move to `children`, with the mover's score once the opponent has answered
    /// it with `reply`. Where `reply` is illegal or that score is dear, give the move
    /// [`Score::MAX_ESTIMATE`]. Adding no move at all, as by default, declines.
    ///
    /// One reply often refutes most moves, and with this a full-width search sees that at once.
    fn score_answered_children(
        &mut self,
        position: &G,
        reply: G::Move,
        children: &mut Children<G::Move>,
    ) {
        let _ = (position, reply, children);
    }

    /// For the solver: the least and the most that an unfinished position is worth, like the game's
    /// [`result_bounds`](TwoPlayer::result_bounds). These may cost more and use a cache, since they
    /// are asked for only where moves would otherwise be searched. They are taken as proven.
    #[inline]
    fn proven_bounds(&mut self, position: &G) -> Option<RangeInclusive<GameValue>> {
        let _ = position;
        None
    }

    /// For the solver: the game's [`margin_bound`](TwoPlayer::margin_bound). Override it to give one
    /// that needs a cache.
    #[inline]
    fn margin_bound(&mut self, position: &G, target: i32) -> Option<i32> {
        position.margin_bound(target)
    }

    /// A search begins at `root`: set up any incremental state.
    fn reset(&mut self, root: &G) {
        let _ = root;
    }

    /// The search steps from `parent` to `child`, and will ask about `child` until it
    /// [leaves](Self::leave) or enters another.
    #[inline]
    fn enter(&mut self, parent: &G, mv: G::Move, child: &G) {
        let _ = (parent, mv, child);
    }

    /// The search steps back over the last move that it entered.
    #[inline]
    fn leave(&mut self) {}

    /// The search has made a [null move](TwoPlayer::after_null_move) or taken one back, and will
    /// now ask about `position`. This matters only to incremental state that knows whose turn it is.
    #[inline]
    fn change_turn(&mut self, position: &G) {
        let _ = position;
    }

    /// The share of a game clock that this move deserves, from 0 to 1.
    fn time_share(&mut self, position: &G) -> f64 {
        let own_moves_left = position.plies_left().map_or(30, |plies| plies.div_ceil(2));
        1.0 / f64::from(own_moves_left.clamp(1, 30))
    }
}

impl<G: TwoPlayer, F: FnMut(&G) -> i32 + Clone + Send> Evaluator<G> for F {
    #[inline]
    fn evaluate(&mut self, position: &G) -> Score {
        Score::from_value(self(position))
    }
}
