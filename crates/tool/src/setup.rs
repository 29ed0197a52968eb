//! The options that say which rules a game has, and what it is dealt.

use clap::Args;
use tilewright_catalogue::any::Setup;

/// `--rules`.
#[derive(Args)]
pub struct RulesOption {
    /// Other rules than the usual ones: any-corner for Blokus, no-combo for Tetris2
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
}

impl RulesOption {
    /// These rules, with the usual deal.
    pub fn get(&self) -> Setup {
        Setup { rules: self.rules.clone(), first_piece: None }
    }
}

/// `--rules` and `--first-piece`.
#[derive(Args)]
pub struct SetupOptions {
    #[command(flatten)]
    rules: RulesOption,
    /// For Tetris2: the piece that both players begin with, 0 to 6 or one of LJSZTIO
    #[arg(long, value_name = "PIECE")]
    pub first_piece: Option<String>,
}

impl SetupOptions {
    /// These rules and this deal.
    pub fn get(&self) -> Setup {
        Setup { first_piece: self.first_piece.clone(), ..self.rules.get() }
    }
}
