//! What `analyse` and `solve` share: who searches, and for how long.

use std::time::Duration;

use anyhow::Result;
use tilewright::search::Limits;
use tilewright::{Budget, PlayerSpec};

use crate::threads;

/// How long to search when nothing sets a limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// `player`, overruled by the options that are given. It has all cores unless either says otherwise.
pub fn spec(
    player: &PlayerSpec,
    threads: Option<usize>,
    megabytes: Option<usize>,
) -> Result<PlayerSpec> {
    let mut spec = player.clone();
    spec.threads = Some(threads.or(spec.threads).unwrap_or_else(threads::all_cores));
    if let Some(megabytes) = megabytes {
        spec.set("hash", &megabytes.to_string())?;
    }
    Ok(spec)
}

/// The limits of `player`, overruled by those that are `given`.
pub fn limits(player: &PlayerSpec, given: Budget) -> Limits {
    player.budget.overruled_by(given).or(Budget::new().time(DEFAULT_TIME)).limits()
}
