//! The command-line tool, which the package installs as `tilewright`.

use std::ffi::OsString;

use pyo3::prelude::*;
use tilewright_tool::Tool;

/// Does what the arguments say, and gives the exit status.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let tool = || Tool::new("tilewright").version(env!("CARGO_PKG_VERSION")).built_in_games();
    py.detach(|| tool().run_with(arguments))
}
