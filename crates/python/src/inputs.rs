//! A network's inputs for a batch, as the entries of a sparse array.

use tilewright::Game;
use tilewright::learning::Features;
use tilewright_catalogue::arrays::{Arrays, ViewOf};

use crate::rows::{Positions, Rows};

/// Each input's part or move, its index and its value.
#[derive(Default)]
pub struct Entries {
    pub places: Vec<u32>,
    pub indices: Vec<u32>,
    pub values: Vec<f32>,
}

/// The inputs of a row's position, or those of its moves, with the features' type hidden.
#[derive(Clone, Copy)]
pub struct Inputs {
    pub count: fn(&dyn Rows, usize) -> usize,
    pub list: fn(&dyn Rows, usize, &mut Entries),
}

impl Inputs {
    pub fn new<A: Arrays, F: Features<ViewOf<A>> + Default, const OF_MOVES: bool>() -> Self {
        Self {
            count: |rows, row| {
                let mut count = 0;
                for_each_input::<A, F, OF_MOVES>(rows, row, |_, _, _| count += 1);
                count
            },
            list: |rows, row, entries| {
                for_each_input::<A, F, OF_MOVES>(rows, row, |place, index, value| {
                    entries.places.push(place as u32);
                    entries.indices.push(index as u32);
                    entries.values.push(value);
                });
            },
        }
    }
}

/// A finished game has none.
fn for_each_input<A: Arrays, F: Features<ViewOf<A>> + Default, const OF_MOVES: bool>(
    rows: &dyn Rows,
    row: usize,
    add: impl FnMut(usize, usize, f32),
) {
    if rows.is_over(row) {
        return;
    }
    let view = Positions::<A>::behind(rows).view(row);
    if OF_MOVES {
        F::default().of_moves(&view, &view.move_list(), add);
    } else {
        F::default().of_position(&view, add);
    }
}
