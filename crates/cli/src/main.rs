//! The `tilewright` tool, with the built-in games.

use std::process::ExitCode;

fn main() -> ExitCode {
    tilewright_tool::Tool::new("tilewright")
        .version(env!("CARGO_PKG_VERSION"))
        .built_in_games()
        .run()
}
