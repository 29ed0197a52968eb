//! A position's inputs, sorted by how the network takes them.

use super::{Features, Shape};
use crate::Game;

/// The inputs of one [`Part`], or of one move, wherever they are stored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    /// Inputs whose value is 1.
    pub ones: &'a [u16],
    /// The others: each an index, and the bits of a value.
    pub valued: &'a [[u32; 2]],
    /// The inputs of one cell after another.
    pub cells: &'a [u16],
    /// For each cell, bit 0 if the part's player ends up with it, and bit 1 if a rival does.
    pub owners: &'a [u16],
}

/// The inputs of one run of the network.
///
/// ```
/// let mut part = tilewright::learning::Part::default();
/// part.add(4, 1.0);
/// part.add(7, 0.5);
/// assert_eq!(part.row().ones, [4]);
/// assert_eq!(part.row().valued, [[7, 0.5_f32.to_bits()]]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Part {
    ones: Vec<u16>,
    valued: Vec<[u32; 2]>,
    cells: Vec<u16>,
    owners: Vec<u16>,
}

impl Part {
    /// Adds an input that describes no cell.
    #[inline(always)]
    #[expect(clippy::float_cmp, reason = "only an exact 1 needs no multiplication")]
    pub fn add(&mut self, index: usize, value: f32) {
        match u16::try_from(index) {
            Ok(index) if value == 1.0 => self.ones.push(index),
            _ => self.valued.push([index as u32, value.to_bits()]),
        }
    }

    /// Adds a cell's inputs, which are counted from the first [cell input](Features::CELL_INPUTS).
    #[inline(always)]
    pub fn add_cell(&mut self, inputs: &[u16]) {
        self.cells.extend_from_slice(inputs);
    }

    /// Says who has the last cell when the game ends. Say it of every cell or of none.
    #[inline(always)]
    pub fn add_owner(&mut self, owner: Owner) {
        self.owners.push(owner as u16);
    }

    /// Its inputs, as a network takes them.
    #[inline(always)]
    pub fn row(&self) -> Row<'_> {
        Row { ones: &self.ones, valued: &self.valued, cells: &self.cells, owners: &self.owners }
    }

    /// Removes its inputs, and keeps their memory for the next.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.ones.clear();
        self.valued.clear();
        self.cells.clear();
        self.owners.clear();
    }
}

/// Who has a cell when the game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Owner {
    /// Nobody, or a partner.
    Neither = 0,
    /// The player whose part it is.
    Own = 1,
    /// A rival.
    Rival = 2,
}

/// What [`Features::describe`] fills in for a network.
#[derive(Clone, Debug)]
pub struct Description {
    parts: Vec<Part>,
    count: usize,
    shape: Shape,
    /// The index of the features' first cell input.
    first_cell: usize,
}

impl Description {
    /// Room for what `F` tells a network of this shape.
    pub fn new<G: Game, F: Features<G>>(shape: Shape) -> Self {
        const { assert!(F::CELL_INPUTS <= 1 << 16, "there may be at most 65,536 cell inputs") };
        let first_cell = F::POSITION_INPUTS - F::CELL_INPUTS;
        Self { parts: vec![Part::default()], count: 1, shape, first_cell }
    }

    /// Whether the network has this input. It ignores those that it lacks, so they may be left out.
    #[inline(always)]
    pub fn wants(&self, index: usize) -> bool {
        index < self.shape.inputs || (index >= self.first_cell && self.shape.cell_inputs > 0)
    }

    /// A part, to add inputs to.
    #[inline]
    pub fn part(&mut self, part: usize) -> &mut Part {
        if part >= self.count {
            self.count = part + 1;
            self.parts.resize_with(self.count.max(self.parts.len()), Part::default);
        }
        &mut self.parts[part]
    }

    /// Replaces the parts by those that `describe` adds.
    #[inline(always)]
    pub fn fill(&mut self, describe: impl FnOnce(&mut Self)) -> &[Part] {
        self.parts.iter_mut().for_each(Part::clear);
        self.count = 1;
        describe(self);
        if self.shape.cell_inputs == 0 && self.parts.iter().any(|part| !part.cells.is_empty()) {
            self.flatten_cells();
        }
        self.parts()
    }

    #[inline]
    pub(super) fn parts(&self) -> &[Part] {
        &self.parts[..self.count]
    }

    /// To a network with no layer for cells, their inputs are like any other.
    fn flatten_cells(&mut self) {
        for part in &mut self.parts {
            for index in 0..part.cells.len() {
                part.add(self.first_cell + usize::from(part.cells[index]), 1.0);
            }
            part.cells.clear();
            part.owners.clear();
        }
    }

    /// Adds an input as [`Features::of_position`] gives it.
    #[inline(always)]
    pub fn add(&mut self, part: usize, index: usize, value: f32) {
        match index.checked_sub(self.first_cell) {
            Some(input) => self.part(part).cells.push(input as u16),
            None => self.part(part).add(index, value),
        }
    }

    /// The reverse: calls `add` with the part, index and value of each input.
    pub fn for_each(&self, mut add: impl FnMut(usize, usize, f32)) {
        for (place, part) in self.parts[..self.count].iter().enumerate() {
            part.ones.iter().for_each(|&index| add(place, index.into(), 1.0));
            for &[index, value] in &part.valued {
                add(place, index as usize, f32::from_bits(value));
            }
            for &input in &part.cells {
                add(place, self.first_cell + usize::from(input), 1.0);
            }
        }
    }
}
