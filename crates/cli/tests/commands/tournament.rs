//! Books, pondering and dialects, from the command line.

use std::fs;

use crate::{engine, quoted, run, run_with};

#[test]
fn a_book_is_built_from_searches_and_played_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.book");
    let build =
        format!("book tetress --depth 1 --plies 2 --lines 2 --json --out {}", quoted(&path));
    assert_eq!(run(&build).json()["moves"], 3);
    run(&build).assert_refused("exists");

    let text = fs::read_to_string(&path).unwrap();
    let first_move = text.lines().nth(2).unwrap().split(' ').nth(1).unwrap();
    let player = format!("--player plain:book={}", quoted(&path));
    let report = run(&format!("analyse tetress {player} --json")).json();
    assert_eq!((&report["best_move"], &report["nodes"]), (&first_move.into(), &0.into()));
    let script = format!("setoption name book value {}\ngo\n", path.display());
    assert!(run_with("engine tetress", script).text().ends_with(&format!("move {first_move}\n")));
    run(&format!("analyse blokus-duo --player default:book={}", quoted(&path)))
        .assert_refused("line 1: the book is for \"tetress\", not blokus-duo");
}

#[test]
fn an_engine_with_a_seed_opens_each_game_afresh() {
    let script = "uginewgame\ngo depth 2\n".repeat(3);
    let answers = run_with("engine tetress --player plain:seed=1,hash=1", script);
    let moves: Vec<_> =
        answers.text().lines().filter(|line| line.starts_with("bestmove")).collect();
    assert!(moves[0] != moves[1] && moves[1] != moves[2], "{moves:?}");
}

#[test]
fn a_book_of_games_has_the_winners_moves_after_the_opening() {
    let folder = tempfile::tempdir().unwrap();
    let [games, book] = ["games", "my.book"].map(|name| quoted(&folder.path().join(name)));
    run(&format!("match tetress greedy random --games 2 --opening-plies 2 --out {games}")).text();
    let built = run(&format!("book tetress --from {games} --plies 6 --out {book} --json"));
    assert_eq!(built.json()["moves"], 4);
    assert!(built.stderr.contains("--opening-plies 0"), "{built:?}");
    run(&format!("book tetris2 --out {book}2")).assert_refused("move at once");
}

#[test]
fn players_and_programs_ponder_in_a_match() {
    let program = engine("protocol=uai,ponder=true", "tetress --player greedy");
    let deep = engine("protocol=uci,ponder=true,hash=1", "tetress --player plain");
    for players in [format!("{deep} plain:ponder=true,hash=1"), format!("{program} {deep}")] {
        run(&format!("match tetress {players} --games 2 --nodes 3000 --json")).clean_match();
    }
    let unknown = engine("protocol=usi", "tetress");
    run(&format!("match tetress random {unknown} --games 2")).assert_refused("ugi, uai or uci");
}
