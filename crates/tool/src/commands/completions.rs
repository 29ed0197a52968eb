//! `tilewright completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::Tool;

/// Print a script that completes the tool's arguments in a shell
#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    /// Prints the script.
    pub fn run(&self, tool: &Tool) -> Result<()> {
        // The generator would panic on a closed pipe.
        let (mut script, mut command) = (Vec::new(), tool.command()?);
        let name = command.get_name().to_owned();
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
