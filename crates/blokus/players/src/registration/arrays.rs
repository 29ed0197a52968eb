//! Blokus as arrays. Its extras are the colour to move, the rules, and for each colour whether it
//! ended with the monomino.

use std::fmt::Write;
use std::marker::PhantomData;

use anyhow::{Error, Result};
use tilewright_catalogue::arrays::{Arrays, Bindings, BoardShape, board_text, chosen};
use tilewright_engine::{Contest, Game, Seats, Terms};

use crate::evaluation::final_shares;
use crate::{
    BlokusContest, Cell, Classic, ClassicTwo, Colour, Duo, LearnedFeatures, MobilityTerms, Piece,
    Position, TwoSided, Variant,
};

/// Declares the three Blokus games to Python.
pub fn bind(bindings: &mut impl Bindings) {
    bind_two_sided::<Duo>(bindings);
    bind_two_sided::<ClassicTwo>(bindings);
    bind_variant::<Classic>(bindings, &["default", "mobility"]);
}

fn bind_two_sided<V: TwoSided>(bindings: &mut impl Bindings) {
    bind_variant::<V>(bindings, &["default"]);
    bindings.alpha_beta::<BlokusArrays<V>>(BlokusContest, &["default", "mobility"]);
}

fn bind_variant<V: Variant>(bindings: &mut impl Bindings, tree_players: &'static [&'static str]) {
    // A finished game counts as it does in self-play's `shares`.
    let seats = Seats::<Position<V>>::new(
        V::SIDES.len(),
        |position| position.to_move().seat(),
        |position| position.is_over().then(|| final_shares(position)),
    );
    bindings.arrays::<BlokusArrays<V>>();
    bindings.network::<BlokusArrays<V>, LearnedFeatures>();
    bindings.tree::<BlokusArrays<V>>(BlokusContest, seats.softened(), tree_players);
}

fn place<V: Variant>(cell: Cell<V>) -> usize {
    usize::from(V::SIZE - 1 - cell.row()) * usize::from(V::SIZE) + usize::from(cell.column())
}

struct BlokusArrays<V>(PhantomData<V>);

impl<V: Variant> Arrays for BlokusArrays<V> {
    type Game = BlokusContest<V>;

    const COLOURS: usize = V::COLOURS.len();
    const EXTRAS: usize = 2 + V::COLOURS.len();

    fn shape(_: &Self::Game) -> BoardShape {
        [1, V::SIZE.into(), V::SIZE.into()]
    }

    fn fill_boards(game: &Self::Game, cells: &mut [u8]) {
        for colour in Colour::all() {
            game.0.cells(colour).for_each(|cell| cells[place(cell)] = colour.index() as u8 + 1);
        }
    }

    fn fill_planes(game: &Self::Game, _seat: usize, planes: &mut [u8]) {
        let area = usize::from(V::SIZE).pow(2);
        for (plane, colour) in planes.chunks_mut(area).zip(game.0.to_move().round()) {
            game.0.cells(colour).for_each(|cell| plane[place(cell)] = 1);
        }
    }

    fn fill_extras(game: &Self::Game, extras: &mut [i32]) {
        (extras[0], extras[1]) = (game.0.to_move().index() as i32, game.rules() as i32);
        for (extra, colour) in extras[2..].iter_mut().zip(Colour::all()) {
            *extra = (game.0.bonus(colour) == Piece::I1.bonus_if_last()).into();
        }
    }

    fn extra_scales() -> Vec<i32> {
        let mut scales = vec![1; Self::EXTRAS];
        scales[0] = Self::COLOURS as i32 - 1;
        scales
    }

    fn from_arrays(
        cells: &[u8],
        [_, _, columns]: BoardShape,
        extras: &[i32],
    ) -> Result<Self::Game> {
        let mover = chosen("the colour to move", extras[0], V::COLOURS)?;
        let rules = chosen("the rules", extras[1], &["", " any-corner"])?;
        let mut text = format!("{} {mover}{rules}", board_text(cells, columns, V::COLOURS));
        for (&extra, colour) in extras[2..].iter().zip(V::COLOURS) {
            if chosen("whether the monomino came last", extra, &[false, true])? {
                _ = write!(text, " monomino-last={colour}");
            }
        }
        BlokusContest::from_text(&text).map_err(Error::msg)
    }

    fn fill_terms(position: &Position<V>, terms: &mut [f32]) {
        MobilityTerms.measure(position, |index, value| terms[index] += value);
    }

    fn image(game: &Self::Game, symmetry: usize) -> Self::Game {
        BlokusContest(game.0.image(symmetry))
    }
}
