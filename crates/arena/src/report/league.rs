//! What a report says of several players: their ratings and the crosstable.

use serde_json::{Value, json};
use tilewright_engine::phrases::listed;

use super::aligned;
use crate::stats::Estimate;
use crate::{Standing, Standings};

/// A line of progress has room for this many players, and this many letters of a name.
const LEADERS: usize = 3;
const NAME_LENGTH: usize = 20;

pub(super) struct League<'a> {
    standings: &'a Standings,
    ratings: Vec<Estimate>,
    groups: Vec<Vec<usize>>,
    /// The players' places: group by group and best first, unless there are only two.
    pub order: Vec<usize>,
}

impl<'a> League<'a> {
    pub fn of(standings: &'a Standings) -> Self {
        let (ratings, groups) = (standings.ratings(), standings.groups());
        let mut order = groups.clone();
        for group in order.iter_mut().filter(|_| ratings.len() > 2) {
            group.sort_by(|&one, &other| ratings[other].value.total_cmp(&ratings[one].value));
        }
        Self { standings, ratings, groups, order: order.concat() }
    }

    /// A player's rating, if it has a rated game.
    pub fn rating(&self, place: usize) -> Option<Estimate> {
        (self.standings.players()[place].rounds().samples() > 0).then_some(self.ratings[place])
    }

    /// The number of a player's group, from 1.
    pub fn group(&self, place: usize) -> usize {
        1 + self.groups.iter().take_while(|group| !group.contains(&place)).count()
    }

    /// Whether there are ratings that can't be compared.
    pub fn has_groups(&self) -> bool {
        self.groups.iter().filter(|group| group.len() > 1).count() > 1
    }

    /// The warnings of the standings, and those about the ratings.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.standings.warnings();
        let names = |sets: &[Vec<usize>]| {
            let name = |&place: &usize| format!("`{}`", self.standings.players()[place].name());
            sets.iter().map(|set| listed(set.iter().map(name))).collect::<Vec<_>>().join("; ")
        };
        if self.has_groups() {
            warnings.push(format!(
                "these groups never met, so ratings compare only within each: {}",
                names(&self.groups)
            ));
        }
        for group in self.groups.iter().filter(|_| self.ratings.len() > 2) {
            let mut tiers = self.standings.meetings.tiers();
            tiers.retain(|tier| group.contains(&tier[0]));
            if tiers.len() > 1 {
                warnings.push(format!(
                    "all games between these went one way, so the gaps may be far wider: {}",
                    names(&tiers)
                ));
            }
        }
        warnings
    }

    /// Each row's points and games against each column, after a blank line. Two players have none.
    pub fn crosstable_text(&self) -> Vec<String> {
        if self.order.len() == 2 {
            return Vec::new();
        }
        let column = |heading: String, cell: &dyn Fn(usize, usize) -> String| {
            let cells = (1..).zip(&self.order).map(|(rank, &place)| cell(rank, place));
            [heading].into_iter().chain(cells).collect::<Vec<_>>()
        };
        let mut columns = vec![
            column("#".into(), &|rank, _| rank.to_string()),
            column("Player".into(), &|_, place| self.standings.players()[place].name().into()),
        ];
        for (rank, &rival) in (1usize..).zip(&self.order) {
            columns.push(column(rank.to_string(), &|_, place| {
                let [losses, draws, wins] = self.results(place, rival);
                match losses + draws + wins {
                    0 => "-".to_owned(),
                    games => format!("{}/{games}", wins as f64 + draws as f64 / 2.0),
                }
            }));
        }
        [vec![String::new()], aligned(&columns)].concat()
    }

    /// A row for each player and in it a cell for each, in the order of entry.
    pub fn crosstable_json(&self) -> Value {
        let cell = |place, rival| match self.results(place, rival) {
            [0, 0, 0] => Value::Null,
            [losses, draws, wins] => json!({"wins": wins, "draws": draws, "losses": losses}),
        };
        let places = || 0..self.order.len();
        places().map(|place| places().map(|rival| cell(place, rival)).collect::<Value>()).collect()
    }

    fn results(&self, place: usize, rival: usize) -> [u64; 3] {
        let counts = self.standings.head_to_head(place, rival);
        std::array::from_fn(|result| counts.as_slice()[result])
    }
}

/// The best ratings so far and the first player's, as in `Elo: plain +120, greedy +15, mine -40, …`.
pub(super) fn leaders(standings: &Standings) -> String {
    let (players, elo) = (standings.players(), standings.meetings.elo());
    let best_first = |&one: &usize, &other: &usize| elo[other].total_cmp(&elo[one]);
    let mut places: Vec<_> = (0..players.len()).collect();
    places[1..].sort_by(best_first);
    places.truncate(LEADERS);
    places.sort_by(best_first);
    let rating = |place: usize| format!("{} {:+.0}", short_name(&players[place]), elo[place]);
    let shown: Vec<_> = places.into_iter().map(rating).collect();
    format!("Elo: {}{}", shown.join(", "), if players.len() > LEADERS { ", …" } else { "" })
}

pub(super) fn short_name(player: &Standing) -> String {
    match player.name().char_indices().nth(NAME_LENGTH) {
        Some((end, _)) => format!("{}…", &player.name()[..end]),
        None => player.name().to_owned(),
    }
}
