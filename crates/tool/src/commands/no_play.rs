//! `tilewright play` in a program that is built without the server.

use std::ffi::OsString;

use anyhow::{Result, bail};
use clap::Args;

use crate::game_list::GameList;

/// Play on a page in your browser. This needs the feature `server` of tilewright-tool
#[derive(Args)]
pub struct Play {
    #[arg(hide = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Play {
    /// Says how to get the command.
    #[expect(clippy::unused_self, reason = "it stands in for the real command")]
    pub fn run(self, list: &GameList) -> Result<()> {
        bail!(
            "{} is built without the server that `play` needs. In Cargo.toml, add \"server\" to the \
             features of tilewright-tool, as in features = [\"server\"], and build again",
            list.program
        )
    }
}
