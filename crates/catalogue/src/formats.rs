//! The ways in which a game's own community writes things down.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;
use tilewright_arena::MatchRecord;
use tilewright_engine::{Contest, MoveOf, Notation};

use crate::{Flags, Warn};

/// Boards, turns and records beyond a game's [`Notation`]. Every method has a default.
///
/// Methods that read files get the `start` that the command line's options describe.
#[expect(unused_variables, reason = "the defaults need few of their arguments")]
pub trait Formats<C: Contest>: Send + Sync + 'static {
    /// Reads a position or a board in any form, and warns of what it assumes. `flags` are those
    /// for a [bare board](crate::FlagFor::BareBoard).
    fn read_position(&self, start: &C, text: &str, flags: &Flags, warn: Warn) -> Result<C> {
        C::from_text(text.trim()).map_err(anyhow::Error::msg)
    }

    /// Reads a file of boards, for a puzzle. Text that holds none gives none.
    fn read_boards(&self, text: &str) -> Result<Vec<C>> {
        Ok(Vec::new())
    }

    /// Reads the records that the community keeps. Other text holds none.
    fn read_records(&self, start: &C, text: &str) -> Result<Vec<Transcript<C>>> {
        Ok(Vec::new())
    }

    /// Reads the lines of an opening book in the community's form. Other text holds none.
    fn read_openings(&self, start: &C, text: &str) -> Result<Vec<Transcript<C>>> {
        Ok(Vec::new())
    }

    /// A match's game as such a record, with the extension of its file.
    fn write_record(&self, game: &MatchRecord) -> Result<Option<(&'static str, String)>> {
        Ok(None)
    }

    /// The options that say how a game began, if a record can't be read without knowing.
    fn start_options(&self) -> Option<&'static str> {
        None
    }

    /// The start that the flags for the [deal](crate::FlagFor::Deal) ask for. At least one is given.
    fn with_deal(&self, start: &C, flags: &Flags) -> Result<C> {
        bail!("{} does not take {flags}", C::View::NAME)
    }

    /// The start that a JSON record states in the game's own way. Its file is in `folder`, unless
    /// it came from the page, and so may name no other file.
    fn json_start(&self, start: &C, record: &Value, folder: Option<&Path>) -> Result<Option<C>> {
        Ok(None)
    }

    /// The word for an entry of a JSON record's moves, which is to be played in `game`.
    fn json_move(&self, game: &C, entry: &Value) -> Result<String> {
        Ok(word_of(entry))
    }

    /// The entry for a move in a solution's JSON.
    fn move_to_json(&self, word: &str) -> Value {
        word.into()
    }

    /// What a JSON record may state about its last position, by field.
    fn json_facts(&self, game: &C) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// Reads a turn: a move for each seat that moves. By default, moves that are made at once are
    /// joined by colons.
    fn read_turn(&self, word: &str) -> Result<Vec<MoveOf<C>>> {
        let whole = word.parse().map(|mv| vec![mv]);
        Ok(whole.or_else(|cause| {
            word.split(':').map(str::parse).collect::<Result<_, _>>().or(Err(cause))
        })?)
    }

    /// The name under which a move is listed, where it has several.
    fn canonical_move(&self, view: &C::View, mv: MoveOf<C>) -> MoveOf<C> {
        mv
    }

    /// Whether a word that is no turn may stand in a record as a foul.
    fn is_foul(&self, word: &str) -> bool {
        false
    }

    /// Ends the game and gives the reason, if its judge calls this illegal turn a forfeit.
    fn play_foul(&self, game: &mut C, word: &str) -> Option<String> {
        None
    }
}

/// A game that has nothing but its notation.
pub(crate) struct Plain;

impl<C: Contest> Formats<C> for Plain {}

/// A game as a record tells it. The tool checks its moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transcript<C> {
    /// Where it began.
    pub start: C,
    /// What was played, as words.
    pub moves: Vec<String>,
    /// The players' names by seat, if they are known.
    pub players: Vec<String>,
    /// The seats that forfeited at the end, for a fault that the moves don't show.
    pub offenders: Vec<usize>,
    /// What is known of a forfeit or a breakdown.
    pub reason: Option<String>,
    /// The seat that the record was written for, where several move at once.
    pub seat: Option<usize>,
}

impl<C> Transcript<C> {
    /// These moves from `start`, by unknown players.
    pub fn new(start: C, moves: Vec<String>) -> Self {
        Self { start, moves, players: Vec::new(), offenders: Vec::new(), reason: None, seat: None }
    }

    pub(crate) fn map<T>(self, convert: impl FnOnce(C) -> T) -> Transcript<T> {
        let Self { start, moves, players, offenders, reason, seat } = self;
        Transcript { start: convert(start), moves, players, offenders, reason, seat }
    }
}

/// A string's own text, or the JSON of anything else.
pub fn word_of(entry: &Value) -> String {
    entry.as_str().map_or_else(|| entry.to_string(), str::to_owned)
}
