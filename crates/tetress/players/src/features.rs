//! What the learned Tetress player sees. The torus has no special cells, so nothing here depends
//! on where a thing is, and all 968 images of a position look the same.

use fearless_simd::{Select, Simd, SimdBase, SimdMask};
use tilewright_engine::Game;
use tilewright_engine::learning::Features;
use tilewright_engine::simd::dispatch;
use tilewright_tetress::Pair;

use crate::lines::{LINE_CLASSES, Lines};
use crate::regions::{self, REGION_CLASSES};
use crate::{ACTION_LIMIT, Bitboard, Cell, Move, Position, Reach, Tally, batch};

/// The inputs of the player `default`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnedFeatures;

pub(crate) const MEASURES: usize = 34;
const CLOCK_CLASSES: usize = 32;

/// Mobility is also seen exactly, up to this many moves.
const FEW_MOVES: usize = 24;

/// The live cells and their regions are seen exactly, up to this many.
const FEW_CELLS: usize = 48;
const FEW_REGIONS: usize = 6;

const FIRST_CLOCK: usize = MEASURES;
const FIRST_MOBILITY: usize = FIRST_CLOCK + CLOCK_CLASSES;
const FIRST_SPACE: usize = FIRST_MOBILITY + 2 * (FEW_MOVES + 1);
const FIRST_OPEN: usize = FIRST_SPACE + (FEW_CELLS + 1) * (FEW_REGIONS + 1);
const FIRST_REGION: usize = FIRST_OPEN + 2 * 12 * 12;
const FIRST_LINE: usize = FIRST_REGION + REGION_CLASSES;

pub(crate) const MOVE_MEASURES: usize = 12;
/// Every move's measures are weighed by the sum of four sets of weights, out of this many.
const CONTEXTS: usize = 1 + 8 + 8 + 8;
const CELL_CLASSES: usize = 32;
const FIRST_MOVE_LINE: usize = CONTEXTS * MOVE_MEASURES;
const FIRST_MOVE_CELL: usize = FIRST_MOVE_LINE + LINE_CLASSES;

/// log₂, straight between powers of two. It takes two instructions and is the same everywhere.
#[inline(always)]
fn log2(value: f32) -> f32 {
    value.to_bits() as i32 as f32 * (1.0 / 8_388_608.0) - 127.0
}

/// The first measures of a position or of a move, from the side to move's view of `tally`.
#[inline(always)]
fn mobility_measures(Tally { mobility, .. }: Tally) -> [f32; 10] {
    let (ours, theirs) = (f32::from(mobility.mover), f32::from(mobility.opponent));
    let (only_ours, only_theirs) =
        (f32::from(mobility.either) - theirs, f32::from(mobility.either) - ours);
    let steep = |moves: f32| 0.25 * log2(moves + 1.0) - 1.0;
    let gentle = |moves: f32| 0.5 * log2(moves + 16.0) - 2.5;
    [
        ours * (1.0 / 128.0),
        theirs * (1.0 / 128.0),
        steep(ours),
        steep(theirs),
        gentle(ours),
        gentle(theirs),
        steep(only_ours),
        steep(only_theirs),
        gentle(only_ours),
        gentle(only_theirs),
    ]
}

/// The input that a move gets for each of its cells in a line of this class.
#[inline(always)]
pub(crate) fn line_input(class: u16) -> usize {
    FIRST_MOVE_LINE + usize::from(class)
}

/// Calls `add` with each of the network's inputs that is 1, and gives the values of the first ones.
#[inline(always)]
pub(crate) fn position_inputs<S: Simd>(
    simd: S,
    position: &Position,
    reach: &Reach,
    mut add: impl FnMut(usize),
) -> [f32; MEASURES] {
    let lines = Lines::new(simd, position, reach);
    for classes in [lines.rows.classes(), lines.columns.classes()] {
        for class in classes {
            add(FIRST_LINE + usize::from(class));
        }
    }
    let left = ACTION_LIMIT.saturating_sub(position.actions()) as usize;
    // Who makes the last move matters at any distance; the exact distance only when it is short.
    let clock = if left < 16 { left } else { 16 + ((left - 16) / 8).min(7) * 2 + left % 2 };
    add(FIRST_CLOCK + clock);
    add(FIRST_MOBILITY + 2 * usize::from(reach.mobility.mover).min(FEW_MOVES));
    add(FIRST_MOBILITY + 2 * usize::from(reach.mobility.opponent).min(FEW_MOVES) + 1);
    // Together these tell how many moves are left before a line must clear, and so who is stuck.
    let live_cells = reach.live.count() as usize;
    let pieces = reach.live.euler_number().clamp(0, FEW_REGIONS as i32) as usize;
    add(FIRST_SPACE + live_cells.min(FEW_CELLS) * (FEW_REGIONS + 1) + pieces);
    // How soon a line can clear, and how many moves can be spent without helping it to.
    let few = |cells: Bitboard| (cells.count() as usize).min(11);
    add(FIRST_OPEN + lines.open_count().min(11) * 12 + lines.fewest_gaps());
    let (helping, idle) = (reach.live & lines.close_cells(), reach.live & !lines.open_cells());
    add(FIRST_OPEN + (12 + few(helping)) * 12 + few(idle));

    let mobility_measures =
        mobility_measures(Tally { mobility: reach.mobility, lead: position.lead() });
    let mut measures = [0.0; MEASURES];
    measures[..mobility_measures.len()].copy_from_slice(&mobility_measures);
    measures[mobility_measures.len()..]
        .copy_from_slice(&board_measures(simd, position, reach, left));

    // These come last, so that the work above is under way when their loops mispredict.
    regions::for_each_class(
        &lines,
        live_cells,
        #[inline(always)]
        |class| add(FIRST_REGION + class),
    );
    measures
}

/// The other measures of a position, with `left` actions to go.
#[inline(always)]
fn board_measures<S: Simd>(
    simd: S,
    position: &Position,
    reach: &Reach,
    left: usize,
) -> [f32; MEASURES - 10] {
    // Each pair is the mover's, and then the opponent's.
    let (empty, lead, mover) = (position.empty_cells(), position.lead(), position.to_move());
    let tokens = Pair::new(simd, [position.tokens(mover), position.tokens(!mover)]);
    let reached = Pair::new(simd, [reach.mover, reach.opponent]);
    let (touched, near) = (tokens.neighbours(), reached.neighbours());
    let (alone, both) = (touched & !touched.swapped(), touched & touched.swapped());
    // Dead cells come back to life when a line beside them clears.
    let (shared, dead) = (reach.mover & reach.opponent, empty & !reach.live);
    let private = reached & !reached.swapped();
    // Remote cells are private ones that the other side cannot even get next to.
    let [private, remote, touched_private, touched_shared] = Pair::counts([
        private,
        private & !near.swapped(),
        private & touched,
        Pair::new(simd, [shared; 2]) & alone,
    ]);
    let [touched_dead, active_tokens, exposed_tokens, [contested_shared, contested_dead]] =
        Pair::counts([
            Pair::new(simd, [dead; 2]) & alone,
            tokens & near,
            tokens & touched.swapped(),
            Pair::new(simd, [shared, dead]) & both,
        ]);

    let size = |count: u16| f32::from(count) * 0.125;
    let some = |count: u16| 0.5 * log2(f32::from(count) + 1.0);
    let lead_within = |actions: f32| f32::from(lead) * 0.125 * actions / (actions + left as f32);
    [
        f32::from(lead) * 0.0625,
        lead_within(16.0),
        lead_within(2.0),
        size(empty.count() as u16) * 0.25,
        size(private[0]),
        size(private[1]),
        some(private[0]),
        some(private[1]),
        some(remote[0]),
        some(remote[1]),
        some(shared.count() as u16),
        size(touched_shared[0]),
        size(touched_shared[1]),
        size(contested_shared),
        size(touched_private[0]),
        size(touched_private[1]),
        size((reach.live & !(reach.mover | reach.opponent)).count() as u16),
        size(touched_dead[0]),
        size(touched_dead[1]),
        size(contested_dead),
        size(active_tokens[0]) * 0.5,
        size(active_tokens[1]) * 0.5,
        size(exposed_tokens[0]) * 0.25,
        size(exposed_tokens[1]) * 0.25,
    ]
}

/// What the moves of one position have in common.
pub(crate) struct MoveContext {
    /// Where each set of weights for the measures begins.
    pub(crate) weight_sets: [usize; 4],
    /// The cells that the moves cover.
    pub(crate) reached: Bitboard,
    /// The classes of the rows, and of the columns.
    pub(crate) lines: [[u16; 11]; 2],
    cell_classes: [u8; 128],
    /// A child's lead after a move that clears nothing.
    quiet_lead: i16,
}

impl MoveContext {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(simd: S, position: &Position, reach: &Reach) -> Self {
        let lines = Lines::new(simd, position, reach);
        let octave = |count: u32| (count / 2 + 1).ilog2().min(7) as usize;
        let left = ACTION_LIMIT.saturating_sub(position.actions());
        let (ours, theirs) = (reach.mobility.mover.into(), reach.mobility.opponent.into());
        let contexts = [0, 1 + octave(ours), 9 + octave(theirs), 17 + octave(left).min(5)];
        let empty = position.empty_cells();
        Self {
            reached: reach.mover,
            lines: [lines.rows.classes(), lines.columns.classes()],
            weight_sets: contexts.map(|context| context * MOVE_MEASURES),
            cell_classes: cell_classes(
                simd,
                [
                    reach.opponent,
                    position.tokens(position.to_move()).neighbours(),
                    position.tokens(!position.to_move()).neighbours(),
                    (reach.mover & !reach.opponent).neighbours(),
                    (empty & !reach.mover).neighbours(),
                ],
            ),
            quiet_lead: -(position.lead() + 4),
        }
    }

    /// The measures of the move that leads to `child`.
    #[inline(always)]
    pub(crate) fn measures(&self, child: Tally) -> [f32; MOVE_MEASURES] {
        let mut measures = [0.0; MOVE_MEASURES];
        measures[..10].copy_from_slice(&mobility_measures(child));
        measures[10] = f32::from(self.quiet_lead - child.lead) * 0.25;
        measures[11] = if child.lead == self.quiet_lead { 0.0 } else { 1.0 };
        measures
    }

    /// The input that a move gets for the surroundings of one of its cells.
    #[inline(always)]
    pub(crate) fn cell_input(&self, cell: Cell) -> usize {
        FIRST_MOVE_CELL + usize::from(self.cell_classes[cell.index() % 128])
    }
}

/// For each cell, a bit for each of the sets that it is in, the last set's lowest.
#[inline(always)]
fn cell_classes<S: Simd>(simd: S, sets: [Bitboard; 5]) -> [u8; 128] {
    let mut classes = [0; 128];
    for first in (0..128).step_by(S::u8s::LEN) {
        let mut class = S::u8s::splat(simd, 0);
        for set in sets {
            class += class;
            let members = S::mask8s::from_bitmask(simd, (set.bits() >> first) as u64);
            class = members.select(class + 1, class);
        }
        class.store_slice(&mut classes[first..][..S::u8s::LEN]);
    }
    classes
}

impl Features<Position> for LearnedFeatures {
    const LAYOUT: &'static str = "tetress-1";
    const POSITION_INPUTS: usize = FIRST_LINE + LINE_CLASSES;
    const MOVE_INPUTS: usize = FIRST_MOVE_CELL + CELL_CLASSES;
    const HIDDEN_POLICY: bool = true;
    const RANKED_ONE_IN: usize = 4;

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        let reach = position.reach();
        let one = |index| add(0, index, 1.0);
        let measures = dispatch!(simd => position_inputs(simd, position, &reach, one));
        (0..).zip(measures).for_each(|(index, value)| add(0, index, value));
    }

    fn of_moves(
        &self,
        position: &Position,
        moves: &[Move],
        mut add: impl FnMut(usize, usize, f32),
    ) {
        let context = dispatch!(simd => MoveContext::new(simd, position, &position.reach()));
        for (place, &mv) in moves.iter().enumerate() {
            let measures = context.measures(batch::tally(&position.after(mv)));
            for first in context.weight_sets {
                (first..).zip(measures).for_each(|(input, value)| add(place, input, value));
            }
            for cell in mv.unsorted_cells() {
                add(place, line_input(context.lines[0][usize::from(cell.row())]), 1.0);
                add(place, line_input(context.lines[1][usize::from(cell.column())]), 1.0);
                add(place, context.cell_input(cell), 1.0);
            }
        }
    }
}
