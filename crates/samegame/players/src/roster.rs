//! The built-in `SameGame` players.

use super::evaluation::AnyNetwork;
use super::planner::Planner;
use super::solver::Solver;
use super::{LearnedFeatures, Position};
use crate::handicap::Handicap;
use crate::player::Built;
use crate::search::SearcherBuilder;
use crate::{Bench, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, SplitMix, Weights};

/// Levels 1 to 9. They are not set by time, so that a level is the same on every machine.
const LEVELS: [Handicap; 9] = [
    Handicap::one_ply(50),
    Handicap::one_ply(15),
    Handicap::one_ply(0),
    Handicap::nodes(10_000),
    Handicap::nodes(30_000),
    Handicap::nodes(100_000),
    Handicap::nodes(300_000),
    Handicap::nodes(1_000_000),
    Handicap::nodes(3_000_000),
];

/// The most that a search takes. It takes only what its time lets it use.
const MEGABYTES: usize = 600;

/// The strongest `SameGame` player, on one thread with at most 600 MB.
#[expect(clippy::missing_panics_doc, reason = "one thread and the built-in weights cannot fail")]
pub fn bot() -> Box<dyn Player<Position>> {
    Position::player(&PlayerSpec::named("default"), &mut drop).expect("the weights are valid")
}

/// A player with this learned table. With none, a board is worth its commonest colour.
///
/// # Errors
///
/// The table is for another game, or the threads cannot be had.
pub fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Position> {
    let parameters = match &weights.table {
        Some(_) => weights.sections::<Position, LearnedFeatures>()?[0],
        None => &[],
    };
    let (memory, team) = search.build_beam()?;
    Ok(Box::new(Solver { planner: Planner::new(AnyNetwork::new(parameters)), memory, team }))
}

/// The weights of the player `default` or `greedy`.
pub fn built_in_weights(player: &str) -> Option<Weights> {
    let text = include_str!("../../weights/samegame-default.toml");
    let table = include_bytes!("../../weights/samegame-default.bin");
    match player {
        "default" => Some(Weights::built_in(text, table, &[])),
        "greedy" => Some(Weights::default()),
        _ => None,
    }
}

/// Three random boards of 15×15 tiles in five colours.
pub fn bench_positions() -> Vec<Position> {
    (1..=3).map(|seed| Position::random(15, 15, 5, &mut SplitMix::new(seed))).collect()
}

impl Roster for Position {
    const PLAYERS: &'static [&'static str] = &["default", "greedy", "random"];

    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<Position> {
        let seed = spec.seed.unwrap_or_default();
        let player = match (spec.name.as_str(), &spec.weights) {
            ("default", _) => {
                let weights = spec.weights_or(built_in_weights, &[], warn)?;
                weighted_player(&weights, spec.search(MEGABYTES))?
            }
            ("greedy", None) => {
                Handicap::one_ply(0).on(weighted_player(&Weights::default(), spec.search(0))?, seed)
            }
            ("random", None) => Box::new(RandomPlayer::new(seed)),
            _ => return Err(PlayerError::refusing(spec, Self::PLAYERS)),
        };
        Ok(Handicap::apply(&LEVELS, spec, player))
    }

    fn bench() -> Bench {
        Bench::default().and(&mut *bot(), &bench_positions(), 6)
    }
}
