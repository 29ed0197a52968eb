//! Positions of one game, side by side, with their type hidden.

use anyhow::{Context, Result, anyhow, ensure};
use tilewright::{Game, Notation};
use tilewright_arena::any::{AnyContest, erase};

use crate::tiles::{AddInput, Shape, Tiles};

/// The positions, each with the seat that it is seen by.
pub type Seen<C> = Vec<(C, usize)>;

/// Sees a position as the seat that moves next.
pub fn seen<C: Tiles>(position: C) -> (C, usize) {
    let seat = position.next_seat();
    (position, seat)
}

/// A method that takes a row does for it what the one of its name in [`Tiles`] does.
pub trait Rows: Send + Sync {
    fn len(&self) -> usize;
    fn contest(&self, row: usize) -> Box<dyn AnyContest>;
    fn seat(&self, row: usize) -> usize;
    fn select(&self, rows: &[usize]) -> Box<dyn Rows>;

    /// The shape that all have.
    fn shape(&self) -> Result<Shape>;
    fn fill_boards(&self, row: usize, cells: &mut [u8]);
    fn fill_planes(&self, row: usize, planes: &mut [u8]);
    fn fill_extras(&self, row: usize, extras: &mut [i32]);
    fn fill_terms(&self, row: usize, terms: &mut [f32]);
    fn allows(&self, row: usize, symmetry: usize) -> bool;
    fn is_over(&self, row: usize) -> bool;
    fn count_moves(&self, row: usize) -> usize;
    fn for_each_move(&self, row: usize, visit: &mut dyn FnMut(u16));

    /// The network's inputs: each one's part, index and value.
    fn inputs(&self, row: usize, add: AddInput);
    /// The ranking's inputs: each one's place among the legal moves, index and value.
    fn move_inputs(&self, row: usize, add: AddInput);

    /// The position after each legal turn. `note` hears of its parent's row and of its moves.
    fn children(&self, note: &mut dyn FnMut(usize, &[u16])) -> Box<dyn Rows>;
    /// Each row's image under its own symmetry.
    fn transformed(&self, symmetries: &[usize]) -> Result<Box<dyn Rows>>;
}

impl<C: Tiles> Rows for Seen<C> {
    fn len(&self) -> usize {
        self[..].len()
    }

    fn contest(&self, row: usize) -> Box<dyn AnyContest> {
        erase(self[row].0.clone())
    }

    fn seat(&self, row: usize) -> usize {
        self[row].1
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Rows> {
        Box::new(rows.iter().map(|&row| self[row].clone()).collect::<Self>())
    }

    fn shape(&self) -> Result<Shape> {
        let first = self.first().map_or_else(|| C::default().shape(), |(first, _)| first.shape());
        ensure!(self.iter().all(|(other, _)| other.shape() == first), "the boards differ in size");
        Ok(first)
    }

    fn fill_boards(&self, row: usize, cells: &mut [u8]) {
        self[row].0.fill_boards(cells);
    }

    fn fill_planes(&self, row: usize, planes: &mut [u8]) {
        self[row].0.fill_planes(self[row].1, planes);
    }

    fn fill_extras(&self, row: usize, extras: &mut [i32]) {
        self[row].0.fill_extras(extras);
    }

    fn fill_terms(&self, row: usize, terms: &mut [f32]) {
        C::fill_terms(&view(self, row), terms);
    }

    fn allows(&self, row: usize, symmetry: usize) -> bool {
        self[row].0.allows(symmetry)
    }

    fn is_over(&self, row: usize) -> bool {
        self[row].0.movers().is_empty()
    }

    fn count_moves(&self, row: usize) -> usize {
        view(self, row).count_moves()
    }

    fn for_each_move(&self, row: usize, visit: &mut dyn FnMut(u16)) {
        view(self, row).for_each_move(|mv| visit(C::View::move_index(mv)));
    }

    fn inputs(&self, row: usize, add: AddInput) {
        if let Some(network) = C::network().filter(|_| !self.is_over(row)) {
            (network.of_position)(&view(self, row), add);
        }
    }

    fn move_inputs(&self, row: usize, add: AddInput) {
        if let Some(network) = C::network().filter(|_| !self.is_over(row)) {
            let view = view(self, row);
            (network.of_moves)(&view, &view.move_list(), add);
        }
    }

    fn children(&self, note: &mut dyn FnMut(usize, &[u16])) -> Box<dyn Rows> {
        let mut children = Self::new();
        for (row, (parent, _)) in self.iter().enumerate() {
            let mut add = |turn: &[_], indices: &[u16]| {
                let mut child = parent.clone();
                child.play(turn);
                children.push(seen(child));
                note(row, indices);
            };
            let lists = parent.movers().into_iter().map(|seat| parent.view(seat).move_list());
            let index = C::View::move_index;
            match &lists.collect::<Vec<_>>()[..] {
                [moves] => moves.iter().for_each(|&mv| add(&[mv], &[index(mv)])),
                [firsts, seconds] => {
                    for turn in firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b])) {
                        add(&turn, &turn.map(index));
                    }
                }
                _ => {}
            }
        }
        Box::new(children)
    }

    fn transformed(&self, symmetries: &[usize]) -> Result<Box<dyn Rows>> {
        let image = |(row, ((position, seat), &symmetry)): (usize, (&(C, usize), _))| {
            check_symmetry::<C>(symmetry)?;
            ensure!(
                position.allows(symmetry),
                "position {row}: symmetry {symmetry} moves a start square that is still needed"
            );
            Ok((position.transformed(symmetry), *seat))
        };
        let images = self.iter().zip(symmetries).enumerate().map(image);
        Ok(Box::new(images.collect::<Result<Self>>()?))
    }
}

fn view<C: Tiles>(rows: &Seen<C>, row: usize) -> C::View {
    rows[row].0.view(rows[row].1)
}

fn check_symmetry<C: Tiles>(symmetry: usize) -> Result<()> {
    let (game, last) = (C::View::NAME, C::SYMMETRIES - 1);
    ensure!(symmetry <= last, "the symmetries of {game} are 0 to {last}, not {symmetry}");
    Ok(())
}

/// The index of a move's image.
pub fn transformed_move<C: Tiles>(index: u16, symmetry: usize) -> Result<u16> {
    check_symmetry::<C>(symmetry)?;
    let mv = C::View::move_at(index).with_context(|| format!("no move has the index {index}"))?;
    Ok(C::View::move_index(C::transformed_move(mv, symmetry)))
}

/// The positions with these boards and extras. The package has checked the arrays' shapes.
pub fn from_arrays<C: Tiles>(cells: &[u8], shape: Shape, extras: &[i32]) -> Result<Box<dyn Rows>> {
    let boards = cells.chunks(shape.iter().product::<usize>().max(1));
    let position = |(row, (cells, extras))| {
        let position = C::from_arrays(cells, shape, extras);
        position.map(seen).map_err(|cause| anyhow!("position {row}: {cause}"))
    };
    let positions = boards.zip(extras.chunks(C::EXTRAS)).enumerate().map(position);
    Ok(Box::new(positions.collect::<Result<Seen<C>>>()?))
}
