//! What a game declares to Python: its arrays, its network, and how a model may search it.

use anyhow::{Context, Result};
use tilewright_engine::learning::Features;
use tilewright_engine::{Contest, Seats, SplitMix, TwoPlayer};

/// The number of a position's boards, and of their rows and columns.
pub type BoardShape = [usize; 3];

/// What a player is shown of the game that `A` describes.
pub type ViewOf<A> = <<A as Arrays>::Game as Contest>::View;

/// A game of coloured tiles, as arrays. Cells go row by row from the top left; an empty one is 0,
/// and colours count from 1.
///
/// Every array that is to be filled begins as zeros.
#[expect(unused_variables, reason = "the defaults need few of their arguments")]
pub trait Arrays: 'static {
    /// The game that it describes.
    type Game: Contest;

    /// How many colours the tiles have.
    const COLOURS: usize;

    /// How many numbers say what the boards don't show.
    const EXTRAS: usize;

    /// The size of a position's boards.
    fn shape(game: &Self::Game) -> BoardShape;

    /// Marks each tile with its colour.
    fn fill_boards(game: &Self::Game, cells: &mut [u8]);

    /// Marks each colour's tiles in a plane of its own, from the seat's colour on.
    fn fill_planes(game: &Self::Game, seat: usize, planes: &mut [u8]) {
        let [boards, rows, columns] = Self::shape(game);
        let area = rows * columns;
        let mut cells = vec![0; boards * area];
        Self::fill_boards(game, &mut cells);
        for (place, plane) in planes.chunks_exact_mut(area.max(1)).enumerate() {
            let colour = ((seat + place) % Self::COLOURS + 1) as u8;
            for board in cells.chunks_exact(plane.len()) {
                plane
                    .iter_mut()
                    .zip(board)
                    .for_each(|(tile, &cell)| *tile |= u8::from(cell == colour));
            }
        }
    }

    /// Writes what the boards don't show.
    fn fill_extras(game: &Self::Game, extras: &mut [i32]);

    /// Writes the same for an agent in this seat. What each side has comes in the planes' order.
    fn fill_own_extras(game: &Self::Game, seat: usize, extras: &mut [i32]) {
        Self::fill_extras(game, extras);
    }

    /// For each extra that bears on the choice of a move, a value that it seldom or never exceeds.
    /// Those extras come first, and an environment shows each as a plane.
    fn extra_scales() -> Vec<i32> {
        Vec::new()
    }

    /// The position with these cells, none above the number of colours, and these extras.
    fn from_arrays(cells: &[u8], shape: BoardShape, extras: &[i32]) -> Result<Self::Game>;

    /// A full board of this size in so many colours, if the game is played on any such board.
    fn random(shape: BoardShape, colours: usize, random: &mut SplitMix) -> Option<Self::Game> {
        None
    }

    /// Adds up the terms of the player that is tuned by default, in the order of their read-out.
    fn fill_terms(view: &ViewOf<Self>, terms: &mut [f32]);

    /// The game in the [image](tilewright_engine::Game::image) of its position. Give it if the
    /// rules have symmetries.
    fn image(game: &Self::Game, symmetry: usize) -> Self::Game {
        game.clone()
    }
}

/// The Python package, as a game sees it.
///
/// A game declares itself in a function that is generic over this trait. Its batches and searches
/// are then compiled into the Python package, and into no other program.
///
/// Of the searches, the first that is declared is the one that a model gets by default. Each takes
/// `contest`, which makes a game of what a player is shown, and the names of the game's own
/// `players` that use that search, and so have its parameters.
pub trait Bindings {
    /// Adds a game. It comes before anything else about that game.
    fn arrays<A: Arrays>(&mut self);

    /// Says that the game's learned tables have the inputs `F`.
    fn network<A: Arrays, F: Features<ViewOf<A>> + Default>(&mut self);

    /// Lets a model play by alpha-beta.
    fn alpha_beta<A: Arrays>(
        &mut self,
        contest: fn(ViewOf<A>) -> A::Game,
        players: &'static [&'static str],
    ) where
        ViewOf<A>: TwoPlayer;

    /// Lets a model play by the tree search.
    fn tree<A: Arrays>(
        &mut self,
        contest: fn(ViewOf<A>) -> A::Game,
        seats: Seats<ViewOf<A>>,
        players: &'static [&'static str],
    );
}

/// Rows of cells joined by `/`, with `.` for an empty cell. `symbols` has one for each colour.
///
/// ```
/// use tilewright_catalogue::arrays::board_text;
///
/// assert_eq!(board_text(&[0, 1, 2, 0], 2, &['r', 'b']), ".r/b.");
/// ```
pub fn board_text(cells: &[u8], columns: usize, symbols: &[char]) -> String {
    let symbol = |&cell: &u8| if cell == 0 { '.' } else { symbols[usize::from(cell) - 1] };
    let rows = cells.chunks(columns).map(|row| row.iter().map(symbol).collect::<String>());
    rows.collect::<Vec<_>>().join("/")
}

/// The one of `choices` that an extra stands for. `name` is for the error.
pub fn chosen<T: Copy>(name: &str, extra: i32, choices: &[T]) -> Result<T> {
    let choice = usize::try_from(extra).ok().and_then(|index| choices.get(index));
    choice
        .copied()
        .with_context(|| format!("{name} must be 0 to {}, not {extra}", choices.len() - 1))
}
