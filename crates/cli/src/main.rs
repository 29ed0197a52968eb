//! The `tilewright` tool: arguments and printing over the library.

mod arena;
mod commands;
mod games;
mod interrupt;
mod output;
mod records;
mod searching;
mod setup;
mod start;
mod threads;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tilewright::VectorPath;

/// The exit status for bad input, which clap uses too.
const BAD_INPUT: u8 = 2;

/// Search, analyse and tune players for tile games.
#[derive(Parser)]
#[command(
    name = "tilewright",
    version,
    after_help = "\
Example:
  tilewright analyse tetress --moves \"6-3,7-2,7-3,7-4 2-7,2-8,3-7,3-8\" --time 2s"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    VectorPath::from_env()?;
    cli.command.run()
}
