//! The sweeps that a search makes.
//!
//! A sweep twice as wide scores only about as much as the better of two. So there are many, with
//! settings drawn at random, and most of them revise a few columns of a game that is known.

use std::ops::Range;

use tilewright_core::SplitMix;
use tilewright_samegame::{MAX_COLOURS, Move, Position};

use super::puzzle::Favourites;
use super::reorder::Prefix;
use super::sweep::{Revision, SweepPlan};

/// A narrower sweep would have to try every move.
const LEAST_WIDTH: usize = 16;

/// The share of the later new games that begin from the best one.
const VARIANTS: f64 = 0.7;

/// Draws the settings of one sweep after another.
pub(crate) struct Schedule {
    /// That of one sweep that would take all the limits.
    width: f64,
    columns: usize,
    /// The colours on the board with their tiles, the commonest first.
    colours: Vec<(usize, u16)>,
    whole_sweeps: usize,
    random: SplitMix,
}

impl Schedule {
    /// For limits that afford one sweep of this `width`. The best widths grow far more slowly than
    /// that, so more time mostly means more sweeps.
    pub(crate) fn new(position: &Position, width: f64) -> Self {
        // Each position has its own draws, so that a plan does not get the same revisions each move.
        let (mut tiles, mut columns, mut seed) = ([0_u16; MAX_COLOURS], 0, 0);
        for column in 0..position.columns() as u8 {
            for colour in (0..).map_while(|row| position.colour_at(Move { column, row })) {
                tiles[usize::from(colour)] += 1;
                columns = usize::from(column) + 1;
                seed = SplitMix::new(seed + u64::from(colour)).next_u64() / 2;
            }
        }
        let mut colours: Vec<_> = tiles.into_iter().enumerate().filter(|it| it.1 > 0).collect();
        colours.sort_by_key(|&(_, tiles)| std::cmp::Reverse(tiles));
        Self { width, columns, colours, whole_sweeps: 0, random: SplitMix::new(seed) }
    }

    /// A sweep of the whole game. The colours within a fourteenth of the commonest take turns to be
    /// saved.
    pub(crate) fn whole_game(&mut self) -> SweepPlan {
        let most = self.colours[0].1;
        let close = self.colours.iter().filter(|&&(_, tiles)| tiles + most / 14 >= most).count();
        let first = self.whole_sweeps % close;
        self.whole_sweeps += 1;
        let others = (self.colours.len() - 1).max(1);
        let second = (first + 1 + self.random.below(others)) % self.colours.len();
        let favourites = Favourites {
            first: self.colours[first].0,
            second: self.colours[second].0,
            per_tile: self.draw(-6.0..18.0).max(0.0) as f32,
            until: most * 2 / 3,
        };
        let width = LEAST_WIDTH.max((3.0 * self.width.sqrt()) as usize);
        let trust = self.draw(0.6..1.1) as f32;
        SweepPlan { width, trust, favourites: Some(favourites), revision: None }
    }

    /// A sweep that looks for a small change to `game`.
    pub(crate) fn revision(&mut self, game: &[Move]) -> SweepPlan {
        let width = 1.6 * self.width.cbrt() * self.draw(0.65..1.45).powi(2);
        let free = 1 + self.random.below(6);
        self.of_part(game, width, free, 0.5..1.0)
    }

    /// A sweep for a new game, which most often keeps about half of the `best`.
    pub(crate) fn new_game(&mut self, best: &[Move]) -> SweepPlan {
        if self.draw(0.0..1.0) >= VARIANTS {
            return self.whole_game();
        }
        let width = 1.5 * self.width.sqrt();
        let free = 5 + self.random.below(6);
        self.of_part(best, width, free, 0.05..0.5)
    }

    fn of_part(&mut self, game: &[Move], width: f64, free: usize, kept: Range<f64>) -> SweepPlan {
        let column = self.random.below(self.columns);
        let first = (column.saturating_sub(free / 2)).min(self.columns.saturating_sub(free));
        let prefix =
            Prefix { column: column as f32 + self.draw(-0.5..0.5) as f32, share: self.draw(kept) };
        let revision = Revision { game: game.to_vec(), prefix, free: first..first + free };
        let trust = self.draw(0.35..1.0) as f32;
        SweepPlan {
            width: LEAST_WIDTH.max(width as usize),
            trust,
            favourites: None,
            revision: Some(revision),
        }
    }

    fn draw(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.random.below(1000) as f64 / 1000.0
    }
}
