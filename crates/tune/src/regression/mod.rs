//! Weights for anyone's terms, with their errors, on the scale that they had.

mod cells;
mod columns;
mod fitted;
mod matrix;
mod newton;
mod samples;
mod table;

use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::StopHandle;

pub use self::columns::Columns;
pub use self::fitted::{Fitted, FittedTerm, Held, read_weights, write_weights};
use self::matrix::{Cholesky, dot, times};
use self::newton::{Direction, MARGIN, Moments, Problem, Solution, miss};
pub use self::samples::{Samples, Seen};
use crate::error::Error;
use crate::games::Split;
use crate::selection::tuned_among;

/// The least pull towards the start, in games. It keeps finite a term that is never wrong.
const WEAKEST_PULL: f64 = 0.001;

/// How many pulls are tried, each four times the last.
const PULLS: i32 = 15;

/// Frozen weights set the scale if their worth is known to this many standard errors.
const CLEAR: f64 = 4.0;

/// Fits a weight to each term of some [`Samples`], by logistic loss.
///
/// ```
/// use tilewright_tune::{Regression, Samples};
///
/// // The side that is a piece ahead wins three games in four.
/// let mut samples = Samples::new(["lead"])?;
/// for game in 0..4_000 {
///     let (lead, is_upset) = (if game % 2 == 0 { 1.0 } else { -1.0 }, game % 8 < 2);
///     samples.add(game, &[lead], f32::from((lead > 0.0) != is_upset))?;
/// }
/// let fitted = Regression { scale: Some(1.0), ..Regression::default() }.run(&samples)?;
/// assert!((fitted.terms[0].fitted - f64::ln(3.0)).abs() < 0.05);
/// # Ok::<(), tilewright_tune::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Regression {
    /// The weights so far, by name. A term that is left out starts from zero.
    pub start: Vec<(String, f64)>,
    /// If there are any, only these weights move. A `*` in a name stands for any letters.
    pub only: Vec<String>,
    /// These weights stay as they are.
    pub freeze: Vec<String>,
    /// The evaluation that stands for odds of e to 1. By default the result keeps the scale of the
    /// start, or has 400 if there is no start.
    pub scale: Option<f64>,
    /// Ends the fit with [`Error::Stopped`] once it is used.
    pub stop: StopHandle,
}

impl Regression {
    /// Fits the weights.
    ///
    /// # Errors
    ///
    /// A name is unknown, there are too few games, no weight can move, or the fit was stopped.
    pub fn run(&self, samples: &Samples) -> Result<Fitted, Error> {
        let mut terms = self.terms(samples.names())?;
        samples.check_size()?;
        let design = Design::new(samples, &self.stop);
        let free = design.hold_dependent(&mut terms)?;
        let start: Vec<_> = terms.iter().map(|term| term.start).chain([0.0]).collect();
        let scale = match self.scale {
            Some(scale) => scale,
            None => design.scale(&terms, &start, &free)?,
        };

        let mut problem = design.problem(start.iter().map(|it| it / scale).collect(), free);
        let loose = problem.solve(design.towards_zero(&problem))?;
        let errors = loose.errors(&problem.ridge);
        problem.ridge = design.best_ridge(&problem, &loose);
        let Solution { logits, .. } = problem.solve(loose.distances)?;
        for (direction, error) in problem.directions.iter().zip(errors) {
            if let Some(term) = terms.get_mut(direction[0].0) {
                term.fitted = logits[direction[0].0] * scale;
                term.error = Some(MARGIN * error * scale);
            }
        }
        design.round(&mut terms);

        let before = design.start_at_its_best(&start, self.scale)?;
        let (start_loss, loss, gain_error) = design.held_out_losses([&before, &logits]);
        let (games, positions, tempo) =
            (samples.games(), samples.positions(), logits[terms.len()] * scale);
        let is_worse = loss - start_loss > gain_error / MARGIN && design.spread(&start) > 0.0;
        Ok(Fitted { terms, scale, tempo, games, positions, start_loss, loss, gain_error, is_worse })
    }

    /// Checks the options against the terms' names, and gives each term as it starts.
    ///
    /// # Errors
    ///
    /// A name is unknown, or a number is out of range.
    pub fn terms(&self, names: &[String]) -> Result<Vec<FittedTerm>, Error> {
        if let Some(scale) = self.scale.filter(|&scale| !(scale > 0.0 && scale.is_finite())) {
            return Err(Error::Invalid(format!(
                "the scale must be a positive number, not {scale}"
            )));
        }
        let is_free = tuned_among(&self.only, &self.freeze, names)?;
        let unfitted = |(name, is_free): (&String, bool)| FittedTerm {
            name: name.clone(),
            start: 0.0,
            fitted: 0.0,
            error: None,
            held: (!is_free).then_some(Held::Frozen),
        };
        let mut terms: Vec<_> = names.iter().zip(is_free).map(unfitted).collect();
        for (name, weight) in &self.start {
            if !(*weight as f32).is_finite() {
                return Err(Error::Invalid(format!("the weight of {name:?} is {weight}")));
            }
            let term = &mut terms[place_of(name, names, "term")?];
            (term.start, term.fitted) = (*weight, *weight);
        }
        Ok(terms)
    }
}

/// Finds a name, in any letter case.
fn place_of(name: &str, names: &[String], kind: &str) -> Result<usize, Error> {
    let wanted = name.trim().to_lowercase();
    names.iter().position(|known| known.to_lowercase() == wanted).ok_or_else(|| {
        Error::Invalid(format!("unknown {kind} {name:?}; the {kind}s are {}", names.join(", ")))
    })
}

/// What the terms are like, whatever the results.
///
/// After the terms comes a constant, the tempo. Without it, any term whose mean is not zero would
/// be credited with the worth of being the side to move.
struct Design<'a> {
    samples: &'a Samples,
    stop: &'a StopHandle,
    /// At even odds, where the curvature is a quarter of the terms' summed products.
    even: Moments,
    /// The share of the positions in which each term is not zero.
    presence: Vec<f64>,
    tempo: usize,
}

impl<'a> Design<'a> {
    fn new(samples: &'a Samples, stop: &'a StopHandle) -> Self {
        let tempo = samples.names().len();
        let mut counts = vec![0.0; tempo + 1];
        for row in samples.games_of(Split::Training).concat() {
            for &(index, _) in samples.row(row).0 {
                counts[index as usize] += 1.0;
            }
        }
        let presence = counts.iter().map(|count| count / counts[tempo]).collect();
        Self { samples, stop, even: Moments::at(samples, &vec![0.0; tempo + 1]), presence, tempo }
    }

    /// The mean square of a weighted sum over the positions, and its variance.
    fn size(&self, direction: &Direction) -> (f64, f64) {
        let products = &self.even.curvature;
        let mean_product = |other: usize| {
            let sum: f64 = direction.iter().map(|&(index, by)| by * products[other][index]).sum();
            sum / products[self.tempo][self.tempo]
        };
        let square: f64 = direction.iter().map(|&(index, by)| by * mean_product(index)).sum();
        let variance = square - mean_product(self.tempo).powi(2);
        (square, if variance > 1e-10 * square { variance } else { 0.0 })
    }

    /// The standard deviation of the evaluation that has these weights.
    fn spread(&self, weights: &[f64]) -> f64 {
        self.size(&direction_of(weights)).1.sqrt()
    }

    /// Those of the directions that are no combination of earlier ones.
    fn independent(&self, directions: Vec<Direction>) -> Vec<Direction> {
        let factor = Cholesky::new(&self.even.along(&directions).curvature, &[]);
        let kept = directions.into_iter().enumerate().filter(|it| factor.is_independent(it.0));
        kept.map(|(_, direction)| direction).collect()
    }

    /// Holds the terms that the data cannot weigh, and gives a direction for each of the others.
    fn hold_dependent(&self, terms: &mut [FittedTerm]) -> Result<Vec<Direction>, Error> {
        let wanted = (0..terms.len()).filter(|&index| terms[index].held.is_none());
        let free = self.independent(wanted.chain([self.tempo]).map(|it| vec![(it, 1.0)]).collect());
        for (index, term) in terms.iter_mut().enumerate().filter(|it| it.1.held.is_none()) {
            if free.iter().all(|direction| direction[0].0 != index) {
                let is_absent = self.presence[index] == 0.0;
                term.held = Some(if is_absent { Held::Absent } else { Held::Dependent });
            }
        }
        if terms.iter().all(|term| term.held.is_some()) {
            return Err(Error::Data("there is nothing to fit: each term is frozen or always zero"));
        }
        Ok(free)
    }

    /// The problem with the weakest pull. A term's pull goes by its size where it is present, so
    /// units don't matter, and a rare term is held back more than a common one.
    fn problem(&self, centre: Vec<f64>, directions: Vec<Direction>) -> Problem<'a> {
        let game = self.samples.positions() as f64 / self.samples.games() as f64;
        let pull = |direction: &Direction| match (self.size(direction), &direction[..]) {
            ((square, 0.0), _) => square,
            ((_, variance), &[(term, _)]) => variance / self.presence[term],
            ((_, variance), _) => variance,
        };
        let ridge = directions.iter().map(|it| WEAKEST_PULL * game * pull(it)).collect();
        Problem { samples: self.samples, centre, directions, ridge, stop: self.stop }
    }

    /// Where the evaluation is nearest to zero. Newton's steps are good there, however bad the start.
    fn towards_zero(&self, problem: &Problem) -> Vec<f64> {
        let products = times(&self.even.curvature, &problem.centre);
        let back = |way: &Direction| -way.iter().map(|&(it, by)| by * products[it]).sum::<f64>();
        let right: Vec<_> = problem.directions.iter().map(back).collect();
        Cholesky::new(&self.even.along(&problem.directions).curvature, &[]).solve(&right)
    }

    /// The pull towards the start that promises the least loss on fresh games. Constants go free.
    fn best_ridge(&self, problem: &Problem, loose: &Solution) -> Vec<f64> {
        let varies: Vec<_> = problem.directions.iter().map(|it| self.size(it).1 > 0.0).collect();
        let ridges = (0..PULLS).map(|power| {
            let ridge = problem.ridge.iter().zip(&varies);
            let ridge =
                ridge.map(|(it, &varies)| if varies { it * 4_f64.powi(power) } else { *it });
            let ridge: Vec<_> = ridge.collect();
            (loose.risk(&ridge), ridge)
        });
        ridges.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    /// How much of the start's evaluation makes a logit. Frozen weights say so, if the results show
    /// what they are worth. Otherwise the new evaluation is to vary as much as the start's does.
    fn scale(&self, terms: &[FittedTerm], start: &[f64], free: &[Direction]) -> Result<f64, Error> {
        if self.spread(start) == 0.0 {
            return Ok(SCORE_PER_LOGIT.into());
        }
        let frozen = terms.iter().map(|it| it.start * f64::from(it.held == Some(Held::Frozen)));
        let frozen = direction_of(&frozen.collect::<Vec<_>>());
        let directions = self.independent([free, &[frozen]].concat());
        let problem = self.problem(vec![0.0; start.len()], directions);
        let solution = problem.solve(Vec::new())?;
        Ok(match solution.distances.get(free.len()) {
            Some(&worth) if worth > CLEAR * solution.errors(&problem.ridge)[free.len()] => {
                1.0 / worth
            }
            _ => self.spread(start) / self.spread(&solution.logits).max(1e-6),
        })
    }

    /// The start's logits with the tempo that suits it best, and with the scale unless it is given.
    fn start_at_its_best(&self, start: &[f64], scale: Option<f64>) -> Result<Vec<f64>, Error> {
        let tempo = vec![(self.tempo, 1.0)];
        let centre: Vec<_> = start.iter().map(|it| scale.map_or(0.0, |scale| it / scale)).collect();
        if scale.is_none() {
            let directions = self.independent(vec![tempo.clone(), direction_of(start)]);
            let logits = self.problem(centre.clone(), directions).solve(Vec::new())?.logits;
            // A start that is right only when turned round gets no credit.
            if dot(&logits, start) >= 0.0 {
                return Ok(logits);
            }
        }
        Ok(self.problem(centre, vec![tempo]).solve(Vec::new())?.logits)
    }

    /// The mean loss of both logits on the held-out games, and the margin of their difference.
    fn held_out_losses(&self, both: [&[f64]; 2]) -> (f64, f64, f64) {
        let loss = |rows: &[u32], logits| -> f64 {
            rows.iter().map(|&row| miss(self.samples, row, logits).0).sum()
        };
        let games = self.samples.games_of(Split::HeldOut);
        let losses: Vec<_> = games.iter().map(|rows| both.map(|it| loss(rows, it))).collect();
        let rows = games.iter().map(|rows| rows.len() as f64).sum::<f64>();
        let [before, after] = [0, 1].map(|it| losses.iter().map(|l| l[it]).sum::<f64>() / rows);
        let surprise = |(game, [a, b]): (&&[u32], &[f64; 2])| {
            (a - b - (before - after) * game.len() as f64).powi(2)
        };
        let (squares, count) = (games.iter().zip(&losses).map(surprise).sum::<f64>(), games.len());
        (before, after, MARGIN * (squares * count as f64 / (count - 1) as f64).sqrt() / rows)
    }

    /// Keeps whole weights whole, if that moves the evaluation by under 1%, since a program that
    /// has such weights may take no others. Otherwise it keeps five digits.
    fn round(&self, terms: &mut [FittedTerm]) {
        let each = |of: fn(&FittedTerm) -> f64| terms.iter().map(of).collect::<Vec<_>>();
        let is_whole = terms.iter().all(|term| term.start.fract() == 0.0)
            && terms.iter().any(|term| term.start != 0.0)
            && self.size(&direction_of(&each(|it| it.fitted - it.fitted.round()))).0.sqrt()
                < 0.01 * self.spread(&each(|term| term.fitted));
        for term in terms.iter_mut().filter(|term| term.held.is_none()) {
            let short = format!("{:.4e}", term.fitted).parse().unwrap_or(term.fitted);
            term.fitted = if is_whole { term.fitted.round() + 0.0 } else { short };
        }
    }
}

fn direction_of(weights: &[f64]) -> Direction {
    weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0).collect()
}
