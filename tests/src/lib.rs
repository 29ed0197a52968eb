//! What the test suites of all games share.
//!
//! A game's suite runs a [`Suite`] on its start, and [`perft_file::check`] on its reference counts.

pub mod perft_file;
pub mod players;
mod pot;

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, iter};

pub use pot::Pot;
#[cfg(feature = "proptest")]
use proptest::test_runner::{Config, RngSeed};
pub use tilewright::conformance::Suite;
use tilewright::{Game, SplitMix};

/// Every position of a game of random moves, from `start` to its end.
pub fn random_game<G: Game>(start: G, seed: u64) -> impl Iterator<Item = G> {
    let mut random = SplitMix::new(seed);
    iter::successors(Some(start), move |position| {
        let moves = position.move_list();
        moves.get(random.below(moves.len())).map(|&mv| position.after(mv))
    })
}

/// Checks the message of an error.
///
/// # Panics
///
/// If it lacks the expected words.
#[track_caller]
pub fn assert_says(error: &impl ToString, expected: &str) {
    let message = error.to_string();
    assert!(message.contains(expected), "{message:?} doesn't say {expected:?}");
}

/// Settings under which proptest tries the same cases on every run.
#[cfg(feature = "proptest")]
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2024), failure_persistence: None, ..Config::default() }
}

/// A path in the folder of full reference data that `TILEWRIGHT_SHARED` names. Without that
/// variable, it reports the calling test as skipped.
///
/// # Panics
///
/// If the folder is named but lacks the path.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let Some(folder) = env::var_os("TILEWRIGHT_SHARED").filter(|folder| !folder.is_empty()) else {
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(io::stderr(), "skipped: {relative} needs TILEWRIGHT_SHARED");
        return None;
    };
    let path = PathBuf::from(folder).join(relative);
    assert!(
        path.exists(),
        "{} is missing: TILEWRIGHT_SHARED must be an absolute path",
        path.display()
    );
    Some(path)
}

/// Runs the manual's Rust examples as doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/bots.md")]
#[doc = include_str!("../../docs/move-generation.md")]
#[doc = include_str!("../../docs/fitting.md")]
#[doc = include_str!("../../docs/review.md")]
#[doc = include_str!("../../docs/solving.md")]
#[doc = include_str!("../../docs/tuning.md")]
#[doc = include_str!("../../docs/adding-a-game.md")]
struct Manual;
