//! How a game is drawn, and how its moves are pointed at.

use tilewright_engine::{Contest, MoveOf};

use crate::{HandPiece, Marks, Menu, Scene, Spot};

/// Draws a game. A function from the game to a [`Scene`] is enough.
///
/// On the page, a move is chosen by a click on one of its [`cells`](Self::cells), or by laying a
/// piece from the [`hand`](Self::hand) on all of them, and then by an entry of the
/// [`menu`](Self::menu) if there is one. Where that cannot tell the moves apart, each gets a button.
///
/// ```
/// use tilewright::{Side, tetress::{Cell, Position}};
/// use tilewright_arena::Duel;
/// # use tilewright_catalogue::{Grid, Paint, Scene, duel};
///
/// let game = duel::<Position>().picture(|Duel(position): &Duel<Position>| {
///     let colour_at = |row, column| Some(Side::from(position.colour_at(Cell::new(row, column)?)?) as u8);
///     Scene::new([Grid::new(0..11, 0..11, colour_at)], &[Paint::RED, Paint::BLUE])
/// });
/// ```
#[expect(unused_variables, reason = "the defaults need few of their arguments")]
pub trait Picture<C: Contest>: Send + Sync + 'static {
    /// What there is to see.
    fn scene(&self, game: &C) -> Scene;

    /// What to point out on the board that follows a legal turn, which has a move for each mover.
    /// By default that is the cells that it changes.
    fn marks(&self, game: &C, turn: &[MoveOf<C>]) -> Marks {
        let mut next = game.clone();
        next.play(turn);
        self.scene(game).changes(&self.scene(&next))
    }

    /// The cells that stand for a seat's legal move, on the board before it. By default they are
    /// those that it fills.
    fn cells(&self, game: &C, seat: usize, mv: MoveOf<C>) -> Vec<Spot> {
        if game.movers() == [seat] { self.marks(game, &[mv]).placed } else { Vec::new() }
    }

    /// The pieces that a seat may choose from, to turn and to lay on the board.
    fn hand(&self, game: &C, seat: usize) -> Vec<HandPiece> {
        Vec::new()
    }

    /// What a seat chooses with each move, besides its cells. An entry that no legal move has is
    /// shown as forbidden.
    fn menu(&self, game: &C, seat: usize) -> Option<Menu> {
        None
    }

    /// The index of the entry of the [`menu`](Self::menu) that a seat's legal move chooses.
    fn menu_entry(&self, game: &C, seat: usize, mv: MoveOf<C>) -> Option<usize> {
        None
    }
}

impl<C: Contest, F: Fn(&C) -> Scene + Send + Sync + 'static> Picture<C> for F {
    fn scene(&self, game: &C) -> Scene {
        self(game)
    }
}
