//! Games of other shapes than a duel, played by the same match loop.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use tilewright::search::{GameOver, Limits, Report, Score};
use tilewright::{Game, Notation, Player, SplitMix};
use tilewright_arena::{Contest, Entrant, Match, Run};

use crate::play;

/// A player that is a function of the position.
pub fn scripted<G: Game>(name: &str, rule: fn(&G) -> G::Move) -> Entrant<G> {
    struct Scripted<G: Game>(fn(&G) -> G::Move);

    impl<G: Game> Player<G> for Scripted<G> {
        fn think(
            &mut self,
            position: &G,
            _: &Limits,
            _: &mut dyn FnMut(&Report<G::Move>),
        ) -> Result<Report<G::Move>, GameOver> {
            Ok(Report::unsearched(self.0(position), Score::from_value(0)))
        }

        fn new_game(&mut self, _: u64) {}
    }

    Entrant::new(name, move || Box::new(Scripted(rule)))
}

/// What a seat sees: the most that it may take. Taking 0 is a pass.
#[derive(Clone, Debug, Default)]
struct Offer<const SEATS: usize>(u16);

impl<const SEATS: usize> Game for Offer<SEATS> {
    type Move = u16;

    const MOVE_INDICES: usize = 1000;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        Some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (0..=self.0).for_each(visit);
    }

    fn after(&self, _: u16) -> Self {
        self.clone()
    }

    fn key(&self) -> u64 {
        self.0.into()
    }
}

impl<const SEATS: usize> Notation for Offer<SEATS> {
    type IllegalMove = fmt::Error;

    const NAME: &'static str = "grab";
    const SIDES: &'static [&'static str] = ["north", "east", "south", "west"].split_at(SEATS).0;

    fn try_after(&self, mv: u16) -> Result<Self, fmt::Error> {
        self.is_legal(mv).then(|| self.clone()).ok_or(fmt::Error)
    }

    fn ending_name(&self) -> Option<&'static str> {
        None
    }

    fn diagram(&self) -> String {
        self.to_string()
    }
}

impl<const SEATS: usize> fmt::Display for Offer<SEATS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<const SEATS: usize> FromStr for Offer<SEATS> {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

/// Every seat takes from a dealt offer twice, `AT_ONCE` seats at a time. Whoever takes most wins.
#[derive(Clone, Default)]
struct Grab<const SEATS: usize, const AT_ONCE: usize> {
    offer: u16,
    taken: Vec<u16>,
}

impl<const SEATS: usize, const AT_ONCE: usize> Contest for Grab<SEATS, AT_ONCE> {
    type View = Offer<SEATS>;

    const OPENING_PLIES: u32 = 0;

    fn deal(&self, _number: u64, random: &mut SplitMix) -> Self {
        Self { offer: 1 + random.below(900) as u16, taken: Vec::new() }
    }

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { offer: text.parse().map_err(|_| "no offer")?, taken: Vec::new() })
    }

    fn to_text(&self) -> String {
        self.offer.to_string()
    }

    fn movers(&self) -> Vec<usize> {
        (self.taken.len()..2 * SEATS).take(AT_ONCE).map(|ply| ply % SEATS).collect()
    }

    fn view(&self, _: usize) -> Offer<SEATS> {
        Offer(self.offer)
    }

    fn play(&mut self, moves: &[u16]) {
        self.taken.extend(moves);
    }

    fn scores(&self) -> Vec<f64> {
        (0..SEATS).map(|seat| f64::from(self.taken[seat] + self.taken[seat + SEATS])).collect()
    }

    fn ending(&self) -> &'static str {
        "counted"
    }

    fn opening_key(&self) -> u64 {
        self.offer.into()
    }
}

fn grab<const SEATS: usize, const AT_ONCE: usize>(games: u64) -> Match<Grab<SEATS, AT_ONCE>> {
    let entrants = [scripted("taker", |offer: &Offer<SEATS>| offer.0), scripted("passer", |_| 0)];
    Match::new(entrants, Run::games(games))
}

#[test]
fn the_first_player_goes_round_four_seats() {
    let (standings, records) = play(&grab::<4, 1>(8)).unwrap();
    let winners: Vec<&str> = records.iter().map(|record| record.result.as_str()).collect();
    assert_eq!(winners, ["north", "east", "south", "west"].repeat(2));
    assert_eq!(records[1].entrants, [1, 0, 1, 1]);
    assert_eq!(records[0].position, records[3].position);
    assert_eq!(standings.players()[0].rounds().as_slice(), [0, 0, 0, 0, 0, 0, 0, 0, 2]);
    assert_eq!(standings.players()[1].losses(), 8);
    let offers =
        records.iter().map(|record| record.position.as_ref().unwrap().parse::<f64>().unwrap());
    let margins = standings.players().iter().map(|player| player.mean_margin().unwrap().value);
    let taken = 2.0 * offers.sum::<f64>() / 8.0;
    assert_eq!(margins.collect::<Vec<_>>(), [taken, -taken]);
}

#[test]
fn both_ways_each_player_is_the_lone_one_on_each_opening() {
    let folder = tempfile::tempdir().unwrap();
    let entrants = [scripted("taker", |offer: &Offer<3>| offer.0), scripted("passer", |_| 0)];
    let contest = Match::<Grab<3, 1>>::new(entrants, Run::games(12).folder(folder.path()));
    let (standings, records) = play(&contest.both_ways()).unwrap();
    assert_eq!([&records[1].entrants, &records[4].entrants], [&[1, 0, 1], &[0, 1, 0]]);
    assert_eq!(records[0].position, records[5].position);
    assert_ne!(records[5].position, records[6].position);
    assert_eq!(standings.players()[0].rounds().as_slice(), [0, 0, 0, 0, 0, 0, 4]);
    let stored = tilewright_arena::merge([folder.path()]).unwrap();
    assert_eq!(stored.players()[0].rounds(), standings.players()[0].rounds());
}

#[test]
fn simultaneous_moves_make_one_turn() {
    let (standings, records) = play(&grab::<2, 2>(2)).unwrap();
    let offer = records[1].position.as_ref().unwrap();
    assert_eq!(records[1].moves, [format!("0:{offer}"), format!("0:{offer}")]);
    assert_eq!(standings.players()[0].rounds().as_slice(), [0, 0, 0, 0, 1]);
}

#[test]
fn one_seat_compares_scores_on_the_same_board() {
    let (standings, records) = play(&grab::<1, 1>(6)).unwrap();
    assert_eq!(records[0].position, records[1].position);
    assert_ne!(records[1].position, records[2].position);
    assert_eq!(standings.players()[0].rounds().as_slice(), [0, 0, 3]);
    assert_eq!(standings.players()[1].losses(), 3);
}

#[test]
fn an_illegal_move_loses_even_to_a_score_of_nothing() {
    let entrants = [scripted("cheat", |offer: &Offer<1>| offer.0 + 1), scripted("passer", |_| 0)];
    let (standings, _) = play(&Match::<Grab<1, 1>>::new(entrants, Run::games(2))).unwrap();
    let cheat = &standings.players()[0];
    assert_eq!((cheat.losses(), cheat.forfeits()), (1, 1));
}
