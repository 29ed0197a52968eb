//! What the tool needs of a game.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use tilewright::{Game, Notation, Roster};
use tilewright_arena::{Entrant, MatchRecord};
use tilewright_tune::Tunable;

use super::state::Erased;
use super::{State, perft};
use crate::commands::{Engine, Protocol};
use crate::records::{Record, Source};
use crate::start::BareBoard;

/// A form in which a game's own community keeps records.
#[derive(Clone, Copy)]
pub struct Export {
    /// The end of its files' names.
    pub extension: &'static str,
    /// Gives a file's text.
    pub write: fn(&MatchRecord) -> Result<String>,
}

/// What the tool needs of a game beyond the library's traits.
///
/// The defaults suit a game whose sides move in turn. Methods that read text are called on the
/// start that the options describe.
pub trait ToolGame: Tunable<View: Roster> {
    /// The protocols that `engine` speaks. The usual one is first.
    const PROTOCOLS: &'static [Protocol];

    /// The option that says how a game began, if a record can't be read without knowing.
    const START_OPTION: Option<&'static str> = None;

    /// The form in which `match` also writes each game.
    const EXPORT: Option<Export> = None;

    /// Serves a player from this start, over one of the [`PROTOCOLS`](Self::PROTOCOLS).
    fn serve(self, engine: Engine) -> Result<()>;

    /// The player that a SPEC names.
    fn entrant(spec: &str) -> Result<Entrant<Self::View>>;

    /// What the game counts for a seat: tokens or points.
    fn points(&self, seat: usize) -> i64;

    /// The default evaluation's terms, by name, for the side to move.
    fn terms(view: &Self::View) -> Vec<(String, f32)>;

    /// What a JSON record may state about its last position, by field.
    fn facts(&self) -> Vec<(&'static str, Value)>;

    /// The seat that moves next, or would if the game were not over.
    fn next_seat(&self) -> usize {
        0
    }

    /// This start with another first piece.
    fn with_first_piece(self, _piece: &str) -> Result<Self> {
        bail!("{} has no first piece", Self::View::NAME)
    }

    /// Reads a position or a board in any of the game's forms, and warns of what it assumes.
    fn read_position(&self, text: &str, bare: &BareBoard) -> Result<Self> {
        bare.refuse()?;
        Self::from_text(text).map_err(anyhow::Error::msg)
    }

    /// Reads the records that the game's own community keeps. Other text holds none.
    fn read_native_records(&self, _text: &str, _source: &Source) -> Result<Vec<Record>> {
        Ok(Vec::new())
    }

    /// The start that a JSON record states in the game's own way. Its file is in `folder`.
    fn listed_start(&self, _game: &Value, _folder: &Path) -> Result<Option<Self>> {
        Ok(None)
    }

    /// The word for an entry of a JSON record's moves, which is to be played here.
    fn listed_move(&self, entry: &Value) -> Result<String> {
        Ok(word_of(entry))
    }

    /// Checks that a word has the form of a move.
    fn check_word(word: &str) -> Result<()> {
        Ok(word.parse::<<Self::View as Game>::Move>().map(drop)?)
    }

    /// Plays a legal move, and gives its usual word. Anything else changes nothing.
    fn play_word(&mut self, word: &str) -> Result<String> {
        let mv = word.parse()?;
        self.view(self.next_seat()).try_after(mv)?;
        self.play(&[mv]);
        Ok(mv.to_string())
    }

    /// Ends the game and gives the reason, if its judge calls this illegal move a forfeit.
    fn play_foul(&mut self, _word: &str) -> Option<String> {
        None
    }

    /// The number of paths of this length that begin with each move.
    fn divide(&self, depth: u32, pieces: Option<&str>) -> Result<Vec<(String, u64)>> {
        ensure!(pieces.is_none(), "--pieces: {} has no sequence of pieces", Self::View::NAME);
        let branches = perft::divide(&self.view(self.next_seat()), depth);
        Ok(branches.into_iter().map(|(mv, paths)| (mv.to_string(), paths)).collect())
    }

    /// The game, for code that doesn't depend on its type.
    fn erased(self) -> Box<dyn State> {
        Box::new(Erased(self))
    }
}

/// A string's own text, or the JSON of anything else.
pub fn word_of(entry: &Value) -> String {
    entry.as_str().map_or_else(|| entry.to_string(), str::to_owned)
}
