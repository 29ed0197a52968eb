//! UGI for a game with double moves and repetition.

use tilewright::search::{GameOver, Limits, NoEvaluation, Report, Score};
use tilewright::{Player, Players};
use tilewright_protocols::UgiServer;

type Pot = tilewright_tests::Pot<false>;

/// Claims this score at most, with a line of one pass.
struct Vague(Score);

impl Player<Pot> for Vague {
    fn think(
        &mut self,
        _: &Pot,
        _: &Limits,
        _: &mut dyn FnMut(&Report<u16>),
    ) -> Result<Report<u16>, GameOver> {
        let mut report = Report::unsearched(0, self.0);
        (report.proven, report.winner_only) = (true, true);
        Ok(report)
    }

    fn new_game(&mut self, _: u64) {}
}

#[track_caller]
fn assert_answers(player: &str, script: &str, expected: &str) {
    let players = Players::new()
        .with("exact", |search| Ok(Box::new(search.table_megabytes(1).build(NoEvaluation)?)))
        .with("winner", |_| Ok(Box::new(Vague(Score::win_in(5)))))
        .with("loser", |_| Ok(Box::new(Vague(-Score::win_in(6)))));
    let server = UgiServer::with_players(players, player.parse().unwrap(), &mut drop).unwrap();
    let mut replies = Vec::new();
    server.serve(script.as_bytes(), &mut replies).unwrap();
    let replies = String::from_utf8(replies).unwrap();
    assert!(replies.contains(expected), "{replies}");
}

#[test]
fn mate_counts_the_movers_own_moves() {
    assert_answers("exact", "go depth 6\n", "score mate 3 nodes");
    assert_answers("exact", "position startpos moves 1 1 0\ngo depth 6\n", "score mate -1 nodes");
}

#[test]
fn a_mate_that_may_come_sooner_is_a_bound() {
    assert_answers("winner", "go\n", "score mate 3 lowerbound nodes");
    assert_answers("loser", "go\n", "score mate -3 upperbound nodes");
}

#[test]
fn the_moves_so_far_count_towards_repetition() {
    assert_answers("exact", "position startpos moves 1 1 0 0 0\ngo depth 6\n", "score cp 0 ");
    assert_answers("exact", "position startpos moves 0 0\nquery result\n", "response none");
    assert_answers("exact", "position startpos moves 0 0 0 0\nquery result\n", "response draw");
}
