//! The built-in Blokus players.

use super::duellist::Duellist;
use super::judge::Judge;
use super::terms::plain_weights;
use super::{Classic, ClassicTwo, Duo, MobilityTerms, Move, Position, Variant, two_sided};
use crate::handicap::Handicap;
use crate::search::{GameOver, Limits, Report, Score, SearcherBuilder};
use crate::{Bench, Game, Player, PlayerError, PlayerSpec, RandomPlayer, Roster, Terms, Weights};

type Built<V> = Result<Box<dyn Player<Position<V>>>, PlayerError>;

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
pub trait Played: Variant {
    /// A player with these weights: learned if they have a table, and otherwise by their
    /// [`MobilityTerms`].
    ///
    /// # Errors
    ///
    /// The table is for another board, or the search cannot be set up.
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Self>;
}

impl Played for Duo {
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Self> {
        Ok(Box::new(Duellist::new(weights, search)?))
    }
}

impl Played for ClassicTwo {
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Self> {
        Ok(Box::new(Duellist::new(weights, search)?))
    }
}

impl Played for Classic {
    fn weighted_player(weights: &Weights, search: SearcherBuilder) -> Built<Self> {
        Ok(Box::new(search.build_tree(Judge::new(weights)?)?))
    }
}

/// The strongest Blokus player, on one thread with 96 MB.
///
/// # Panics
///
/// If there is no memory for it.
pub fn bot<V: Played>() -> Box<dyn Player<Position<V>>> {
    player(&PlayerSpec::named("default"), &[], &mut drop).expect("96 MB of memory are free")
}

/// The weights of the player `default`, `mobility` or `plain`.
pub fn built_in_weights<V: Variant>(player: &str) -> Option<Weights> {
    let names = Terms::<Position<V>>::names(&MobilityTerms);
    let (text, table): (_, &[u8]) = match (player, V::SIZE == Duo::SIZE) {
        ("default", true) => (
            include_str!("../../weights/blokus-duo-default.toml"),
            include_bytes!("../../weights/blokus-duo-default.bin"),
        ),
        ("default", false) => (
            include_str!("../../weights/blokus-default.toml"),
            include_bytes!("../../weights/blokus-default.bin"),
        ),
        ("mobility", true) => (include_str!("../../weights/blokus-duo-mobility.toml"), &[]),
        ("mobility", false) => (include_str!("../../weights/blokus-mobility.toml"), &[]),
        ("plain", _) => return Some(plain_weights()),
        _ => return None,
    };
    Some(Weights::built_in(text, table, &names))
}

/// Four positions, from the opening to the ending, of a game between two `greedy` players.
pub fn bench_positions<V: Variant>() -> Vec<Position<V>> {
    let mut greedy = Greedy::default();
    let next = |position: &Position<V>| {
        Some(position.after(greedy.choose(position, &Limits::new()).ok()?.best_move))
    };
    let round = V::COLOURS.len();
    let game = std::iter::successors(Some(Position::default()), next);
    game.skip(2 * round).step_by(4 * round).take(4).collect()
}

/// Plays the move after which the hand-set terms are best.
struct Greedy<V: Variant>(Judge<V>);

impl<V: Variant> Default for Greedy<V> {
    fn default() -> Self {
        Self(Judge::new(&plain_weights()).expect("terms suit every board"))
    }
}

impl<V: Variant> Player<Position<V>> for Greedy<V> {
    fn think(
        &mut self,
        position: &Position<V>,
        _: &Limits,
        progress: &mut dyn FnMut(&Report<Move<V>>),
    ) -> Result<Report<Move<V>>, GameOver> {
        let scored = position.move_list().into_iter().map(|mv| {
            let lead = self.0.lead(&position.after(mv), V::COLOURS.len() - 1);
            (Score::from_value((crate::learning::SCORE_PER_LOGIT * lead) as i32), mv)
        });
        let (score, mv) = scored.max().ok_or(GameOver)?;
        let report = Report::unsearched(mv, score);
        progress(&report);
        Ok(report)
    }

    fn new_game(&mut self, _seed: u64) {}
}

fn player<V: Played>(
    spec: &PlayerSpec,
    known: &'static [&str],
    warn: &mut dyn FnMut(String),
) -> Built<V> {
    let player = match (spec.name.as_str(), &spec.weights) {
        (name @ ("default" | "mobility"), path) => {
            let weights = match path {
                Some(path) => {
                    Weights::load(path, &Terms::<Position<V>>::names(&MobilityTerms), warn)?
                }
                None => built_in_weights::<V>(name).unwrap_or_default(),
            };
            V::weighted_player(&weights, spec.search(MEGABYTES))?
        }
        ("greedy", None) => Box::new(Greedy::default()),
        ("random", None) => Box::new(RandomPlayer::new(spec.seed.unwrap_or_default())),
        _ => return Err(PlayerError::refusing(spec, known)),
    };
    Ok(Handicap::apply(&LEVELS, spec, player))
}

fn bench<V: Played>(depth: u32) -> Bench {
    Bench::default().and(&mut *bot::<V>(), &bench_positions(), depth)
}

impl Roster for Position<Duo> {
    const PLAYERS: &'static [&'static str] = &["default", "mobility", "plain", "greedy", "random"];

    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<Duo> {
        if spec.name == "plain" && spec.weights.is_none() {
            let searcher = spec.search(MEGABYTES).build(two_sided::plain)?;
            return Ok(Handicap::apply(&LEVELS, spec, Box::new(searcher)));
        }
        player(spec, Self::PLAYERS, warn)
    }

    fn bench() -> Bench {
        bench::<Duo>(10)
    }
}

impl Roster for Position<ClassicTwo> {
    const PLAYERS: &'static [&'static str] = &["default", "mobility", "greedy", "random"];

    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<ClassicTwo> {
        player(spec, Self::PLAYERS, warn)
    }

    fn bench() -> Bench {
        bench::<ClassicTwo>(9)
    }
}

impl Roster for Position<Classic> {
    const PLAYERS: &'static [&'static str] = Position::<ClassicTwo>::PLAYERS;

    fn player(spec: &PlayerSpec, warn: &mut dyn FnMut(String)) -> Built<Classic> {
        player(spec, Self::PLAYERS, warn)
    }

    fn bench() -> Bench {
        bench::<Classic>(9)
    }
}
