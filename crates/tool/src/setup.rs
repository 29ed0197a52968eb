//! The options that say which rules a game has, and what it is dealt.

use clap::Args;
use tilewright_catalogue::any::Setup;

use crate::flags::DealFlags;

/// `--rules`, whose help lists those of the program's games.
#[derive(Args)]
pub struct RulesOption {
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
}

impl RulesOption {
    /// These rules, with the default deal.
    pub fn get(&self) -> Setup {
        Setup { rules: self.rules.clone(), ..Setup::default() }
    }
}

/// `--rules` and the games' own flags for the deal.
#[derive(Args)]
pub struct SetupOptions {
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    deal: DealFlags,
}

impl SetupOptions {
    /// Whether they say what is dealt.
    pub fn has_deal(&self) -> bool {
        !self.deal.0.is_empty()
    }

    /// These rules and this deal.
    pub fn get(&self) -> Setup {
        Setup { deal: self.deal.0.clone(), ..self.rules.get() }
    }
}
