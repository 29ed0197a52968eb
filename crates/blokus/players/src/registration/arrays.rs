//! Blokus as arrays. Its extras are the colour to move, the rules, and for each colour whether it
//! ended with the monomino.

use std::fmt::Write;

use tilewright::blokus::{
    BlokusContest, Cell, Colour, LearnedFeatures, MobilityTerms, Move, Position, StartRule,
    Symmetry, Variant,
};
use tilewright::{Contest, Terms};

use super::{Network, Shape, Tiles, board_text, chosen};

const MONOMINO_LAST_BONUS: u32 = 20;

fn place<V: Variant>(cell: Cell<V>) -> usize {
    usize::from(V::SIZE - 1 - cell.row()) * usize::from(V::SIZE) + usize::from(cell.column())
}

impl<V: Variant> Tiles for BlokusContest<V> {
    const COLOURS: usize = V::COLOURS.len();
    const EXTRAS: usize = 2 + V::COLOURS.len();
    const SYMMETRIES: usize = Symmetry::ALL.len();

    fn shape(&self) -> Shape {
        [1, V::SIZE.into(), V::SIZE.into()]
    }

    fn fill_boards(&self, cells: &mut [u8]) {
        for colour in Colour::all() {
            self.0.cells(colour).for_each(|cell| cells[place(cell)] = colour.index() as u8 + 1);
        }
    }

    fn fill_planes(&self, _seat: usize, planes: &mut [u8]) {
        let area = usize::from(V::SIZE).pow(2);
        for (plane, colour) in planes.chunks_mut(area).zip(self.0.to_move().round()) {
            self.0.cells(colour).for_each(|cell| plane[place(cell)] = 1);
        }
    }

    fn fill_extras(&self, extras: &mut [i32]) {
        (extras[0], extras[1]) = (self.0.to_move().index() as i32, self.rules() as i32);
        for (extra, colour) in extras[2..].iter_mut().zip(Colour::all()) {
            *extra = (self.0.bonus(colour) == MONOMINO_LAST_BONUS).into();
        }
    }

    fn from_arrays(cells: &[u8], [_, _, columns]: Shape, extras: &[i32]) -> Result<Self, String> {
        let mover = chosen("the colour to move", extras[0], V::COLOURS)?;
        let rules = chosen("the rules", extras[1], &["", " any-corner"])?;
        let mut text = format!("{} {mover}{rules}", board_text(cells, columns, V::COLOURS));
        for (&extra, colour) in extras[2..].iter().zip(V::COLOURS) {
            if chosen("whether the monomino came last", extra, &[false, true])? {
                _ = write!(text, " monomino-last={colour}");
            }
        }
        Self::from_text(&text)
    }

    fn fill_terms(position: &Position<V>, terms: &mut [f32]) {
        MobilityTerms.measure(position, |index, value| terms[index] += value);
    }

    fn term_count() -> usize {
        Terms::<Position<V>>::names(&MobilityTerms).len()
    }

    /// A colour that has yet to start must keep its start squares.
    fn allows(&self, symmetry: usize) -> bool {
        let is_free = self.0.start_rule() == StartRule::AnyCorner;
        Colour::<V>::all().filter(|&colour| self.0.cells(colour).is_empty()).all(|waiting| {
            let starts = Colour::all().filter(|&colour| is_free || colour == waiting);
            let starts = starts.map(Colour::start);
            let mut images = starts.clone().map(|start| Symmetry::ALL[symmetry].of_cell(start));
            images.all(|image| starts.clone().any(|start| start == image))
        })
    }

    fn transformed(&self, symmetry: usize) -> Self {
        let (mut cells, mut extras) = (vec![0; usize::from(V::SIZE).pow(2)], vec![0; Self::EXTRAS]);
        for colour in Colour::all() {
            let image = Symmetry::ALL[symmetry].of_cells(self.0.cells(colour));
            image.for_each(|cell| cells[place(cell)] = colour.index() as u8 + 1);
        }
        self.fill_extras(&mut extras);
        Self::from_arrays(&cells, self.shape(), &extras).expect("the image of a position is one")
    }

    fn transformed_move(mv: Move<V>, symmetry: usize) -> Move<V> {
        Symmetry::ALL[symmetry].of_move(mv)
    }

    fn network() -> Option<Network<Position<V>>> {
        Some(Network::of::<LearnedFeatures>())
    }
}
