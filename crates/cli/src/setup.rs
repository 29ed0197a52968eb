//! The options that say which rules a game has, and what it is dealt.

use anyhow::{Context, Result, bail};
use clap::Args;
use tilewright::Notation;

use crate::games::{State, ToolGame};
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
    pub fn start<G: ToolGame>(&self) -> Result<G> {
        self.index(G::View::NAME, G::RULES).map(G::under_rules)
    }

    fn index(&self, game: &str, known: &[&str]) -> Result<usize> {
        let Some(name) = &self.rules else { return Ok(0) };
        match known.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(index),
            None if known.is_empty() => bail!("--rules: {game} has only one set of rules"),
            None => bail!("--rules: {game} has {}, not {name:?}", known.join(" and ")),
        }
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
    pub fn start<G: ToolGame>(&self) -> Result<G> {
        self.dealt(self.rules.start()?)
    }

    /// The same start under each other set of rules, by name, unless the options name one.
    pub fn alternatives<G: ToolGame>(&self) -> impl Iterator<Item = (&'static str, G)> {
        let others = G::RULES.iter().enumerate().skip(1).filter(|_| self.rules.rules.is_none());
        others.filter_map(|(index, &name)| Some((name, self.dealt(G::under_rules(index)).ok()?)))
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

    fn dealt<G: ToolGame>(&self, start: G) -> Result<G> {
        match &self.first_piece {
            Some(piece) => start.with_first_piece(piece).context("--first-piece"),
            None => Ok(start),
        }
    }
}
