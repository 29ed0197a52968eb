//! Tunes numbers by games, with Spall's simultaneous perturbation.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tilewright_arena::Standing;
use tilewright_arena::any::AnyMatch;
use tilewright_engine::search::tree::TreeParameters;
use tilewright_engine::search::{Parameter, Selectivity};
use tilewright_engine::{SplitMix, Weights};

use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::plan::Plan;
use crate::settings;
use crate::subject::entrant;

const GAMES_PER_STEP: u64 = 8;

/// How far a search parameter is pushed each way at the first step, as a share of its range.
const PARAMETER_PUSH: f64 = 0.12;

/// How far a term's weight is: this share of its starting size, and a little more.
const TERM_PUSH: f64 = 0.4;
const LEAST_TERM_PUSH: f64 = 2.0;

/// What share of that push it moves by, for each game that one side is ahead, at the first step.
const RATE: f64 = 0.02;

/// Keeps the steps' openings apart from those of the generations and the closing match.
const FIRST_STAGE: u64 = 1 << 32;

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    steps_done: u64,
    values: Vec<f64>,
}

/// A number that is tuned.
struct Dimension {
    start: f64,
    push: f64,
    range: (f64, f64),
}

impl Plan {
    /// Takes the steps that are not yet in the folder.
    pub fn run_spsa(&self, steps: u64, events: Events) -> Result<Tuned, Error> {
        let path = self.folder.join("spsa.json");
        let dimensions = self.dimensions()?;
        let _lock = self.claim_folder("SPSA".to_owned(), [])?;
        let mut state = self.resume(&path, &dimensions)?;
        while state.steps_done < steps {
            self.step(state.steps_done, &dimensions, &mut state.values)?;
            state.steps_done += 1;
            settings::write(&path, &state)?;
            events(Event::Spsa(state.steps_done, steps));
        }
        self.conclude(self.weights_with(state.values), events)
    }

    fn dimensions(&self) -> Result<Vec<Dimension>, Error> {
        let Self { subject, start, .. } = self;
        let mut parameters = Vec::new();
        if subject.is_selective() {
            parameters.extend(Selectivity::PARAMETERS.iter().zip(start.selectivity.values()));
        }
        if subject.uses_tree(start) {
            parameters.extend(TreeParameters::PARAMETERS.iter().zip(start.tree.values()));
        }
        if !parameters.is_empty() {
            let dimension = |(parameter, value): (&Parameter, i32)| Dimension {
                start: value.into(),
                push: PARAMETER_PUSH * f64::from(parameter.max - parameter.min),
                range: (parameter.min.into(), parameter.max.into()),
            };
            return Ok(parameters.into_iter().map(dimension).collect());
        }
        if start.table.is_some() || subject.term_names().is_empty() {
            return Err(Error::Data(
                "SPSA has nothing to tune: the player has neither search parameters nor named terms",
            ));
        }
        let dimension = |start: f64| Dimension {
            start,
            push: TERM_PUSH * start.abs() + LEAST_TERM_PUSH,
            range: (f64::MIN, f64::MAX),
        };
        Ok(start
            .values_of(&subject.term_names())
            .into_iter()
            .map(f64::from)
            .map(dimension)
            .collect())
    }

    fn weights_with(&self, values: impl IntoIterator<Item = f64>) -> Weights {
        let Self { subject, start, .. } = self;
        let (mut weights, mut values) = (start.clone(), values.into_iter());
        let mut whole = values.by_ref().map(|value| value.round() as i32);
        if subject.is_selective() {
            weights.selectivity = Selectivity::from_values(&mut whole);
        }
        if subject.uses_tree(start) {
            weights.tree = TreeParameters::from_values(whole);
        } else if !subject.is_selective() {
            let names = subject.term_names().into_iter();
            weights.terms = names.zip(values.map(|value| value as f32)).collect();
        }
        weights
    }

    fn resume(&self, path: &Path, dimensions: &[Dimension]) -> Result<Checkpoint, Error> {
        if !path.exists() {
            let values = dimensions.iter().map(|dimension| dimension.start).collect();
            return Ok(Checkpoint { version: settings::VERSION, steps_done: 0, values });
        }
        let mut stored: Checkpoint = settings::read(path)?;
        // A run may have begun before the later parameters were added.
        let first = Selectivity::FIRST_PARAMETERS;
        if self.subject.is_selective() && stored.values.len() == first {
            stored.values.extend(dimensions[first..].iter().map(|added| added.start));
        }
        if stored.values.len() != dimensions.len() {
            return Err(Error::file(path, "it has other parameters"));
        }
        Ok(stored)
    }

    fn step(&self, step: u64, dimensions: &[Dimension], values: &mut [f64]) -> Result<(), Error> {
        // Spall's exponents, over a time scale of a hundred steps.
        let age = 1.0 + step as f64 / 100.0;
        let (reach, rate) = (age.powf(-0.101), RATE * age.powf(-0.602));
        let mut random = SplitMix::new(self.options.seed ^ step << 20);
        let pushes: Vec<_> = dimensions
            .iter()
            .map(|dimension| [-reach, reach][random.below(2)] * dimension.push)
            .collect();

        let player = |name, sign: f64| {
            let weights = self.weights_with(values.iter().zip(&pushes).map(|(v, p)| v + sign * p));
            entrant(&self.subject, name, &weights)
        };
        let run = self.run_of(GAMES_PER_STEP, FIRST_STAGE + step);
        let contest = AnyMatch::new(
            self.game.clone(),
            vec![player("plus", 1.0)?, player("minus", -1.0)?],
            run,
        );
        let standings = contest.play(&mut |_, _, _| {})?;
        self.check_stop()?;

        let ahead = games_ahead(&standings.players()[0]);
        for ((value, push), Dimension { range: (min, max), .. }) in
            values.iter_mut().zip(pushes).zip(dimensions)
        {
            *value = (*value + rate * ahead * push).clamp(*min, *max);
        }
        Ok(())
    }
}

/// It is zero on average between equals. Wins less losses would not be with four seats, where a
/// win is a first place.
fn games_ahead(player: &Standing) -> f64 {
    let games = player.wins() + player.draws() + player.losses();
    player.score().map_or(0.0, |score| ((2.0 * score - 1.0) * games as f64).round())
}

#[cfg(test)]
#[test]
fn equals_in_four_seats_give_no_step() {
    use tilewright::blokus::{BlokusContest, Classic};
    use tilewright_arena::{Entrant, Match, Run};

    let random =
        Entrant::built_in(&tilewright_engine::PlayerSpec::named("random"), &mut drop).unwrap();
    let contest = Match::<BlokusContest<Classic>>::new([random.clone(), random], Run::games(200));
    let standings = contest.play(|_, _, _| {}).unwrap();
    let first = &standings.players()[0];
    assert!(first.losses() > first.wins() + 60 && games_ahead(first).abs() < 35.0, "{standings}");
}
