//! Positions of one game, side by side, with their type hidden.

use std::any::Any;

use anyhow::{Context, Result, ensure};
use tilewright::{Contest, Game, MoveOf, Notation, SplitMix};
use tilewright_arena::any::{AnyContest, erase};
use tilewright_catalogue::any::State;
use tilewright_catalogue::arrays::{Arrays, BoardShape, ViewOf};

/// Gives the position after a row's turn, or says what is wrong with it.
pub type Referee<'a> = &'a dyn Fn(usize, &[i32]) -> Result<State>;

/// A method that takes a row does for it what the one of its name in [`Arrays`] does.
pub trait Rows: Any + Send + Sync {
    fn len(&self) -> usize;
    fn contest(&self, row: usize) -> Box<dyn AnyContest>;
    fn seat(&self, row: usize) -> usize;
    fn select(&self, rows: &[usize]) -> Box<dyn Rows>;

    /// The shape that all have.
    fn shape(&self) -> Result<BoardShape>;
    fn fill_boards(&self, row: usize, cells: &mut [u8]);
    fn fill_planes(&self, row: usize, planes: &mut [u8]);
    fn fill_extras(&self, row: usize, extras: &mut [i32]);
    fn fill_terms(&self, row: usize, terms: &mut [f32]);
    fn fill_own_extras(&self, row: usize, seat: usize, extras: &mut [i32]);
    fn allows(&self, row: usize, symmetry: usize) -> bool;
    fn is_over(&self, row: usize) -> bool;
    fn count_moves(&self, row: usize) -> usize;
    fn for_each_move(&self, row: usize, visit: &mut dyn FnMut(u16));

    /// Marks the moves of `seat`, if it is a mover.
    fn fill_mask(&self, row: usize, seat: usize, mask: &mut [u8]);
    /// The rows after a turn of `width` moves each. Any turn that is not plainly legal is left to
    /// `referee`, which is given the row and the turn.
    fn play(&self, moves: &[i32], width: usize, referee: Referee) -> Result<Box<dyn Rows>>;
    /// A copy in which those rows have other positions.
    fn replaced(&self, changes: &[(usize, &State)]) -> Result<Box<dyn Rows>>;
    /// The position after each legal turn. `note` hears of its parent's row and of its moves.
    fn children(&self, note: &mut dyn FnMut(usize, &[u16])) -> Box<dyn Rows>;
    /// Each row's image under its own symmetry.
    fn transformed(&self, symmetries: &[usize]) -> Result<Box<dyn Rows>>;
}

/// The positions, each with the seat that it is seen by.
pub struct Positions<A: Arrays>(Vec<(A::Game, usize)>);

/// Sees a position as the seat that moves next.
fn seen<C: Contest>(position: C) -> (C, usize) {
    let seat = position.next_seat();
    (position, seat)
}

impl<A: Arrays> Positions<A> {
    /// Each is seen by the seat that moves next.
    pub fn boxed(positions: impl IntoIterator<Item = A::Game>) -> Box<dyn Rows> {
        Box::new(Self(positions.into_iter().map(seen).collect()))
    }

    pub fn of_states(states: &[(&State, usize)]) -> Result<Box<dyn Rows>> {
        let typed = |&(state, seat): &(&State, _)| Ok((Self::typed(state)?, seat));
        Ok(Box::new(Self(states.iter().map(typed).collect::<Result<_>>()?)))
    }

    fn typed(state: &State) -> Result<A::Game> {
        state.downcast::<A::Game>().cloned().context("the games differ")
    }

    /// The position after a turn of one legal move for each mover.
    fn after(
        position: &A::Game,
        turn: &[i32],
        moves: &mut Vec<MoveOf<A::Game>>,
    ) -> Option<A::Game> {
        moves.clear();
        let seats = Some(position.movers()).filter(|seats| seats.len() == turn.len())?;
        for (seat, &index) in seats.into_iter().zip(turn) {
            let mv = ViewOf::<A>::move_at(index.try_into().ok()?)?;
            moves.push(position.view(seat).is_legal(mv).then_some(mv)?);
        }
        let mut next = position.clone();
        next.play(moves);
        Some(next)
    }

    /// The positions with these boards and extras. The package has checked the arrays' shapes.
    pub fn from_arrays(cells: &[u8], shape: BoardShape, extras: &[i32]) -> Result<Box<dyn Rows>> {
        let boards = cells.chunks(shape.iter().product::<usize>().max(1));
        let position = |(row, (cells, extras))| {
            A::from_arrays(cells, shape, extras)
                .map(seen)
                .with_context(|| format!("position {row}"))
        };
        let positions = boards.zip(extras.chunks(A::EXTRAS)).enumerate().map(position);
        Ok(Box::new(Self(positions.collect::<Result<_>>()?)))
    }

    pub fn random(
        shape: BoardShape,
        colours: usize,
        random: &mut SplitMix,
    ) -> Result<Box<dyn Rows>> {
        Ok(Self::boxed([A::random(shape, colours, random).context("the game deals no boards")?]))
    }

    /// The index of a move's image.
    pub fn transformed_move(index: u16, symmetry: usize) -> Result<u16> {
        Self::check_symmetry(symmetry)?;
        let mv = ViewOf::<A>::move_at(index)
            .with_context(|| format!("no move has the index {index}"))?;
        Ok(ViewOf::<A>::move_index(ViewOf::<A>::move_image(mv, symmetry)))
    }

    pub fn behind(rows: &dyn Rows) -> &Self {
        (rows as &dyn Any).downcast_ref().expect("rows are handed only to their own game")
    }

    pub fn view(&self, row: usize) -> ViewOf<A> {
        self.0[row].0.view(self.0[row].1)
    }

    fn check_symmetry(symmetry: usize) -> Result<()> {
        let (game, last) = (ViewOf::<A>::NAME, ViewOf::<A>::SYMMETRIES - 1);
        ensure!(symmetry <= last, "the symmetries of {game} are 0 to {last}, not {symmetry}");
        Ok(())
    }
}

impl<A: Arrays> Rows for Positions<A> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn contest(&self, row: usize) -> Box<dyn AnyContest> {
        erase(self.0[row].0.clone())
    }

    fn seat(&self, row: usize) -> usize {
        self.0[row].1
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Rows> {
        Box::new(Self(rows.iter().map(|&row| self.0[row].clone()).collect()))
    }

    fn shape(&self) -> Result<BoardShape> {
        let first = self
            .0
            .first()
            .map_or_else(|| A::shape(&A::Game::default()), |(first, _)| A::shape(first));
        ensure!(
            self.0.iter().all(|(other, _)| A::shape(other) == first),
            "the boards differ in size"
        );
        Ok(first)
    }

    fn fill_boards(&self, row: usize, cells: &mut [u8]) {
        A::fill_boards(&self.0[row].0, cells);
    }

    fn fill_planes(&self, row: usize, planes: &mut [u8]) {
        A::fill_planes(&self.0[row].0, self.0[row].1, planes);
    }

    fn fill_extras(&self, row: usize, extras: &mut [i32]) {
        A::fill_extras(&self.0[row].0, extras);
    }

    fn fill_terms(&self, row: usize, terms: &mut [f32]) {
        A::fill_terms(&self.view(row), terms);
    }

    fn fill_own_extras(&self, row: usize, seat: usize, extras: &mut [i32]) {
        A::fill_own_extras(&self.0[row].0, seat, extras);
    }

    fn allows(&self, row: usize, symmetry: usize) -> bool {
        self.view(row).allows_symmetry(symmetry)
    }

    fn is_over(&self, row: usize) -> bool {
        self.0[row].0.movers().is_empty()
    }

    fn count_moves(&self, row: usize) -> usize {
        self.view(row).count_moves()
    }

    fn for_each_move(&self, row: usize, visit: &mut dyn FnMut(u16)) {
        self.view(row).for_each_move(|mv| visit(ViewOf::<A>::move_index(mv)));
    }

    fn fill_mask(&self, row: usize, seat: usize, mask: &mut [u8]) {
        let position = &self.0[row].0;
        if position.movers().contains(&seat) {
            let view = position.view(seat);
            view.for_each_move(|mv| mask[usize::from(ViewOf::<A>::move_index(mv))] = 1);
        }
    }

    fn play(&self, moves: &[i32], width: usize, referee: Referee) -> Result<Box<dyn Rows>> {
        let (mut played, mut room) = (Vec::with_capacity(self.len()), Vec::new());
        for (row, ((position, _), turn)) in self.0.iter().zip(moves.chunks(width)).enumerate() {
            played.push(seen(match Self::after(position, turn, &mut room) {
                Some(next) => next,
                None => Self::typed(&referee(row, turn)?)?,
            }));
        }
        Ok(Box::new(Self(played)))
    }

    fn replaced(&self, changes: &[(usize, &State)]) -> Result<Box<dyn Rows>> {
        let mut positions = self.0.clone();
        for &(row, state) in changes {
            positions[row] = seen(Self::typed(state)?);
        }
        Ok(Box::new(Self(positions)))
    }

    fn children(&self, note: &mut dyn FnMut(usize, &[u16])) -> Box<dyn Rows> {
        let mut children = Vec::new();
        for (row, (parent, _)) in self.0.iter().enumerate() {
            let mut add = |turn: &[_], indices: &[u16]| {
                let mut child = parent.clone();
                child.play(turn);
                children.push(seen(child));
                note(row, indices);
            };
            let lists = parent.movers().into_iter().map(|seat| parent.view(seat).move_list());
            let index = ViewOf::<A>::move_index;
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
        Box::new(Self(children))
    }

    fn transformed(&self, symmetries: &[usize]) -> Result<Box<dyn Rows>> {
        let image = |(row, ((position, seat), &symmetry)): (usize, (&(A::Game, usize), _))| {
            Self::check_symmetry(symmetry)?;
            ensure!(
                self.allows(row, symmetry),
                "position {row}: symmetry {symmetry} moves a start square that is still needed"
            );
            Ok((A::image(position, symmetry), *seat))
        };
        let images = self.0.iter().zip(symmetries).enumerate().map(image);
        Ok(Box::new(Self(images.collect::<Result<_>>()?)))
    }
}
