//! How much a file of records may hold.

use anyhow::{Result, ensure};

use crate::any::Record;

/// The largest file of records: some hundred thousand games.
pub const FILE_BYTES: u64 = 256 << 20;

pub const GAME_BYTES: usize = 1 << 20;
const MOST_GAMES: usize = 1_000_000;

pub fn add_game(records: &mut Vec<Record>, record: Record) -> Result<()> {
    ensure!(records.len() < MOST_GAMES, "there are more than a million games");
    records.push(record);
    Ok(())
}
