//! How a selective search shares out its depth.
//!
//! Each move costs some depth. A likely move costs little, and less still when there are few to
//! choose from; an unlikely one costs more, and is skipped if it costs well over what is left.
//! That one rule does the work of extensions, late-move reductions and move-count pruning.

use crate::Score;
use crate::parameters::parameters;

/// One ply, in the units that depth is counted in.
pub(crate) const PLY: i32 = 100;

parameters! {
    /// The parameters of a selective search, which looks deeper at likely moves and skips
    /// unlikely ones. It may miss a win, but never claims one that is not there.
    ///
    /// ```
    /// let mut selectivity = tilewright_search::Selectivity::default();
    /// selectivity.set("futility_margin", 50)?;
    /// assert!(selectivity.set("futility_margin", 5_000).is_err());
    /// assert_eq!(selectivity.get("futility_margin"), Ok(50));
    /// # Ok::<(), tilewright_search::ParameterError>(())
    /// ```
    ///
    /// Depths are in hundredths of a ply. By default the search fits its margins to the
    /// evaluation. With a `calibration_percent` of 0, as in the [baseline](Self::BASELINE), they suit
    /// one in which 400 means odds of e to 1. The parameters are:
    #[doc(alias("LMR", "pruning", "SearchParameters"))]
    pub struct Selectivity, section "search", released [13, 18];

    /// what a forced move costs.
    base_cost = 12 in 5..=80, default 27;
    /// what every move costs more each time that the number of moves doubles.
    width_cost = 20 in 0..=40, default 16;
    /// what a move costs more each time that its place in the order doubles.
    rank_cost = 40 in 0..=120, default 38;
    /// what a move costs more for each 400 that it scores below the best.
    gap_cost = 60 in 0..=300, default 50;
    /// the percentage of the last two that is charged on the principal variation.
    principal_percent = 65 in 20..=100, default 88;
    /// how far a move may overdraw the depth before it is skipped.
    overdraft = 200 in 0..=600, default 270;
    /// how far past the horizon a position with a single move is still searched.
    tight_reach = 130 in 0..=400, default 0;
    /// how much less that is each time that the number of moves doubles.
    tight_slope = 27 in 5..=80;
    /// how far above beta an evaluation ends the search of a node.
    futility_margin = 20 in -100..=400, default 60;
    /// what that margin grows by for each ply of depth.
    futility_slope = 120 in 0..=600, default 70;
    /// evaluations at the horizon are rounded to this, so that no effort goes into their noise.
    grain = 10 in 1..=40, default 1;
    /// with this many moves or fewer, a node is searched whatever its evaluation.
    tight_moves = 15 in 0..=40, default 6;
    /// up to this depth, killer moves are tried before the children are scored.
    killer_depth = 200 in 0..=1000;
    /// the percentage that reductions shrink by for each ply of depth.
    taper = 0 in 0..=25;
    /// the percentage of its reduction that a move is extended by, if it beats alpha even so.
    surprise_percent = 0 in 0..=100, default 15;
    /// what a node's depth falls by for each 400 that its evaluation is above beta.
    excess_cost = 0 in 0..=800, default 120;
    /// the percentage of a move's recent gains elsewhere that is added to its score in the order.
    gain_percent = 0 in 0..=400;
    /// the percentage of a root move's first evaluation that is added to its score in the order.
    root_percent = 0 in 0..=1500, default 330;
    /// how far the margins follow the scale and the tempo that the search finds in the evaluation.
    calibration_percent = 0 in 0..=100, default 100;
    /// what a [null move](tilewright_core::TwoPlayer::after_null_move) costs, besides a quarter of the depth.
    null_cost = 300 in 100..=600;
    /// how much a move's cutoffs earlier in the game count, in its place in the order and its cost.
    history_weight = 0 in 0..=600, default 160;
    /// what `rank_cost` rises by for each 400 that a node's evaluation is below beta.
    deficit_cost = 0 in 0..=400, default 90;
    /// the percentage of the evaluation's usual error after the last move that is added to it.
    correction_percent = 0 in 0..=300, default 100;
}

/// The most depth that a high evaluation takes from a node.
const MOST_EXCESS_COST: i32 = 2 * PLY;

/// 16 × log₂, straight between powers of two.
#[inline]
pub(super) fn log2_sixteenths(count: usize) -> i32 {
    let whole = count.max(1).ilog2();
    (16 * whole + ((count << 4 >> whole) & 15) as u32) as i32
}

/// What the moves of one node cost.
#[derive(Clone, Copy)]
pub(crate) struct Reductions {
    /// The cost of the first move, and of any move that proves good.
    pub(crate) full: i32,
    rank_cost: i32,
    gap_cost: i32,
    overdraft: i32,
}

impl Reductions {
    pub(crate) const FULL_WIDTH: Self = Self { full: PLY, rank_cost: 0, gap_cost: 0, overdraft: 0 };

    /// The reduction for the move at `rank`, from 0, that scores `gap` below the best.
    #[inline]
    pub(crate) fn reduction(self, rank: usize, gap: i32) -> i32 {
        self.rank_cost * log2_sixteenths(rank + 1) / 16 + self.gap_cost * gap.min(2_000) / 400
    }

    /// Whether a move with this reduction is not worth a look at `depth`.
    #[inline]
    pub(crate) fn skips(self, depth: i32, reduction: i32) -> bool {
        reduction > (depth - self.full).max(0) + self.overdraft
    }
}

impl Selectivity {
    #[inline]
    pub(crate) fn reductions(&self, moves: usize) -> Reductions {
        Reductions {
            full: self.base_cost + self.width_cost * log2_sixteenths(moves) / 16,
            rank_cost: self.rank_cost,
            gap_cost: self.gap_cost,
            overdraft: self.overdraft,
        }
    }

    #[inline]
    pub(crate) fn principal_reductions(&self, moves: usize) -> Reductions {
        Reductions {
            rank_cost: self.rank_cost * self.principal_percent / 100,
            gap_cost: self.gap_cost * self.principal_percent / 100,
            ..self.reductions(moves)
        }
    }

    /// Eases `reductions` far from the horizon, where a missed move costs more.
    #[inline]
    pub(crate) fn tapered(&self, reductions: Reductions, depth: i32) -> Reductions {
        let thousandths = (1000 - (depth - 150).clamp(-150, 600) * self.taper / 10).max(200);
        Reductions {
            rank_cost: reductions.rank_cost * thousandths / 1000,
            gap_cost: reductions.gap_cost * thousandths / 1000,
            ..reductions
        }
    }

    /// Makes late moves dearer in a node whose evaluation is `deficit` below beta.
    #[inline]
    pub(crate) fn steepened(&self, reductions: Reductions, deficit: i32) -> Reductions {
        let rank_cost = reductions.rank_cost + deficit.clamp(0, 2_000) * self.deficit_cost / 400;
        Reductions { rank_cost, ..reductions }
    }

    /// How much deeper than the first move a move is searched, if it beats alpha though reduced.
    /// Among many late moves, one often does so by no more than the evaluation's noise.
    #[inline]
    pub(crate) fn surprise_extension(&self, reductions: Reductions, reduction: i32) -> i32 {
        (reduction * self.surprise_percent / 100).min(reductions.full * 7 / 8)
    }

    /// The depth that a node loses by an evaluation that is `excess` above beta.
    #[inline]
    pub(crate) fn excess_reduction(&self, excess: i32) -> i32 {
        (excess.clamp(0, 1 << 20) * self.excess_cost / 400).min(MOST_EXCESS_COST)
    }

    /// Whether a position at or past the horizon has so few moves that it is searched even so.
    #[inline]
    pub(crate) fn extends(&self, depth: i32, moves: impl FnOnce() -> usize) -> bool {
        let reach = depth + self.tight_reach;
        reach > 0 && reach > self.tight_slope * log2_sixteenths(moves()) / 16
    }

    #[inline]
    pub(crate) fn coarsened(&self, score: Score) -> Score {
        if score.is_decisive() { score } else { Score(score.0 - score.0 % self.grain as i16) }
    }

    /// How far above beta an evaluation must be, for no search to `depth` to be expected below it.
    #[inline]
    pub(crate) fn futility(&self, depth: i32) -> i32 {
        self.futility_margin + self.futility_slope * depth.max(0) / PLY
    }
}
