//! What a position is worth.

use std::fmt;
use std::ops::Neg;

use tilewright_core::{GameValue, Outcome, Side, TwoPlayer};

/// The score that means odds of e to 1. Networks and rankings work in these units.
pub const SCORE_PER_LOGIT: f32 = 400.0;

/// The score of a game that is won now. Each ply until then takes one off.
const WIN: i16 = 32_000;

/// What a position is worth to one side: an estimate, or a forced win or loss.
///
/// ```
/// use tilewright_search::Score;
///
/// assert!(Score::win_in(3) > Score::win_in(5));
/// assert!(Score::win_in(5) > Score::from_value(i32::MAX));
/// assert_eq!((-Score::win_in(4)).to_string(), "loss in 4");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Score(pub(crate) i16);

impl Score {
    /// A draw, or an even position.
    pub const DRAW: Self = Self(0);

    /// The greatest size of an estimate. Beyond it lie wins and losses.
    pub const MAX_ESTIMATE: i32 = 30_000;

    /// Above every score.
    pub(crate) const INFINITE: Self = Self(WIN + 1);

    /// An estimate, clamped so that it is never taken for a win or a loss.
    #[inline]
    pub fn from_value(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE) as i16)
    }

    /// The estimate for odds of e to the power of `logit`.
    #[inline]
    pub fn of_logit(logit: f32) -> Self {
        // This is `round`, which would be a call into the C library.
        let value = SCORE_PER_LOGIT * logit;
        Self::from_value((value + 0.5_f32.next_down().copysign(value)) as i32)
    }

    /// The estimate for this share of the win, from 0 to 1.
    pub fn of_share(share: f32) -> Self {
        let share = share.clamp(1e-6, 1.0 - 1e-6);
        // With the extra bits, machines whose logarithms differ still round alike.
        Self::of_logit(f64::from(share / (1.0 - share)).ln() as f32)
    }

    /// A win after this many more moves of both sides together. Its negation is the loss.
    #[inline]
    pub const fn win_in(plies: u8) -> Self {
        Self(WIN - plies as i16)
    }

    /// What a finished game is worth to `side`.
    #[inline]
    pub fn of_outcome(outcome: Outcome, side: Side) -> Self {
        match outcome {
            Outcome::Win(winner) if winner == side => Self::win_in(0),
            Outcome::Win(_) => -Self::win_in(0),
            Outcome::Draw => Self::DRAW,
        }
    }

    /// The score as a number; past [`MAX_ESTIMATE`](Self::MAX_ESTIMATE) for a win or a loss.
    #[inline]
    pub const fn value(self) -> i32 {
        self.0 as i32
    }

    /// Whether this is a forced win.
    #[inline]
    pub const fn is_win(self) -> bool {
        self.value() > Self::MAX_ESTIMATE
    }

    /// Whether this is a forced loss.
    #[inline]
    pub const fn is_loss(self) -> bool {
        self.value() < -Self::MAX_ESTIMATE
    }

    /// For a forced win, the most plies that it takes; for a forced loss, their negation.
    pub fn plies_to_end(self) -> Option<i32> {
        self.is_decisive().then(|| i32::from(self.0.signum() * (WIN - self.0.abs())))
    }

    /// A child's score as its parent sees it: negated, and the end one ply further off.
    #[must_use]
    #[inline]
    pub fn for_parent(self) -> Self {
        (-self).delayed(1)
    }

    /// The score of `child` as the side that moved from `parent` sees it. It is the same as
    /// [`for_parent`](Self::for_parent), unless that side moves again.
    #[must_use]
    #[inline]
    pub fn for_mover<G: TwoPlayer>(self, parent: &G, child: &G) -> Self {
        self.negated_if(turn_passes(parent, child)).delayed(1)
    }

    #[inline]
    pub(crate) fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// A game's value, with a point of margin worth `per_point`.
    #[inline]
    pub fn of_game_value(value: GameValue, per_point: i32) -> Self {
        match value {
            GameValue::LossIn(plies) => -Self::win_in(plies),
            GameValue::Draw => Self::DRAW,
            GameValue::WinIn(plies) => Self::win_in(plies),
            GameValue::Margin(points) => Self::from_value(points.saturating_mul(per_point)),
        }
    }

    /// For a win or a loss, the plies until the end.
    #[inline]
    pub(crate) fn distance(self) -> Option<u32> {
        self.is_decisive().then(|| (WIN - self.0.abs()) as u32)
    }

    #[inline]
    pub(crate) const fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The same result, with the end of the game `plies` further off.
    #[inline]
    pub(crate) const fn delayed(self, plies: i16) -> Self {
        Self(self.0 + (self.is_loss() as i16 - self.is_win() as i16) * plies)
    }

    /// An estimate with `bonus` added, or else the same win or loss.
    #[inline]
    pub(crate) fn adjusted(self, bonus: i32) -> Self {
        if self.is_decisive() { self } else { Self::from_value(self.value() + bonus) }
    }

    /// A window's bound this far from the score.
    #[inline]
    pub(crate) fn plus(self, margin: i32) -> Self {
        let limit = Self::INFINITE.value();
        Self((self.value() + margin).clamp(-limit, limit) as i16)
    }
}

/// Whether the move from `parent` to `child` hands over the turn. The search asks this of every
/// game, so that one which forgets to declare its double moves still gets true answers.
#[inline]
pub(crate) fn turn_passes<G: TwoPlayer>(parent: &G, child: &G) -> bool {
    parent.side_to_move() != child.side_to_move()
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.plies_to_end() {
            Some(plies) if self.is_win() => format!("win in {plies}"),
            Some(plies) => format!("loss in {}", -plies),
            None => format!("{:+}", self.0),
        })
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
