//! A [`Tuning`](crate::Tuning) whose game's type is hidden: the loop itself.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tilewright_arena::any::{AnyContest, AnyMatch, lock};
use tilewright_arena::{Openings, Run};
use tilewright_engine::learning::Table;
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, Weights};

use crate::generations::USUAL_WINDOW;
use crate::settings::Setting;
use crate::subject::{AnySubject, entrant};
use crate::trainer::check_width;
use crate::{Error, Event, Fit, Tuned, files, report, settings};

pub(crate) type Events<'a> = &'a mut (dyn FnMut(Event) + Send);

pub(crate) struct Plan {
    pub game: Box<dyn AnyContest>,
    pub subject: Arc<dyn AnySubject>,
    pub start: Weights,
    pub folder: PathBuf,
    pub budget: Budget,
    pub seed: u64,
    pub stop: StopHandle,
    pub concurrency: usize,
    pub fit: Fit,
    pub generations: u32,
    pub duration: Option<Duration>,
    pub window: usize,
    pub earlier_games: Vec<PathBuf>,
    pub games: u64,
    pub gate_games: Option<u64>,
    pub test_games: u64,
    pub random_moves: f64,
    pub cheap_moves: f64,
    pub openings: Option<Openings>,
}

impl Plan {
    pub fn run(&self, events: Events) -> Result<Tuned, Error> {
        self.check_options()?;
        let data: Vec<_> = self.fit.data.iter().map(|path| path.to_string_lossy()).collect();
        let source = match data[..] {
            [] => format!("a fit to generations of {} games", self.games),
            _ => format!("a fit to {}", data.join(", ")),
        };
        let Fit { epochs, lambda, width, .. } = self.fit;
        let earlier: Vec<_> =
            self.earlier_games.iter().map(|path| path.to_string_lossy()).collect();
        let random_moves = self.random_moves.to_string();
        let details = [
            Setting::new("epochs", epochs),
            Setting::new("lambda", lambda),
            self.width_setting(width),
            Setting::new("window", self.window).by_default(USUAL_WINDOW),
            Setting::new("cheap moves", self.cheap_moves).by_default(0),
            Setting::new("earlier games", earlier.join(", ")).by_default(""),
            Setting::new("chance of a random move", &random_moves)
                .by_default(self.first_random_moves().unwrap_or(random_moves)),
        ];
        let _lock = self.claim_folder(source, details)?;

        let mut weights = self.start.clone();
        if data.is_empty() {
            weights = self.run_generations(events)?;
        } else {
            self.fit_to(self.fit.data.clone(), &mut weights, events)?;
        }
        self.conclude(weights, events)
    }

    /// Finds now what the first fit would refuse, when the games are played and the folder is
    /// bound to these options.
    fn check_options(&self) -> Result<(), Error> {
        // Once they have been learned from, they may be deleted like any other games.
        let has_learned = self.folder.join("loss.svg").exists();
        for path in self.earlier_games.iter().filter(|_| !has_learned) {
            std::fs::metadata(path).map_err(|cause| Error::file(path, cause))?;
        }
        let old_width = self.start.table.as_ref().map(Table::width);
        self.fit.width.map_or(Ok(()), |width| check_width(width, old_width))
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

    pub fn result_path(&self) -> PathBuf {
        self.folder.join("weights.toml")
    }

    /// Checks that the folder is this run's. No other run can use it while the result lives.
    pub fn claim_folder(
        &self,
        task: String,
        details: impl IntoIterator<Item = Setting>,
    ) -> Result<File, Error> {
        let lock = lock(&self.folder)?;
        let game = self.game.info();
        let common = [
            Setting::new("game", game.name),
            Setting::new("task", task),
            Setting::new("evaluation", self.subject.kind()),
            Setting::new("start", files::fingerprint(&self.start)),
            Setting::new("limit", self.budget),
            Setting::new("seed", self.seed),
            Setting::new("openings", self.openings.clone().unwrap_or_default().describe(game))
                .by_default(Openings::default().describe(game)),
        ];
        settings::claim(&self.folder, common.into_iter().chain(details).collect())?;
        Ok(lock)
    }

    pub fn fit_to(
        &self,
        data: Vec<PathBuf>,
        weights: &mut Weights,
        events: Events,
    ) -> Result<(), Error> {
        let fit = self.fit.clone().data(data).seed(self.seed).stop(self.stop.clone());
        let curves = self.subject.fit(weights, &fit, &mut |name, e| events(Event::Fit(name, e)))?;
        let path = self.folder.join("loss.svg");
        let picture = report::loss_picture(&curves).map_err(|cause| Error::file(&path, cause))?;
        files::replace(&path, picture.as_bytes())
    }

    /// Games whose openings are those of no other `stage` and no other seed.
    pub fn run_of(&self, games: u64, stage: u64) -> Run {
        let seed = tilewright_engine::SplitMix::new(self.seed).next_u64().wrapping_add(stage);
        let run = Run::games(games).seed(seed).budget(self.budget);
        run.openings(self.openings.clone().unwrap_or_default().endless())
            .concurrency(self.concurrency)
            .stop(self.stop.clone())
    }

    pub fn check_stop(&self) -> Result<(), Error> {
        if self.stop.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Writes the result, and plays it against the start.
    pub fn conclude(&self, weights: Weights, events: Events) -> Result<Tuned, Error> {
        let path = self.result_path();
        files::save_weights(&path, &weights)?;
        let changes = report::changes(&self.start, &weights);
        files::replace(&self.folder.join("changes.txt"), changes.as_bytes())?;

        let mut test = None;
        if self.test_games > 0 {
            let tuned = entrant(&self.subject, "tuned", &weights)?;
            let start = entrant(&self.subject, "start", &self.start)?;
            let contest = AnyMatch::new(
                self.game.clone(),
                vec![tuned, start],
                self.run_of(self.test_games, 0),
            );
            test = Some(contest.play(&mut |progress, _, _| events(Event::Test(progress)))?);
            self.check_stop()?;
        }
        Ok(Tuned { weights, path, changes, test })
    }
}
