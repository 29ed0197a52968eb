//! Gauntlets, and pooling the folders of different pairings.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tilewright_arena::{Run, Standing, merge, merge_same_builds, report};

use crate::{assert_refused, play, tetress};

const A: &str = "random:seed=1,name=a";
const B: &str = "random:seed=2,name=b";
const C: &str = "random:seed=3,name=c";
const D: &str = "random:seed=4,name=d";

fn played(root: &Path, name: &str, specs: &[&str], games: u64) -> PathBuf {
    let folder = root.join(name);
    play(&tetress(specs, Run::games(games).folder(&folder)).gauntlet()).unwrap();
    folder
}

#[test]
fn a_newcomer_joins_by_its_own_games() {
    let root = tempfile::tempdir().unwrap();
    let first = played(root.path(), "first", &[A, B], 20);
    let gauntlet = played(root.path(), "second", &[C, B, A], 24);
    let league = merge([root.path(), &first, &gauntlet]).unwrap();
    let names: Vec<_> = league.players().iter().map(Standing::name).collect();
    assert_eq!((names, league.games()), (vec!["a", "b", "c"], 44));
    let games =
        [(0, 1), (1, 2), (2, 0)].map(|(one, other)| league.head_to_head(one, other).samples());
    assert_eq!(games, [20, 12, 12]);
    assert_eq!(league.head_to_head(0, 1), merge([&first]).unwrap().head_to_head(0, 1));

    let (ratings, report) = (league.ratings(), report::json(&league, None));
    assert!(ratings.iter().all(|rating| rating.margin.is_some_and(|margin| margin > 30.0)));
    assert_eq!([&report["elo"], &report["players"][0]["elo"]], [&json!(ratings[0].value); 2]);
    assert_eq!(report["warnings"], json!([]));
    let reversed = merge([&gauntlet, &first]).unwrap().ratings();
    assert!((reversed[2].value - ratings[0].value).abs() < 1e-6);

    let round_robin = tetress(&[C, B, A], Run::games(24).folder(&gauntlet));
    assert_refused(play(&round_robin), "pairings: \"gauntlet\" there");
}

#[test]
fn a_match_with_its_players_swapped_is_no_new_evidence() {
    let root = tempfile::tempdir().unwrap();
    played(root.path(), "one", &["plain:depth=1", "plain:depth=2"], 4);
    played(root.path(), "other", &["plain:depth=2", "plain:depth=1"], 4);
    let both = merge([root.path()]).unwrap();
    assert_eq!((both.games(), both.players()[0].rounds().samples()), (8, 2));
}

#[test]
fn a_name_stands_for_one_player() {
    let root = tempfile::tempdir().unwrap();
    let first = played(root.path(), "first", &[A, B], 2);
    let other = played(root.path(), "other", &["greedy:name=a", C], 2);
    assert_refused(merge([&first, &other]), "(spec: greedy there, not random:seed=1)");
    assert!(merge_same_builds([&first, &other]).unwrap().warnings()[0].contains("count as one"));
    let limited = played(root.path(), "limited", &[C, &format!("{A},nodes=5")], 2);
    assert_refused(merge_same_builds([&first, &limited]), "(limits: nodes=5 there");
    let resumed = tetress(&["greedy:name=a", B], Run::games(4).folder(&first));
    assert_refused(play(&resumed), "spec of player 1");
}

#[test]
fn other_games_and_rules_are_not_pooled() {
    let root = tempfile::tempdir().unwrap();
    played(root.path(), "first", &[A, B], 2);
    let path = played(root.path(), "other", &[A, C], 2).join("settings.json");
    let settings = fs::read_to_string(&path).unwrap();
    for (old, new, cause) in [
        ("tetress", "blokus-duo", "has games of blokus-duo, but"),
        ("plies", "plies, rules odd", "has games of tetress under the rules odd, but"),
    ] {
        fs::write(&path, settings.replace(old, new)).unwrap();
        assert_refused(merge([root.path()]), cause);
    }
}

#[test]
fn groups_that_never_met_are_rated_apart() {
    let root = tempfile::tempdir().unwrap();
    played(root.path(), "first", &[A, B], 10);
    played(root.path(), "other", &[C, D], 10);
    let league = merge([root.path()]).unwrap();
    assert_eq!(league.groups(), [[0, 1], [2, 3]]);
    assert!(league.to_string().contains("only within each: `a` and `b`; `c` and `d`"), "{league}");
}
