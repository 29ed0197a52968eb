//! `engine` over GTP.

use std::collections::BTreeSet;

use crate::run_with;

/// The time is ample, so that only the level's nodes end a search.
const LEVEL_5: &str = "--player default:level=5,hash=1 --time 100s";

/// The reply to each command.
pub fn replies(options: &str, script: &str) -> Vec<String> {
    let run = run_with(&format!("engine blokus-duo {options}"), script);
    run.text().split_terminator("\n\n").map(|reply| reply.trim_end().to_owned()).collect()
}

fn converse(exchanges: &[(&str, &str)]) {
    let script: Vec<_> = exchanges.iter().map(|exchange| exchange.0).collect();
    let replies = replies("--player greedy", &script.join("\n"));
    assert_eq!(replies, exchanges.iter().map(|exchange| exchange.1).collect::<Vec<_>>());
}

#[test]
fn colours_move_in_any_order_and_games_can_be_changed() {
    converse(&[
        ("7 protocol_version # a comment", "=7 2"),
        ("play W J5", "="),
        ("play white i6,h6", "="),
        ("final_score", "= W+3"),
        ("undo", "="),
        ("final_score", "= W+1"),
        ("set_game Blokus", "="),
        ("play 2 t20", "="),
        ("final_score", "= 0 1 0 0"),
        ("clear_board", "="),
        ("undo", "? cannot undo"),
        ("known_command time_left", "= true"),
    ]);
}

#[test]
fn pentobis_colour_names_and_any_komi_are_taken() {
    converse(&[
        ("komi 6.5", "="),
        ("play blue e10", "="),
        ("play green j5,j6", "="),
        ("final_score", "= W+1"),
    ]);
}

#[test]
fn a_bad_command_gets_its_reason_and_changes_nothing() {
    for (command, reason) in [
        ("play w a1", "must cover j5"),
        ("play b e11", "illegal"),
        ("play w pass", "can place a piece"),
        ("play w z99", "z99"),
        ("play x j5", "\"x\""),
        ("play w", "usage: play COLOUR MOVE"),
        ("set_game Chess", "\"Chess\""),
        ("loadsgf no-such-file", "no-such-file"),
        ("time_settings soon 0 0", "\"soon\""),
        ("fly", "unknown command"),
    ] {
        let replies =
            replies("--player random", &format!("play b e10\nshowboard\n{command}\nshowboard"));
        assert!(replies[2].starts_with("? ") && replies[2].contains(reason), "{replies:?}");
        assert_eq!(replies[1], replies[3]);
    }
}

#[test]
fn only_genmove_plays_its_move_and_a_spent_clock_still_gets_one() {
    let script = "all_legal b\ntime_settings 60 0 0\ntime_left b 0 0\n\
                  reg_genmove b\nfinal_score\ngenmove b\nfinal_score\nquit\nname";
    let replies = replies("--player default:hash=1", script);
    let legal: Vec<_> = replies[0][2..].lines().collect();
    assert_eq!((legal.len(), replies.len()), (414, 8));
    assert!(legal.contains(&&replies[3][2..]) && legal.contains(&&replies[5][2..]), "{replies:?}");
    assert_eq!(replies[4], "= 0");
    assert_eq!(replies[6], format!("= B+{}", replies[5].split(',').count()));
}

#[test]
fn a_whole_game_ends_in_passes_and_survives_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my game.blksgf").display().to_string();
    let script = format!(
        "{}play b pass\nfinal_score\nsavesgf {file}\nset_game Blokus\nloadsgf {file}\nfinal_score\n\
         loadsgf {file} 1\nfinal_score",
        "genmove b\ngenmove w\n".repeat(22)
    );
    let replies = replies("--player random", &script);
    let score = replies[45].as_str();
    assert_eq!(replies[42..], ["= pass", "= pass", "=", score, "=", "=", "=", score, "=", "= 0"]);
}

#[test]
fn seeds_vary_the_opening_and_each_repeats_its_own() {
    let opening = |seed| {
        let script = format!("set_random_seed {seed}\n{}", "genmove b\ngenmove w\n".repeat(2));
        replies(LEVEL_5, &script)
    };
    let openings: BTreeSet<_> = (1..=6).map(opening).collect();
    assert!(openings.len() >= 4 && openings.contains(&opening(1)), "{openings:?}");
}

#[test]
fn move_values_gives_the_visits_of_the_search_that_chose_the_move() {
    let replies = replies(LEVEL_5, "reg_genmove b\nmove_values");
    let rows: Vec<Vec<_>> = replies[1][2..].lines().map(|row| row.split(' ').collect()).collect();
    let visits: Vec<u32> = rows.iter().map(|row| row[0].parse().unwrap()).collect();
    assert!(visits.is_sorted_by(|a, b| a >= b) && visits.first() > visits.last(), "{visits:?}");
    assert!((200..400).contains(&visits.iter().sum::<u32>()), "{visits:?}");
    assert!(rows.iter().any(|row| row[3] == &replies[0][2..]), "{replies:?}");
}

#[test]
fn a_players_two_colours_share_one_clock() {
    let script = "set_game Blokus Two-Player\ntime_settings 600 0 0\ntime_left 1 0 0\n\
                  genmove 3\ntilewright-search";
    let replies = replies("--player default:hash=1,nodes=50", script);
    assert!(replies[4].contains(" nodes 1 "), "{replies:?}");
}
