//! The named terms of the player `mobility`.

use crate::{ACTION_LIMIT, Bitboard, Position, Reach, Tally};

/// Declares a group of terms once: each one's name, meaning and formula.
macro_rules! term_group {
    ($names:ident, fn $measure:ident $arguments:tt { $($name:ident = $formula:expr,)+ }) => {
        pub(crate) const $names: [&str; [$(stringify!($name)),+].len()] = [$(stringify!($name)),+];

        #[inline(always)]
        pub(crate) fn $measure $arguments -> [f32; $names.len()] {
            [$($formula),+]
        }
    };
}

term_group!(COUNT_TERMS, fn count_terms(counts: Counts) {
    // Having the move.
    tempo = 1.0,
    mobility = counts.ours - counts.theirs,
    share = (counts.ours - counts.theirs) / (counts.ours + counts.theirs + 16.0),
    lead = counts.lead,
    // The first few moves matter most: without them the game is lost.
    our_room = saturated(counts.ours, 8.0),
    their_room = saturated(counts.theirs, 8.0),
    // Moves that only one side has are hard to take away.
    our_private_moves = saturated(counts.either - counts.theirs, 12.0),
    their_private_moves = saturated(counts.either - counts.ours, 12.0),
});

term_group!(BOARD_TERMS, fn board_terms(stats: &BoardStats) {
    // Cells that only one side can reach are moves in reserve.
    private_cells = stats.private_cells[0] - stats.private_cells[1],
    our_reserve = saturated(stats.private_cells[0], 4.0),
    their_reserve = saturated(stats.private_cells[1], 4.0),
    // What each side gains in tokens by its best line that is about to clear.
    our_best_clear = stats.best_clear[0],
    their_best_clear = stats.best_clear[1],
    // Our tokens less theirs, over lines about to clear, lines that can fill, and lines that a
    // dead cell keeps from filling.
    lead_in_close_lines = stats.lead_in_close_lines,
    lead_in_open_lines = stats.lead_in_open_lines,
    // Lines about to clear that only one side can finish.
    our_private_clears = stats.private_clears[0],
    their_private_clears = stats.private_clears[1],
});

/// Each term has a weight for the whole game, and two more that fade in as the limit comes near:
/// a suffix, and how many actions before the limit it begins.
pub(crate) const PHASES: [(&str, f32); 3] =
    [("", f32::INFINITY), ("_late", 40.0), ("_final", 10.0)];

pub(crate) const TERMS_IN_PHASE: usize = COUNT_TERMS.len() + BOARD_TERMS.len();

/// How much each phase counts after this many actions.
pub(crate) fn phase_shares(actions: u32) -> [f32; PHASES.len()] {
    let left = ACTION_LIMIT.saturating_sub(actions) as f32;
    PHASES.map(|(_, start)| (1.0 - left / start).max(0.0))
}

/// Rises from 0 towards 1, and is ½ at `half`.
#[inline(always)]
fn saturated(count: f32, half: f32) -> f32 {
    count / (count + half)
}

/// A [`Tally`], ready for arithmetic.
#[derive(Clone, Copy)]
pub(crate) struct Counts {
    ours: f32,
    theirs: f32,
    either: f32,
    lead: f32,
}

impl From<Tally> for Counts {
    #[inline(always)]
    fn from(Tally { mobility, lead }: Tally) -> Self {
        Self {
            ours: mobility.mover.into(),
            theirs: mobility.opponent.into(),
            either: mobility.either.into(),
            lead: lead.into(),
        }
    }
}

/// What the board terms are made of. Pairs are for the mover, then the opponent.
#[derive(Default)]
pub(crate) struct BoardStats {
    private_cells: [f32; 2],
    best_clear: [f32; 2],
    private_clears: [f32; 2],
    lead_in_close_lines: f32,
    lead_in_open_lines: f32,
}

impl BoardStats {
    #[inline(always)]
    pub(crate) fn new(position: &Position, reach: &Reach) -> Self {
        let (empty, ours) = (position.empty_cells(), position.tokens(position.to_move()));
        let private_cells = [reach.mover & !reach.opponent, reach.opponent & !reach.mover];
        let mut stats = Self {
            private_cells: private_cells.map(|cells| cells.count() as f32),
            ..Self::default()
        };
        let dead = empty & !reach.live;
        for line in Bitboard::LINES {
            if !(line & dead).is_empty() {
                continue;
            }
            let gaps = line & empty;
            let lead = (2 * (line & ours).count() + gaps.count()) as f32 - 11.0;
            stats.lead_in_open_lines += lead;
            if gaps.count() > 4 {
                continue;
            }
            stats.lead_in_close_lines += lead;
            let finishes = [reach.mover, reach.opponent].map(|cells| (gaps & !cells).is_empty());
            for (side, gain) in [(0, -lead), (1, lead)] {
                if finishes[side] {
                    stats.best_clear[side] = stats.best_clear[side].max(gain);
                    stats.private_clears[side] += f32::from(!finishes[1 - side]);
                }
            }
        }
        stats
    }
}
