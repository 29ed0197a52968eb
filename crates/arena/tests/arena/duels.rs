//! Duels in which a side may move twice, positions repeat, and the result is a margin.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use tilewright::search::{Limits, NoEvaluation, Score, SearcherBuilder};
use tilewright::{Budget, Game, Notation, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_arena::any::{erase, erase_player};
use tilewright_arena::{Contest, Duel, Lines, Match, Openings, Run, TrainingGame};

use crate::play;
use crate::toys::scripted;

/// A side takes a point from a pot of three and moves again, or passes. The number holds the
/// turn, and then each side's points in two bits.
#[derive(Clone, Debug, Default)]
struct Pot(u16);

impl Pot {
    fn points(&self, side: Side) -> i32 {
        (self.0 >> (1 + 2 * side.index()) & 3).into()
    }
}

impl Game for Pot {
    /// The points taken.
    type Move = u16;

    const MOVE_INDICES: usize = 2;

    fn move_index(taken: u16) -> u16 {
        taken
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 2).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (0..2).filter(|_| self.outcome().is_none()).for_each(visit);
    }

    fn after(&self, taken: u16) -> Self {
        Self(if taken == 0 { self.0 ^ 1 } else { self.0 + (2 << (2 * (self.0 & 1))) })
    }

    fn key(&self) -> u64 {
        SplitMix::new(self.0.into()).next_u64()
    }
}

impl TwoPlayer for Pot {
    const MAY_MOVE_TWICE: bool = true;
    const REPETITION_DRAWS: bool = true;

    fn side_to_move(&self) -> Side {
        [Side::First, Side::Second][usize::from(self.0 & 1)]
    }

    fn outcome(&self) -> Option<Outcome> {
        let [first, second] = [Side::First, Side::Second].map(|side| self.points(side));
        let leader = if first > second { Side::First } else { Side::Second };
        (first + second == 3).then_some(Outcome::Win(leader))
    }

    fn margin(&self) -> Option<i32> {
        Some(self.points(self.side_to_move()) - self.points(!self.side_to_move()))
    }
}

impl Notation for Pot {
    type IllegalMove = fmt::Error;

    const NAME: &'static str = "pot";
    const SIDES: &'static [&'static str] = &["north", "south"];

    fn try_after(&self, taken: u16) -> Result<Self, fmt::Error> {
        self.is_legal(taken).then(|| self.after(taken)).ok_or(fmt::Error)
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| "empty")
    }

    fn diagram(&self) -> String {
        self.to_string()
    }
}

impl fmt::Display for Pot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Pot {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

fn two_games(rule: fn(&Pot) -> u16) -> Match<Duel<Pot>> {
    let run = Run::games(2).budget(Budget::new().nodes(1)).openings(Openings::random(0));
    Match::new([scripted("one", rule), scripted("idle", |_: &Pot| 0)], run)
}

#[test]
fn a_margin_reaches_the_records_and_the_standings() {
    let (standings, records) = play(&two_games(|_| 1)).unwrap();
    let scores: Vec<_> = records.iter().map(|record| record.scores.clone()).collect();
    assert_eq!(scores, [[3.0, -3.0], [-3.0, 3.0]]);
    assert_eq!((records[1].moves.join(""), &*records[1].result), ("0111".to_owned(), "south"));
    assert_eq!(standings.players()[0].mean_points(), Some(3.0));
    assert!(standings.to_string().contains("Points"), "{standings}");
}

#[test]
fn a_third_occurrence_is_a_draw_whoever_leads() {
    let (_, records) = play(&two_games(|pot| (pot.0 < 2).into())).unwrap();
    let record = &records[0];
    assert_eq!((record.moves.join(""), &record.scores[..]), ("10000".to_owned(), &[0.0; 2][..]));
    assert_eq!((&*record.result, &*record.ending), ("draw", "repetition"));
}

#[test]
fn a_player_is_told_of_the_game_so_far() {
    let searcher = SearcherBuilder::new().table_megabytes(1).build::<Pot, _>(NoEvaluation).unwrap();
    let (mut player, mut game) = (erase_player(Box::new(searcher)), erase(Duel(Pot::default())));
    // South, two points behind, loses by taking the last one. It can pass for the third time.
    for taken in [1, 1, 0, 0, 0] {
        game.play(&[taken]);
    }
    let report = player.think(&*game, 1, &Limits::new().depth(6), None).unwrap();
    assert_eq!((&*report.best_move, report.score, report.proven), ("0", Score::DRAW, true));
}

/// Scores the points taken, whether or not the pot is empty.
#[derive(Clone, Default)]
struct ForPoints(Duel<Pot>);

impl Contest for ForPoints {
    type View = Pot;

    fn from_text(text: &str) -> Result<Self, String> {
        Duel::from_text(text).map(Self)
    }
    fn to_text(&self) -> String {
        self.0.to_text()
    }
    fn movers(&self) -> Vec<usize> {
        self.0.movers()
    }
    fn view(&self, seat: usize) -> Pot {
        self.0.view(seat)
    }
    fn play(&mut self, moves: &[u16]) {
        self.0.play(moves);
    }
    fn scores(&self) -> Vec<f64> {
        [Side::First, Side::Second].map(|side| self.0.0.points(side).into()).into()
    }
    fn ending(&self) -> &'static str {
        self.0.ending()
    }
    fn repetition_score(&self) -> Option<f64> {
        Some(0.0)
    }
    fn opening_key(&self) -> u64 {
        self.0.opening_key()
    }
}

#[test]
fn a_training_game_keeps_its_draw_by_repetition() {
    let line = concat!(
        r#"{"format":"tilewright-selfplay","version":1,"game":"pot","number":0,"#,
        r#""moves":[1,0,0,0,0],"scores":[0,0,0,0,0],"random":[],"result":"draw"}"#
    );
    let raw = Lines::of_text("games", line.to_owned()).next().unwrap().unwrap();
    let game = TrainingGame::<ForPoints>::parse(&raw).unwrap();
    assert_eq!((game.scores(), game.shares()), (&[0.0; 2][..], &[0.5; 2][..]));
    assert_eq!(game.to_json(), line);
}
