//! `tilewright completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;

/// Print a script that completes the tool's arguments in a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(tilewright completions bash)
  tilewright completions fish > ~/.config/fish/completions/tilewright.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    /// Prints the script.
    pub fn run(&self) -> Result<()> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tilewright", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
