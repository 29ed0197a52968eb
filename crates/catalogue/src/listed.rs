//! What the catalogue needs of a game.

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use tilewright::search::StopHandle;
use tilewright::{Game, Notation, Roster};
use tilewright_protocols::client::Driver;
use tilewright_tune::Tunable;

use crate::{Marks, Scene, Shape, Spot, perft};

pub(crate) type MoveOf<G> = <<G as tilewright_arena::Contest>::View as Game>::Move;

/// What the catalogue needs of a game beyond the library's traits.
///
/// The defaults suit a game whose sides move in turn.
pub trait Listed: Tunable<View: Roster> {
    /// Speaks the game's protocol to an outside program.
    type Driver: Driver + Default + 'static;

    /// The game that a player is shown, and that player's seat.
    fn from_view(view: &Self::View) -> (Self, usize);

    /// What the game counts for a seat: tokens or points.
    fn points(&self, seat: usize) -> i64;

    /// The default evaluation's terms, by name, for the side to move.
    fn terms(view: &Self::View) -> Vec<(String, f32)>;

    /// What a JSON record may state about its last position, by field.
    fn facts(&self) -> Vec<(&'static str, Value)>;

    /// What there is to see.
    fn scene(&self) -> Scene;

    /// The cells that a seat's legal move covers, or takes away.
    fn cells(&self, seat: usize, mv: MoveOf<Self>) -> Vec<Spot>;

    /// What a picture points out after a seat's legal move.
    fn marks(&self, seat: usize, mv: MoveOf<Self>) -> Marks {
        Marks { placed: self.cells(seat, mv), cleared: Vec::new() }
    }

    /// The pieces that a seat may choose from.
    fn hand(&self, _seat: usize) -> Vec<Shape> {
        Vec::new()
    }

    /// The seat that moves next, or would if the game were not over.
    fn next_seat(&self) -> usize {
        Self::from_view(&self.view(0)).1
    }

    /// This start with another first piece.
    fn with_first_piece(&self, _piece: &str) -> Result<Self> {
        bail!("{} has no first piece", Self::View::NAME)
    }

    /// The word for an entry of a JSON record's moves, which is to be played here.
    fn listed_move(&self, entry: &Value) -> Result<String> {
        Ok(word_of(entry))
    }

    /// Checks that a word has the form of a turn in a record.
    fn check_word(word: &str) -> Result<()> {
        Self::read_turn(word).map(drop)
    }

    /// Reads a turn: a move for each mover.
    fn read_turn(word: &str) -> Result<Vec<MoveOf<Self>>> {
        Ok(vec![word.parse()?])
    }

    /// Checks a seat's move.
    fn check(&self, seat: usize, mv: MoveOf<Self>) -> Result<()> {
        Ok(self.view(seat).try_after(mv).map(drop)?)
    }

    /// The name under which a move is listed, where it has several.
    fn usual_name(_view: &Self::View, mv: MoveOf<Self>) -> MoveOf<Self> {
        mv
    }

    /// Ends the game and gives the reason, if its judge calls this illegal turn a forfeit.
    fn play_foul(&mut self, _word: &str) -> Option<String> {
        None
    }

    /// The number of paths of this length that begin with each move.
    fn divide(
        &self,
        depth: u32,
        pieces: Option<&str>,
        stop: &StopHandle,
    ) -> Result<Vec<(String, u64)>> {
        ensure!(pieces.is_none(), "{} has no sequence of pieces", Self::View::NAME);
        let branches = perft::divide(&self.view(self.next_seat()), depth, stop);
        Ok(branches.into_iter().map(|(mv, paths)| (mv.to_string(), paths)).collect())
    }
}

/// A string's own text, or the JSON of anything else.
pub fn word_of(entry: &Value) -> String {
    entry.as_str().map_or_else(|| entry.to_string(), str::to_owned)
}
