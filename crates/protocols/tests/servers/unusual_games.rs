//! UGI for a game with double moves and repetition.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use tilewright::search::{GameOver, Limits, NoEvaluation, Report, Score};
use tilewright::{Game, Notation, Outcome, Player, Players, Side, SplitMix, TwoPlayer};
use tilewright_protocols::UgiServer;

/// The first side may pass, or take a step and move again, and wins at three steps. The second can
/// only pass. The number is twice the steps, and one more on the second's turn.
#[derive(Clone, Debug, Default)]
struct Stairs(u16);

impl Game for Stairs {
    type Move = u16;
    const MOVE_INDICES: usize = 2;

    fn move_index(steps: u16) -> u16 {
        steps
    }
    fn move_at(index: u16) -> Option<u16> {
        (index < 2).then_some(index)
    }
    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (0..2 - self.0 % 2).filter(|_| self.0 < 6).for_each(visit);
    }
    fn after(&self, steps: u16) -> Self {
        Self(if steps == 0 { self.0 ^ 1 } else { self.0 + 2 })
    }
    fn key(&self) -> u64 {
        SplitMix::new(self.0.into()).next_u64()
    }
}

impl TwoPlayer for Stairs {
    const MAY_MOVE_TWICE: bool = true;
    const REPETITION_DRAWS: bool = true;

    fn side_to_move(&self) -> Side {
        [Side::First, Side::Second][usize::from(self.0 % 2)]
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.0 >= 6).then_some(Outcome::Win(Side::First))
    }
}

impl Notation for Stairs {
    type IllegalMove = fmt::Error;
    const NAME: &'static str = "stairs";
    const SIDES: &'static [&'static str] = &["climber", "watcher"];

    fn try_after(&self, steps: u16) -> Result<Self, fmt::Error> {
        self.is_legal(steps).then(|| self.after(steps)).ok_or(fmt::Error)
    }
    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| "top")
    }
    fn diagram(&self) -> String {
        self.to_string()
    }
}

impl fmt::Display for Stairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Stairs {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

/// Claims this score at most, with a line of one pass.
struct Vague(Score);

impl Player<Stairs> for Vague {
    fn think(
        &mut self,
        _: &Stairs,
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
    assert_answers("exact", "position startpos moves 0\ngo depth 6\n", "score mate -1 nodes");
}

#[test]
fn a_mate_that_may_come_sooner_is_a_bound() {
    assert_answers("winner", "go\n", "score mate 3 lowerbound nodes");
    assert_answers("loser", "go\n", "score mate -3 upperbound nodes");
}

#[test]
fn the_moves_so_far_count_towards_repetition() {
    assert_answers("exact", "position startpos moves 0 0 0\ngo depth 6\n", "score cp 0 ");
    assert_answers("exact", "position startpos moves 0 0\nquery result\n", "response none");
    assert_answers("exact", "position startpos moves 0 0 0 0\nquery result\n", "response draw");
}
