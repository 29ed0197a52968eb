//! The last tenth of a planned run: the search's parameters, the closing match and the outlook.

use std::fs;
use std::time::{Duration, Instant};

use tilewright_arena::stats::Estimate;
use tilewright_engine::Weights;

use super::stage::Stage;
use super::{Plan, Planner};
use crate::checkpoint::Checkpoint;
use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::files;
use crate::options::stream;
use crate::report::Gate;
use crate::run::TuningRun;

/// The shares of the time by which the search's steps end, and then the match that tests them.
const STEPS_END: f64 = 0.955;
const TEST_END: f64 = 0.98;

/// Steps that get less time are not worth their start.
const SHORTEST_STEPS: Duration = Duration::from_secs(1);

/// The nodes of the search's steps and of their test, for each node of self-play. The parameters that
/// suit a shallow alpha-beta can lose at the depth of real play. A tree's nodes are too dear for that.
const DEEPER_IN_ALPHA_BETA: [u64; 2] = [16, 64];
const DEEPER_IN_TREE: [u64; 2] = [4, 4];

/// The same for the closing match.
const DEEPER_AT_CLOSE: u64 = 4;

/// Its time ends that match, unless the games are very quick.
const MOST_TEST_GAMES: u64 = 20_000;

/// Less Elo than this, for twice the time, is taken to be no gain.
const SLIGHT_GAIN: f64 = 25.0;

impl Planner<'_> {
    pub(super) fn end(
        &self,
        plan: &Plan,
        checkpoint: &Checkpoint,
        events: Events,
    ) -> Result<Tuned, Error> {
        let stages = &plan.stages[..checkpoint.generations as usize];
        let last = stages.iter().rfind(|stage| stage.nodes.is_some()).unwrap_or(&Stage::RANDOM);
        let nodes = last.nodes.unwrap_or(plan.survey.shallow_nodes() as u64);
        let mut best = self.run.fit_of(checkpoint.best)?;
        let deeper = |factor| {
            self.run_for(plan.survey, &Stage { nodes: Some(factor * nodes), ..*last }, &best)
        };
        let uses_tree = self.run.subject.uses_tree(&best);
        let runs = if uses_tree { DEEPER_IN_TREE } else { DEEPER_IN_ALPHA_BETA }.map(|factor| {
            let mut run = deeper(factor);
            if let Some(given) = self.given.budget.nodes {
                run.options.budget.nodes = Some(given.saturating_mul(factor));
            }
            run
        });
        let mut run = deeper(DEEPER_AT_CLOSE);
        if let Some(tuned) = self.tune_search(runs, &best, checkpoint.generations, events)? {
            // The next fit takes its parameters from the latest, which may not be the best.
            for generation in [checkpoint.generations, checkpoint.best] {
                best = self.run.fit_of(generation)?;
                (best.selectivity, best.tree) = (tuned.selectivity.clone(), tuned.tree.clone());
                files::save_weights(&self.run.fit_path(generation), &best)?;
            }
        }

        run.start = self.run.start.clone();
        run.deadline = self.given.test_games.is_none().then(|| self.time_at(1.0));
        let mut tuned = run.conclude(best, events)?;
        tuned.recent_gain = recent_gain(stages, &checkpoint.gates);
        tuned.changes.extend(tuned.recent_gain.map(outlook));
        run.write_changes(&tuned.changes)?;
        Ok(tuned)
    }

    /// The weights with new search parameters, if those win by more than a standard error.
    fn tune_search(
        &self,
        [run, mut trial]: [TuningRun; 2],
        best: &Weights,
        generation: u32,
        events: Events,
    ) -> Result<Option<Weights>, Error> {
        let shares = self.time_at(STEPS_END) - self.time_at(super::TRAINING_SHARE);
        let time =
            self.time_at(STEPS_END).saturating_duration_since(Instant::now()).min(2 * shares);
        let has_parameters = run.subject.is_selective() || run.subject.uses_tree(best);
        if !has_parameters || time < SHORTEST_STEPS || run.options.test_games() == 0 {
            return Ok(None);
        }
        let folder = run.folder.join(format!("search-{generation}"));
        if folder.exists() {
            fs::remove_dir_all(&folder).map_err(|cause| Error::file(&folder, cause))?;
        }
        let mut steps = TuningRun { start: best.clone(), folder, ..run.clone() };
        (steps.options.duration, steps.options.test_games) = (Some(time), Some(0));
        steps.options.seed = Some(run.options.seed_of(generation.into()));
        let tuned = steps.run_by_play(events)?.weights;

        (trial.deadline, trial.options.seed) = (Some(self.time_at(TEST_END)), steps.options.seed);
        let players = [("tuned", &tuned), ("best", best)];
        let test = trial.play_match(players, MOST_TEST_GAMES, stream::SEARCH_TEST, &mut |_| {})?;
        let Some(elo) = test.players()[0].rounds().elo() else { return Ok(None) };
        let passed = elo.margin.is_some_and(|margin| elo.value > margin / 2.0);
        events(Event::SearchTuned { elo, passed });
        Ok(passed.then_some(tuned))
    }
}

/// What the last half of all the training time gained, by the gates that passed.
fn recent_gain(stages: &[Stage], gates: &[Gate]) -> Option<Estimate> {
    let seconds = |stages: &[Stage]| stages.iter().map(|stage| stage.seconds).sum::<f64>();
    let is_recent = |gate: &&Gate| {
        stages.get(..gate.generation as usize).is_some_and(|it| seconds(it) > seconds(stages) / 2.0)
    };
    let recent = || gates.iter().filter(is_recent);
    recent().next()?;
    let value = recent().filter(|gate| gate.passed).fold(0.0, |sum, gate| sum + gate.elo);
    let variance: Option<f64> = recent().map(|gate| Some(gate.error?.powi(2))).sum();
    Some(Estimate::new(value, variance.map(f64::sqrt)))
}

fn outlook(gain: Estimate) -> String {
    let margin = gain.margin.unwrap_or(f64::INFINITY);
    let verdict = if gain.value > margin.max(SLIGHT_GAIN) {
        "More time would pay: the same command goes on."
    } else if gain.value + margin < 2.0 * SLIGHT_GAIN {
        "More time would gain little. Better inputs may gain more."
    } else {
        "That is too uncertain to say whether more time would pay."
    };
    format!("\nThe last half of the training gained {gain:.0} Elo. {verdict}\n")
}
