//! Resuming, extending, sharding and merging.

use std::fs;
use std::path::Path;

use tilewright::tetress::{LearnedEvaluator, Position};
use tilewright_arena::{Duel, Match, Run, Shard, merge, merge_same_builds};

use crate::{assert_refused, entrant, play, summary, tetress};

const PLAYERS: &[&str] = &["plain:nodes=200", "random"];

fn in_folder(games: u64, folder: &Path) -> Match<Duel<Position>> {
    tetress(PLAYERS, Run::games(games).folder(folder))
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) {
    fs::write(path, change(fs::read_to_string(path).unwrap())).unwrap();
}

fn in_one_go(games: u64) -> String {
    summary(&play(&tetress(PLAYERS, Run::games(games))).unwrap().0)
}

#[test]
fn merged_shards_equal_one_run() {
    let root = tempfile::tempdir().unwrap();
    let folders = [1, 2, 3].map(|index| {
        let folder = root.path().join(index.to_string());
        let run = Run::games(14).shard(Shard::new(index, 3).unwrap()).folder(&folder);
        assert!(play(&tetress(PLAYERS, run)).unwrap().0.games() <= 6);
        folder
    });
    let whole = in_one_go(14);
    assert_eq!(summary(&merge(&folders).unwrap()), whole);
    assert_eq!(summary(&merge([root.path(), &folders[0]]).unwrap()), whole, "overlap counts once");
}

#[test]
fn a_torn_line_costs_that_game_alone() {
    for (cut, replayed) in [(1, 0), (40, 1)] {
        let folder = tempfile::tempdir().unwrap();
        play(&in_folder(4, folder.path())).unwrap();
        edit(&folder.path().join("games.jsonl"), |text| text[..text.len() - cut].to_owned());
        assert_eq!(merge([folder.path()]).unwrap().games(), 4 - replayed as u64);

        let (standings, new_games) = play(&in_folder(6, folder.path())).unwrap();
        assert_eq!(new_games.len(), 2 + replayed);
        assert_eq!(summary(&standings), in_one_go(6));
        assert_eq!(summary(&merge([folder.path()]).unwrap()), in_one_go(6));
    }
}

#[test]
fn bare_carriage_returns_are_not_taken_for_a_torn_line() {
    let folder = tempfile::tempdir().unwrap();
    play(&in_folder(2, folder.path())).unwrap();
    edit(&folder.path().join("games.jsonl"), |text| text.replace('\n', "\r"));
    assert_eq!(play(&in_folder(4, folder.path())).unwrap().1.len(), 2);
    assert_eq!(summary(&merge([folder.path()]).unwrap()), in_one_go(4));
}

#[test]
fn other_settings_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let run = |games| Run::games(games).folder(folder.path());
    play(&tetress(PLAYERS, run(4))).unwrap();
    assert_refused(play(&tetress(PLAYERS, run(4).seed(9))), "seed: 1 there, not 9");
    assert_refused(play(&tetress(PLAYERS, run(2))), "games: 4 there, not 2");
    let changed = [entrant(PLAYERS[0]).fingerprint("new"), entrant(PLAYERS[1])];
    assert_refused(play(&Match::<Duel<_>>::new(changed, run(4))), "fingerprint of player 1");
    assert!(play(&tetress(PLAYERS, run(4).concurrency(1))).unwrap().1.is_empty());
}

#[test]
fn changed_weights_are_other_settings() {
    let folder = tempfile::tempdir().unwrap();
    let weights = folder.path().join("weights.toml");
    let spec = format!("mobility:depth=1,weights={}", weights.display());
    let contest = || tetress(&[&spec, "random"], Run::games(2).folder(folder.path()));
    fs::write(&weights, "[terms]\nlead = 1.0").unwrap();
    play(&contest()).unwrap();
    edit(&weights, |text| text.replace("1.0", "2.0"));
    assert_refused(play(&contest()), "fingerprint of player 1");
}

#[test]
fn a_folder_in_use_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut second = None;
    let first = in_folder(1, folder.path());
    first.play(|_, _, _| second = Some(play(&in_folder(1, folder.path())))).unwrap();
    assert_refused(second.unwrap(), "in use by another run");
}

#[test]
fn newer_versions_and_damage_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games.jsonl");
    play(&in_folder(2, folder.path())).unwrap();
    edit(&games, |text| format!("\u{FEFF}{}\r\n", text.replace('\n', " \r\n")));
    assert_eq!(merge([folder.path()]).unwrap().games(), 2);
    edit(&games, |text| text + "{\"format\":\n");
    assert_refused(merge([folder.path()]), "games.jsonl, line 4");
    edit(&games, |text| text.replace("\"version\":1", "\"version\":2"));
    assert_refused(play(&in_folder(2, folder.path())), "line 1: version 2");
    edit(&folder.path().join("settings.json"), |text| text.replace("n\": 1", "n\": 3"));
    assert_refused(merge([folder.path()]), "version 3 of tilewright-settings is newer");
}

#[test]
fn shards_with_different_tables_are_not_pooled() {
    let root = tempfile::tempdir().unwrap();
    let (weights, table) = (root.path().join("w.toml"), root.path().join("w.bin"));
    LearnedEvaluator::weights().save(&weights).unwrap();
    fs::write(&weights, "table = 'w.bin'").unwrap();
    let spec = format!("default:depth=1,hash=1,weights={}", weights.display());
    for index in [1, 2] {
        let mut bytes = fs::read(&table).unwrap();
        *bytes.iter_mut().nth_back(3).unwrap() = index as u8;
        fs::write(&table, bytes).unwrap();
        let run = Run::games(4).shard(Shard::new(index, 2).unwrap());
        play(&tetress(&[&spec, "random"], run.folder(root.path().join(index.to_string()))))
            .unwrap();
    }
    assert_refused(merge([root.path()]), "has another build of `default");
    assert_eq!(merge_same_builds([root.path()]).unwrap().games(), 4);
}

#[test]
fn a_bare_list_of_builds_is_read_and_a_mixed_one_is_not_rated() {
    let folder = tempfile::tempdir().unwrap();
    play(&in_folder(4, folder.path())).unwrap();
    for (builds, rounds) in [(r#"["01"]"#, 2), (r#"["01", "02"]"#, 0)] {
        let json = format!(r#"{{"plain:nodes=200": {builds}, "random": ["01"]}}"#);
        fs::write(folder.path().join("builds.json"), json).unwrap();
        let standings = merge([folder.path()]).unwrap();
        assert_eq!((standings.games(), standings.players()[0].rounds().samples()), (4, rounds));
    }
    assert_eq!(summary(&merge_same_builds([folder.path()]).unwrap()), in_one_go(4));
    assert_eq!(play(&in_folder(6, folder.path())).unwrap().0.games(), 2);
}

#[test]
fn a_stop_ends_the_search_for_level_openings() {
    let stop = tilewright::search::StopHandle::new();
    stop.stop();
    let openings = tilewright_arena::Openings::random(20).balanced(entrant("plain:depth=60"), 0);
    let run = Run::games(2).openings(openings).stop(stop);
    assert_eq!(play(&tetress(PLAYERS, run)).unwrap().0.games(), 0);
}
