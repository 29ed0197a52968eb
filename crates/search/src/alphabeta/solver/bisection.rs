//! Closing in on a position's value with null-window probes.

use super::worker::MAX_PLY;
use crate::Score;

/// How many plies further each probe for a quick result looks.
const DISTANCE_STEP: u32 = 4;

/// What is known of the root, and what to ask next. The threads share it.
pub(super) struct Bisection<M> {
    /// What `best_move` is known to be worth.
    pub(super) lower: Score,
    pub(super) upper: Score,
    pub(super) best_move: M,
    /// The least value that the game itself allows.
    floor: Score,
    window: (Score, Score),
    has_margin: bool,
    /// The most plies that the game can last, if the rules say.
    plies_left: Option<u32>,
    /// A probe for the winner has met a line too long to follow.
    is_too_deep: bool,
    /// How far the next probe of a margin goes beyond the bound that moved last, and which way.
    step: i32,
}

fn win_in(plies: u32) -> Score {
    Score::win_in(0).delayed(plies as i16)
}

impl<M> Bisection<M> {
    pub(super) fn new(
        best_move: M,
        (floor, upper): (Score, Score),
        window: (Score, Score),
        has_margin: bool,
        plies_left: Option<u32>,
    ) -> Self {
        let plies_left = plies_left.filter(|&plies| plies <= MAX_PLY as u32);
        let lower = if has_margin { Score::from_value(i32::MIN) } else { -win_in(1) };
        let (is_too_deep, step) = (false, 0);
        Self { lower, upper, best_move, floor, window, has_margin, plies_left, is_too_deep, step }
    }

    pub(super) fn is_complete(&self) -> bool {
        let (alpha, beta) = self.window;
        self.lower >= self.upper || self.lower >= beta || self.upper <= alpha
    }

    /// Takes in the answer to a probe.
    pub(super) fn update(&mut self, beta: Score, score: Score, mv: M) {
        if score >= beta {
            self.step = self.step.max(0) + 1;
            if score > self.lower {
                (self.lower, self.best_move) = (score, mv);
            }
        } else {
            self.step = self.step.min(0) - 1;
            self.upper = self.upper.min(score);
        }
        // No win or loss takes longer than the game.
        if let Some(plies) = self.plies_left.filter(|_| !self.has_margin) {
            let tighten = |bound: Score, is_lower: bool| match bound.value().abs() {
                size if size == 0 || size >= win_in(plies).value() => bound,
                _ if (bound > Score::DRAW) == is_lower => win_in(plies).negated_if(!is_lower),
                _ => Score::DRAW,
            };
            (self.lower, self.upper) = (tighten(self.lower, true), tighten(self.upper, false));
        }
    }

    /// Notes that a probe could not be finished, and says whether another kind is left to try.
    pub(super) fn give_up_probe(&mut self, beta: Score) -> bool {
        self.is_too_deep = true;
        !beta.is_decisive()
    }

    /// The score that the next probe tries to reach, unless there is nothing more to ask.
    pub(super) fn next_beta(&self) -> Option<Score> {
        if self.is_complete() {
            return None;
        }
        let lower = self.lower.max(self.floor);
        let (least, most) = (lower.max(self.window.0).plus(1), self.upper.min(self.window.1));
        let beta = if lower >= most {
            // The game has given the answer away, but not the move.
            most
        } else if self.has_margin {
            self.next_margin((least.plus(-1), most)).max(least).min(most)
        } else {
            // A quick result is cheap to find, and answers any window that it lies beyond.
            let wanted = self.next_distance(lower)?;
            let is_shortcut =
                wanted.is_decisive() && lower <= Score::DRAW && self.upper >= Score::DRAW;
            if is_shortcut { wanted } else { wanted.max(least).min(most) }
        };
        // Only a probe for a distance is sure to end before the longest line.
        (beta.is_decisive() || !self.is_too_deep).then_some(beta)
    }

    /// The winner comes first, since that is what a stopped solve is most wanted for. Then probes
    /// stay close to the last one, whose table they can use, in steps that grow.
    fn next_margin(&self, (lower, upper): (Score, Score)) -> Score {
        let middle = Score(((lower.value() + upper.value() + 1) >> 1) as i16);
        let stride = 1 << (self.step.abs() / 2).min(14);
        match self.step {
            _ if lower <= Score::DRAW && upper > Score::DRAW => Score(1),
            _ if lower < Score::DRAW && upper == Score::DRAW => Score::DRAW,
            1.. => lower.plus(stride).min(middle),
            _ => upper.plus(1 - stride).max(middle),
        }
    }

    /// A probe for a win within some plies looks no deeper than that. So the quick wins and losses
    /// are ruled out first, for little, and only then is the whole game searched.
    fn next_distance(&self, lower: Score) -> Option<Score> {
        let soonest = |bound: Score| bound.distance().filter(|_| bound > Score::DRAW);
        let (win, loss) = (soonest(self.upper), soonest(-lower));
        let asks_win = win.is_some_and(|win| loss.is_none_or(|loss| win <= loss));
        let as_beta = |score: Score| if asks_win { score } else { (-score).plus(1) };
        let Some(soonest) = (if asks_win { win } else { loss }) else {
            return Some(self.upper.min(Score(1)));
        };
        let known = if asks_win { lower } else { -self.upper };
        let latest = known.distance().filter(|_| known > Score::DRAW);
        let further = (soonest + DISTANCE_STEP).max(2 * DISTANCE_STEP);
        let plies = if further <= self.plies_left.map_or(32, |plies| plies * 7 / 10) {
            further
        } else if known > Score::DRAW || self.is_too_deep {
            further.max(2 * soonest)
        } else {
            return Some(as_beta(Score(1)));
        };
        let plies = latest.map_or(plies, |latest| plies.min(latest - 1));
        let deepest = MAX_PLY as u32 - 1;
        (soonest <= deepest).then(|| as_beta(win_in(plies.min(deepest))))
    }
}
