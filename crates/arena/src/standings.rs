//! The results of a match so far. They don't depend on the order in which games are added.

use std::collections::BTreeMap;

use ahash::{HashMap, HashSet};

use crate::schedule::Schedule;
use crate::seeds::digest;
use crate::settings::Settings;
use crate::stats::{Counts, Estimate, Margins, Sprt, ratings};
use crate::{Effort, Error, MatchRecord, RawLine};

/// An entrant, and what it scored from one seat.
type Seated = (usize, f64);

/// The games so far of a round, and the sum of their digests.
type OpenRound = (Vec<Vec<Seated>>, u64);

/// The results of a match.
#[derive(Clone, Debug)]
pub struct Standings {
    game: String,
    schedule: Schedule,
    sprt: Option<Sprt>,
    players: Vec<Standing>,
    /// The points that each entrant has taken from each other one.
    points: Vec<Vec<f64>>,
    endings: BTreeMap<String, u64>,
    arena_micros: u64,
    /// The games of unfinished rounds, by seed and round, with the sum of their digests.
    open_rounds: HashMap<(u64, u64), OpenRound>,
    /// The digests of the games and of the finished rounds. One that comes again is no evidence.
    distinct_games: HashSet<u64>,
    distinct_rounds: HashSet<u64>,
    /// What else casts doubt on the results.
    pub(crate) caveats: Vec<String>,
    /// Games that mix builds have a score, but no rating.
    pub(crate) is_rated: bool,
}

/// One entrant's results against all the others.
///
/// A win is a first place, and a draw is one shared with another entrant. With one seat, the places
/// are those of two scores on the same board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    name: String,
    /// Losses, draws and wins.
    results: [u64; 3],
    /// The games in which it beat fewer, as many and more of the other seats than beat it.
    standings: [u64; 3],
    /// Twice the sum of its seats' scores, and how many those are.
    points: (i64, u64),
    rounds: Counts,
    margins: Margins,
    forfeits: u64,
    effort: Effort,
}

impl Standing {
    /// The entrant's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The games won.
    pub fn wins(&self) -> u64 {
        self.results[2]
    }

    /// The games drawn.
    pub fn draws(&self) -> u64 {
        self.results[1]
    }

    /// The games lost, forfeits included.
    pub fn losses(&self) -> u64 {
        self.results[0]
    }

    /// The games forfeited.
    pub fn forfeits(&self) -> u64 {
        self.forfeits
    }

    /// The share of the points, from 0 to 1, once there is a result. With four seats the point
    /// goes to whoever beats more seats than it loses to, so that equals score ½.
    pub fn score(&self) -> Option<f64> {
        Counts::games(self.standings).score()
    }

    /// The mean of what its seats scored, in the games that were played out.
    pub fn mean_points(&self) -> Option<f64> {
        let (doubled, seats) = self.points;
        (seats > 0).then(|| doubled as f64 / 2.0 / seats as f64)
    }

    /// How far its seats scored above the others' in a game, on average, in the finished rounds
    /// that had no forfeit.
    pub fn mean_margin(&self) -> Option<Estimate> {
        self.margins.mean()
    }

    /// The scores of the distinct finished rounds (with two seats, pairs of games). Elo comes from these.
    pub fn rounds(&self) -> &Counts {
        &self.rounds
    }

    /// What the entrant spent on its moves.
    pub fn effort(&self) -> Effort {
        self.effort
    }
}

impl Standings {
    pub(crate) fn new(settings: &Settings) -> Result<Self, Error> {
        let count = settings.players.len();
        let schedule = Schedule::for_match(count, settings.seats)?;
        let standing = |name: &String| Standing {
            name: name.clone(),
            results: [0; 3],
            standings: [0; 3],
            points: (0, 0),
            rounds: Counts::for_samples_of(schedule.seats),
            margins: Margins::default(),
            forfeits: 0,
            effort: Effort::default(),
        };
        let sprt = match (settings.details.get("sprt"), settings.details.get("model")) {
            (Some(_), _) if count > 2 => {
                return Err(Error::Setting(format!("an SPRT takes two players, not {count}")));
            }
            (Some(bounds), Some(model)) => Some(bounds.parse::<Sprt>()?.with_model(model.parse()?)),
            _ => None,
        };
        Ok(Self {
            game: settings.game.clone(),
            players: settings.players.iter().map(standing).collect(),
            schedule,
            sprt,
            points: vec![vec![0.0; count]; count],
            endings: BTreeMap::new(),
            arena_micros: 0,
            open_rounds: HashMap::default(),
            distinct_games: HashSet::default(),
            distinct_rounds: HashSet::default(),
            caveats: Vec::new(),
            is_rated: true,
        })
    }

    /// The name of the game played.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// How many seats the game has.
    pub fn seats(&self) -> usize {
        self.schedule.seats
    }

    /// How many games have been played.
    pub fn games(&self) -> u64 {
        self.endings.values().sum()
    }

    /// How many of them differ in their players' seats, their start or their moves. A round that
    /// repeats an earlier one is left out of Elo, the margin and the SPRT.
    pub fn distinct_games(&self) -> u64 {
        self.distinct_games.len() as u64
    }

    /// Whether the games give a rating. They give none if they mix builds that cannot be told apart.
    pub fn is_rated(&self) -> bool {
        self.is_rated
    }

    /// Whatever should make a reader doubt these results, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let (games, distinct) = (self.games(), self.distinct_games());
        let repeats = (distinct < games).then(|| {
            format!(
                "only {distinct} of the {games} games differ, and repeated rounds are not rated"
            )
        });
        self.caveats.iter().cloned().chain(repeats).collect()
    }

    /// Each entrant's results, in the order of entry. There are at least two.
    pub fn players(&self) -> &[Standing] {
        &self.players
    }

    /// How many games ended in each way.
    pub fn endings(&self) -> &BTreeMap<String, u64> {
        &self.endings
    }

    /// The test that the match was played under.
    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt
    }

    /// Each entrant's Elo by the Bradley–Terry model, with a mean of zero. The margin is that of
    /// the entrant's score against the field.
    pub fn ratings(&self) -> Vec<Estimate> {
        let estimate = |(value, player): (f64, &Standing)| Estimate {
            value,
            margin: player.rounds.elo().and_then(|elo| elo.margin),
        };
        ratings(&self.points).into_iter().zip(&self.players).map(estimate).collect()
    }

    /// The share of the games' time, from 0 to 1, that was spent outside the players.
    pub fn overhead(&self) -> f64 {
        let thinking: f64 = self.players.iter().map(|player| player.effort.micros as f64).sum();
        self.arena_micros as f64 / (self.arena_micros as f64 + thinking).max(1.0)
    }

    /// Reads a record that [`add`](Self::add) can take.
    pub(crate) fn parse(&self, line: &RawLine) -> Result<MatchRecord, Error> {
        let record = MatchRecord::parse(line)?;
        if record.game != self.game || record.entrants != self.schedule.lineup(record.number) {
            return Err(line.error("the game or its players are not those of the folder's match"));
        }
        Ok(record)
    }

    /// Counts a game of the match with this seed. No game may be added twice.
    pub(crate) fn add(&mut self, seed: u64, record: &MatchRecord) {
        *self.endings.entry(record.ending.clone()).or_default() += 1;
        self.arena_micros = self.arena_micros.saturating_add(record.arena_micros);
        let mut game: Vec<Seated> =
            record.entrants.iter().copied().zip(record.scores.iter().copied()).collect();
        for (&entrant, &effort) in record.entrants.iter().zip(&record.effort) {
            self.players[entrant].effort += effort;
        }
        for &(entrant, score) in game.iter().filter(|_| record.forfeit.is_none()) {
            let (doubled, seats) = &mut self.players[entrant].points;
            *doubled = doubled.saturating_add((2.0 * score) as i64);
            *seats += 1;
        }
        for forfeit in record.forfeits() {
            let (entrant, score) = &mut game[forfeit.seat];
            self.players[*entrant].forfeits += 1;
            *score = f64::NEG_INFINITY;
        }
        let is_solitaire = self.schedule.seats == 1;
        let MatchRecord { entrants, position, moves, ending, .. } = record;
        let identity =
            digest(format!("{entrants:?} {position:?} {ending} {}", moves.join(" ")).as_bytes());
        let is_new = self.distinct_games.insert(identity);
        if !is_solitaire {
            self.add_result(&game);
            if is_new && self.is_rated {
                self.add_points(&game);
            }
        }

        let key = (seed, self.schedule.round(record.number));
        let (mut round, sum) = self.open_rounds.remove(&key).unwrap_or_default();
        let identity = identity.wrapping_add(sum);
        round.push(game);
        if round.len() < self.schedule.round_length {
            self.open_rounds.insert(key, (round, identity));
            return;
        }
        if is_solitaire {
            round = vec![round.concat()];
            self.add_result(&round[0]);
        }
        if !self.is_rated || !self.distinct_rounds.insert(identity) {
            return;
        }
        if is_solitaire {
            self.add_points(&round[0]);
        }
        for entrant in entrants_of(&round[0]) {
            let total = round.iter().map(|game| half_points(game, entrant, |_| true)).sum();
            self.players[entrant].rounds.add(total);
            let margins = round.iter().map(|game| margin(game, entrant));
            self.players[entrant].margins.add(margins.sum::<f64>() / round.len() as f64);
        }
    }

    fn add_result(&mut self, game: &[Seated]) {
        for entrant in entrants_of(game) {
            self.players[entrant].results[first_place(game, entrant)] += 1;
            self.players[entrant].standings[half_points(game, entrant, |_| true)] += 1;
        }
    }

    fn add_points(&mut self, game: &[Seated]) {
        let entrants = entrants_of(game);
        for &entrant in &entrants {
            for &rival in entrants.iter().filter(|&&rival| rival != entrant) {
                let taken = half_points(game, entrant, |other| other == rival);
                self.points[entrant][rival] += taken as f64 / 2.0;
            }
        }
    }
}

fn entrants_of(game: &[Seated]) -> Vec<usize> {
    let mut entrants: Vec<usize> = game.iter().map(|&(entrant, _)| entrant).collect();
    entrants.sort_unstable();
    entrants.dedup();
    entrants
}

/// The mean score of an entrant's seats, less that of the others. A forfeit makes it infinite.
fn margin(game: &[Seated], entrant: usize) -> f64 {
    let [own, others] = [true, false].map(|is_own| {
        let scores = || game.iter().filter(|seat| (seat.0 == entrant) == is_own).map(|seat| seat.1);
        scores().sum::<f64>() / scores().count() as f64
    });
    own - others
}

/// 2, 1 or 0, as an entrant has the best score alone, shares it or has not.
fn first_place(game: &[Seated], entrant: usize) -> usize {
    let [own, other] = [true, false].map(|is_own| {
        let seats = game.iter().filter(|seat| (seat.0 == entrant) == is_own);
        seats.map(|seat| seat.1).fold(f64::NEG_INFINITY, f64::max)
    });
    usize::from(own >= other) + usize::from(own > other)
}

/// 2, 1 or 0, as an entrant's seats beat more, as many or fewer of its rivals' seats than beat them.
fn half_points(game: &[Seated], entrant: usize, is_rival: impl Fn(usize) -> bool) -> usize {
    let mut lead = 0;
    for (_, own) in game.iter().filter(|seat| seat.0 == entrant) {
        for (_, other) in game.iter().filter(|seat| seat.0 != entrant && is_rival(seat.0)) {
            lead += i32::from(own > other) - i32::from(own < other);
        }
    }
    (1 + lead.signum()) as usize
}
