//! How a search's time is shared among its sweeps.
//!
//! A sweep twice as wide scores only about as much as the better of two. So most of the time goes
//! to sweeps that keep a part of the best game so far, and look for a better rest.

use tilewright_samegame::{MAX_COLOURS, Move, Position};

use super::puzzle::Favourite;
use super::reorder::{Flank, Prefix};

/// Each sweep of a cycle keeps more of the best game than the one before.
const SWEEPS_PER_CYCLE: usize = 8;

/// A board of up to this many tiles may well be solved exactly, which takes one wide sweep.
const SMALL_BOARD: u32 = 80;

/// A sweep that is to be made.
#[derive(Clone, Copy)]
pub(crate) struct SweepPlan {
    /// Its part of the time, relative to the others'.
    pub(crate) weight: f64,
    /// How much of the network's output counts.
    pub(crate) trust: f32,
    pub(crate) favourite: Option<Favourite>,
    pub(crate) prefix: Option<Prefix>,
}

impl SweepPlan {
    /// A sweep of the whole game.
    pub(crate) const fn whole(trust: f32) -> Self {
        Self { weight: 1.0, trust, favourite: None, prefix: None }
    }
}

/// The sweeps for limits that afford about this many nodes.
pub(crate) fn schedule(position: &Position, nodes: f64) -> Vec<SweepPlan> {
    // The narrowest sweep tries, on each level, about a move for every ten tiles.
    let width = nodes * 10.0 / f64::from(position.tiles_left().pow(2));
    // One cycle from a width of 128, and another whenever that has grown eightfold.
    let cycles = (width as usize / 16).checked_ilog(8).unwrap_or_default() as usize;
    if cycles == 0 || position.tiles_left() <= SMALL_BOARD {
        return vec![SweepPlan::whole(0.8)];
    }
    let favourites = favourites(position);
    let weight = 1.2 / (favourites.len() as f64).sqrt();
    let race = favourites.into_iter().map(|favourite| SweepPlan {
        weight,
        favourite,
        ..SweepPlan::whole(0.9)
    });
    let again = (0..cycles * SWEEPS_PER_CYCLE).map(|index| {
        let (cycle, step) = (index / SWEEPS_PER_CYCLE, index % SWEEPS_PER_CYCLE);
        let share = 0.1 + 0.65 * step as f64 / (SWEEPS_PER_CYCLE - 1) as f64;
        let prefix = Some(Prefix { early: [Flank::Left, Flank::Right][(cycle + step) % 2], share });
        // With one trust, a sweep from the same prefix would only find the same game again.
        let trust = [0.9, 1.05, 0.75][index % 3];
        SweepPlan { weight: 1.0 - 0.9 * share, prefix, ..SweepPlan::whole(trust) }
    });
    race.chain(again).collect()
}

/// The colours that are within a fourteenth of the commonest, unless there is only one such.
fn favourites(position: &Position) -> Vec<Option<Favourite>> {
    let mut counts = [0_u16; MAX_COLOURS];
    for column in 0..position.columns() as u8 {
        for colour in (0..).map_while(|row| position.colour_at(Move { column, row })) {
            counts[usize::from(colour)] += 1;
        }
    }
    let most = counts.into_iter().max().unwrap_or_default();
    let close = (0..MAX_COLOURS).filter(|&colour| counts[colour] + most / 14 >= most);
    let close: Vec<_> =
        close.map(|colour| Some(Favourite { colour, until: most * 5 / 9 })).collect();
    if close.len() > 1 { close } else { vec![None] }
}
