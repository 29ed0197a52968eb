//! What `analyse` and `solve` share: who searches.

use anyhow::{Context, Result, ensure};
use tilewright_catalogue::any::{AnyGame, Engine};
use tilewright_engine::PlayerSpec;

use crate::{output, threads};

/// `spec`, overruled by the options that are given. A player has all cores unless either says
/// otherwise. `memory` is an option's name, and its value in megabytes.
pub fn engine(
    game: &dyn AnyGame,
    spec: &PlayerSpec,
    threads: Option<usize>,
    (option, megabytes): (&'static str, Option<usize>),
) -> Result<Engine> {
    let mut spec = spec.clone();
    if spec.is_program() {
        ensure!(
            threads.or(megabytes).is_none(),
            "give a program its threads and memory in its spec, as in cmd[threads=2,hash=64]:COMMAND"
        );
    } else {
        spec.threads = Some(threads.or(spec.threads).unwrap_or_else(threads::all_cores));
        megabytes.map_or(Ok(()), |size| spec.set("hash", &size.to_string())).context(option)?;
    }
    Engine::new(game, &spec, &mut output::warn).context("--player")
}
