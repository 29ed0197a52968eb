//! The rules against the official judge.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use tilewright_core::{Outcome, Side};
use tilewright_tests::shared;
use tilewright_tetris2::{
    Action, BrokenRule, Colour, Ending, Field, Piece, Pose, Position, Rules, Who,
};

use crate::oracle::{Grid, Search};
use crate::records::{read, replay, selection};

fn field(rows: &Value) -> Field {
    serde_json::from_value::<Vec<String>>(rows.clone()).unwrap().join("/").parse().unwrap()
}

fn check_placements(path: &Path) {
    for case in read(path) {
        let field = field(&case["board"]);
        let legal: [Vec<[u8; 3]>; 7] = serde_json::from_value(case["legal"].clone()).unwrap();
        for (piece, legal) in Piece::ALL.into_iter().zip(legal) {
            let legal: BTreeSet<_> =
                legal.into_iter().map(|[x, y, o]| Pose::new(x, y, o).unwrap()).collect();
            assert_eq!(BTreeSet::from_iter(field.placements(piece)), legal, "{piece:?} on {field}");
            assert_eq!(field.is_blocked(piece), legal.is_empty(), "{piece:?} on {field}");

            let mut searched = Vec::new();
            Search::new(piece).run(&Grid::new(&field), |pose| searched.push(pose));
            assert_eq!(BTreeSet::from_iter(searched), legal, "the oracle's {piece:?} on {field}");
        }
    }
}

fn check_games(path: &Path, rules: Rules) {
    for (line, game) in (1..).zip(read(path)) {
        let case = format!("{}, line {line}", path.display());
        let (turns, last) = replay(&game, rules);
        let (before, turn) = turns[turns.len() - 1];
        for (colour, action) in [(Colour::Red, turn.red), (Colour::Blue, turn.blue)] {
            for ((position, _), recorded) in turns.iter().zip(game["turns"].as_array().unwrap()) {
                let board = position.board(colour);
                let legal = board.field().placements(board.piece()).len();
                assert_eq!(recorded[format!("legal_{colour}")], legal, "{case}: {position}");
                assert_eq!(position.ending(), None, "{case}: {position}");
            }
            let board = last.board(colour);
            assert_eq!(*board.field(), field(&game[format!("final_{colour}")]), "{case}");
            assert_eq!(game["points"][colour as usize], board.points(), "{case}");
            let error = judge_error(&before, &last, colour, action);
            assert_eq!(game["judge_errors"][colour as usize].as_str(), error, "{case}");
        }
        assert_eq!(game["end"], end(&last), "{case}");
        assert_eq!(game["result"], result(&last), "{case}");
        assert_eq!(last.to_string().parse(), Ok(last), "{case}");
    }
}

fn end(position: &Position) -> &'static str {
    match position.ending() {
        Some(Ending::Forfeit(_)) => "illegal",
        Some(Ending::Overflow(Who::Only(_))) => "overflow",
        Some(Ending::Overflow(Who::Both)) => "overflow_both",
        Some(Ending::Blocked(Who::Only(_))) => "blocked",
        Some(Ending::Blocked(Who::Both)) => "blocked_both",
        other => panic!("no recorded game ends in {other:?}"),
    }
}

fn result(position: &Position) -> &'static str {
    match position.outcome().unwrap() {
        Outcome::Win(Side::First) => "red",
        Outcome::Win(Side::Second) => "blue",
        Outcome::Draw => "draw",
    }
}

/// What the judge holds against a player after the last turn.
fn judge_error(
    before: &Position,
    last: &Position,
    colour: Colour,
    action: Action,
) -> Option<&'static str> {
    if let Err(illegal) = before.check(colour, action) {
        return Some(match illegal.rule {
            BrokenRule::PieceCount(_) => "BLOCK_RESTRICTION_VIOLATED",
            BrokenRule::NoRoute => "NO_ROUTE",
            BrokenRule::NotGrounded => "LAST_POS_NOT_ON_GROUND",
            _ => "LAST_POS_INVALID",
        });
    }
    match last.outcome()? {
        Outcome::Win(side) if side == colour.into() => None,
        Outcome::Win(_) if end(last).ends_with("both") => Some("OVERFLOW_LOWSCORE"),
        _ => Some("OVERFLOW"),
    }
}

#[test]
fn the_selection_agrees_with_the_judge() {
    check_placements(&selection("placements.jsonl"));
    check_games(&selection("games.jsonl"), Rules::Combo);
    check_games(&selection("games-no-combo.jsonl"), Rules::NoCombo);
}

#[test]
fn the_full_data_agrees_with_the_judge() {
    let Some(folder) = shared("tetris2") else { return };
    check_placements(&folder.join("placements.jsonl"));
    check_games(&folder.join("games.jsonl"), Rules::Combo);
    check_games(&folder.join("games-no-combo.jsonl"), Rules::NoCombo);
}
