//! What the pages and the review say about a game.

use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::Score;
use tilewright_engine::{Contest, MoveOf};

use crate::Spot;
use crate::formats::Plain;

/// Explains a game to people. Every method has a default, and all text is shown as plain text.
///
/// ```
/// use tilewright::tetress::Position;
/// use tilewright_arena::Duel;
/// # use tilewright_catalogue::{Commentary, duel};
///
/// struct Words;
///
/// impl Commentary<Duel<Position>> for Words {
///     fn rules(&self, _: &Duel<Position>) -> Vec<String> {
///         vec!["Whoever cannot place a piece has lost.".into()]
///     }
/// }
///
/// let game = duel().commentary(Words);
/// ```
#[expect(unused_variables, reason = "the defaults need few of their arguments")]
pub trait Commentary<C: Contest>: Send + Sync + 'static {
    /// The rules, in a few short lines. Without any, the pages only say who plays.
    fn rules(&self, game: &C) -> Vec<String> {
        Vec::new()
    }

    /// A few words on what the board doesn't show, such as `12 actions left`.
    fn note(&self, game: &C) -> Option<String> {
        None
    }

    /// Who is about to move for a seat that has several colours, such as `red`. Without it, the
    /// pages give the seat's name.
    fn mover(&self, game: &C, seat: usize) -> Option<String> {
        None
    }

    /// What a seat's legal move does, as it would follow the mover's name: `removed 5 red tiles`.
    /// Without it, the pages give the move's notation.
    fn action(&self, game: &C, seat: usize, mv: MoveOf<C>) -> Option<String> {
        None
    }

    /// Why a finished game ended, in whole sentences. The pages add who won. Without it, they give
    /// the ending's name.
    fn ending(&self, game: &C) -> Option<String> {
        None
    }

    /// The rule that a seat breaks by choosing these cells, as a clause: `the column is full`.
    /// They are the cells under a piece, or the one that was clicked, and are no legal move's.
    fn objection(&self, game: &C, seat: usize, cells: &[Spot]) -> Option<String> {
        None
    }

    /// The winning chances, from 0 to 1, of a mover to whom a search gives this score. It is asked
    /// only about estimates. By default, 400 points multiply the odds by e, as in all tuned players.
    fn winning_chances(&self, game: &C, score: Score) -> f64 {
        1.0 / (1.0 + (-f64::from(score.value()) / f64::from(SCORE_PER_LOGIT)).exp())
    }
}

impl<C: Contest> Commentary<C> for Plain {}
