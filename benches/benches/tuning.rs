//! How many games tuning by play needs, beside the SPSA of Stockfish's fishtest.
//!
//! The engines are simulated, so that their best values are known. For each number of parameters,
//! this prints the games after which half of the engines are within 2 Elo of their best. It counts
//! games and no time, and is seeded, so every run gives the same figures.

use std::f64::consts::LN_10;

use tilewright::rand::rngs::SmallRng;
use tilewright::rand::{RngExt, SeedableRng};
use tilewright::{Parameter, Parameters};
use tilewright_benches::is_benchmarking;
use tilewright_tune::Ascent;

const ENGINES: u64 = 21;
const TOLERANCE: f64 = 2.0;
const GAMES_PER_STEP: u64 = Ascent::GAMES_PER_STEP;
const MOST_GAMES: u64 = 2_048_000;

/// The size of SPSA's last push for a parameter, and its last rate.
type Settings = (fn(&Parameter, &Hill) -> f64, f64);

/// What fishtest's guide advises. With no range, Stockfish takes 0 to twice the value.
const USUAL: Settings =
    (|it, _| if it.max.is_finite() { it.max - it.min } else { 2.0 * it.value.abs() } / 20.0, 0.002);

/// Pushes that fit each hill's true width. The best of these is taken afterwards, as no user could.
const INFORMED: [Settings; 4] = [
    (|_, hill| 0.5 * hill.width, 0.002),
    (|_, hill| 0.5 * hill.width, 0.008),
    (|_, hill| hill.width, 0.002),
    (|_, hill| hill.width, 0.0005),
];

/// What missing its best value costs one parameter.
struct Hill {
    best: f64,
    width: f64,
    weight: f64,
    shape: fn(f64) -> f64,
    /// How far its best value moves with the miss of the parameter before it.
    coupling: f64,
}

/// A parabola, a cone with a round tip, a lopsided hill, and one that levels off.
const SHAPES: [fn(f64) -> f64; 4] = [
    |miss| miss * miss,
    |miss| 2.0 * ((1.0 + miss * miss).sqrt() - 1.0),
    |miss| miss * miss * (1.0 + 0.5 * miss / (1.0 + miss * miss).sqrt()),
    |miss| miss * miss / (1.0 + miss * miss / 16.0),
];

struct Engine {
    start: Vec<Parameter>,
    hills: Vec<Hill>,
}

fn log_uniform(random: &mut SmallRng, low: f64, high: f64) -> f64 {
    random.random_range(low.ln()..high.ln()).exp()
}

fn sign(random: &mut SmallRng) -> f64 {
    if random.random() { 1.0 } else { -1.0 }
}

impl Engine {
    /// It starts 40 to 300 Elo below its best. The parameters' units differ by up to 1,000 times and
    /// their weights by 30, and one in ten has no effect. One in five starts far off, and one in ten
    /// many times too small. By turns, the engines' ranges are wide, narrow or absent.
    fn new(size: usize, seed: u64) -> Self {
        let random = &mut SmallRng::seed_from_u64(seed << 8 | size as u64);
        let (mut start, mut hills) = (Parameters::new(), Vec::new());
        for place in 0..size {
            let width = log_uniform(random, 0.1, 100.0);
            let best = sign(random) * width * random.random_range(1.0..3.0);
            let value = match place % 10 {
                0 | 5 => best + sign(random) * width * random.random_range(2.0..4.0),
                2 => best * log_uniform(random, 0.05, 0.5),
                _ => best + width * random.random_range(-1.0..1.0),
            };
            let mut room = || match seed % 3 {
                0 => width * random.random_range(5.0..20.0),
                1 => width * random.random_range(0.5..2.0),
                _ => f64::INFINITY,
            };
            let range = value.min(best) - room()..=value.max(best) + room();
            start = start.real(&place.to_string(), value, range);
            hills.push(Hill {
                best,
                width,
                weight: if place % 10 == 9 { 0.0 } else { log_uniform(random, 0.03, 1.0) },
                shape: SHAPES[random.random_range(0..SHAPES.len())],
                coupling: if place % 2 == 1 { random.random_range(-1.0..1.0) } else { 0.0 },
            });
        }
        let mut engine = Self { start: start.as_slice().to_vec(), hills };
        let scale = log_uniform(random, 40.0, 380.0) / engine.misses(&engine.starting_values());
        for hill in &mut engine.hills {
            hill.weight *= scale;
        }
        engine
    }

    fn starting_values(&self) -> Vec<f64> {
        self.start.iter().map(|parameter| parameter.value).collect()
    }

    fn misses(&self, values: &[f64]) -> f64 {
        let (mut sum, mut previous) = (0.0, 0.0);
        for (hill, value) in self.hills.iter().zip(values) {
            let miss = (value - hill.best) / hill.width;
            sum += hill.weight * (hill.shape)(miss + hill.coupling * previous);
            previous = miss;
        }
        sum
    }

    /// The Elo below its best. An engine that is bad already has less to lose.
    fn loss(&self, values: &[f64]) -> f64 {
        600.0 * (self.misses(values) / 600.0).ln_1p()
    }

    /// The first rival's share of a step's games.
    fn play(&self, [first, second]: &[Vec<f64>; 2], random: &mut SmallRng) -> f64 {
        let chance = 1.0 / (1.0 + ((self.loss(first) - self.loss(second)) * LN_10 / 400.0).exp());
        (0..GAMES_PER_STEP).filter(|_| random.random_bool(chance)).count() as f64
            / GAMES_PER_STEP as f64
    }
}

fn ours(engine: &Engine, games: u64, random: &mut SmallRng) -> Vec<f64> {
    let mut ascent = Ascent::new(&engine.start);
    for _ in 0..games / GAMES_PER_STEP {
        let rivals = ascent.rivals(random.random());
        ascent.learn([&rivals[0], &rivals[1]], engine.play(&rivals, random));
    }
    ascent.values()
}

/// Spall's exponents, with a schedule that is laid out for just this many games, and counted in
/// pairs.
fn fishtest(
    engine: &Engine,
    games: u64,
    (push, rate): Settings,
    random: &mut SmallRng,
) -> Vec<f64> {
    let pushes: Vec<f64> =
        engine.start.iter().zip(&engine.hills).map(|(it, hill)| push(it, hill)).collect();
    let (mut values, pairs) = (engine.starting_values(), games as f64 / 2.0);
    let (mut rivals, mut signs) = ([values.clone(), values.clone()], values.clone());
    for step in 0..games / GAMES_PER_STEP {
        let done = (1 + step * GAMES_PER_STEP / 2) as f64;
        let reach = (pairs / done).powf(0.101);
        let gain = rate * (1.1 * pairs / (0.1 * pairs + done)).powf(0.602) / reach;
        for (place, it) in engine.start.iter().enumerate() {
            signs[place] = sign(random);
            let offset = signs[place] * reach * pushes[place];
            rivals[0][place] = (values[place] + offset).clamp(it.min, it.max);
            rivals[1][place] = (values[place] - offset).clamp(it.min, it.max);
        }
        let wins_less_losses = (2.0 * engine.play(&rivals, random) - 1.0) * GAMES_PER_STEP as f64;
        for (place, it) in engine.start.iter().enumerate() {
            let change = gain * pushes[place] * wins_less_losses * signs[place];
            values[place] = (values[place] + change).clamp(it.min, it.max);
        }
    }
    values
}

type Tuner<'a> = &'a dyn Fn(&Engine, u64, &mut SmallRng) -> Vec<f64>;

fn median_loss(size: usize, games: u64, tuner: Tuner) -> f64 {
    let loss = |seed| {
        let engine = Engine::new(size, seed);
        engine.loss(&tuner(&engine, games, &mut SmallRng::seed_from_u64(seed)))
    };
    let mut losses: Vec<f64> = (0..ENGINES).map(loss).collect();
    losses.sort_by(f64::total_cmp);
    losses[losses.len() / 2]
}

/// The first of 1,000, 2,000, 4,000… games that is enough, and the loss then or at the limit.
fn games_needed(size: usize, tuner: Tuner) -> (u64, f64) {
    let mut games = 1_000;
    loop {
        let loss = median_loss(size, games, tuner);
        if loss <= TOLERANCE || games >= MOST_GAMES {
            return (games, loss);
        }
        games *= 2;
    }
}

fn main() {
    if !is_benchmarking() {
        return;
    }
    for size in [3, 10, 40] {
        let needed = |settings| {
            games_needed(size, &|it, games, random| fishtest(it, games, settings, random))
        };
        let usual = needed(USUAL);
        let all = INFORMED.map(needed).into_iter();
        let best = all.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).unwrap_or(usual);
        for (name, (games, loss)) in [
            ("ours", games_needed(size, &ours)),
            ("fishtest, as usual", usual),
            ("fishtest, informed", best),
        ] {
            let more = if loss > TOLERANCE { "over" } else { "" };
            println!(
                "{size:2} parameters  {name:22} {more:4} {games:7} games  ({loss:.1} Elo short)"
            );
        }
    }
}
