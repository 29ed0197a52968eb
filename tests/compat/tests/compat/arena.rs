//! Matches, self-play and statistics.

use std::time::Duration;

use tilewright::search::StopHandle;
use tilewright::{Budget, Game, Notation, PlayerSpec, Side, TwoPlayer, blokus};
use tilewright_arena::stats::{Counts, Estimate, Model, Sprt, Verdict};
use tilewright_arena::{
    BlokusTable, Contest, Duel, Entrant, Error, Lines, Match, MatchRecord, Openings, Progress, Run,
    SameGameTable, SelfPlay, Shard, Standings, Step, Tetris2Table, TrainingGame, merge,
};

use crate::nim::{Nim, Perfect, Take};
use crate::protocols::OneLine;

/// Nim for a stake of three points.
#[derive(Clone, Default)]
pub struct Wager(Nim);

impl Contest for Wager {
    type View = Nim;

    const OPENING_PLIES: u32 = 2;

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|cause| format!("{text}: {cause}"))
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn movers(&self) -> Vec<usize> {
        self.0.outcome().map_or(vec![self.0.to_move.index()], |_| Vec::new())
    }

    fn view(&self, _seat: usize) -> Nim {
        self.0
    }

    fn play(&mut self, moves: &[Take]) {
        self.0 = self.0.after(moves[0]);
    }

    fn scores(&self) -> Vec<f64> {
        [Side::First, Side::Second].map(|side| 3.0 * f64::from(side != self.0.to_move)).into()
    }

    fn ending(&self) -> &'static str {
        "paid"
    }

    fn opening_key(&self) -> u64 {
        self.0.key()
    }
}

pub fn perfect() -> Entrant<Nim> {
    Entrant::new("perfect", || Box::new(Perfect)).fingerprint("1")
}

#[test]
fn a_match_is_played_stored_and_merged() {
    let folder = tempfile::tempdir().unwrap();
    let run = Run::games(20)
        .seed(3)
        .budget(Budget::new().nodes(10))
        .openings(Openings::random(2))
        .shard(Shard::new(1, 1).unwrap())
        .concurrency(2)
        .margin(Duration::from_secs(1))
        .hang_timeout(Duration::from_secs(5))
        .stop(StopHandle::new())
        .folder(folder.path());
    let random = Entrant::built_in(&PlayerSpec::named("random"), &mut drop).unwrap().named("dice");
    let contest = Match::<Wager>::new([perfect(), random], run).sprt(Sprt::new(0.0, 1.0).unwrap());
    let mut records = Vec::new();
    let on_game = |Progress { done, .. }, record: &MatchRecord, so_far: &Standings| {
        assert_eq!(done, so_far.games());
        records.push(record.clone());
    };
    let standings = contest.play(on_game).unwrap();

    let [first, second] = standings.players() else { panic!("two players were entered") };
    assert_eq!((first.name(), second.name(), standings.game()), ("perfect", "dice", "nim"));
    assert_eq!((first.wins() + first.losses(), first.draws(), first.forfeits()), (20, 0, 0));
    assert!(first.score() > Some(0.8) && first.mean_points() > Some(2.4));
    assert!(standings.ratings()[0].value > 0.0 && first.effort().moves > 0);
    assert_eq!((standings.endings()["paid"], first.rounds().samples()), (20, 10));
    assert!(records.iter().all(|game| game.opening_plies == 2 && game.forfeit.is_none()));
    assert_eq!(merge([folder.path()]).unwrap().players()[0].rounds(), first.rounds());
}

#[test]
fn self_play_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let self_play = SelfPlay::<Duel<Nim>>::new(perfect(), Run::games(3).folder(folder.path()));
    assert_eq!(self_play.random_moves(0.0).play(|_, _| {}).unwrap().done, 3);
    assert_eq!(Lines::open([folder.path()]).unwrap().count(), 3);
    for game in TrainingGame::<Duel<Nim>>::read([folder.path()]).unwrap() {
        let game = game.unwrap();
        let Step { position, played, score, random, .. } = game.steps().last().unwrap();
        assert_eq!((position.after(played), score, random), (game.end().0, Some(800), false));
    }
}

#[test]
fn programs_are_entered_with_any_driver() {
    let program = Entrant::<Nim>::parse::<OneLine>("cmd[depth=2]:./bot", &mut drop).unwrap();
    assert_eq!(program.budget(Budget::new()).name(), "cmd[depth=2]:./bot");
    assert!(matches!(Entrant::<Nim>::program::<OneLine>("cmd:"), Err(Error::Player { .. })));
}

#[test]
fn our_games_are_contests() {
    fn seats<C: Contest>() -> (usize, usize) {
        (C::View::SIDES.len(), C::default().movers().len())
    }
    assert_eq!(seats::<BlokusTable<blokus::Classic>>(), (4, 1));
    assert_eq!(seats::<Tetris2Table>(), (2, 2));
    assert_eq!(seats::<SameGameTable>(), (1, 1));
}

#[test]
fn statistics_give_known_numbers() {
    let pairs = Counts::pairs([34, 54, 63, 64, 75]);
    let elo: Estimate = pairs.elo().unwrap();
    assert_eq!((elo.to_string().as_str(), pairs.samples()), ("+55.58 ± 27.65", 290));
    let sprt = "0,5".parse::<Sprt>().unwrap().with_model(Model::Logistic);
    assert!(sprt.llr(&pairs) > 0.0 && sprt.llr(&pairs) < sprt.threshold());
    assert_eq!(sprt.verdict(&"0,0,0,0,5550".parse().unwrap()), Some(Verdict::H1));
}

#[test]
fn a_duel_of_blokus_scores_wins() {
    let mut game = Duel::<tilewright::blokus::Position<tilewright::blokus::Duo>>::default();
    while let Some(&mv) = tilewright::Game::move_list(&game.0).first() {
        game.play(&[mv]);
    }
    assert_eq!(game.scores().iter().sum::<f64>().to_bits(), 1_f64.to_bits());
}
