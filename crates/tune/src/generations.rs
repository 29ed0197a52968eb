//! Fitting the evaluation, with its loop of self-play, fit and gating match.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tilewright_arena::any::AnySelfPlay;
use tilewright_arena::stats::Estimate;
use tilewright_arena::{Progress, Run};
use tilewright_engine::Weights;
use tilewright_engine::learning::Table;

use crate::checkpoint::Checkpoint;
use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::fit::{Fit, check_lambda};
use crate::options::{DEFAULT_WINDOW, stream};
use crate::report::{self, Gate};
use crate::run::{TuningRun, fair_match};
use crate::settings::Setting;
use crate::subject::{entrant, random_entrant};
use crate::{files, settings};

const DEFAULT_GENERATIONS: u32 = 4;
const DEFAULT_GATE_GAMES: u64 = 200;

/// A fit holds one game in 16 out, and so needs about a hundred.
pub(crate) const FEWEST_GAMES: u64 = 128;

/// What the new work of a generation took.
#[derive(Default)]
pub(crate) struct Spent {
    pub games: u64,
    /// In all those games, after their openings.
    pub plies: usize,
    pub playing: Duration,
    pub fitting: Duration,
    /// The share of its change that the fit kept.
    pub kept: Option<f32>,
}

impl TuningRun {
    /// Fits the evaluation: once to the data if there is any, or else in generations.
    pub fn run_fits(&self, events: Events) -> Result<Tuned, Error> {
        let fit = self.options.fit();
        let data: Vec<_> = fit.data.iter().map(|path| path.to_string_lossy()).collect();
        let source = match data[..] {
            [] => format!("a fit to generations of {} games", self.options.games()),
            _ => format!("a fit to {}", data.join(", ")),
        };
        let _lock = self.claim_for_fits(source)?;

        let mut weights = self.start.clone();
        if data.is_empty() {
            weights = self.run_generations(events)?;
        } else {
            self.fit_to(fit.data.clone(), &mut weights, events)?;
        }
        let tuned = self.conclude(weights, events)?;
        if data.is_empty() { Ok(tuned) } else { self.reject_if_worse(tuned) }
    }

    /// Checks the options, and that the folder is that of this task with them.
    pub fn claim_for_fits(&self, task: String) -> Result<File, Error> {
        let fit = self.options.fit();
        self.check_options(&fit)?;
        let Fit { epochs, lambda, width, .. } = fit;
        let earlier: Vec<_> =
            self.options.earlier_games.iter().map(|path| path.to_string_lossy()).collect();
        let random_moves = self.options.random_moves().to_string();
        let details = [
            Setting::new("epochs", epochs),
            Setting::new("lambda", lambda),
            self.width_setting(width),
            Setting::new("only", fit.only.join(",")),
            Setting::new("freeze", fit.freeze.join(",")),
            Setting::new("window", self.options.window()).by_default(DEFAULT_WINDOW),
            Setting::new("cheap moves", self.options.cheap_moves.unwrap_or_default()).by_default(0),
            Setting::new("earlier games", earlier.join(", ")).by_default(""),
            Setting::new("chance of a random move", &random_moves)
                .by_default(self.first_random_moves().unwrap_or(random_moves)),
        ];
        self.claim_folder(task, details)
    }

    /// Other people's games may teach what is no use in play. The start stays if it clearly won.
    fn reject_if_worse(&self, mut tuned: Tuned) -> Result<Tuned, Error> {
        let Some(test) = &tuned.test else { return Ok(tuned) };
        let rounds = test.players()[0].rounds();
        // Rounds that all end alike give no likelihood, and more than five of them are no chance.
        let lost_all = rounds.samples() > 5 && rounds.score().is_some_and(|score| score < 0.5);
        if rounds.superiority().map_or(lost_all, |likelihood| likelihood < 0.025) {
            files::save_weights(&self.folder.join("rejected.toml"), &tuned.weights)?;
            files::save_weights(&tuned.path, &self.start)?;
            (tuned.weights, tuned.is_rejected) = (self.start.clone(), true);
            tuned.changes +=
                "\nThe fit lost its match, so the result is the start. See rejected.toml.\n";
            self.write_changes(&tuned.changes)?;
        }
        Ok(tuned)
    }

    /// Finds now what the first fit would refuse, when the games are played and the folder is
    /// bound to these options.
    fn check_options(&self, fit: &Fit) -> Result<(), Error> {
        // Once they have been learned from, they may be deleted like any other games.
        let has_learned = self.folder.join("loss.svg").exists();
        for path in self.options.earlier_games.iter().filter(|_| !has_learned) {
            std::fs::metadata(path).map_err(|cause| Error::file(path, cause))?;
        }
        check_lambda(fit.lambda)?;
        let cheap_moves = self.options.cheap_moves.unwrap_or_default();
        AnySelfPlay::check_chances(self.options.random_moves(), cheap_moves)?;
        if self.subject.fits_terms() {
            fit.fitted_among(&self.subject.term_names())?;
        } else if !(fit.only.is_empty() && fit.freeze.is_empty()) {
            return Err(Error::Data("a learned table is fitted whole, so nothing can be frozen"));
        }
        fit.check_width(&self.start)
    }

    /// A run that names no width has that of its start, or else the one that its first fit chose.
    fn width_setting(&self, asked: Option<usize>) -> Setting {
        let width_of = |weights: &Weights| weights.table.as_ref().map(Table::width);
        let chosen = || asked.and_then(|_| width_of(&self.load(&self.result_path()).ok()?));
        let show = |width: Option<usize>| width.map(|it| it.to_string()).unwrap_or_default();
        let start = width_of(&self.start);
        Setting::new("width", show(asked.or(start))).by_default(show(start.or_else(chosen)))
    }

    /// The chance of a random move, for a folder whose `tuning.json` lacks it.
    fn first_random_moves(&self) -> Option<String> {
        let path = self.generation_folder(1).join("settings.json");
        let found: serde_json::Value = settings::read(&path).ok()?;
        found["random moves"].as_str().map(str::to_owned)
    }

    /// Runs the generations that the folder lacks, and gives the best weights.
    fn run_generations(&self, events: Events) -> Result<Weights, Error> {
        let wanted = self.options.generations.unwrap_or(DEFAULT_GENERATIONS);
        let mut checkpoint = self.resume(wanted)?;
        let (began, mut last_took) = (Instant::now(), None::<Duration>);
        for _ in checkpoint.generations..wanted {
            if let (Some(took), Some(all)) = (last_took, self.options.duration)
                && began.elapsed() + took > all
            {
                break;
            }
            let generation_began = Instant::now();
            let spent = self.run_generation(&mut checkpoint, events)?;
            last_took = (!spent.fitting.is_zero()).then(|| generation_began.elapsed());
        }
        self.fit_of(checkpoint.best)
    }

    /// Where the folder stands, unless it has more generations than are `wanted`.
    pub fn resume(&self, wanted: u32) -> Result<Checkpoint, Error> {
        let checkpoint = self.checkpoint()?;
        if checkpoint.generations > wanted || self.fit_path(wanted.saturating_add(1)).exists() {
            let cause =
                format!("it holds more than {wanted} generations; ask for more, or for a time");
            return Err(Error::file(&self.folder, cause));
        }
        if checkpoint.generations > 0 {
            self.publish(&self.fit_of(checkpoint.best)?, &checkpoint.gates)?;
        }
        Ok(checkpoint)
    }

    /// Does what the next generation still lacks. The best weights play its games, while its fit
    /// goes on from the last, whether that passed its gate or not.
    pub fn run_generation(
        &self,
        checkpoint: &mut Checkpoint,
        events: Events,
    ) -> Result<Spent, Error> {
        let (generation, mut best) = (checkpoint.generations + 1, self.fit_of(checkpoint.best)?);
        let mut spent = Spent::default();
        if !self.fit_path(generation).exists() {
            let run = self.run_of(self.options.games(), FEWEST_GAMES, generation.into());
            let run = run.folder(self.generation_folder(generation));
            spent =
                self.play_games(&best, run, &mut |it| events(Event::SelfPlay(generation, it)))?;
            let began = Instant::now();
            spent.kept = self.fit_generation(generation, events)?;
            spent.fitting = began.elapsed();
        }
        let candidate = self.fit_of(generation)?;
        let gate = self.gate(generation, [&candidate, &best], events)?;
        if gate.as_ref().is_none_or(|gate| gate.passed) {
            (best, checkpoint.best) = (candidate, generation);
        }
        checkpoint.generations = generation;
        checkpoint.gates.extend(gate);
        self.save_checkpoint(checkpoint)?;
        self.publish(&best, &checkpoint.gates)?;
        Ok(spent)
    }

    fn fit_generation(&self, generation: u32, events: Events) -> Result<Option<f32>, Error> {
        let mut weights = self.fit_of(generation - 1)?;
        let kept = self.fit_to(self.window_up_to(generation), &mut weights, events)?;
        // Any gate of this number was begun for a fit that has been deleted.
        let gate = self.gate_folder(generation);
        if gate.exists() {
            fs::remove_dir_all(&gate).map_err(|cause| Error::file(&gate, cause))?;
        }
        files::save_weights(&self.generation_folder(generation).join("weights.toml"), &weights)?;
        files::save_weights(&self.fit_path(generation), &weights)?;
        Ok(kept)
    }

    /// Plays the games of self-play that `run` lacks.
    pub fn play_games(
        &self,
        weights: &Weights,
        run: Run,
        on_game: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<Spent, Error> {
        let player = if self.plays_at_random {
            random_entrant(&self.subject)
        } else {
            entrant(&self.subject, "self-play", weights)?
        };
        let mut games = AnySelfPlay::new(self.game.clone(), player, run);
        games.random_moves = self.options.random_moves();
        games.cheap_moves = self.options.cheap_moves.unwrap_or_default();
        let (began, mut plies) = (Instant::now(), 0);
        let end = games.play(&mut |progress, game| {
            plies += game.plies.len();
            on_game(progress);
        })?;
        self.check_stop()?;
        let (games, playing) = (end.done - end.resumed, began.elapsed());
        Ok(Spent { games, plies, playing, ..Spent::default() })
    }

    /// The games that a generation's fit learns from, as far as they have been kept.
    fn window_up_to(&self, generation: u32) -> Vec<PathBuf> {
        let own = (1..=generation).map(|number| self.games_path(number));
        let mut all: Vec<_> = self.options.earlier_games.iter().cloned().chain(own).collect();
        let mut window = all.split_off(all.len().saturating_sub(self.options.window()));
        window.retain(|games| games.exists());
        window
    }

    /// The verdict on a generation, if it has a gate. A verdict is never revised.
    fn gate(
        &self,
        generation: u32,
        [candidate, best]: [&Weights; 2],
        events: Events,
    ) -> Result<Option<Gate>, Error> {
        let default = candidate
            .table
            .as_ref()
            .map_or(0, |_| self.options.test_games().min(DEFAULT_GATE_GAMES));
        let games = self.options.gate_games.unwrap_or(default);
        let path = self.verdict_path(generation);
        if path.exists() {
            return settings::read(&path).map(Some);
        }
        if games == 0 || candidate == best {
            return Ok(None);
        }
        let gate = self.play_gate(generation, games, [candidate, best], events)?;
        settings::write(&path, &gate)?;
        Ok(Some(gate))
    }

    /// The candidate passes unless it loses by more than a standard error. A margin says more than
    /// wins do, so it decides where the game has one.
    fn play_gate(
        &self,
        generation: u32,
        games: u64,
        [candidate, best]: [&Weights; 2],
        events: Events,
    ) -> Result<Gate, Error> {
        let players = vec![
            entrant(&self.subject, "candidate", candidate)?,
            entrant(&self.subject, "best", best)?,
        ];
        // A rating needs a game in each seat.
        let seats = self.game.info().sides.len();
        let games = games.max(seats.max(2) as u64);
        let run = self.options.run_of(games, stream::FIRST_GATE + u64::from(generation));
        let mut folder = self.gate_folder(generation);
        if seats > 2 {
            // A stored folder may hold a gate that was begun one way.
            folder.push("both-ways");
        }
        let standings = loop {
            let run = run.clone().folder(&folder);
            let standings = fair_match(self.game.clone(), players.clone(), run)
                .play(&mut |progress, _, _| events(Event::Gating(generation, progress)))?;
            self.check_stop()?;
            if standings.games() == games && standings.is_rated() {
                break standings;
            }
            // Another build began this gate, and its games do not count.
            folder.push("again");
        };

        let player = &standings.players()[0];
        let elo =
            player.rounds().elo().ok_or(Error::Data("a gating match needs a game in each seat"))?;
        let Estimate { value, margin, .. } = player.mean_margin().unwrap_or(elo);
        let passed = value + margin.unwrap_or_default() / 2.0 >= 0.0;
        events(Event::Gated { generation, elo, passed });
        Ok(Gate {
            version: settings::VERSION,
            generation,
            elo: elo.value,
            error: elo.margin,
            passed,
        })
    }

    /// Writes what there is so far, since a long run may be looked at or cut short.
    fn publish(&self, best: &Weights, gates: &[Gate]) -> Result<(), Error> {
        files::save_weights(&self.result_path(), best)?;
        if gates.is_empty() {
            return Ok(());
        }
        let path = self.folder.join("elo.svg");
        let picture = report::elo_picture(gates).map_err(|cause| Error::file(&path, cause))?;
        files::replace(&path, picture.as_bytes())
    }
}
