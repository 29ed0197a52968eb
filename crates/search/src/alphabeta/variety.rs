//! Openings that differ from seed to seed.

use tilewright_core::{Game, SplitMix};

use crate::{Line, Report};

/// This many of a player's first moves are varied. After that, games have parted.
const MOVES: u32 = 4;

/// The choice is among this many of the best moves.
pub(super) const LINES: usize = 4;

/// How far a move may score below the best. It is less than a percentage point of a win.
pub(super) const TOLERANCE: i32 = 14;

/// A game's seed, and how many more moves it is to vary.
#[derive(Clone, Copy, Default)]
pub(super) struct Variety {
    seed: u64,
    moves_left: u32,
}

impl Variety {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, moves_left: MOVES }
    }

    /// The generator for the next move, if that is to be varied.
    pub(super) fn next_move(self, root: &impl Game) -> Option<SplitMix> {
        (self.moves_left > 0).then(|| SplitMix::new(self.seed ^ root.key()))
    }

    /// The same, once that move has been made.
    pub(super) fn after_move(self) -> Self {
        Self { moves_left: self.moves_left.saturating_sub(1), ..self }
    }
}

/// Leaves the report with any one of its lines that is within `tolerance` of the best.
pub(super) fn choose_line<M: Copy>(report: &mut Report<M>, tolerance: i32, random: &mut SplitMix) {
    // Until the first iteration is over, some scores are only guesses.
    let is_free = report.depth > 1 && !report.proven && !report.winner_only;
    let is_near = |line: &&Line<M>| line.score >= report.score.plus(-tolerance);
    let choices = if is_free { report.lines.iter().take_while(is_near).count() } else { 1 };
    let line = report.lines.swap_remove(random.below(choices));
    (report.best_move, report.score) = (line.moves[0], line.score);
    report.lines = vec![line];
}

/// Replaces the report's move with any of those that the root's symmetries make alike.
pub(super) fn choose_image<G: Game>(report: &mut Report<G::Move>, root: &G, random: &mut SplitMix) {
    let mut moves = root.move_list();
    if root.distinct_moves().len() == moves.len() {
        return;
    }
    let wanted = root.after(report.best_move).canonical_key();
    while !moves.is_empty() {
        let mv = moves.swap_remove(random.below(moves.len()));
        if mv == report.best_move {
            return;
        }
        if root.after(mv).canonical_key() == wanted {
            (report.best_move, report.lines) = (mv, vec![Line::new(report.score, vec![mv])]);
            return;
        }
    }
}
