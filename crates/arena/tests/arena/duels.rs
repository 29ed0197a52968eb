//! Duels in which a side may move twice, positions repeat, and the result is a margin.

use tilewright::search::{Limits, NoEvaluation, Score, SearcherBuilder};
use tilewright::{Budget, Side};
use tilewright_arena::any::{erase, erase_player};
use tilewright_arena::{Contest, Duel, Lines, Match, Openings, Run, TrainingGame};

use crate::play;
use crate::toys::scripted;

type Pot = tilewright_tests::Pot<true>;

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
