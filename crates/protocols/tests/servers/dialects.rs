//! UAI and UCI, and pondering in every dialect.

use std::time::Duration;

use tilewright::search::{GameOver, Limits, Report, Score};
use tilewright::{Player, Players};
use tilewright_protocols::{Dialect, UgiServer};

type Pot = tilewright_tests::Pot<false>;

/// Passes, expects a take in reply, and scores 1 if it has time to think.
struct Passer;

impl Player<Pot> for Passer {
    fn think(
        &mut self,
        _: &Pot,
        limits: &Limits,
        _: &mut dyn FnMut(&Report<u16>),
    ) -> Result<Report<u16>, GameOver> {
        let has_time = limits.clone().one_move(0.5).time_limit() > Some(Duration::from_secs(1));
        let mut report = Report::unsearched(0, Score::from_value(has_time.into()));
        report.lines[0].moves.push(1);
        Ok(report)
    }

    fn new_game(&mut self, _: u64) {}
}

fn replies(dialect: Dialect, script: &str) -> String {
    let players = Players::new().with("passer", |_| Ok(Box::new(Passer)));
    let server = UgiServer::with_players(players, "passer".parse().unwrap(), &mut drop).unwrap();
    let mut replies = Vec::new();
    server.dialect(dialect).serve(script.as_bytes(), &mut replies).unwrap();
    String::from_utf8(replies).unwrap()
}

#[test]
fn each_side_reads_its_own_clock() {
    for (dialect, first, second) in
        [(Dialect::Ugi, "p1", "p2"), (Dialect::Uai, "b", "w"), (Dialect::Uci, "w", "b")]
    {
        let name = dialect.name();
        let go = format!("go {first}time 90000 {second}time 50 {first}inc 0 {second}inc 0");
        let script = format!("{name}newgame\n{go}\nposition startpos moves 0\n{go}");
        let greeted = replies(Dialect::Ugi, &format!("{name}\n{script}"));
        assert!(greeted.contains(&format!("\n{name}ok\n")), "{greeted}");
        for replies in [replies(dialect, &script), greeted] {
            let scores: Vec<_> =
                replies.split("score cp ").skip(1).map(|rest| &rest[..1]).collect();
            assert_eq!(scores, ["1", "0"], "{replies}");
            assert!(!replies.contains("info string"), "{replies}");
        }
    }
}

#[test]
fn the_older_dialects_have_their_usual_options_and_pass_over_unknown_limits() {
    let replies = replies(Dialect::Uci, "uci\ngo nodes 9 simulations 9");
    assert!(replies.starts_with("id name passer\nid author "), "{replies}");
    for part in ["name Hash type spin", "name Ponder type check", "\"simulations\"\n", "bestmove 0"]
    {
        assert!(replies.contains(part), "{replies}");
    }
}

#[test]
fn the_expected_reply_is_named_to_a_client_that_may_ponder() {
    assert!(replies(Dialect::Ugi, "go").ends_with("bestmove 0\n"));
    assert!(replies(Dialect::Uci, "go").ends_with("bestmove 0 ponder 1\n"));
    for script in ["setoption name Ponder value true\ngo", "go ponder\nponderhit", "go ponder"] {
        assert!(replies(Dialect::Ugi, script).ends_with("bestmove 0 ponder 1\n"), "{script}");
    }
}
