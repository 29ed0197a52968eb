//! Training a table for a given time, with the settings chosen as it goes.

mod ending;
mod stage;
mod survey;

use std::fs;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tilewright_arena::Openings;
use tilewright_engine::learning::Table;
use tilewright_engine::search::Selectivity;
use tilewright_engine::{Budget, Weights};

use self::stage::{Cost, Situation, Stage};
use self::survey::Survey;
use crate::checkpoint::Checkpoint;
use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::generations::FEWEST_GAMES;
use crate::options::{Options, stream};
use crate::run::TuningRun;
use crate::settings;

const PLAN_FILE: &str = "plan.json";

/// For a table that begins from nothing, and is told neither a time nor a size.
const DEFAULT_DURATION: Duration = Duration::from_secs(300);

/// The share of the time that the generations get. The ending has the rest.
const TRAINING_SHARE: f64 = 0.9;

/// The most that random games may take, as a share of the generations' time.
const RANDOM_SHARE: f64 = 0.01;

/// A tree's policy needs full searches, and its network only many games.
const CHEAP_MOVES_IN_TREE: f64 = 0.75;

/// What has been chosen so far. A generation that was cut short goes on as it began.
#[derive(Serialize, Deserialize)]
struct Plan {
    version: u32,
    survey: Survey,
    /// One for each generation that has begun.
    stages: Vec<Stage>,
}

/// Runs a tuning's generations, each with options of its own.
pub(crate) struct Planner<'a> {
    run: &'a TuningRun,
    /// The options that were asked for, without the game's defaults.
    given: &'a Options,
    duration: Duration,
    began: Instant,
}

impl<'a> Planner<'a> {
    /// The planner, if this run is for one. A folder that began without it goes on without.
    pub fn of(run: &'a TuningRun, given: &'a Options) -> Option<Self> {
        let is_unsized = given.generations.is_none() && given.games.is_none();
        let by_default = (is_unsized && run.is_blank(&run.start)).then_some(DEFAULT_DURATION);
        let duration = given.duration.or(by_default)?;
        let is_ours = run.folder.join(PLAN_FILE).exists() || !settings::has_results(&run.folder);
        let is_planned = is_ours && run.subject.trains_table() && given.data.is_empty();
        is_planned.then(|| Self { run, given, duration, began: Instant::now() })
    }

    /// Trains for the given time, on top of what the folder holds.
    pub fn run(&self, events: Events) -> Result<Tuned, Error> {
        let _lock = self.run.claim_for_fits("a fit to planned generations".into())?;
        let path = self.run.folder.join(PLAN_FILE);
        let mut plan = if path.exists() {
            settings::read(&path)?
        } else {
            let survey = Survey::of(&*self.run.game);
            Plan { version: settings::VERSION, survey, stages: Vec::new() }
        };
        let mut checkpoint = self.run.resume(self.given.generations.unwrap_or(u32::MAX))?;
        if plan.stages.len() < checkpoint.generations as usize {
            return Err(Error::file(&path, "it lacks some of the folder's generations"));
        }
        self.train(&mut plan, &mut checkpoint, events)?;
        self.end(&plan, &checkpoint, events)
    }

    /// When this share of the time is over.
    fn time_at(&self, share: f64) -> Instant {
        self.began + self.duration.mul_f64(share)
    }

    fn train(
        &self,
        plan: &mut Plan,
        checkpoint: &mut Checkpoint,
        events: Events,
    ) -> Result<(), Error> {
        let (first, mut cost) = (checkpoint.generations, None);
        for done in first..self.given.generations.unwrap_or(u32::MAX) {
            let (began, index) = (Instant::now(), done as usize);
            if plan.stages.len() == index {
                let (stage, is_affordable) = self.choose(plan, checkpoint, &mut cost)?;
                if !is_affordable && done > first {
                    break;
                }
                plan.stages.push(stage);
                self.save(plan)?;
            }
            let stage = plan.stages[index];
            let earlier_games = self.situation(plan, checkpoint)?.earlier_games();
            let run = self.run_for(plan.survey, &stage, &self.run.fit_of(checkpoint.best)?);
            let (games, budget, width) = (stage.games, run.options.budget, stage.width);
            let budget = stage.nodes.map(|_| budget);
            events(Event::Planned { generation: done + 1, games, budget, width });
            let spent = run.run_generation(checkpoint, events)?;

            if let Some((cost, nodes)) = cost.as_mut().zip(stage.nodes) {
                cost.update(&spent, nodes, stage.epochs as u64 * (earlier_games + spent.games));
            }
            if stage.nodes.is_some() && spent.games >= FEWEST_GAMES {
                // Players may take twice as long over a game as chance does, or half.
                plan.survey.plies = spent.plies as f64 / spent.games as f64;
            }
            let seconds = began.elapsed().as_secs_f64();
            plan.stages[index] = Stage { seconds, kept: spent.kept, ..stage };
            self.save(plan)?;
        }
        Ok(())
    }

    fn save(&self, plan: &Plan) -> Result<(), Error> {
        settings::write(&self.run.folder.join(PLAN_FILE), plan)
    }

    fn situation<'p>(
        &'p self,
        plan: &'p Plan,
        checkpoint: &Checkpoint,
    ) -> Result<Situation<'p>, Error> {
        let latest = self.run.fit_of(checkpoint.generations)?;
        let gate_of = |generation| checkpoint.gates.iter().find(|it| it.generation == generation);
        let left = self.time_at(TRAINING_SHARE).saturating_duration_since(Instant::now());
        Ok(Situation {
            survey: plan.survey,
            given: self.given,
            uses_tree: self.run.subject.uses_tree(&latest),
            done: &plan.stages[..checkpoint.generations as usize],
            gains: (1..=checkpoint.generations).map(|it| Some(gate_of(it)?.elo)).collect(),
            began_trained: self.run.start.table.is_some(),
            width: latest.table.as_ref().map(Table::width),
            seconds_left: left.as_secs_f64(),
        })
    }

    /// The next generation, and whether there is time for it.
    fn choose(
        &self,
        plan: &Plan,
        checkpoint: &Checkpoint,
        cost: &mut Option<Cost>,
    ) -> Result<(Stage, bool), Error> {
        let best = self.run.fit_of(checkpoint.best)?;
        if self.run.is_blank(&best) {
            return Ok((Stage::RANDOM, true));
        }
        if plan.stages.first().is_some_and(|stage| stage.nodes.is_none()) {
            // Random games would mislead any later fit. They may be gone already.
            _ = fs::remove_file(self.run.games_path(1));
        }
        let situation = self.situation(plan, checkpoint)?;
        let known = match *cost {
            Some(known) => known,
            None => *cost.insert(self.probe(&situation, &best)?),
        };
        Ok(situation.next_stage(known))
    }

    /// Times a few games, which are not kept.
    fn probe(&self, situation: &Situation, best: &Weights) -> Result<Cost, Error> {
        let nodes = situation.nodes_at(situation.wanted_effort());
        let stage =
            Stage { games: 4 * self.given.cores() as u64, nodes: Some(nodes), ..Stage::RANDOM };
        let run = self.run_for(situation.survey, &stage, best);
        let spent =
            run.play_games(best, run.options.run_of(stage.games, stream::PROBE), &mut drop)?;
        Ok(Cost::of_probe(spent.playing.as_secs_f64() / stage.games as f64, nodes))
    }

    /// The run with the options of one generation, which `weights` play.
    fn run_for(&self, survey: Survey, stage: &Stage, weights: &Weights) -> TuningRun {
        let (of_game, game) = (&self.run.options, self.run.game.info());
        let plies = survey.opening_plies().max(game.opening_plies);
        // A game that asks for no random opening has its variety from elsewhere.
        let openings = (game.opening_plies > 0).then(|| Openings::random(plies));
        let chosen = Options {
            games: Some(stage.games),
            budget: Budget::new().nodes(stage.nodes),
            width: stage.width,
            gate_games: Some(if of_game.test_games() == 0 { 0 } else { stage.gate_games() }),
            window: Some(stage.window),
            epochs: Some(stage.epochs),
            lambda: Some(stage.lambda),
            random_moves: of_game.random_moves.or(Some(survey.random_moves())),
            cheap_moves: self.run.subject.uses_tree(weights).then_some(CHEAP_MOVES_IN_TREE),
            openings: of_game.openings.clone().or(openings),
            test_games: of_game.test_games,
            ..Options::default()
        };
        let mut run = TuningRun { options: self.given.clone().or(chosen), ..self.run.clone() };
        run.rate = stage.rate;
        run.deadline = self.given.games.is_none().then(|| self.time_at(TRAINING_SHARE));
        let is_unchosen =
            run.start.table.is_none() && run.start.selectivity == Selectivity::BASELINE;
        if is_unchosen && run.subject.is_selective() {
            run.start.selectivity = Selectivity::default();
        }
        if stage.nodes.is_none() {
            run.plays_at_random = true;
            run.deadline = Some(Instant::now() + self.duration.mul_f64(RANDOM_SHARE));
            (run.options.lambda, run.options.random_moves) = (Some(stage.lambda), Some(0.0));
            (run.options.games, run.options.gate_games) = (Some(stage.games), Some(0));
        }
        run
    }
}
