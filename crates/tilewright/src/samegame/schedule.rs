//! How a search's time is shared among its sweeps.
//!
//! A sweep twice as wide scores only about as much as the better of two. So most of the time goes
//! to sweeps that keep a part of the best game so far, and look for a better rest.

use tilewright_samegame::{MAX_COLOURS, Move, Position};

use super::puzzle::Favourite;
use super::reorder::Flank;

/// Each sweep of a cycle keeps more of the best game than the one before.
const SWEEPS_PER_CYCLE: usize = 8;

/// A sweep that is to be made.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// Its part of the time, relative to the others'.
    pub(super) weight: f64,
    /// How much of the network's output counts.
    pub(super) trust: f32,
    pub(super) favourite: Option<Favourite>,
    /// The flank whose moves are kept first, and the share of the moves that is kept.
    pub(super) kept: Option<(Flank, f64)>,
}

impl Round {
    /// A sweep of the whole game.
    pub(super) const fn whole(trust: f32) -> Self {
        Self { weight: 1.0, trust, favourite: None, kept: None }
    }
}

/// The sweeps for limits that afford about this many nodes.
pub(super) fn rounds(position: &Position, nodes: f64) -> Vec<Round> {
    // The narrowest sweep tries, on each level, about a move for every ten tiles.
    let width = nodes * 10.0 / f64::from(position.tiles_left().pow(2));
    let cycles = (width as usize / 16).checked_ilog(8).unwrap_or_default() as usize;
    if cycles == 0 {
        return vec![Round::whole(0.8)];
    }
    let favourites = favourites(position);
    let weight = 1.2 / (favourites.len() as f64).sqrt();
    let race =
        favourites.into_iter().map(|favourite| Round { weight, favourite, ..Round::whole(0.9) });
    let again = (0..cycles * SWEEPS_PER_CYCLE).map(|index| {
        let (cycle, step) = (index / SWEEPS_PER_CYCLE, index % SWEEPS_PER_CYCLE);
        let share = 0.1 + 0.65 * step as f64 / (SWEEPS_PER_CYCLE - 1) as f64;
        let kept = Some(([Flank::Left, Flank::Right][(cycle + step) % 2], share));
        Round { weight: 1.0 - 0.9 * share, kept, ..Round::whole([0.9, 1.05, 0.75][index % 3]) }
    });
    race.chain(again).collect()
}

/// The colours that are nearly as common as any, unless there is only one such.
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
