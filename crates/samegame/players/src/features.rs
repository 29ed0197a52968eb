//! What the network sees of a board: counts of tiles of various kinds.
//!
//! Nearly all points come from one large region, and from clearing the board. So the tiles of the
//! commonest colour are *saved*, and most counts tell how hard the *others* will be to remove.

use tilewright_samegame::{Board, Cells, MAX_COLOURS};

/// The network learns on boards of up to about this many tiles. A larger one is scaled down.
const TRAINED_TILES: f32 = 256.0;

/// Declares each input once: first the sets that are counted, then what follows from the counts.
macro_rules! inputs {
    (
        |$board:ident, $stats:ident| { $($setup:stmt;)* }
        counts { $($counted:ident: $set:expr,)+ }
        { $($more_setup:stmt;)* }
        derived { $($derived:ident: $value:expr,)+ }
    ) => {
        /// The inputs' names. The first is a constant.
        pub(crate) const NAMES: &[&str] =
            &["constant", $(stringify!($counted),)+ $(stringify!($derived),)+];

        #[inline(always)]
        fn measure<C: Cells, const PLANES: usize>(
            $board: &Board<C, PLANES>,
            $stats: &ColourStats<C>,
        ) -> [f32; INPUTS] {
            $($setup)*
            let sets = [$($set,)+];
            let mut sizes = [0.0; [$(stringify!($counted),)+].len()];
            for (four, sizes) in sets.as_chunks().0.iter().zip(sizes.as_chunks_mut::<4>().0) {
                for (size, count) in sizes.iter_mut().zip(C::count_four(*four)) {
                    *size = f32::from(count) * $stats.scale;
                }
            }
            let [$($counted,)+] = sizes;
            $($more_setup)*
            [1.0, $($counted,)+ $($value,)+]
        }
    };
}

pub(crate) const INPUTS: usize = NAMES.len();

inputs! {
    |board, stats| {
        let (all, links, [first, second]) = (board.tiles(), board.links(), stats.leaders());
        let (others, floor) = (all ^ first, all.lowest());
        let alone = all.without(links.linked());
        let (lone, linked) = (others & alone, others.without(alone));
        let squares = links.above & links.beside & links.beside.down();

        let under = others & first.shadow();
        let between = under.without(first.underneath());
        let apart = others & first.vacant_columns();
        let settled = first & others.underneath();
        let falling = all.without(linked.underneath());
        let mobile = all.without(settled);
        let walled = others.without(others.left() | others.right());

        let rising = board.matching(#[inline(always)] |set| set.down().left());
        let sinking = board.matching(#[inline(always)] |set| set.down().right());
        let (low_diagonal, high_diagonal) = (rising | sinking, rising.up().right() | sinking.up().left());
        let split = board.matching(#[inline(always)] |set| set.down().down());
        let leaping = board.matching(#[inline(always)] |set| set.down().down().left())
            | board.matching(#[inline(always)] |set| set.down().down().right());
        let far = lone.without(low_diagonal | high_diagonal | split | split.up().up());
        let ColourStats { no_neighbours, sole, lowest, .. } = *stats;
    }
    counts {
        tiles: all,
        saved: first,
        runner_up: second,
        columns: floor,
        saved_stacked: first & links.above,
        saved_abreast: first & links.beside,
        saved_squares: first & squares,
        saved_lone: first & alone,
        others_stacked: others & links.above,
        others_abreast: others & links.beside,
        others_squares: others & squares,
        others_lone: lone,
        runner_up_stacked: second & links.above,
        runner_up_abreast: second & links.beside,
        runner_up_lone: second & alone,
        runner_up_buried: second & under,
        buried: under,
        sandwiched: between,
        in_unsaved_columns: apart,
        unsaved_columns: apart & floor,
        lone_buried: lone & under,
        lone_sandwiched: lone & between,
        lone_in_unsaved_columns: lone & apart,
        lone_at_rest: lone & others.lowest(),
        saved_settled: settled,
        lone_falling: lone & falling,
        lone_on_floor: lone & floor,
        lone_on_top: lone.without(all.down()),
        others_walled: walled,
        lone_walled: lone & walled,
        lone_shut_in: lone.without(mobile.left() | mobile.right()),
        exposed: all.without(all.left() | all.right()),
        lone_below_diagonal: lone & low_diagonal,
        lone_above_diagonal: lone & high_diagonal,
        others_closing: others & split & linked.down(),
        hopeless: far,
        lone_leaping: lone & leaping,
        others_split: others & split,
        saved_diagonal: first & low_diagonal,
        saved_split: first & split,
        stranded: others & no_neighbours & sole,
        lone_without_neighbours: lone & no_neighbours,
        lone_sole: lone & sole,
        lone_lowest: lone & lowest,
        stranded_buried: under & no_neighbours & sole,
        hopeless_buried: under & far,
        lone_lowest_sole: lone & lowest & sole,
        others_lowest: others & lowest,
        steps: all ^ all.left(),
        saved_lowest: first & lowest,
        saved_sole: first & sole,
        saved_towering: first.without(first.shadow().left() | first.shadow().right()),
        others_side_by_side: others & others.left(),
        lone_on_lone: lone & lone.down(),
        lone_beside_lone: lone & lone.left(),
        hopeless_at_rest: far.without(falling),
    }
    {
        // Euler's formula, which counts a region with a hole as none.
        let regions = (saved - saved_stacked - saved_abreast + saved_squares).max(1.0);
        let worth = prize(saved) / 64.0;
    }
    derived {
        colours_gone: stats.colours_of(0),
        colour_of_one: stats.colours_of(1).min(1.0),
        colours_of_two: stats.colours_of(2),
        colours_of_three: stats.colours_of(3),
        saved_prize: worth,
        saved_prize_per_region: worth / regions,
        runner_up_prize: prize(runner_up) / 64.0,
        colour_squares: stats.sum_of_squares() / 64.0,
        root_tiles: tiles.sqrt(),
        root_others: (tiles - saved).max(0.0).sqrt(),
        root_saved_regions: regions.sqrt(),
        root_lone: others_lone.sqrt(),
        root_stranded: stranded.sqrt(),
        root_buried: buried.sqrt(),
        lone_share: others_lone / (tiles - saved + 1.0),
    }
}

/// The points for a region of this many tiles.
#[inline(always)]
fn prize(tiles: f32) -> f32 {
    (tiles - 2.0).max(0.0) * (tiles - 2.0)
}

/// The colours, and which two of them lead.
pub(crate) struct Ranking<C> {
    pub(crate) colours: [C; MAX_COLOURS],
    pub(crate) sizes: [u16; MAX_COLOURS],
    pub(crate) saved: usize,
    pub(crate) runner_up: usize,
    /// The highest colour on the board.
    last: u8,
    /// How many tiles are saved.
    pub(crate) most: u16,
}

impl<C: Cells> Ranking<C> {
    #[inline(always)]
    pub(crate) fn of<const PLANES: usize>(board: &Board<C, PLANES>) -> Self {
        let mut colours = [C::from_columns(|_| 0); MAX_COLOURS];
        for (colour, tiles) in colours.iter_mut().enumerate().take((1 << PLANES) - 1) {
            *tiles = board.colour(colour);
        }
        let mut sizes = [0; MAX_COLOURS];
        for (four, sizes) in colours.as_chunks().0.iter().zip(sizes.as_chunks_mut().0) {
            *sizes = C::count_four(*four);
        }
        let (mut first, mut second) = (0, 0);
        for (colour, &size) in sizes.iter().enumerate() {
            let rank = usize::from(size) * MAX_COLOURS + colour;
            (first, second) = (first.max(rank), second.max(first.min(rank)));
        }
        let (saved, runner_up) = (first % MAX_COLOURS, second % MAX_COLOURS);
        let last = sizes.iter().rposition(|&size| size > 0).unwrap_or_default() as u8;
        Self { colours, sizes, last, saved, runner_up, most: sizes[saved] }
    }
}

/// What is measured for each colour by itself.
struct ColourStats<'a, C> {
    ranking: &'a Ranking<C>,
    /// The tiles with none of their colour in the columns beside them.
    no_neighbours: C,
    /// Those with no other of their colour in their own column.
    sole: C,
    /// Those that are lower than all of their colour in the columns beside them.
    lowest: C,
    /// What counts are multiplied by.
    scale: f32,
}

impl<'a, C: Cells> ColourStats<'a, C> {
    #[inline(always)]
    fn of(ranking: &'a Ranking<C>) -> Self {
        let none = C::from_columns(|_| 0);
        let (mut no_neighbours, mut sole, mut lowest) = (none, none, none);
        for &tiles in &ranking.colours[..=usize::from(ranking.last)] {
            let beside = tiles.left() | tiles.right();
            no_neighbours = no_neighbours | (tiles & beside.vacant_columns());
            sole = sole | (tiles & (tiles ^ tiles.lowest()).vacant_columns());
            lowest = lowest | (tiles & beside.underneath());
        }
        let tiles: u16 = ranking.sizes.iter().sum();
        let scale = if C::SIDE > 16 { (TRAINED_TILES / f32::from(tiles)).min(1.0) } else { 1.0 };
        Self { ranking, no_neighbours, sole, lowest, scale }
    }

    #[inline(always)]
    fn leaders(&self) -> [C; 2] {
        let Ranking { colours, saved, runner_up, .. } = self.ranking;
        [colours[*saved], colours[*runner_up]]
    }

    #[inline(always)]
    fn colours_of(&self, size: u16) -> f32 {
        self.ranking.sizes.iter().map(|&other| u16::from(other == size)).sum::<u16>().into()
    }

    #[inline(always)]
    fn sum_of_squares(&self) -> f32 {
        let sum: u32 = self.ranking.sizes.iter().map(|&size| u32::from(size).pow(2)).sum();
        sum as f32 * self.scale * self.scale
    }
}

/// A board as the network sees it. Its value is `prize + unit × output`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardFeatures {
    pub(crate) inputs: [f32; INPUTS],
    /// The points for all the saved tiles in one region.
    pub(crate) prize: f32,
    pub(crate) unit: f32,
    /// What counts have been multiplied by.
    pub(crate) scale: f32,
}

impl BoardFeatures {
    #[inline(never)]
    pub(crate) fn of<C: Cells, const PLANES: usize>(
        board: &Board<C, PLANES>,
        ranking: &Ranking<C>,
    ) -> Self {
        const POINTS_PER_OUTPUT: f32 = 400.0;
        C::vectorized(
            #[inline(always)]
            || {
                let stats = ColourStats::of(ranking);
                let (inputs, scale) = (measure(board, &stats), stats.scale);
                let unit = POINTS_PER_OUTPUT / (scale * scale);
                Self { inputs, prize: prize(ranking.most.into()), unit, scale }
            },
        )
    }
}
