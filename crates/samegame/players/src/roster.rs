//! The built-in `SameGame` players.

use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{
    Bench, Handicap, Player, PlayerError, PlayerResult, PlayerSpec, Players, Program, Roster,
    Searches, SplitMix, Weights,
};

use crate::evaluation::AnyNetwork;
use crate::planner::Planner;
use crate::solver::Solver;
use crate::{LearnedFeatures, Position};

const LEVELS: [Handicap; 9] = [
    Handicap::one_ply().blundering(50),
    Handicap::one_ply().blundering(15),
    Handicap::one_ply(),
    Handicap::nodes(10_000),
    Handicap::nodes(30_000),
    Handicap::nodes(100_000),
    Handicap::nodes(300_000),
    Handicap::nodes(1_000_000),
    Handicap::nodes(3_000_000),
];

/// The most that a search takes. It takes only what its time lets it use.
const MEGABYTES: usize = 600;

/// The home of the game's [`Roster`].
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn;

impl Roster<BuiltIn> for Position {
    fn players() -> Players<Self> {
        Players::new()
            .with_weights("default", Vec::new(), learned_weights, default)
            .searches("default", |_| Searches { selective: false, tree: false })
            .with("greedy", |search| {
                let player = default(&Weights::default(), search.table_megabytes(0))?;
                Ok(Handicap::one_ply().apply(player))
            })
            .levels(LEVELS)
            .megabytes(MEGABYTES)
            .program(Program::TILEWRIGHT)
    }
}

pub(crate) fn learned_weights() -> Result<Weights, PlayerError> {
    let text = include_str!("../weights/samegame-default.toml");
    Ok(Weights::embedded(text, include_bytes!("../weights/samegame-default.bin"), &[])?)
}

/// With no table, a board is worth its commonest colour.
pub(crate) fn default(weights: &Weights, search: SearcherBuilder) -> PlayerResult<Position> {
    let parameters = match &weights.table {
        Some(_) => weights.layers::<Position, LearnedFeatures>()?.network,
        None => Vec::new(),
    };
    let (memory, team) = search.build_beam()?;
    Ok(Box::new(Solver { planner: Planner::new(AnyNetwork::new(&parameters)), memory, team }))
}

/// The strongest `SameGame` player, on one thread with at most 600 MB.
#[expect(clippy::missing_panics_doc, reason = "one thread and the built-in weights cannot fail")]
pub fn bot() -> Box<dyn Player<Position>> {
    Position::player(&PlayerSpec::named("default"), &mut drop).expect("the weights are valid")
}

/// Three random boards of 15×15 tiles in five colours.
pub fn bench_positions() -> Vec<Position> {
    (1..=3).map(|seed| Position::random(15, 15, 5, &mut SplitMix::new(seed))).collect()
}

/// Runs the game's fixed search.
pub fn bench() -> Bench {
    Bench::default().and(&mut *bot(), &bench_positions(), 6)
}
