//! Ratings for more than two players, by the Bradley–Terry model.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use super::Estimate;
use super::counts::Z_95;

/// Players that have met are credited with this many drawn games, which keeps ratings finite.
const PRIOR_GAMES: f64 = 0.5;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

type Matrix = Vec<Vec<f64>>;

/// A match's seed, and a place in its list of openings.
type Opening = (u64, u64);

/// The games that are rated.
#[derive(Clone, Debug)]
pub(crate) struct Meetings {
    /// The points that each player has taken from each other one.
    points: Matrix,
    /// For an opening and two players, the first one's points and the number of games.
    by_opening: BTreeMap<(Opening, usize, usize), (f32, f32)>,
}

impl Meetings {
    pub fn new(players: usize) -> Self {
        Self { points: vec![vec![0.0; players]; players], by_opening: BTreeMap::new() }
    }

    /// Counts a game once for both players. `points`, from 0 to 1, are the first one's.
    pub fn add(&mut self, opening: Opening, player: usize, rival: usize, points: f32) {
        self.points[player][rival] += f64::from(points);
        self.points[rival][player] += f64::from(1.0 - points);
        let (total, games) = self.by_opening.entry((opening, player, rival)).or_default();
        (*total, *games) = (*total + points, *games + 1.0);
    }

    /// The sets of players that games link, directly or through others.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        self.linked_sets(|player, rival| self.games(player, rival) > 0.0)
    }

    /// The sets of players that take points from each other, directly or through others. All games
    /// between two of these sets went one way, so only the prior limits their distance.
    pub fn tiers(&self) -> Vec<Vec<usize>> {
        self.linked_sets(|player, rival| self.points[player][rival] > 0.0)
    }

    /// The likeliest Elo ratings, with a mean of zero in each group.
    pub fn elo(&self) -> Vec<f64> {
        self.fit().0.iter().map(|logit| logit * ELO_PER_LOGIT).collect()
    }

    /// The same with errors, each of which is that of a player's distance from its tier's mean.
    ///
    /// The games on one opening are not independent, whoever plays them. So the errors are the
    /// sandwich estimate, with an opening as the sample.
    pub fn ratings(&self) -> Vec<Estimate> {
        let (logits, inverse) = self.fit();
        let (scatter, openings) = self.scatter(&logits);
        let unsure = |logit: &f64| Estimate { value: logit * ELO_PER_LOGIT, margin: None };
        let mut ratings: Vec<_> = logits.iter().map(unsure).collect();
        for tier in self.tiers() {
            let mean =
                |row: &[f64]| tier.iter().map(|&it| row[it]).sum::<f64>() / tier.len() as f64;
            for &player in &tier {
                // How far one more point for each player would move this rating.
                let pull: Vec<_> = inverse.iter().map(|row| row[player] - mean(row)).collect();
                let variance = dot(&pull, &times(&scatter, &pull));
                let samples = f64::from(openings[player]);
                ratings[player].margin = (samples > 1.0 && variance > 1e-12).then(|| {
                    let deviation = (variance * samples / (samples - 1.0)).sqrt();
                    student_95(samples - 1.0) * deviation * ELO_PER_LOGIT
                });
            }
        }
        ratings
    }

    fn games(&self, player: usize, rival: usize) -> f64 {
        self.points[player][rival] + self.points[rival][player]
    }

    /// The ratings as logits, by Newton's method, and the inverse of the likelihood's curvature.
    fn fit(&self) -> (Vec<f64>, Matrix) {
        let count = self.points.len();
        let pairs = (0..count).flat_map(|player| (0..count).map(move |rival| (player, rival)));
        let pairs: Vec<_> = pairs.filter(|&(one, other)| self.games(one, other) > 0.0).collect();
        // Games don't fix a group's mean, so a curvature of its own holds it at zero.
        let mut anchors = vec![vec![0.0; count]; count];
        for group in self.groups() {
            for &player in &group {
                for &other in &group {
                    anchors[player][other] = 1.0;
                }
            }
        }
        let mut logits = vec![0.0; count];
        loop {
            let (mut surplus, mut curvature) = (vec![0.0; count], anchors.clone());
            for &(player, rival) in &pairs {
                let games = self.games(player, rival) + PRIOR_GAMES;
                let expected = expected_score(logits[player] - logits[rival]);
                surplus[player] += self.points[player][rival] + PRIOR_GAMES / 2.0;
                surplus[player] -= games * expected;
                let weight = games * expected * (1.0 - expected);
                curvature[player][player] += weight;
                curvature[player][rival] -= weight;
            }
            let inverse = inverted(curvature);
            let step = times(&inverse, &surplus);
            let reach =
                pairs.iter().map(|&(one, other)| step[one] - step[other]).fold(0.0, f64::max);
            // A step that changes no pair's odds by more than e always gains.
            for (logit, step) in logits.iter_mut().zip(step) {
                *logit += step / reach.max(1.0);
            }
            if reach < 1e-5 {
                return (logits, inverse);
            }
        }
    }

    /// The sum over the openings of the products of two players' surpluses, which are their points
    /// less those that the ratings expect. With it comes how many openings each has played.
    fn scatter(&self, logits: &[f64]) -> (Matrix, Vec<u32>) {
        let count = logits.len();
        let (mut scatter, mut openings) = (vec![vec![0.0; count]; count], vec![0; count]);
        let mut surpluses = BTreeMap::<usize, f64>::new();
        let mut results = self.by_opening.iter().peekable();
        while let Some((&(opening, player, rival), &(points, games))) = results.next() {
            let expected = expected_score(logits[player] - logits[rival]);
            let surplus = f64::from(points) - f64::from(games) * expected;
            *surpluses.entry(player).or_default() += surplus;
            *surpluses.entry(rival).or_default() -= surplus;
            if results.peek().is_some_and(|((next, ..), _)| *next == opening) {
                continue;
            }
            for (&player, own) in &surpluses {
                openings[player] += 1;
                for (&rival, other) in &surpluses {
                    scatter[player][rival] += own * other;
                }
            }
            surpluses.clear();
        }
        (scatter, openings)
    }

    /// The sets in which a chain of links leads from each player to each other, by Warshall's method.
    fn linked_sets(&self, is_link: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let players = 0..self.points.len();
        let links = |from| players.clone().map(|to| from == to || is_link(from, to)).collect();
        let mut reaches: Vec<Vec<bool>> = players.clone().map(links).collect();
        for via in players.clone() {
            let onward = reaches[via].clone();
            for row in reaches.iter_mut().filter(|row| row[via]) {
                row.iter_mut().zip(&onward).for_each(|(reached, onward)| *reached |= onward);
            }
        }
        let set_of = |player: usize| {
            let mutual = |&other: &usize| reaches[player][other] && reaches[other][player];
            let set: Vec<_> = players.clone().filter(mutual).collect();
            (set[0] == player).then_some(set)
        };
        players.clone().filter_map(set_of).collect()
    }
}

fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// Half the width of the central 95% of Student's distribution, by the start of its series.
fn student_95(degrees_of_freedom: f64) -> f64 {
    let terms = [Z_95, 2.372_27, 2.822_50, 2.555_85, 1.589_53];
    terms.iter().rfold(0.0, |sum, term| sum / degrees_of_freedom + term)
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss–Jordan elimination in place. The matrix is positive definite, so no rows need swapping.
fn inverted(mut matrix: Matrix) -> Matrix {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0);
        for cell in &mut pivot_row {
            *cell /= pivot;
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[index] = pivot_row;
    }
    matrix
}
