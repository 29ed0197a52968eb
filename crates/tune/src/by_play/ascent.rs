//! Which values to try next, and what to conclude from their games.
//!
//! Around its present value, each parameter's worth in Elo is taken to be a parabola, whose slope
//! and curvature a Kalman filter learns from every result. The slope says which way to go, and the
//! curvature how far. The curvature also sets the push, which is as large as will cost a few Elo:
//! a smaller one would be lost in the noise of the games, and a larger one would leave the parabola.
//!
//! The constants come from a search on simulated engines like those of `cargo bench --bench tuning`,
//! with other seeds. Halving or doubling any of them changes little.

use std::f64::consts::{LN_10, PI, SQRT_2};

use serde::{Deserialize, Serialize};
use tilewright_engine::rand::rngs::SmallRng;
use tilewright_engine::rand::{RngExt, SeedableRng};
use tilewright_engine::{Parameter, Parameters};

const LOGIT_PER_ELO: f64 = LN_10 / 400.0;

/// The variance, in Elo squared, of a slope that one step has measured.
const STEP_VARIANCE: f64 = 1.0 / (Ascent::GAMES_PER_STEP as f64 * LOGIT_PER_ELO * LOGIT_PER_ELO);

/// The Elo that one push should cost at first, and all pushes together.
const PUSH_COST: f64 = 20.0;
const TOTAL_PUSH_COST: f64 = 500.0;

/// How often a value meets one push of itself, and not the opposite push. Only that shows the
/// curvature where a parameter is at rest.
const PROBE_CHANCE: f64 = 0.1;

/// The most that a value moves in a step, in pushes.
const LONGEST_MOVE: f64 = 0.07;

/// A smaller push would often be rounded away.
const LEAST_WHOLE_PUSH: f64 = 0.6;

/// A climb towards the parameters that win most, by games between values on either side of them.
///
/// [`Tuning`](crate::Tuning) plays those games and keeps the climb in a folder. Use this directly
/// if you play them yourself.
///
/// ```
/// use tilewright::Parameters;
/// use tilewright_tune::Ascent;
///
/// let mut ascent = Ascent::new(Parameters::new().real("risk", 1.0, ..).as_slice());
/// for step in 0..500 {
///     let [first, second] = ascent.rivals(step);
///     // The first rival's share of the points, in a game in which a risk of 3 is best.
///     let lead = (second[0] - 3.0).powi(2) - (first[0] - 3.0).powi(2);
///     ascent.learn([&first, &second], 1.0 / (1.0 + (-lead).exp()));
/// }
/// assert!((ascent.values()[0] - 3.0).abs() < 0.1);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ascent {
    steps: u64,
    axes: Vec<Axis>,
    /// The mean square of the last step's moves, in pushes.
    stir: f64,
}

/// One parameter.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Axis {
    name: String,
    value: f64,
    range: (f64, f64),
    is_whole: bool,
    push: f64,
    first_push: f64,
    belief: Belief,
    trend: Trend,
}

/// That a value which is `u` pushes higher gains `slope·u − cost·u²` Elo, and how sure that is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Belief {
    slope: f64,
    cost: f64,
    slope_variance: f64,
    cost_variance: f64,
    covariance: f64,
}

/// Whether the higher of two values has at some time won, or lost, more than chance explains.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Trend {
    sum: f64,
    squares: f64,
    was_clear: bool,
}

impl Ascent {
    /// The games that two rivals play.
    pub const GAMES_PER_STEP: u64 = 8;

    /// Begins at these parameters' values.
    pub fn new(parameters: &[Parameter]) -> Self {
        let mut sizes: Vec<f64> = parameters.iter().map(|it| it.value.abs()).collect();
        sizes.retain(|&size| size > 0.0);
        sizes.sort_by(f64::total_cmp);
        let typical_size = sizes.get(sizes.len() / 2).copied().unwrap_or(1.0);
        let belief = Belief {
            slope: 0.0,
            cost: wanted_cost(parameters.len(), 0),
            // The more parameters there are, the less each can have to gain.
            slope_variance: (6_000.0 / parameters.len() as f64).min(1_600.0),
            cost_variance: 225.0,
            covariance: 0.0,
        };
        let axis = |parameter: &Parameter| {
            let push = first_push(parameter, typical_size);
            Axis {
                name: parameter.name.clone(),
                value: parameter.value,
                // JSON has no infinity.
                range: (parameter.min.max(-1e300), parameter.max.min(1e300)),
                is_whole: parameter.is_whole,
                push,
                first_push: push,
                belief,
                trend: Trend::default(),
            }
        };
        Self { steps: 0, axes: parameters.iter().map(axis).collect(), stir: 0.0 }
    }

    /// The best values so far.
    pub fn values(&self) -> Vec<f64> {
        self.axes.iter().map(|axis| axis.settable(axis.value)).collect()
    }

    /// Two sets of values that should play each other. Each seed gives another pair.
    pub fn rivals(&self, seed: u64) -> [Vec<f64>; 2] {
        let mut random = SmallRng::seed_from_u64(seed);
        let pair = |axis: &Axis| {
            let push = if random.random() { axis.push } else { -axis.push };
            let (first, second) = match (random.random_bool(PROBE_CHANCE), random.random()) {
                (false, _) => (push, -push),
                (true, true) => (SQRT_2 * push, 0.0),
                (true, false) => (0.0, SQRT_2 * push),
            };
            // Rounding at random keeps whole values right on average.
            let centre =
                axis.value + if axis.is_whole { random.random::<f64>() - 0.5 } else { 0.0 };
            (axis.settable(centre + first), axis.settable(centre + second))
        };
        let (first, second) = self.axes.iter().map(pair).unzip();
        [first, second]
    }

    /// Takes in the first rival's share of the points, from 0 to 1, and moves. Several pairs may be
    /// out at once, and come back in any order.
    pub fn learn(&mut self, [first, second]: [&[f64]; 2], score: f64) {
        let rivals = first.iter().zip(second);
        let leads: Vec<_> =
            self.axes.iter().zip(rivals).map(|(axis, (&a, &b))| axis.leads(a, b)).collect();
        let (mut elo, mut variance) = (0.0, 0.0);
        for (axis, &[reach, closeness]) in self.axes.iter().zip(&leads) {
            let [of_slope, of_cost] = axis.belief.covariances([reach, closeness]);
            elo += reach * axis.belief.slope + closeness * axis.belief.cost;
            variance += reach * of_slope + closeness * of_cost;
        }

        // Doubt about the Elo draws the expected score towards a half (MacKay's approximation).
        let scale = LOGIT_PER_ELO / (1.0 + PI / 8.0 * LOGIT_PER_ELO.powi(2) * variance).sqrt();
        let expected = 1.0 / (1.0 + (-scale * elo).exp());
        let game_variance = (expected * (1.0 - expected)).max(0.05);
        let score_per_elo = scale * game_variance;
        let score_variance =
            score_per_elo.powi(2) * variance + game_variance / Self::GAMES_PER_STEP as f64;
        let surprise = score_per_elo * (score - expected) / score_variance;
        let information = score_per_elo.powi(2) / score_variance;

        self.steps += 1;
        let (wanted_cost, age) = (wanted_cost(self.axes.len(), self.steps), self.steps as f64);
        let mut squared_moves = 0.0;
        for (axis, leads) in self.axes.iter_mut().zip(leads) {
            axis.trend.add(leads[0] * (score - 0.5));
            axis.belief.update(leads, surprise, information);
            squared_moves += axis.climb(wanted_cost, self.stir).powi(2);
            axis.belief.fade(1.0 + 0.4 / (age + 10.0));
            axis.adapt_push(wanted_cost, age);
        }
        self.stir = squared_moves / self.axes.len() as f64;
    }

    /// The names of the parameters whose values the games have not told apart.
    pub fn undecided(&self) -> Vec<String> {
        let is_undecided = |axis: &&Axis| {
            !axis.trend.was_clear && axis.belief.cost < 2.5 * axis.belief.cost_variance.sqrt()
        };
        self.axes.iter().filter(is_undecided).map(|axis| axis.name.clone()).collect()
    }

    /// Takes over what `earlier` has learned of the parameters that both have.
    pub(crate) fn go_on_from(&mut self, earlier: &Self) {
        (self.steps, self.stir) = (earlier.steps, earlier.stir);
        for axis in &mut self.axes {
            if let Some(known) = earlier.axes.iter().find(|known| known.name == axis.name) {
                let value = known.value.clamp(axis.range.0, axis.range.1);
                *axis = Axis { value, range: axis.range, is_whole: axis.is_whole, ..known.clone() };
            }
        }
    }

    /// `parameters`, with these values for those that are tuned.
    pub(crate) fn apply(&self, values: &[f64], parameters: &Parameters) -> Parameters {
        let mut changed = parameters.clone();
        for (axis, &value) in self.axes.iter().zip(values) {
            // A value that its parameter cannot take comes only from a damaged checkpoint.
            _ = changed.set(&axis.name, value);
        }
        changed
    }
}

/// Pushes shrink as the values close in, since a lopsided hill misleads a wide one.
fn wanted_cost(parameters: usize, steps: u64) -> f64 {
    PUSH_COST.min(TOTAL_PUSH_COST / parameters as f64) / (1.0 + steps as f64 / 400.0).sqrt()
}

/// A guess, from the value's size and from its range.
fn first_push(parameter: &Parameter, typical_size: f64) -> f64 {
    let size = if parameter.value == 0.0 { typical_size } else { parameter.value.abs() };
    let span = parameter.max - parameter.min;
    // A range of ±1,000,000 says only that there is none. One of no width must not give a push of 0.
    let push = if span == 0.0 || span > 200.0 * size.max(typical_size) {
        0.6 * size
    } else {
        (0.75 * parameter.value.abs()).clamp(span / 16.0, span / 4.0)
    };
    if parameter.is_whole { push.max(LEAST_WHOLE_PUSH) } else { push }
}

impl Axis {
    /// The nearest value that the parameter takes, with no more digits than can matter.
    fn settable(&self, value: f64) -> f64 {
        let places = if self.is_whole { 0 } else { (3 - self.push.log10().floor() as i32).max(0) };
        let unit = 10f64.powi(places.min(300));
        ((value * unit).round() / unit).clamp(self.range.0, self.range.1)
    }

    /// What the slope and the cost are multiplied by in the lead of one value over another.
    fn leads(&self, first: f64, second: f64) -> [f64; 2] {
        let [first, second] = [first, second].map(|value| (value - self.value) / self.push);
        [first - second, second * second - first * first]
    }

    /// Moves towards the top of the parabola, and gives the distance in pushes.
    fn climb(&mut self, wanted_cost: f64, stir: f64) -> f64 {
        let belief = &mut self.belief;
        // A parabola that may be flat has its top anywhere, so it is taken to be more curved.
        let cost = belief.cost.max(0.5 * wanted_cost) + 0.25 * belief.cost_variance.sqrt();
        // Going only a share of the way averages the top over the latest twentieth of the games.
        let share = (20.0 * belief.slope_variance / STEP_VARIANCE).min(1.0);
        let wanted = (share * belief.slope / (2.0 * cost)).clamp(-LONGEST_MOVE, LONGEST_MOVE);
        let value = (self.value + wanted * self.push).clamp(self.range.0, self.range.1);
        let moved = (value - self.value) / self.push;
        self.value = value;
        belief.shift(moved);
        // The hill is no parabola, and the other parameters' moves tilt it.
        belief.slope_variance += cost * cost * (0.4 * moved * moved + 0.8 * stir);
        belief.cost_variance += cost * cost * 0.1 * moved * moved;
        moved
    }

    fn adapt_push(&mut self, wanted_cost: f64, age: f64) {
        let Belief { cost, cost_variance, .. } = self.belief;
        let shortfall = (wanted_cost - cost) / (cost.abs().max(wanted_cost) + cost_variance.sqrt());
        let pace = 0.06 / (1.0 + age / 200.0).sqrt();
        // The push of a parameter that has no effect would otherwise soon be absurd.
        let size = self.first_push.max(0.3 * self.value.abs());
        let most =
            (2.5 * size * (1.0 + age / 50.0).powf(0.25)).min((self.range.1 - self.range.0) / 2.0);
        let least = if self.is_whole { LEAST_WHOLE_PUSH } else { 1e-6 * self.first_push };
        let push = (self.push * (1.0 + pace * shortfall.clamp(-1.0, 1.0))).min(most).max(least);
        self.belief.stretch(push / self.push);
        self.push = push;
    }
}

impl Belief {
    /// The covariance of the slope, and of the cost, with a lead that has these factors of them.
    fn covariances(&self, [reach, closeness]: [f64; 2]) -> [f64; 2] {
        [
            self.slope_variance * reach + self.covariance * closeness,
            self.covariance * reach + self.cost_variance * closeness,
        ]
    }

    /// Pushes are independent, so that covariances between parameters can be left out.
    fn update(&mut self, leads: [f64; 2], surprise: f64, information: f64) {
        let [of_slope, of_cost] = self.covariances(leads);
        self.slope += surprise * of_slope;
        self.cost += surprise * of_cost;
        self.slope_variance -= information * of_slope * of_slope;
        self.covariance -= information * of_slope * of_cost;
        self.cost_variance -= information * of_cost * of_cost;
    }

    /// The same parabola, seen from so many pushes higher.
    fn shift(&mut self, pushes: f64) {
        self.slope -= 2.0 * pushes * self.cost;
        self.slope_variance += 4.0 * pushes * (pushes * self.cost_variance - self.covariance);
        self.covariance -= 2.0 * pushes * self.cost_variance;
    }

    /// The same parabola, measured in pushes that are so many times as long.
    fn stretch(&mut self, factor: f64) {
        self.slope *= factor;
        self.cost *= factor.powi(2);
        self.slope_variance *= factor.powi(2);
        self.covariance *= factor.powi(3);
        self.cost_variance *= factor.powi(4);
    }

    /// Trusts the games so far a little less, since they were played further from the top.
    fn fade(&mut self, factor: f64) {
        self.slope_variance *= factor;
        self.covariance *= factor;
        self.cost_variance *= factor;
    }
}

impl Trend {
    fn add(&mut self, evidence: f64) {
        self.sum += evidence;
        self.squares += evidence * evidence;
        // It is looked at after every step, so it needs more than the usual two deviations.
        self.was_clear |= self.sum.abs() > 3.3 * self.squares.sqrt();
    }
}

#[cfg(test)]
#[test]
fn it_finds_values_of_any_scale_and_names_those_without_effect() {
    let start = Parameters::new()
        .real("small", 0.001, ..)
        .whole("wrong_sign", -200, -10_000..=10_000)
        .whole("capped", 2, 0..=5)
        .real("idle", 7.0, ..);
    let loss = |values: &[f64]| {
        let misses = [values[0] / 0.01 - 1.0, values[1] / 300.0 - 1.0, values[2] / 9.0 - 1.0];
        misses.iter().map(|miss| 150.0 * miss * miss).sum::<f64>()
    };
    let mut named = 0;
    for seed in 0..10 {
        let (mut ascent, mut random) =
            (Ascent::new(start.as_slice()), SmallRng::seed_from_u64(seed));
        for _ in 0..2_000 {
            let [first, second] = ascent.rivals(random.random());
            let chance = 1.0 / (1.0 + (LOGIT_PER_ELO * (loss(&first) - loss(&second))).exp());
            let wins = (0..8).filter(|_| random.random_bool(chance)).count();
            ascent.learn([&first, &second], wins as f64 / 8.0);
        }
        let found = ascent.values();
        assert!(loss(&found) < loss(&[0.01, 300.0, 5.0]) + 5.0, "{found:?}");
        named += usize::from(ascent.undecided() == ["idle"]);
    }
    // By chance, a parameter without effect seems to matter in about one run of five.
    assert!(named >= 6, "{named}");
}
