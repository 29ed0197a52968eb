//! The built-in Blokus players.

use tilewright_engine::search::{Evaluator, Limits, SearcherBuilder};
use tilewright_engine::{
    Bench, Game, Handicap, Player, PlayerResult, PlayerSpec, Players, Program, Roster, Terms,
    Weights,
};

use crate::endgame::MoveOrder;
use crate::evaluation::Evaluation;
use crate::greedy::Greedy;
use crate::hybrid::HybridPlayer;
use crate::variety::VariedPlayer;
use crate::{
    Classic, ClassicTwo, Duo, MobilityTerms, Position, TwoSided, Variant, alpha_beta, weights,
};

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

/// The home of the games' [`Roster`].
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn;

impl Roster<BuiltIn> for Position<Duo> {
    fn players() -> Players<Self> {
        let plain = |search: SearcherBuilder| Ok(Box::new(search.build(alpha_beta::plain)?) as _);
        finished(weighted(hybrid).with("plain", plain))
    }
}

impl Roster<BuiltIn> for Position<ClassicTwo> {
    fn players() -> Players<Self> {
        finished(weighted(hybrid))
    }
}

impl Roster<BuiltIn> for Position<Classic> {
    fn players() -> Players<Self> {
        finished(weighted(|weights, search| {
            Ok(Box::new(weights.configure(search).build_tree(Evaluation::new(weights)?)?))
        }))
    }
}

fn hybrid<V: TwoSided>(weights: &Weights, search: SearcherBuilder) -> PlayerResult<Position<V>> {
    Ok(Box::new(HybridPlayer::new(weights, search)?))
}

/// `default` and `mobility`. `build` plays a table if the weights have one, and otherwise the terms.
fn weighted<V: Variant>(
    build: fn(&Weights, SearcherBuilder) -> PlayerResult<Position<V>>,
) -> Players<Position<V>> {
    let names = || Terms::<Position<V>>::names(&MobilityTerms);
    let by_terms = move |weights: &Weights, search| {
        weights.check_terms(&names())?;
        build(weights, search)
    };
    Players::new()
        .with_weights("default", names(), weights::learned::<V>, build)
        .with_weights("mobility", names(), weights::mobility::<V>, by_terms)
        .variety(|player| Box::new(VariedPlayer::new(player)))
}

/// Adds what is the same in all three games.
fn finished<V: Variant>(players: Players<Position<V>>) -> Players<Position<V>> {
    players
        .with("greedy", |_| Ok(Box::new(Greedy::default())))
        .with_books()
        .levels(LEVELS)
        .megabytes(MEGABYTES)
        .program(Program::TILEWRIGHT)
}

/// The strongest Blokus player, on one thread with 96 MB.
///
/// # Panics
///
/// If there is no memory for it.
pub fn bot<V: Variant>() -> Box<dyn Player<Position<V>>>
where
    Position<V>: Roster<BuiltIn>,
{
    named("default")
}

/// The order of moves that `default` solves endings with, for
/// [`build_solver`](SearcherBuilder::build_solver).
#[expect(clippy::missing_panics_doc, reason = "a test reads the built-in weights")]
pub fn solver_order<V: TwoSided>() -> impl Evaluator<Position<V>> {
    let weights = weights::learned::<V>().expect("the files are valid");
    MoveOrder::new(Evaluation::new(&weights).expect("the built-in table is for this board"))
}

fn named<G: Roster<BuiltIn>>(name: &str) -> Box<dyn Player<G>> {
    G::player(&PlayerSpec::named(name), &mut drop).expect("96 MB of memory are free")
}

/// Four positions, from the opening to the ending, of a game between two `greedy` players.
pub fn bench_positions<V: Variant>() -> Vec<Position<V>>
where
    Position<V>: Roster<BuiltIn>,
{
    let mut greedy = named("greedy");
    let next = |position: &Position<V>| {
        Some(position.after(greedy.choose(position, &Limits::new()).ok()?.best_move))
    };
    let round = V::COLOURS.len();
    let game = std::iter::successors(Some(Position::default()), next);
    game.skip(2 * round).step_by(4 * round).take(4).collect()
}

/// Runs the game's fixed search.
pub fn bench<V: Variant>() -> Bench
where
    Position<V>: Roster<BuiltIn>,
{
    let depth = if V::SIZE == Duo::SIZE { 10 } else { 9 };
    Bench::default().and(&mut *bot::<V>(), &bench_positions(), depth)
}
