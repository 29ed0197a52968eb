//! Self-play, and reading its games back.

use std::collections::HashSet;

use tilewright::Game;
use tilewright::tetress::Position;
use tilewright_arena::{Duel, Lines, Run, SelfPlay, Shard, TrainingGame};

use crate::{assert_refused, entrant, play, tetress};

fn games(spec: &str, run: Run, random_moves: f64) -> Vec<TrainingGame<Duel<Position>>> {
    let mut games = Vec::new();
    let self_play = SelfPlay::new(entrant(spec), run).random_moves(random_moves);
    self_play.play(|_, game| games.push(game.clone())).unwrap();
    games
}

fn sorted_json(games: impl IntoIterator<Item = TrainingGame<Duel<Position>>>) -> Vec<String> {
    let mut lines: Vec<String> = games.into_iter().map(|game| game.to_json()).collect();
    lines.sort();
    lines
}

#[test]
fn resumed_shards_read_back_as_one_run() {
    let (root, spec) = (tempfile::tempdir().unwrap(), "plain:nodes=200");
    for (index, count, new) in [(1, 4, 2), (1, 9, 3), (2, 9, 4)] {
        let run = Run::games(count).shard(Shard::new(index, 2).unwrap());
        assert_eq!(games(spec, run.folder(root.path().join(index.to_string())), 0.2).len(), new);
    }
    let stored = TrainingGame::read([root.path()]).unwrap().map(Result::unwrap);
    assert_eq!(sorted_json(stored), sorted_json(games(spec, Run::games(9), 0.2)));
}

#[test]
fn steps_carry_scores_and_mark_random_moves() {
    for (chance, random) in [(0.0, false), (1.0, true)] {
        let game = games("plain:depth=1", Run::games(1), chance).remove(0);
        let steps: Vec<_> = game.steps().collect();
        assert!(steps[..4].iter().all(|step| step.random && step.score.is_none()));
        assert!(steps[4..].iter().all(|step| step.random == random && step.score.is_some()));
        let last = steps.last().unwrap();
        assert_eq!(last.position.after(last.played), game.end().0);
    }
    let unsearched = games("random", Run::games(1), 0.0).remove(0);
    assert!(unsearched.steps().all(|step| step.score.is_none()));
}

#[test]
fn openings_are_not_those_of_a_match() {
    let opening = |game: &TrainingGame<Duel<Position>>| -> Vec<String> {
        game.steps().take(4).map(|step| step.played.to_string()).collect()
    };
    let trained: HashSet<_> = games("random", Run::games(20), 0.0).iter().map(opening).collect();
    assert_eq!(trained.len(), 20);
    let (_, records) = play(&tetress(&["random", "random"], Run::games(40))).unwrap();
    assert!(records.iter().all(|record| !trained.contains(&record.moves[..4])));
}

#[test]
fn a_bad_line_is_named() {
    let line = games("random", Run::games(1), 0.0)[0].to_json();
    for (old, new, words) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        ("tetress", "chess", "the game is chess"),
        ("],\"scores\":[", ",0],\"scores\":[0,", "move "),
        ("\"scores\":[", "\"scores\":[0,", "there are"),
        ("\"random\":[", "\"random\":[999,", "random move 999"),
        ("\"random\":[", "\"move_scores\":[[]],\"random\":[", "there are"),
        ("\"result\":\"", "\"result\":\"not ", "the result is given as not"),
    ] {
        let mut lines = Lines::of_text("data", format!("\n{}", line.replace(old, new)));
        let parsed = TrainingGame::<Duel<Position>>::parse(&lines.next().unwrap().unwrap());
        assert_refused(parsed, &format!("data, line 2: {words}"));
    }
}
