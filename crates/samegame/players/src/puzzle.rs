//! `SameGame` as the beam search sees it.

use tilewright_samegame::{Board, Cells, Extent, MAX_SIDE, Move};
use tilewright_search::beam::{Offer, Puzzle};

use super::features::{BoardFeatures, Ranking};
use super::track::Track;

/// Foresees the points that a board still holds, beyond those for its saved tiles.
pub(crate) trait Evaluation: Sync {
    /// Those points, in the unit of the `features`.
    fn output<C: Cells, const PLANES: usize>(
        &self,
        board: &Board<C, PLANES>,
        ranking: &Ranking<C>,
        features: &BoardFeatures,
    ) -> f32;
}

/// Hears what a search asks of its puzzle. A puzzle that wrapped ours would have the search
/// compiled a second time.
pub(crate) trait Observer<State>: Sync {
    fn expanded(&self, state: &State);

    fn estimated(&self, key: u64, value: f32);
}

/// The colours that a sweep is to save. Left to itself, a beam soon settles on them by chance.
#[derive(Clone, Copy)]
pub(crate) struct Favourites {
    pub(crate) first: usize,
    pub(crate) second: usize,
    /// What a board gains for each tile of the second.
    pub(crate) per_tile: f32,
    /// Once no colour has more tiles than this, the large region is taken to be gone.
    pub(crate) until: u16,
}

impl Favourites {
    /// What a board loses on which the first is not the commonest.
    const PENALTY: f32 = 300.0;

    #[inline(always)]
    fn bonus<C: Cells>(self, ranking: &Ranking<C>) -> f32 {
        if ranking.most <= self.until {
            return 0.0;
        }
        // So many are usually left with the large region, and then a board gains nothing by waiting.
        let usual = 0.6 * f32::from(self.until);
        let bonus = self.per_tile * (f32::from(ranking.sizes[self.second]) - usual);
        if ranking.saved == self.first { bonus } else { bonus - Self::PENALTY }
    }
}

/// `SameGame` as a puzzle, whose level is the number of tiles.
pub(crate) struct TilePuzzle<'a, E, C, const PLANES: usize> {
    evaluation: &'a E,
    /// How much of the network's output counts. It foresees the losses of a narrow search, and a
    /// wide one avoids some of them.
    trust: f32,
    pub(crate) favourites: Option<Favourites>,
    pub(crate) track: Option<Track>,
    pub(crate) observer: Option<&'a dyn Observer<Board<C, PLANES>>>,
}

impl<'a, E: Evaluation, C: Cells, const PLANES: usize> TilePuzzle<'a, E, C, PLANES> {
    pub(crate) fn new(evaluation: &'a E, trust: f32) -> Self {
        Self { evaluation, trust, favourites: None, track: None, observer: None }
    }

    #[inline(always)]
    fn value(&self, board: &Board<C, PLANES>) -> f32 {
        let links = board.links();
        if (links.above | links.beside).is_empty() {
            return 0.0;
        }
        let ranking = Ranking::of(board);
        let features = BoardFeatures::of(board, &ranking);
        let output = self.evaluation.output(board, &ranking, &features);
        // A wild network must not drop every child, or the search would end with no game.
        let correction = self.trust * features.unit * output;
        let mut value = features.prize + if correction.abs() < 1e9 { correction } else { 0.0 };
        if let Some(favourites) = self.favourites {
            value += favourites.bonus(&ranking);
        }
        if let Some(track) = &self.track {
            value -= track.penalty(board);
        }
        value
    }
}

impl<E: Evaluation, C: Cells, const PLANES: usize> Puzzle for TilePuzzle<'_, E, C, PLANES> {
    type State = Board<C, PLANES>;
    type Move = Move;

    #[inline(always)]
    fn level(&self, board: &Self::State) -> u32 {
        board.tiles().count()
    }

    #[inline(always)]
    fn key(&self, board: &Self::State) -> u64 {
        board.key()
    }

    /// A move's context is its own columns, and one more on each side.
    #[inline(always)]
    fn moves(&self, board: &Self::State, offers: &mut Vec<Offer<Move>>) {
        if let Some(observer) = self.observer {
            observer.expanded(board);
        }
        let mut keys_before = [0_u64; MAX_SIDE + 1];
        for column in 0..C::SIDE {
            keys_before[column + 1] = keys_before[column] ^ board.column_key(column);
        }
        board.for_each_extent(
            #[inline(always)]
            |Extent { name: mv, tiles, last_column, .. }| {
                let (left, right) = (usize::from(mv.column), usize::from(last_column));
                let around =
                    keys_before[left.saturating_sub(1)] ^ keys_before[C::SIDE.min(right + 2)];
                let cell = u64::from(mv.column) << 8 | u64::from(mv.row);
                let context = around.wrapping_add(cell.wrapping_mul(0x9E37_79B9_7F4A_7C15));
                offers.push(Offer::new(mv, tiles, context));
            },
        );
    }

    #[inline(always)]
    fn play(&self, board: &Self::State, mv: Move) -> (Self::State, u32) {
        board.remove(board.region_at(mv))
    }

    #[inline(always)]
    fn estimate(&self, board: &Self::State) -> f32 {
        let value = self.value(board);
        if let Some(observer) = self.observer {
            observer.estimated(board.key(), value);
        }
        value
    }

    #[inline(always)]
    fn vectorized<R>(code: impl FnOnce() -> R) -> R {
        C::vectorized(code)
    }
}
