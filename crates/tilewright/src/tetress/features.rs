//! What the learned Tetress player sees. The torus has no special cells, so nothing here depends
//! on where a thing is, and all 968 images of a position look the same.

use super::lines::{LINE_CLASSES, classify};
use super::{ACTION_LIMIT, Bitboard, Cell, Move, Position, Reach, Tally, batch};
use crate::Game;
use crate::learning::Features;

/// The inputs of the player `default`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnedFeatures;

const MEASURES: usize = 34;
const CLOCK_CLASSES: usize = 32;

pub(super) const MOVE_MEASURES: usize = 12;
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

/// Calls `add` with each of the network's inputs.
#[inline(always)]
pub(super) fn position_inputs(position: &Position, reach: &Reach, mut add: impl FnMut(usize, f32)) {
    let left = ACTION_LIMIT.saturating_sub(position.actions()) as usize;
    // Who makes the last move matters at any distance; the exact distance only when it is short.
    let clock = if left < 16 { left } else { 16 + ((left - 16) / 8).min(7) * 2 + left % 2 };
    add(MEASURES + clock, 1.0);
    for class in classify(position, reach) {
        add(MEASURES + CLOCK_CLASSES + usize::from(class), 1.0);
    }

    let (empty, lead) = (position.empty_cells(), position.lead());
    let by_us = position.tokens(position.to_move()).neighbours();
    let by_them = position.tokens(!position.to_move()).neighbours();
    let (ours, theirs) = (reach.mover & !reach.opponent, reach.opponent & !reach.mover);
    let (shared, dead) = (reach.mover & reach.opponent, empty & !reach.live);
    let (near_us, near_them) = (reach.mover.neighbours(), reach.opponent.neighbours());
    let size = |cells: Bitboard| cells.count() as f32 * 0.125;
    let some = |cells: Bitboard| 0.5 * log2(cells.count() as f32 + 1.0);
    let lead_within = |actions: f32| f32::from(lead) * 0.125 * actions / (actions + left as f32);
    let board_measures = [
        f32::from(lead) * 0.0625,
        lead_within(16.0),
        lead_within(2.0),
        size(empty) * 0.25,
        size(ours),
        size(theirs),
        some(ours),
        some(theirs),
        // Private cells that the other side cannot even get next to.
        some(ours & !near_them),
        some(theirs & !near_us),
        some(shared),
        size(shared & by_us & !by_them),
        size(shared & by_them & !by_us),
        size(shared & by_us & by_them),
        size(ours & by_us),
        size(theirs & by_them),
        size(reach.live & !(reach.mover | reach.opponent)),
        // Dead cells come back to life when a line beside them clears.
        size(dead & by_us & !by_them),
        size(dead & by_them & !by_us),
        size(dead & by_us & by_them),
        size(position.tokens(position.to_move()) & near_us) * 0.5,
        size(position.tokens(!position.to_move()) & near_them) * 0.5,
        size(position.tokens(position.to_move()) & by_them) * 0.25,
        size(position.tokens(!position.to_move()) & by_us) * 0.25,
    ];
    let mobility_measures = mobility_measures(Tally { mobility: reach.mobility, lead });
    for (index, &value) in mobility_measures.iter().enumerate() {
        add(index, value);
    }
    for (index, &value) in board_measures.iter().enumerate() {
        add(mobility_measures.len() + index, value);
    }
}

/// What the moves of one position have in common.
pub(super) struct MoveContext {
    /// Where each set of weights for the measures begins.
    pub(super) weight_sets: [usize; 4],
    lines: [u16; 22],
    planes: [Bitboard; 5],
    /// A child's lead after a move that clears nothing.
    quiet_lead: i16,
}

impl MoveContext {
    #[inline(always)]
    pub(super) fn new(position: &Position, reach: &Reach) -> Self {
        let octave = |count: u32| (count / 2 + 1).ilog2().min(7) as usize;
        let left = ACTION_LIMIT.saturating_sub(position.actions());
        let (ours, theirs) = (reach.mobility.mover.into(), reach.mobility.opponent.into());
        let contexts = [0, 1 + octave(ours), 9 + octave(theirs), 17 + octave(left).min(5)];
        let empty = position.empty_cells();
        Self {
            weight_sets: contexts.map(|context| context * MOVE_MEASURES),
            lines: classify(position, reach),
            planes: [
                reach.opponent,
                position.tokens(position.to_move()).neighbours(),
                position.tokens(!position.to_move()).neighbours(),
                (reach.mover & !reach.opponent).neighbours(),
                (empty & !reach.mover).neighbours(),
            ],
            quiet_lead: -(position.lead() + 4),
        }
    }

    /// The measures of the move that leads to `child`.
    #[inline(always)]
    pub(super) fn measures(&self, child: Tally) -> [f32; MOVE_MEASURES] {
        let mut measures = [0.0; MOVE_MEASURES];
        measures[..10].copy_from_slice(&mobility_measures(child));
        measures[10] = f32::from(self.quiet_lead - child.lead) * 0.25;
        measures[11] = if child.lead == self.quiet_lead { 0.0 } else { 1.0 };
        measures
    }

    /// The inputs that a move gets for covering `cell`: its row, its column and its surroundings.
    #[inline(always)]
    pub(super) fn cell_inputs(&self, cell: Cell) -> [usize; 3] {
        let mut class = 0;
        for plane in self.planes {
            class = 2 * class + usize::from(plane.contains(cell));
        }
        [
            FIRST_MOVE_LINE + usize::from(self.lines[usize::from(cell.row())]),
            FIRST_MOVE_LINE + usize::from(self.lines[11 + usize::from(cell.column())]),
            FIRST_MOVE_CELL + class,
        ]
    }
}

impl Features<Position> for LearnedFeatures {
    const LAYOUT: &'static str = "tetress-1";
    const POSITION_INPUTS: usize = MEASURES + CLOCK_CLASSES + LINE_CLASSES;
    const MOVE_INPUTS: usize = FIRST_MOVE_CELL + CELL_CLASSES;

    fn of_position(&self, position: &Position, add: impl FnMut(usize, f32)) {
        position_inputs(position, &position.reach(), add);
    }

    fn of_moves(
        &self,
        position: &Position,
        moves: &[Move],
        mut add: impl FnMut(usize, usize, f32),
    ) {
        let context = MoveContext::new(position, &position.reach());
        for (place, &mv) in moves.iter().enumerate() {
            let measures = context.measures(batch::tally(&position.after(mv)));
            for first in context.weight_sets {
                (first..).zip(measures).for_each(|(input, value)| add(place, input, value));
            }
            for cell in mv.unsorted_cells() {
                context.cell_inputs(cell).into_iter().for_each(|input| add(place, input, 1.0));
            }
        }
    }
}
