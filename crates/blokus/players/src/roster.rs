//! The built-in Blokus players.

use super::compiled::routines;
use super::evaluation::Evaluation;
use super::hybrid::HybridPlayer;
use super::terms::plain_weights;
use super::variety::VariedPlayer;
use super::{Classic, ClassicTwo, Duo, MobilityTerms, Position, Variant, alpha_beta};
use crate::handicap::Handicap;
use crate::player::Built;
use crate::search::{Limits, SearcherBuilder};
use crate::{Bench, Game, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, Terms, Weights};

/// Levels 1 to 9. They are not set by time, so that a level is the same on every machine.
const LEVELS: [Handicap; 9] = [
    Handicap::nodes(1).blundering(50),
    Handicap::nodes(1).blundering(15),
    Handicap::nodes(1),
    Handicap::nodes(60),
    Handicap::nodes(300),
    Handicap::nodes(1_500),
    Handicap::nodes(7_000),
    Handicap::nodes(30_000),
    Handicap::nodes(150_000),
];

/// For the tree and the tables together.
const MEGABYTES: usize = 96;

/// A [`Variant`] with the search that suits it.
#[doc(alias = "SearchableVariant")]
pub trait Played: Variant {
    /// A player with these weights: learned if they have a table, and otherwise by their
    /// [`MobilityTerms`].
    ///
    /// # Errors
    ///
    /// The table is for another board, or the search cannot be set up.
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Position<Self>>;

    /// The fixed reference, where the game has one.
    #[doc(hidden)]
    fn plain_player(_search: SearcherBuilder) -> Option<Built<Position<Self>>> {
        None
    }
}

impl Played for Duo {
    fn plain_player(search: SearcherBuilder) -> Option<Built<Position<Self>>> {
        Some(search.build(alpha_beta::plain).map(|plain| Box::new(plain) as _).map_err(Into::into))
    }

    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Position<Self>> {
        Ok(Box::new(HybridPlayer::new(weights, search)?))
    }
}

impl Played for ClassicTwo {
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Position<Self>> {
        Ok(Box::new(HybridPlayer::new(weights, search)?))
    }
}

impl Played for Classic {
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Position<Self>> {
        Ok(Box::new(weights.configure(search).build_tree(Evaluation::new(weights)?)?))
    }
}

/// The strongest Blokus player, on one thread with 96 MB.
///
/// # Panics
///
/// If there is no memory for it.
pub fn bot<V: Played>() -> Box<dyn Player<Position<V>>> {
    Position::player(&PlayerSpec::named("default"), &mut drop).expect("96 MB of memory are free")
}

// As statics, they are in a program once, however many crates ask for them.
static DUO: &[u8] = include_bytes!("../../weights/blokus-duo-default.bin");
static TWO: &[u8] = include_bytes!("../../weights/blokus-two-default.bin");
static FOUR: &[u8] = include_bytes!("../../weights/blokus-default.bin");

/// The weights of the player `default`, `mobility` or `plain`.
pub fn built_in_weights<V: Variant>(player: &str) -> Option<Weights> {
    let names = Terms::<Position<V>>::names(&MobilityTerms);
    let (text, table): (_, &[u8]) = match (player, V::SIZE == Duo::SIZE) {
        ("default", true) => (include_str!("../../weights/blokus-duo-default.toml"), DUO),
        ("default", false) if V::SIDES.len() == 2 => {
            (include_str!("../../weights/blokus-two-default.toml"), TWO)
        }
        ("default", false) => (include_str!("../../weights/blokus-default.toml"), FOUR),
        ("mobility", true) => (include_str!("../../weights/blokus-duo-mobility.toml"), &[]),
        ("mobility", false) => (include_str!("../../weights/blokus-mobility.toml"), &[]),
        ("plain", _) => return Some(plain_weights()),
        _ => return None,
    };
    Some(Weights::built_in(text, table, &names))
}

/// Four positions, from the opening to the ending, of a game between two `greedy` players.
pub fn bench_positions<V: Variant>() -> Vec<Position<V>> {
    let mut greedy = (routines().greedy)();
    let next = |position: &Position<V>| {
        Some(position.after(greedy.choose(position, &Limits::new()).ok()?.best_move))
    };
    let round = V::COLOURS.len();
    let game = std::iter::successors(Some(Position::default()), next);
    game.skip(2 * round).step_by(4 * round).take(4).collect()
}

impl<V: Played> Roster for Position<V> {
    const PLAYERS: &'static [&'static str] = if V::SIZE == Duo::SIZE {
        &["default", "mobility", "plain", "greedy", "random"]
    } else {
        &["default", "mobility", "greedy", "random"]
    };

    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<Self> {
        let refusal = || PlayerError::refusing(spec, Self::PLAYERS);
        let player = match (spec.name.as_str(), &spec.weights) {
            ("default" | "mobility", _) => {
                let names = Terms::<Self>::names(&MobilityTerms);
                let weights = spec.weights_or(built_in_weights::<V>, &names, warn)?;
                let player = V::weighted_player(&weights, spec.search(MEGABYTES))?;
                match spec.seed {
                    Some(seed) => Box::new(VariedPlayer::new(player, seed)),
                    None => player,
                }
            }
            ("plain", None) => V::plain_player(spec.search(MEGABYTES)).ok_or_else(refusal)??,
            ("greedy", None) => (routines().greedy)(),
            ("random", None) => Box::new(RandomPlayer::new(spec.seed.unwrap_or_default())),
            _ => return Err(refusal()),
        };
        Ok(Handicap::apply(&LEVELS, spec, player))
    }

    fn bench() -> Bench {
        let depth = if V::SIZE == Duo::SIZE { 10 } else { 9 };
        Bench::default().and(&mut *bot::<V>(), &bench_positions(), depth)
    }
}
