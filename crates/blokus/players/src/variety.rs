//! Openings that differ from seed to seed.

use tilewright_engine::search::{GameOver, Limits, Line, Report};
use tilewright_engine::{Game, Player, SplitMix};

use crate::{Duo, Move, Pieces, Position, Symmetry, Variant};

/// For each of a colour's first moves, how far its mean score may lie below the best one's. Sixteen
/// is at most a percentage point of a win. After these moves, games have parted.
const TOLERANCES: [i32; 8] = [28, 28, 28, 12, 12, 8, 8, 8];

/// A mean is trusted if the most visited move has at most this many times its visits.
const VISIT_RATIO: u32 = 8;

/// A well-trained table may find one move best by far, and then every game would be the same. So a
/// colour's first two moves have this many choices, if so many lie within [`WIDEST_TOLERANCE`].
const FEWEST_CHOICES: usize = 3;
const WIDEST_TOLERANCE: i32 = 96;

/// Opens with any of the moves that its search cannot tell from the best.
pub(crate) struct VariedPlayer<V: Variant> {
    player: Box<dyn Player<Position<V>>>,
    seed: u64,
}

impl<V: Variant> VariedPlayer<V> {
    pub(crate) fn new(player: Box<dyn Player<Position<V>>>) -> Self {
        Self { player, seed: 0 }
    }
}

impl<V: Variant> Player<Position<V>> for VariedPlayer<V> {
    fn think(
        &mut self,
        position: &Position<V>,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Move<V>>),
    ) -> Result<Report<Move<V>>, GameOver> {
        let mut report = self.player.think(position, limits, progress)?;
        let placed = Pieces::ALL.len() - position.pieces_left(position.to_move()).len();
        let is_free = !(report.proven || report.winner_only || limits.wants_several_lines());
        let Some(&tolerance) = TOLERANCES.get(placed).filter(|_| is_free) else {
            return Ok(report);
        };
        let mut moves =
            near_equals(&report, tolerance, if placed < 2 { FEWEST_CHOICES } else { 1 });
        if placed == 0 {
            moves = moves.into_iter().flat_map(|mv| mirror_images(position, mv)).collect();
        }
        let choice = moves[SplitMix::new(self.seed ^ position.key()).below(moves.len())];
        if choice != report.best_move {
            (report.best_move, report.lines) =
                (choice, vec![Line::new(report.score, vec![choice])]);
            progress(&report);
        }
        Ok(report)
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
        self.seed = seed;
    }
}

/// The best move, those that a tree search found about as good, and runners-up to make `fewest`.
fn near_equals<V: Variant>(
    report: &Report<Move<V>>,
    tolerance: i32,
    fewest: usize,
) -> Vec<Move<V>> {
    let most_visits = report.visits.first().map_or(0, |&(_, visits)| visits);
    let mut moves = vec![report.best_move];
    for (&(index, visits), mean) in report.visits.iter().zip(&report.mean_scores) {
        let loss = report.score.value() - mean.value();
        let is_near = visits > most_visits / VISIT_RATIO && loss <= tolerance;
        let is_needed = moves.len() < fewest && visits > 0 && loss <= WIDEST_TOLERANCE;
        if is_near || is_needed {
            moves.extend(Position::<V>::move_at(index).filter(|&mv| mv != report.best_move));
        }
    }
    moves
}

/// A colour's first move, and its legal images. On Duo's small board, a rival's piece is near enough
/// to make a difference between them.
fn mirror_images<V: Variant>(position: &Position<V>, mv: Move<V>) -> Vec<Move<V>> {
    if V::SIZE == Duo::SIZE && !position.cells(position.to_move().next()).is_empty() {
        return vec![mv];
    }
    let images = Symmetry::ALL.into_iter().map(|symmetry| symmetry.of_move(mv));
    images.filter(|&image| position.is_legal(image)).collect()
}
