//! The built-in Tetress players.

use super::{LearnedEvaluator, MobilityEvaluator, MobilityTerms, PlainEvaluator, Position};
use crate::handicap::Handicap;
use crate::search::SearcherBuilder;
use crate::{Bench, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, Terms, Weights};

/// Levels 1 to 9. They are not set by time, so that a level is the same on every machine.
const LEVELS: [Handicap; 9] = [
    Handicap::one_ply(40),
    Handicap::one_ply(12),
    Handicap::one_ply(0),
    Handicap::nodes(600),
    Handicap::nodes(1_500),
    Handicap::nodes(4_000),
    Handicap::nodes(12_000),
    Handicap::nodes(40_000),
    Handicap::nodes(160_000),
];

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

fn built_in(name: &str) -> Box<dyn Player<Position>> {
    Position::player(&PlayerSpec::named(name), &mut drop).expect("16 MB of memory are free")
}

/// The weights of the player `default`, `mobility` or `plain`.
pub fn built_in_weights(player: &str) -> Option<Weights> {
    match player {
        "default" => Some(LearnedEvaluator::default_weights()),
        "mobility" => Some(MobilityEvaluator::default_weights()),
        "plain" => Some(PlainEvaluator::weights()),
        _ => None,
    }
}

/// A selective searcher with these weights: learned if they have a table, and otherwise by their
/// [`MobilityTerms`].
///
/// # Errors
///
/// The table or a term is not for Tetress, or the search cannot be set up.
pub fn weighted_player(
    weights: &Weights,
    search: SearcherBuilder,
) -> Result<Box<dyn Player<Position>>, PlayerError> {
    let search = search.selectivity(weights.selectivity.clone());
    if weights.table.is_some() {
        return Ok(Box::new(search.build(LearnedEvaluator::new(weights)?)?));
    }
    weights.check_terms(&MobilityTerms.names())?;
    Ok(Box::new(search.build(MobilityEvaluator::new(weights))?))
}

impl Roster for Position {
    const PLAYERS: &'static [&'static str] = &["default", "mobility", "plain", "greedy", "random"];

    fn player(
        spec: &PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Box<dyn Player<Self>>, PlayerError> {
        let seed = spec.seed.unwrap_or_default();
        let search = spec.search(16);
        let player: Box<dyn Player<Self>> = match (spec.name.as_str(), &spec.weights) {
            ("default" | "mobility", _) => weighted_player(
                &spec.weights_or(built_in_weights, &MobilityTerms.names(), warn)?,
                search,
            )?,
            ("plain", None) => Box::new(search.build(PlainEvaluator::default())?),
            ("greedy", None) => {
                let searcher = search.table_megabytes(0).build(PlainEvaluator::default())?;
                Handicap::one_ply(0).on(Box::new(searcher), seed)
            }
            ("random", None) => Box::new(RandomPlayer::new(seed)),
            _ => return Err(PlayerError::refusing(spec, Self::PLAYERS)),
        };
        Ok(Handicap::apply(&LEVELS, spec, player))
    }

    fn bench() -> Bench {
        let positions = bench_positions();
        let searches = [("default", 5), ("mobility", 4), ("plain", 4)];
        searches.into_iter().fold(Bench::default(), |bench, (name, depth)| {
            bench.and(&mut *built_in(name), &positions, depth)
        })
    }
}
