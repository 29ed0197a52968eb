//! What each built-in game looks like as arrays.

mod blokus;
mod samegame;
mod tetress;
mod tetris2;

use tilewright::learning::{Features, Table};
use tilewright::{Contest, Game, MoveOf};

/// Evaluates `$body` with `$C` as the type of the game called `$name`.
macro_rules! with_game {
    ($name:expr, $C:ident => $body:expr) => {{
        use tilewright::blokus::{Classic, ClassicTwo, Duo};
        use tilewright_arena::{BlokusContest, Duel, SameGameContest, Tetris2Contest};
        with_game!(@match $name, $C, $body;
            "tetress" Duel<tilewright::tetress::Position>,
            "blokus-duo" BlokusContest<Duo>,
            "blokus" BlokusContest<Classic>,
            "blokus-two" BlokusContest<ClassicTwo>,
            "tetris2" Tetris2Contest,
            "samegame" SameGameContest)
    }};
    (@match $name:expr, $C:ident, $body:expr; $($game:literal $type:ty),+) => {
        match $name {
            $($game => {
                type $C = $type;
                $body
            })+
            other => unreachable!("{other} is not built in"),
        }
    };
}
pub(crate) use with_game;

/// The number of a position's boards, and of their rows and columns.
pub type Shape = [usize; 3];

/// A game of coloured tiles. Cells go row by row from the top left; an empty one is 0, and colours
/// count from 1.
pub trait Tiles: Contest {
    const COLOURS: usize;

    /// How many numbers say what the boards don't show.
    const EXTRAS: usize;

    /// How many symmetries the board has. The first is the identity.
    const SYMMETRIES: usize = 1;

    fn shape(&self) -> Shape;

    /// Marks the tiles in `cells`, which are all 0.
    fn fill_boards(&self, cells: &mut [u8]);

    /// Marks each colour's tiles in a plane of its own, from the seat's colour on.
    fn fill_planes(&self, seat: usize, planes: &mut [u8]) {
        let [boards, rows, columns] = self.shape();
        let area = rows * columns;
        let mut cells = vec![0; boards * area];
        self.fill_boards(&mut cells);
        for (place, &cell) in cells.iter().enumerate().filter(|&(_, &cell)| cell != 0) {
            let plane = (usize::from(cell) - 1 + Self::COLOURS - seat) % Self::COLOURS;
            planes[plane * area + place % area] = 1;
        }
    }

    fn fill_extras(&self, extras: &mut [i32]);

    /// The position with these cells, none above the number of colours, and these extras.
    fn from_arrays(cells: &[u8], shape: Shape, extras: &[i32]) -> Result<Self, String>;

    /// Adds up the terms of the player that is usually tuned.
    fn fill_terms(view: &Self::View, terms: &mut [f32]);

    fn term_count() -> usize;

    /// Whether the position's image under a symmetry has the same future.
    fn allows(&self, _symmetry: usize) -> bool {
        true
    }

    /// The image under a symmetry that it [`allows`](Self::allows).
    fn transformed(&self, _symmetry: usize) -> Self {
        self.clone()
    }

    fn transformed_move(mv: MoveOf<Self>, _symmetry: usize) -> MoveOf<Self> {
        mv
    }

    /// The inputs of the player `default`, if it has a network.
    fn network() -> Option<Network<Self::View>> {
        None
    }
}

/// Hears of an input's part or move, its index and its value.
pub type AddInput<'a> = &'a mut dyn FnMut(usize, usize, f32);

/// A network's parameters and a ranking's.
type Parts<'a> = Option<(&'a [f32], &'a [f32])>;

/// [`Features`] whose type is hidden.
pub struct Network<G: Game> {
    pub position_inputs: usize,
    pub cell_inputs: usize,
    pub inputs_per_cell: usize,
    pub move_inputs: usize,
    pub first_inputs: (usize, usize),
    pub of_position: fn(&G, AddInput),
    pub of_moves: fn(&G, &[G::Move], AddInput),
    pub split: fn(&Table) -> Parts,
    pub join: fn(&[f32], &[f32], &[f32]) -> Table,
}

impl<G: Game> Network<G> {
    fn of<F: Features<G> + Default>() -> Self {
        Self {
            position_inputs: F::POSITION_INPUTS,
            cell_inputs: F::CELL_INPUTS,
            inputs_per_cell: F::INPUTS_PER_CELL,
            move_inputs: F::MOVE_INPUTS,
            first_inputs: F::FIRST_INPUTS,
            of_position: |position, add| F::default().of_position(position, add),
            of_moves: |position, moves, add| F::default().of_moves(position, moves, add),
            split: Table::parts::<G, F>,
            join: Table::with_hidden_policy::<G, F>,
        }
    }
}

/// Rows of cells as a position's text has them. `symbols` has one for each colour.
fn board_text(cells: &[u8], columns: usize, symbols: &[char]) -> String {
    let symbol = |&cell: &u8| if cell == 0 { '.' } else { symbols[usize::from(cell) - 1] };
    let rows = cells.chunks(columns).map(|row| row.iter().map(symbol).collect::<String>());
    rows.collect::<Vec<_>>().join("/")
}

/// The one of `choices` that an extra stands for.
fn chosen<T: Copy>(name: &str, extra: i32, choices: &[T]) -> Result<T, String> {
    let choice = usize::try_from(extra).ok().and_then(|index| choices.get(index));
    choice.copied().ok_or_else(|| format!("{name} must be 0 to {}, not {extra}", choices.len() - 1))
}
