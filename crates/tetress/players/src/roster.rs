//! The built-in Tetress players.

use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{
    Bench, Handicap, Player, PlayerResult, PlayerSpec, Players, Program, Roster, Terms, Weights,
};

use crate::{LearnedEvaluator, MobilityEvaluator, MobilityTerms, PlainEvaluator, Position};

const LEVELS: [Handicap; 9] = [
    Handicap::one_ply().blundering(40),
    Handicap::one_ply().blundering(12),
    Handicap::one_ply(),
    Handicap::nodes(600),
    Handicap::nodes(1_500),
    Handicap::nodes(4_000),
    Handicap::nodes(12_000),
    Handicap::nodes(40_000),
    Handicap::nodes(160_000),
];

/// The home of the game's [`Roster`].
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn;

impl Roster<BuiltIn> for Position {
    fn players() -> Players<Self> {
        let names = MobilityTerms.names();
        Players::new()
            .with_books()
            .with_weights("default", names.clone(), || Ok(LearnedEvaluator::weights()), default)
            .with_weights("mobility", names, || Ok(MobilityEvaluator::weights()), mobility)
            .with("plain", plain)
            .with("greedy", |search| {
                Ok(Handicap::one_ply().apply(plain(search.table_megabytes(0))?))
            })
            .levels(LEVELS)
            .program(Program::TILEWRIGHT)
    }
}

/// Until it has a table, it plays by the terms of `mobility`.
pub(crate) fn default(weights: &Weights, search: SearcherBuilder) -> PlayerResult<Position> {
    if weights.table.is_none() {
        return mobility(weights, search);
    }
    Ok(Box::new(weights.configure(search).build(LearnedEvaluator::new(weights)?)?))
}

fn mobility(weights: &Weights, search: SearcherBuilder) -> PlayerResult<Position> {
    weights.check_terms(&MobilityTerms.names())?;
    Ok(Box::new(weights.configure(search).build(MobilityEvaluator::new(weights))?))
}

fn plain(search: SearcherBuilder) -> PlayerResult<Position> {
    Ok(Box::new(search.build(PlainEvaluator::default())?))
}

/// The strongest Tetress player, on one thread with a table of 16 MB.
///
/// # Panics
///
/// If there is no memory for the table.
pub fn bot() -> Box<dyn Player<Position>> {
    named("default")
}

fn named(name: &str) -> Box<dyn Player<Position>> {
    Position::player(&PlayerSpec::named(name), &mut drop).expect("16 MB of memory are free")
}

/// Positions from real play: three each from the opening, the middle and late in the game.
#[expect(clippy::missing_panics_doc, reason = "a test reads the built-in file")]
pub fn bench_positions() -> Vec<Position> {
    let lines = include_str!("bench-positions.txt").lines();
    lines.map(|line| line.parse().expect("the file is valid")).collect()
}

/// Runs the game's fixed search.
pub fn bench() -> Bench {
    let (positions, mut bench) = (bench_positions(), Bench::default());
    for (name, depth) in [("default", 5), ("mobility", 4), ("plain", 4)] {
        bench = bench.and(&mut *named(name), &positions, depth);
    }
    bench
}
