//! Tetris2 as arrays. Its extras are, for each side, the piece in hand, the seven counts of pieces
//! given, the streak and the points; then the rules, and any ending that the fields don't show.

use anyhow::{Error, Result};
use tilewright_catalogue::arrays::{Arrays, Bindings, BoardShape, board_text, chosen};
use tilewright_engine::{Contest, Terms};

use crate::{BoardTerms, Cell, Colour, Ending, HEIGHT, Sequential, Tetris2Contest, WIDTH, Who};

const AREA: usize = HEIGHT as usize * WIDTH as usize;
const SIDE_EXTRAS: usize = 10;
const SIDE_SCALES: [i32; SIDE_EXTRAS] = [6, 2, 2, 2, 2, 2, 2, 2, 3, 200];

fn hidden_endings(first: Colour) -> [Option<Ending>; 7] {
    [
        None,
        Some(Ending::Overflow(Who::Only(first))),
        Some(Ending::Overflow(Who::Only(!first))),
        Some(Ending::Overflow(Who::Both)),
        Some(Ending::Forfeit(Who::Only(first))),
        Some(Ending::Forfeit(Who::Only(!first))),
        Some(Ending::Forfeit(Who::Both)),
    ]
}

/// Declares Tetris2 to Python.
pub fn bind(bindings: &mut impl Bindings) {
    bindings.arrays::<Tetris2Arrays>();
}

struct Tetris2Arrays;

impl Arrays for Tetris2Arrays {
    type Game = Tetris2Contest;

    const COLOURS: usize = 2;
    const EXTRAS: usize = 2 * SIDE_EXTRAS + 2;

    fn shape(_: &Self::Game) -> BoardShape {
        [2, HEIGHT.into(), WIDTH.into()]
    }

    fn fill_boards(game: &Self::Game, cells: &mut [u8]) {
        for (cells, colour) in cells.chunks_mut(AREA).zip(Colour::ALL) {
            let field = game.0.board(colour).field().cells();
            for cell in Cell::all() {
                let place = usize::from((HEIGHT - cell.y()) * WIDTH + cell.x() - 1);
                cells[place] = u8::from(field.contains(cell)) * (colour as u8 + 1);
            }
        }
    }

    fn fill_extras(game: &Self::Game, extras: &mut [i32]) {
        Self::fill_own_extras(game, 0, extras);
    }

    fn fill_own_extras(game: &Self::Game, seat: usize, extras: &mut [i32]) {
        let own = Colour::ALL[seat];
        for (extras, colour) in extras.chunks_mut(SIDE_EXTRAS).zip([own, !own]) {
            let board = game.0.board(colour);
            extras[0] = board.piece() as i32;
            extras[1..8].copy_from_slice(&board.supply().counts().map(i32::from));
            (extras[8], extras[9]) = (board.streak().into(), board.points().into());
        }
        let ending = hidden_endings(own).iter().position(|&ending| ending == game.0.ending());
        extras[2 * SIDE_EXTRAS] = game.rules() as i32;
        extras[2 * SIDE_EXTRAS + 1] = ending.unwrap_or_default() as i32;
    }

    fn extra_scales() -> Vec<i32> {
        [&SIDE_SCALES[..], &SIDE_SCALES, &[1]].concat()
    }

    fn from_arrays(
        cells: &[u8],
        [_, _, columns]: BoardShape,
        extras: &[i32],
    ) -> Result<Self::Game> {
        let [red, blue] = [0, 1].map(|side| {
            let field = board_text(&cells[side * AREA..][..AREA], columns, &['#'; 2]);
            let own = &extras[side * SIDE_EXTRAS..];
            let counts = own[1..8].iter().map(i32::to_string).collect::<Vec<_>>().join(",");
            format!("{field} {} {counts} {} {}", own[0], own[8], own[9])
        });
        let rules = chosen("the rules", extras[2 * SIDE_EXTRAS], Tetris2Contest::RULES)?;
        let ending = match chosen(
            "the ending",
            extras[2 * SIDE_EXTRAS + 1],
            &hidden_endings(Colour::Red),
        )? {
            Some(ending @ (Ending::Overflow(who) | Ending::Forfeit(who))) => {
                format!(" {} {who}", ending.name())
            }
            _ => String::new(),
        };
        Tetris2Contest::from_text(&format!("{red} | {blue} | {rules}{ending}")).map_err(Error::msg)
    }

    fn fill_terms(view: &Sequential, terms: &mut [f32]) {
        BoardTerms.measure(view, |index, value| terms[index] += value);
    }
}
