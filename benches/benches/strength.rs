//! Matches in games that the search was not designed for: `cargo bench --bench strength -- NAME`,
//! for `ataxx`, `chess`, `othello` or `minimax`. The first three play the default selectivity
//! against full width. The last plays it against the `minimax` crate in chess.

#[path = "../../crates/tool/examples/ataxx/rules.rs"]
pub mod ataxx;
pub mod chess;
#[path = "othello/rules.rs"]
pub mod othello;
mod peer;

use std::time::Duration;

use chess::evaluation::{material, piece_squares};
use chess::opponent::Minimax;
use chess::referee::Adjudicated;
use chess::rules::Chess;
use minimax::IterativeOptions;
use tilewright::conformance::Suite;
use tilewright::search::{Evaluator, Limits, SearcherBuilder, Selectivity};
use tilewright::{Budget, Game, Notation, Player, TwoPlayer, perft};
use tilewright_arena::{Contest, Duel, Entrant, Match, Openings, Run};
use tilewright_benches::{is_benchmarking, timed};

const GAMES: u64 = 200;
const MEGABYTES: usize = 16;

/// Castling, pins, promotions and captures in passing all come up within three plies.
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn selective() -> SearcherBuilder {
    SearcherBuilder::new().table_megabytes(MEGABYTES).selectivity(Selectivity::default())
}

fn entrant<G: TwoPlayer>(
    name: &str,
    search: SearcherBuilder,
    evaluator: impl Evaluator<G> + Sync + 'static,
) -> Entrant<G> {
    Entrant::new(name, move || Box::new(search.clone().build(evaluator.clone()).unwrap()))
}

/// Plays one game at a time, on random openings that `judge` finds about level.
fn play<C: Contest>(entrants: [Entrant<C::View>; 2], judge: Entrant<C::View>, milliseconds: u64) {
    let run = Run::games(GAMES)
        .budget(Budget::new().time(Duration::from_millis(milliseconds)))
        .openings(Openings::random(6).balanced(judge, 99))
        .concurrency(1);
    let standings = Match::<C>::new(entrants, run).play(|_, _, _| {}).unwrap();
    println!("{} at {milliseconds} ms a move\n{standings}", C::View::NAME);
}

fn against_full_width<C: Contest<View: TwoPlayer>>(
    count: impl Evaluator<C::View> + Sync + 'static,
) {
    let full_width =
        || entrant("full width", SearcherBuilder::new().table_megabytes(MEGABYTES), count.clone());
    let (opponent, judge) = (full_width(), full_width());
    play::<C>([entrant("selective", selective(), count), opponent], judge, 5);
}

/// With its quiescence, its null move and its extension, the settings that deepen soonest.
fn best_settings() -> IterativeOptions {
    let mut searcher = selective().build(piece_squares).unwrap();
    let next = |position: &Chess| {
        Some(position.after(searcher.search(position, &Limits::new().nodes(5_000)).ok()?.best_move))
    };
    let sample: Vec<_> = std::iter::successors(Some(Chess::default()), next).take(60).collect();
    let settings = peer::settings(MEGABYTES).into_iter().map(|(words, options)| {
        let options = options.with_quiescence_search_depth(Chess::NOISY_PLIES);
        (words, options.with_null_move_depth(3).with_singular_extension())
    });
    let time = |options: IterativeOptions| {
        let (mut peer, limits) = (Minimax::new(options), Limits::new().depth(6));
        timed(|| sample.iter().step_by(2).filter_map(|it| peer.choose(it, &limits).ok()).count())
    };
    // Two plies at a time are quick to a given depth, but waste more of a given time.
    let settings = settings.filter(|(words, _)| !words.contains("double-step"));
    let (words, best) = settings.min_by_key(|&(_, options)| time(options)).unwrap();
    println!("the best settings for the minimax crate: {words}");
    best
}

fn against_minimax() {
    let options = best_settings();
    let peer = Entrant::new("minimax", move || Box::new(Minimax::new(options)));
    let ours = || entrant("tilewright", selective(), piece_squares);
    play::<Adjudicated>([ours(), peer], ours(), 50);
}

fn main() {
    let start: Chess = KIWIPETE.parse().unwrap();
    assert_eq!(perft(&start, 3), 97_862);
    Suite::new(start).games(3).two_player().notation().run().unwrap();

    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let matches: [(&str, fn()); 4] = [
        ("ataxx", || against_full_width::<Duel<ataxx::Position>>(ataxx::Position::lead)),
        ("chess", || against_full_width::<Adjudicated>(material)),
        ("othello", || against_full_width::<Duel<othello::Position>>(othello::disc_count)),
        ("minimax", against_minimax),
    ];
    for (name, run) in matches {
        if is_benchmarking() && (names.is_empty() || names.iter().any(|asked| asked == name)) {
            run();
        }
    }
}
