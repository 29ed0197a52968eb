//! `review`. `tests/browser` has its page.

use serde_json::{Value, json};

use crate::{SHORTEST_GAME, data, engine, quoted, run, run_with};

fn column(review: &Value, field: &str) -> Vec<Value> {
    review["moves"].as_array().unwrap().iter().map(|mv| mv[field].clone()).collect()
}

#[test]
fn the_move_that_allows_a_win_is_the_turning_point() {
    for player in ["default".to_owned(), engine("threads=1", "tetress")] {
        let command = format!("review tetress - --nodes 9000 --json --player {player}");
        let review = run_with(&command, SHORTEST_GAME).json();
        assert_eq!(column(&review, "move"), SHORTEST_GAME.split(' ').collect::<Vec<_>>());
        assert_eq!(column(&review, "verdict")[1..], ["blunder", "best"]);
        assert_eq!(column(&review, "plies_to_end")[1..], [-2, 1]);
        assert_eq!(review["turning_point"], 2);
    }
    let text = run_with("review tetress - --nodes 9000", SHORTEST_GAME);
    assert!(text.text().contains("Turning point: move 2, 6-4,6-5,6-6,6-7: blue's"), "{text:?}");
    run_with("review tetress -", "1-1").assert_refused("found no game");
}

#[test]
fn a_real_game_is_lost_on_action_32() {
    let Some(log) = tilewright_tests::shared("tetress/logs/finished.log") else { return };
    let review = run(&format!("review tetress {} --nodes 20000 --json", quoted(&log))).json();
    assert_eq!(review["turning_point"], 32);
    assert_eq!(column(&review, "verdict")[31..], ["blunder", "best", "best", "best"]);
}

#[test]
fn a_foul_is_not_judged_and_leaves_no_turning_point() {
    let games = data("tetris2", "games.jsonl");
    let review = run(&format!("review tetris2 {games} --record 9 --nodes 500 --json")).json();
    assert_eq!(column(&review, "ply").last(), Some(&json!(8)));
    assert_eq!((&review["ending"], &review["turning_point"]), (&json!("forfeit"), &Value::Null));
}

#[test]
fn a_puzzles_move_is_judged_by_the_score_within_reach() {
    // Taking the middle pair first joins the other two, for 4 points more.
    let review = |moves| run_with("review samegame - --position 001100 --json", moves).json();
    assert_eq!(column(&review("2,0 0,0"), "score"), [1004, 1004]);
    let hasty = review("0,0 0,0 0,0");
    assert_eq!(hasty["moves"][0]["best_move"], "2,0");
    assert_eq!(column(&hasty, "best_score"), [1004, 1000, 1000]);
    assert_eq!(column(&hasty, "verdict"), ["good", "best", "best"]);
}

#[test]
fn a_folder_is_summed_up_by_player_and_phase() {
    for (game, nodes, entries_a_ply) in [("blokus", 20, 1), ("tetris2", 300, 2)] {
        let folder = tempfile::tempdir().unwrap();
        let out = quoted(folder.path());
        run(&format!("match {game} default random --games 1 --nodes {nodes} --out {out}")).text();
        let arguments = format!("{game} {out} --record 1 --json");
        let plies = run(&format!("replay {arguments}")).json()["moves"].as_array().unwrap().len();
        let command = format!("review {arguments} --nodes {nodes}");
        let review = run(&command).json();
        assert_eq!(column(&review, "ply").len(), plies * entries_a_ply);
        for (best, played) in column(&review, "best_chances").iter().zip(column(&review, "chances"))
        {
            assert!(best.as_f64() >= played.as_f64(), "{review}");
        }

        let rows = run(&format!("{command} --summary")).json_lines();
        let phases = column(&review, "phase");
        let chosen = phases.iter().filter(|&phase| *phase != json!("book")).count();
        assert!(chosen < phases.len());
        assert_eq!(rows.iter().filter_map(|row| row["moves"].as_u64()).sum::<u64>(), chosen as u64);
        let loss = |player: &str| -> f64 {
            let own = rows.iter().filter(|row| row["player"] == player);
            own.filter_map(|row| row["mean_loss"].as_f64()).sum()
        };
        assert!(loss("random") > loss("default"), "{rows:?}");
    }
}

#[test]
fn the_dealt_moves_of_self_play_are_nobodys_errors() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    run(&format!("selfplay tetress --games 1 --nodes 10 --opening-plies 3 --out {out}")).text();
    let review = run(&format!("review tetress {out} --nodes 10 --json")).json();
    for field in ["phase", "verdict"] {
        assert_eq!(column(&review, field).iter().filter(|word| *word == "book").count(), 3);
    }
}

#[test]
fn a_dealt_move_is_never_the_turning_point() {
    let game = json!({
        "format": "tilewright-game", "version": 1, "game": "tetress",
        "start": tilewright::tetress::Position::default().to_string(),
        "moves": SHORTEST_GAME.split(' ').collect::<Vec<_>>(), "opening_plies": 2,
    });
    let review = run_with("review tetress - --nodes 9000 --json", game.to_string()).json();
    assert_eq!(column(&review, "verdict"), ["book", "book", "best"]);
    assert_eq!(review["turning_point"], Value::Null);
}

#[test]
fn a_sound_move_in_a_puzzle_is_no_blunder_by_the_luck_of_two_searches() {
    let game = include_str!("../cases/samegame-noisy-review.jsonl");
    let mut game: Value = serde_json::from_str(game).unwrap();
    game["moves"].as_array_mut().unwrap().truncate(3);
    let review = run_with("review samegame - --nodes 30000 --json", game.to_string()).json();
    assert!(!column(&review, "verdict").contains(&json!("blunder")), "{review}");
    // What can be reached after a move could be reached before it.
    assert_eq!(column(&review, "score")[..2], column(&review, "best_score")[1..]);
}

#[test]
fn the_last_move_of_a_game_for_points_scores_its_margin() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    run(&format!("match blokus-duo random greedy --games 2 --out {out}")).text();
    for review in run(&format!("review blokus-duo {out} --nodes 30 --json")).json_lines() {
        let last = review["moves"].as_array().unwrap().last().unwrap();
        assert!(last["plies_to_end"].is_null(), "{last}");
        assert_eq!(last["score"].as_i64().unwrap() > 0, review["result"] == last["side"]);
    }
}

#[test]
fn a_puzzle_beyond_the_range_of_scores_is_refused() {
    let start = ["0000000000000000"; 16].join("/");
    let game = json!({
        "format": "tilewright-game", "version": 1, "game": "samegame",
        "start": start, "moves": ["0,0"],
    });
    run_with("review samegame - --nodes 9", game.to_string()).assert_refused("65516 points");
}

#[test]
fn throwing_away_a_sole_win_among_four_is_the_turning_point() {
    let game = include_str!("../cases/four-thrown-win.json");
    let review = run_with("review blokus - --nodes 5000 --json", game).json();
    let (first, last) = (&review["moves"][0], &review["moves"][6]);
    assert_eq!([&first["verdict"], &first["best_move"]], ["blunder", "j9"]);
    assert_eq!([&first["best_chances"], &first["chances"], &last["chances"]], [1.0, 0.0, 1.0]);
    assert_eq!(review["turning_point"], 1);
}
