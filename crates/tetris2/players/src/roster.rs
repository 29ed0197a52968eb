//! The built-in Tetris2 players.

use super::player::TwoBoardPlayer;
use super::terms::hand_set_weights;
use super::{BoardTerms, Colour, Position, Sequential, Turn};
use crate::handicap::Handicap;
use crate::player::Built;
use crate::search::{Limits, SearcherBuilder};
use crate::{Bench, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, Terms, Weights};

/// Levels 1 to 9. They are not set by time, so that a level is the same on every machine.
const LEVELS: [Handicap; 9] = [
    Handicap::one_ply(20),
    Handicap::one_ply(5),
    Handicap::one_ply(0),
    Handicap::nodes(1_000),
    Handicap::nodes(4_000),
    Handicap::nodes(16_000),
    Handicap::nodes(64_000),
    Handicap::nodes(250_000),
    Handicap::nodes(1_000_000),
];

/// Enough for a second, and quick to set up for a bot that is started afresh each turn.
const MEGABYTES: usize = 4;

/// The strongest Tetris2 player, on one thread with 4 MB.
///
/// # Panics
///
/// If there is no memory for it.
pub fn bot() -> Box<dyn Player<Sequential>> {
    Sequential::player(&PlayerSpec::named("default"), &mut drop).expect("4 MB of memory are free")
}

/// A player with these weights of the [`BoardTerms`].
///
/// # Errors
///
/// The weights are a learned table, or the search cannot be set up.
pub fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Sequential> {
    if weights.table.is_some() {
        return Err(PlayerError::UnwantedTable);
    }
    Ok(Box::new(TwoBoardPlayer::new(weights, search)?))
}

/// The weights of the player `default` or `greedy`.
pub fn built_in_weights(player: &str) -> Option<Weights> {
    let text = include_str!("../../weights/tetris2-default.toml");
    match player {
        "default" => Some(Weights::built_in(text, &[], &BoardTerms.names())),
        "greedy" => Some(hand_set_weights()),
        _ => None,
    }
}

/// Three positions of a game between two `greedy` players, as Red sees them.
///
/// # Panics
///
/// If there is no memory for a player.
pub fn bench_positions() -> Vec<Sequential> {
    let mut greedy = Sequential::player(&PlayerSpec::named("greedy"), &mut drop).expect("memory");
    let next = |&position: &Position| {
        let mut action =
            |colour| greedy.choose(&Sequential::led_by(position, colour), &Limits::new());
        let (red, blue) =
            (action(Colour::Red).ok()?.best_move, action(Colour::Blue).ok()?.best_move);
        let mut next = position;
        next.play_unchecked(Turn { red, blue });
        Some(next)
    };
    let game = std::iter::successors(Some(Position::default()), next);
    game.skip(4).step_by(8).take(3).map(Sequential::from).collect()
}

impl Roster for Sequential {
    const PLAYERS: &'static [&'static str] = &["default", "greedy", "random"];

    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<Sequential> {
        let seed = spec.seed.unwrap_or_default();
        let player = match (spec.name.as_str(), &spec.weights) {
            ("default", _) => {
                let weights = spec.weights_or(built_in_weights, &BoardTerms.names(), warn)?;
                weighted_player(&weights, spec.search(MEGABYTES))?
            }
            ("greedy", None) => {
                Handicap::one_ply(0).on(weighted_player(&hand_set_weights(), spec.search(0))?, seed)
            }
            ("random", None) => Box::new(RandomPlayer::new(seed)),
            _ => return Err(PlayerError::refusing(spec, Self::PLAYERS)),
        };
        Ok(Handicap::apply(&LEVELS, spec, player))
    }

    fn bench() -> Bench {
        Bench::default().and(&mut *bot(), &bench_positions(), 9)
    }
}
