//! What the tool needs of a game.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use tilewright_arena::MatchRecord;
use tilewright_catalogue::{AnyGame, Listed, Record, erase};

use crate::commands::{Engine, Protocol};
use crate::records::Source;
use crate::start::BareBoard;

/// A form in which a game's own community keeps records.
#[derive(Clone, Copy)]
pub struct Export {
    /// The end of its files' names.
    pub extension: &'static str,
    /// Gives a file's text.
    pub write: fn(&MatchRecord) -> Result<String>,
}

/// A game's own protocols and files.
///
/// Methods that read text are called on the start that the options describe.
pub trait ToolGame: Listed {
    /// The protocols that `engine` speaks. The usual one is first.
    const PROTOCOLS: &'static [Protocol];

    /// The option that says how a game began, if a record can't be read without knowing.
    const START_OPTION: Option<&'static str> = None;

    /// The form in which `match` also writes each game.
    const EXPORT: Option<Export> = None;

    /// The game, for code that doesn't depend on its type.
    fn any() -> &'static dyn AnyGame {
        erase(Self::default()).game()
    }

    /// Serves a player from this start, over one of the [`PROTOCOLS`](Self::PROTOCOLS).
    fn serve(self, engine: Engine) -> Result<()>;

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
}
