//! The arguments of `solve`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, value_parser};
use tilewright_engine::{PlayerSpec, parse_duration};

use crate::threads;

/// Room for tens of thousands of boards.
pub(super) const FILE_LIMIT_BYTES: u64 = 16 << 20;

/// Solve positions of a game of two, or find high-scoring games for puzzle boards
///
/// For a game of two it finds the exact result of each line's position. A number after the position
/// is ignored. For a puzzle, the search sizes itself to the time and memory given. Ctrl-C prints
/// what has been found so far, and leaves out the rest.
#[derive(Args)]
#[command(group = ArgGroup::new("boards").required(true))]
pub struct Solve {
    /// The game
    pub game: String,
    /// Files of boards, or of positions one to a line; - is standard input
    #[arg(group = "boards", value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// A position, or a board with its rows joined by /
    #[arg(long, group = "boards", value_name = "TEXT")]
    pub(super) position: Option<String>,
    /// Solve this many random boards
    #[arg(long, group = "boards", value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub(super) random: Option<u16>,
    /// Seeds the random boards [default: 1]
    #[arg(long, value_name = "N", requires = "random")]
    pub(super) seed: Option<u64>,
    /// Moves to begin with, parted by spaces. They count in the score
    #[arg(long, value_name = "M M …", default_value = "", hide_default_value = true)]
    pub(super) moves: String,
    /// Search each board for this long [default: 1s for a puzzle, and otherwise no limit]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    pub(super) time: Option<Duration>,
    /// Search this many nodes of each board
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) nodes: Option<u64>,
    /// The most memory to use, in megabytes [default: 600 for a puzzle, and otherwise 256]
    #[arg(long, visible_alias = "hash", value_name = "MB")]
    pub(super) memory: Option<usize>,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    pub(super) threads: Option<usize>,
    /// Who solves a puzzle: a name with options, such as default:weights=my.toml
    #[arg(long, value_name = "SPEC")]
    pub(super) player: Option<PlayerSpec>,
    /// In a game of two, find only who wins
    #[arg(long)]
    pub(super) winner: bool,
    /// In a game of two, keep the table from one position to the next, as suits those of one game
    #[arg(long)]
    pub(super) warm: bool,
    /// Print one JSON object for each board
    #[arg(long)]
    pub(super) json: bool,
}
