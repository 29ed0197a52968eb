//! The built-in Tetress players.

use super::{LearnedEvaluator, MobilityEvaluator, MobilityTerms, PlainEvaluator, Position};
use crate::search::{Limits, SearcherBuilder};
use crate::{Bench, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, Terms, Weights};

/// Positions from real play: three each from the opening, the middle and late in the game.
#[expect(clippy::missing_panics_doc, reason = "a test reads the built-in file")]
pub fn bench_positions() -> Vec<Position> {
    let lines = include_str!("bench-positions.txt").lines();
    lines.map(|line| line.parse().expect("the file is valid")).collect()
}

/// The strongest Tetress player, on one thread with a table of 16 MB.
///
/// # Panics
///
/// If there is no memory for the table.
pub fn bot() -> Box<dyn Player<Position>> {
    built_in("default")
}

/// The weights of the player `default`, `mobility` or `plain`.
pub fn built_in_weights(player: &str) -> Option<Weights> {
    match player {
        "default" | "mobility" => Some(MobilityEvaluator::default_weights()),
        "plain" => Some(PlainEvaluator::weights()),
        _ => None,
    }
}

/// A selective searcher with these weights: learned if they have a table, and otherwise by their
/// [`MobilityTerms`].
///
/// # Errors
///
/// The table is not for Tetress, or the search cannot be set up.
pub fn weighted_player(
    weights: &Weights,
    search: SearcherBuilder,
) -> Result<Box<dyn Player<Position>>, PlayerError> {
    let search = search.selectivity(weights.selectivity.clone());
    Ok(match weights.table {
        Some(_) => Box::new(search.build(LearnedEvaluator::new(weights)?)?),
        None => Box::new(search.build(MobilityEvaluator::new(weights))?),
    })
}

fn built_in(name: &str) -> Box<dyn Player<Position>> {
    Position::player(&PlayerSpec::named(name), &mut |_| {}).expect("16 MB of memory are free")
}

impl Roster for Position {
    const PLAYERS: &'static [&'static str] = &["default", "mobility", "plain", "greedy", "random"];

    fn player(
        spec: &PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Box<dyn Player<Self>>, PlayerError> {
        let name = spec.name.as_str();
        if spec.weights.is_some() && matches!(name, "plain" | "greedy" | "random") {
            return Err(PlayerError::UnusedOption { name: name.to_owned(), option: "weights" });
        }
        let search = SearcherBuilder::new().threads(spec.threads.unwrap_or(1));
        let search = spec.hash.into_iter().fold(search, SearcherBuilder::table_megabytes);
        Ok(match name {
            "default" | "mobility" => {
                let weights = match &spec.weights {
                    Some(path) => Weights::load(path, &MobilityTerms.names(), warn)?,
                    None => MobilityEvaluator::default_weights(),
                };
                weighted_player(&weights, search)?
            }
            "plain" => Box::new(search.build(PlainEvaluator::default())?),
            "greedy" => {
                let search = SearcherBuilder::new().table_megabytes(0);
                Box::new(OnePly(search.build(PlainEvaluator::default())?))
            }
            "random" => Box::new(RandomPlayer::new(spec.seed.unwrap_or_default())),
            _ => return Err(PlayerError::Unknown { name: name.to_owned(), known: Self::PLAYERS }),
        })
    }

    fn bench() -> Bench {
        let positions = bench_positions();
        Bench::default().and(&mut *built_in("default"), &positions, 5).and(
            &mut *built_in("plain"),
            &positions,
            4,
        )
    }
}

struct OnePly<P>(P);

impl<P: Player<Position>> Player<Position> for OnePly<P> {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&crate::search::Report<super::Move>),
    ) -> Result<crate::search::Report<super::Move>, crate::search::GameOver> {
        self.0.think(position, &limits.clone().depth(1), progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }
}
