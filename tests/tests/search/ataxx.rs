//! Ataxx, as its example writes it. Its half-move counter is not in its key.

#[path = "../../../crates/tool/examples/ataxx/rules.rs"]
mod rules;

use rules::{Move, Position};
use tilewright::conformance::Suite;
use tilewright::search::{Limits, SearcherBuilder, Selectivity};
use tilewright::{Game, Notation, Player, Players, perft};

#[test]
fn the_rules_give_the_published_counts() {
    for (fen, depth, count) in [
        ("x5o/7/7/7/7/7/o5x x 0 1", 4, 155_888),
        ("x5o/7/2-1-2/7/2-1-2/7/o5x o 0 1", 4, 86_528),
        ("7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1", 4, 14_270),
        ("x5o/7/7/7/7/7/o5x x 100 1", 1, 0),
    ] {
        let position: Position = fen.parse().unwrap();
        assert_eq!((perft(&position, depth), position.to_string().as_str()), (count, fen));
    }
}

#[test]
fn the_suite_accepts_a_counter_that_is_not_in_the_key() {
    let late: Position = "x2-3/3-3/----3/7/3----/3-3/3-2o x 97 1".parse().unwrap();
    Suite::new(late).games(12).two_player().notation().run().unwrap();
    Suite::new(Position::default()).games(1).two_player().run().unwrap();
}

#[test]
fn bad_text_and_illegal_moves_are_refused_with_the_cause() {
    for (fen, cause) in [
        ("x5o/7 x", "seven ranks"),
        ("x6o/7/7/7/7/7/o5x x", "\"x6o\" is not a rank"),
        ("x5o/7/7/7/7/7/o5x", "the side to move"),
        ("x5o/7/7/7/7/7/o5x x -1 1", "half-moves"),
    ] {
        assert!(fen.parse::<Position>().unwrap_err().to_string().contains(cause), "{fen}");
    }
    assert!(["", "a", "h1", "a1a1", "a1d1", "é1"].iter().all(|word| word.parse::<Move>().is_err()));
    let start = Position::default();
    assert!(start.is_legal("a7b6".parse().unwrap()));
    for (word, cause) in [("0000", "pass"), ("a1", "empty"), ("d4", "touch"), ("a1c3", "jump")] {
        assert!(start.try_after(word.parse().unwrap()).unwrap_err().to_string().contains(cause));
    }
}

/// A searcher that counts `unit` for a stone. There is one closure, so that one search is compiled.
fn counting(unit: i32, search: SearcherBuilder) -> Box<dyn Player<Position>> {
    let search = search.table_megabytes(1).selectivity(Selectivity::default());
    Box::new(search.build(move |position: &Position| unit * position.lead()).unwrap())
}

#[test]
fn the_default_selectivity_searches_alike_whatever_a_stone_counts() {
    let position = "x1o3o/1xoo3/2xxo2/2xo3/1ox4/o2x3/o4xx x 0 9".parse().unwrap();
    let nodes = |unit| {
        let mut player = counting(unit, SearcherBuilder::new());
        player.choose(&position, &Limits::new().depth(5)).unwrap().nodes
    };
    let (small, large) = (nodes(4), nodes(400));
    assert!(small < 2 * large && large < 2 * small, "{small} nodes against {large}");
}

#[test]
fn a_seed_varies_the_first_moves_and_repeats_them() {
    let players = Players::new().with("default", |search| Ok(counting(100, search)));
    let first_move = |spec: &str, game| {
        let mut player = players.build(&spec.parse().unwrap(), &mut drop).unwrap();
        player.new_game(game);
        let report = player.choose(&Position::default(), &Limits::new().depth(2)).unwrap();
        assert_eq!((report.lines.len(), report.lines[0].moves[0]), (1, report.best_move));
        report.best_move
    };
    let seeded = || (0..6).map(|seed| first_move(&format!("default:seed={seed}"), 0));
    assert!(seeded().eq(seeded()) && seeded().all(|mv| mv.origin().is_none()));
    assert!(seeded().any(|mv| mv != first_move("default:seed=0", 0)));
    assert!((1..4).all(|game| first_move("default", game) == first_move("default", 0)));
}
