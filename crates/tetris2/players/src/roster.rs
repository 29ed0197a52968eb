//! The built-in Tetris2 players.

use tilewright_engine::search::{Limits, SearcherBuilder};
use tilewright_engine::{
    Bench, Handicap, Player, PlayerError, PlayerResult, PlayerSpec, Players, Program, Roster,
    Searches, Terms, Weights,
};

use crate::player::TwoBoardPlayer;
use crate::terms::hand_set_weights;
use crate::{BoardTerms, Colour, Position, Sequential, Turn};

const LEVELS: [Handicap; 9] = [
    Handicap::one_ply().blundering(20),
    Handicap::one_ply().blundering(5),
    Handicap::one_ply(),
    Handicap::nodes(1_000),
    Handicap::nodes(4_000),
    Handicap::nodes(16_000),
    Handicap::nodes(64_000),
    Handicap::nodes(250_000),
    Handicap::nodes(1_000_000),
];

/// Enough for a second, and quick to set up for a bot that is started afresh each turn.
const MEGABYTES: usize = 4;

/// The home of the game's [`Roster`].
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn;

impl Roster<BuiltIn> for Sequential {
    fn players() -> Players<Self> {
        Players::new()
            .with_weights("default", BoardTerms.names(), tuned_weights, default)
            .searches("default", |_| Searches { selective: false, tree: false })
            .with("greedy", |search| {
                let player = default(&hand_set_weights(), search.table_megabytes(0))?;
                Ok(Handicap::one_ply().apply(player))
            })
            .levels(LEVELS)
            .megabytes(MEGABYTES)
            .program(Program::TILEWRIGHT)
    }
}

pub(crate) fn tuned_weights() -> Result<Weights, PlayerError> {
    let text = include_str!("../weights/tetris2-default.toml");
    Ok(Weights::embedded(text, &[], &BoardTerms.names())?)
}

pub(crate) fn default(weights: &Weights, search: SearcherBuilder) -> PlayerResult<Sequential> {
    weights.check_terms(&BoardTerms.names())?;
    Ok(Box::new(TwoBoardPlayer::new(weights, search)?))
}

/// The strongest Tetris2 player, on one thread with 4 MB.
///
/// # Panics
///
/// If there is no memory for it.
pub fn bot() -> Box<dyn Player<Sequential>> {
    Sequential::player(&PlayerSpec::named("default"), &mut drop).expect("4 MB of memory are free")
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

/// Runs the game's fixed search.
pub fn bench() -> Bench {
    Bench::default().and(&mut *bot(), &bench_positions(), 9)
}
