//! The results of a match so far. They don't depend on the order in which games are added.

use std::collections::BTreeMap;

use ahash::{HashMap, HashSet};

use crate::origin::Origin;
use crate::seeds::digest;
use crate::settings::Settings;
use crate::stats::{Counts, Estimate, Mean, Meetings, Sprt};
use crate::{Effort, MatchRecord};

/// An entrant, and what it scored from one seat.
type Seated = (usize, f64);

/// The games so far of a round, and the sum of their digests.
type OpenRound = (Vec<Vec<Seated>>, u64);

/// The results of a match, or of several that are [pooled](crate::merge).
#[derive(Clone, Debug)]
pub struct Standings {
    game: String,
    /// What a report calls it, if it has more than two players.
    pub(crate) kind: &'static str,
    seats: usize,
    sprt: Option<Sprt>,
    players: Vec<Standing>,
    /// Each entrant's losses, draws and wins against each other one.
    crosstable: Vec<Vec<[u64; 3]>>,
    /// It stays empty with two players, whose rounds say it all.
    pub(crate) meetings: Meetings,
    endings: BTreeMap<String, u64>,
    arena_micros: u64,
    /// The games of unfinished rounds, by origin and round, with the sum of their digests.
    open_rounds: HashMap<(usize, u64), OpenRound>,
    /// The digests of the games and of the finished rounds. One that comes again is no evidence.
    distinct_games: HashSet<u64>,
    distinct_rounds: HashSet<u64>,
    /// The games in which one copy of a player had several seats, which only older records have.
    games_with_shared_seats: u64,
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
    half_points: [u64; 3],
    /// What its seats scored.
    points: Mean,
    rounds: Counts,
    margins: Mean,
    forfeits: u64,
    effort: Effort,
}

impl Standing {
    /// The entrant's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The games that have a result. With one seat, two tries at a board make one.
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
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
        Counts::games(self.half_points).score()
    }

    /// The mean of what its seats scored, in the games that were played out.
    pub fn mean_points(&self) -> Option<f64> {
        self.points.estimate().map(|mean| mean.value)
    }

    /// How far its seats scored above the others' in a game, on average, in the finished rounds
    /// that had no forfeit.
    pub fn mean_margin(&self) -> Option<Estimate> {
        self.margins.estimate()
    }

    /// The scores of the distinct finished rounds (with two seats, pairs of games). Their Elo is
    /// against whoever it met; among more than two players, see [`Standings::ratings`].
    pub fn rounds(&self) -> &Counts {
        &self.rounds
    }

    /// What the entrant spent on its moves.
    pub fn effort(&self) -> Effort {
        self.effort
    }
}

impl Standings {
    /// No results yet for these players, in the game of `settings`, which must be valid.
    pub(crate) fn new(
        settings: &Settings,
        kind: &'static str,
        names: Vec<String>,
        sprt: Option<Sprt>,
    ) -> Self {
        let count = names.len();
        let standing = |name| Standing {
            name,
            results: [0; 3],
            half_points: [0; 3],
            points: Mean::default(),
            rounds: Counts::for_samples_of(settings.seats),
            margins: Mean::default(),
            forfeits: 0,
            effort: Effort::default(),
        };
        Self {
            game: settings.game.clone(),
            kind,
            seats: settings.seats,
            sprt,
            players: names.into_iter().map(standing).collect(),
            crosstable: vec![vec![[0; 3]; count]; count],
            meetings: Meetings::new(count),
            endings: BTreeMap::new(),
            arena_micros: 0,
            open_rounds: HashMap::default(),
            distinct_games: HashSet::default(),
            distinct_rounds: HashSet::default(),
            games_with_shared_seats: 0,
            caveats: Vec::new(),
            is_rated: true,
        }
    }

    /// The name of the game played.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// How many seats the game has.
    pub fn seats(&self) -> usize {
        self.seats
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
        let shared = (self.games_with_shared_seats > 0).then(|| {
            format!(
                "in {} of the games, from an older version, a player kept one search for several \
                 seats, which favours it; play them again",
                self.games_with_shared_seats
            )
        });
        self.caveats.iter().cloned().chain(repeats).chain(shared).collect()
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

    /// Each entrant's Elo by the Bradley–Terry model, with a mean of zero in each of the
    /// [groups](Self::groups). One that won or lost every game has no margin.
    pub fn ratings(&self) -> Vec<Estimate> {
        if self.players.len() > 2 {
            return self.meetings.ratings();
        }
        let half_of_lead = |player: &Standing| {
            let lead = player.rounds.elo().unwrap_or(Estimate { value: 0.0, margin: None });
            Estimate { value: lead.value / 2.0, margin: lead.margin.map(|margin| margin / 2.0) }
        };
        self.players.iter().map(half_of_lead).collect()
    }

    /// The sets of entrants that rated games link, directly or through others, as places in
    /// [`players`](Self::players). Ratings can be compared only within one.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        match &self.players[..] {
            [first, _] if first.rounds.samples() > 0 => vec![vec![0, 1]],
            _ => self.meetings.groups(),
        }
    }

    /// A cell of the crosstable: one entrant's losses, draws and wins against another.
    ///
    /// # Panics
    ///
    /// Unless both are places in [`players`](Self::players).
    pub fn head_to_head(&self, player: usize, rival: usize) -> Counts {
        Counts::games(self.crosstable[player][rival])
    }

    /// The share of the games' time, from 0 to 1, that was spent outside the players.
    pub fn overhead(&self) -> f64 {
        let thinking: f64 = self.players.iter().map(|player| player.effort.micros as f64).sum();
        self.arena_micros as f64 / (self.arena_micros as f64 + thinking).max(1.0)
    }

    /// Counts a game of this origin, which comes with a number of its own. No game may be added twice.
    pub(crate) fn add(&mut self, (id, origin): (usize, &Origin), record: &MatchRecord) {
        let Origin { seed, schedule, places, .. } = origin;
        let entrants: Vec<_> = record.entrants.iter().map(|&entrant| places[entrant]).collect();
        let game = self.add_seats(&entrants, record);
        let MatchRecord { position, moves, ending, .. } = record;
        let identity =
            digest(format!("{entrants:?} {position:?} {ending} {}", moves.join(" ")).as_bytes());
        self.distinct_games.insert(identity);
        let is_older = record.searches.is_empty() && moves.len() > record.opening_plies;
        self.games_with_shared_seats +=
            u64::from(is_older && entrants_of(&game).len() < self.seats);
        let is_solitaire = self.seats == 1;
        if !is_solitaire {
            self.add_result(&game);
        }

        let key = (id, schedule.round(record.number));
        let (mut round, sum) = self.open_rounds.remove(&key).unwrap_or_default();
        let identity = identity.wrapping_add(sum);
        round.push(game);
        if round.len() < schedule.round_length {
            self.open_rounds.insert(key, (round, identity));
            return;
        }
        if is_solitaire {
            round = vec![round.concat()];
            self.add_result(&round[0]);
        }
        if self.is_rated && self.distinct_rounds.insert(identity) {
            self.rate_round((*seed, schedule.opening(record.number)), &round);
        }
    }

    /// Counts what each seat spent and scored, and gives the scores with a forfeit as the lowest.
    fn add_seats(&mut self, entrants: &[usize], record: &MatchRecord) -> Vec<Seated> {
        *self.endings.entry(record.ending.clone()).or_default() += 1;
        self.arena_micros = self.arena_micros.saturating_add(record.arena_micros);
        let mut game: Vec<Seated> =
            entrants.iter().copied().zip(record.scores.iter().copied()).collect();
        for (&entrant, &effort) in entrants.iter().zip(&record.effort) {
            self.players[entrant].effort += effort;
        }
        for &(entrant, score) in game.iter().filter(|_| record.forfeit.is_none()) {
            self.players[entrant].points.add(score);
        }
        for forfeit in record.forfeits() {
            let (entrant, score) = &mut game[forfeit.seat];
            self.players[*entrant].forfeits += 1;
            *score = f64::NEG_INFINITY;
        }
        game
    }

    fn add_result(&mut self, game: &[Seated]) {
        for entrant in entrants_of(game) {
            self.players[entrant].results[first_place(game, entrant)] += 1;
            self.players[entrant].half_points[half_points(game, entrant, |_| true)] += 1;
        }
        for (entrant, rival, taken) in duels(game) {
            self.crosstable[entrant][rival][taken] += 1;
            self.crosstable[rival][entrant][2 - taken] += 1;
        }
    }

    fn rate_round(&mut self, opening: (u64, u64), round: &[Vec<Seated>]) {
        for entrant in entrants_of(&round[0]) {
            let total = round.iter().map(|game| half_points(game, entrant, |_| true)).sum();
            self.players[entrant].rounds.add(total);
            let margins = round.iter().map(|game| margin(game, entrant));
            self.players[entrant].margins.add(margins.sum::<f64>() / round.len() as f64);
        }
        if self.players.len() > 2 {
            for (entrant, rival, taken) in round.iter().flat_map(|game| duels(game)) {
                self.meetings.add(opening, entrant, rival, taken as f32 / 2.0);
            }
        }
    }
}

/// Each two entrants of a game, and the half points that the first took from the second.
fn duels(game: &[Seated]) -> Vec<(usize, usize, usize)> {
    let (entrants, mut duels) = (entrants_of(game), Vec::new());
    for (index, &entrant) in entrants.iter().enumerate() {
        for &rival in &entrants[index + 1..] {
            duels.push((entrant, rival, half_points(game, entrant, |other| other == rival)));
        }
    }
    duels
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
