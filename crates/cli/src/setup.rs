//! The options that say which rules a game has, and what it is dealt.

use anyhow::{Context, Result};
use clap::Args;
use tilewright_catalogue::{AnyGame, State};

use crate::output;

/// `--rules`.
#[derive(Args)]
pub struct RulesOption {
    /// Other rules than the usual ones: any-corner for Blokus, no-combo for Tetris2
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
}

impl RulesOption {
    /// The usual start under these rules.
    pub fn start(&self, game: &dyn AnyGame) -> Result<Box<dyn State>> {
        game.start(self.rules.as_deref()).context("--rules")
    }
}

/// `--rules` and `--first-piece`.
#[derive(Args)]
pub struct Setup {
    #[command(flatten)]
    rules: RulesOption,
    /// For Tetris2: the piece that both players begin with, 0 to 6 or one of LJSZTIO
    #[arg(long, value_name = "PIECE")]
    first_piece: Option<String>,
}

impl Setup {
    /// The start that the options describe.
    pub fn start(&self, game: &dyn AnyGame) -> Result<Box<dyn State>> {
        self.dealt(self.rules.start(game)?)
    }

    /// The same start under each other set of rules, unless the options name one.
    pub fn alternatives(&self, game: &dyn AnyGame) -> impl Iterator<Item = Box<dyn State>> {
        let others = game.rules().iter().skip(1).filter(|_| self.rules.rules.is_none());
        others.filter_map(|name| self.dealt(game.start(Some(name)).ok()?).ok())
    }

    /// Whether the options say what is dealt.
    pub fn names_start(&self) -> bool {
        self.first_piece.is_some()
    }

    /// Warns if a record or a position has brought other rules than the options name.
    pub fn warn_if_overruled(&self, state: &dyn State) {
        if let Some((asked, kept)) = self.rules.rules.as_ref().zip(state.rules())
            && !asked.eq_ignore_ascii_case(kept)
        {
            output::warn(format_args!("the game keeps its own rules, {kept}, despite --rules"));
        }
    }

    fn dealt(&self, start: Box<dyn State>) -> Result<Box<dyn State>> {
        match &self.first_piece {
            Some(piece) => start.with_first_piece(piece).context("--first-piece"),
            None => Ok(start),
        }
    }
}
