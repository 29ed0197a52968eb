//! Matches and self-play. Both write to a folder, which the package then reads.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tilewright_arena::stats::Sprt;
use tilewright_arena::{Openings, Progress, Run, Shard, Standings, report};
use tilewright_catalogue::any::{AnyGame, Contender};

use crate::budget::{Limit, duration};
use crate::engine::with_weights;
use crate::errors::refusal;
use crate::game::find;
use crate::state::State;
use crate::vigil::Vigil;

/// A `Settings` of `_task.py`.
#[derive(FromPyObject)]
pub struct Settings {
    game: String,
    games: u64,
    limit: Limit,
    seed: u64,
    opening_plies: Option<u32>,
    rules: Option<String>,
    start: Option<String>,
    concurrency: usize,
    margin: Option<f64>,
    hang_timeout: Option<f64>,
}

/// A `Site` of `_task.py`: the files and callbacks on the machine that plays.
#[derive(FromPyObject)]
pub struct Site {
    folder: PathBuf,
    openings: Option<PathBuf>,
    shard: (u32, u32),
    progress: Py<PyAny>,
    warn: Py<PyAny>,
}

#[derive(FromPyObject)]
pub enum Entry {
    Spec(String),
    Named(String, String, Option<PathBuf>),
    Function(String, String, Py<PyAny>),
}

impl Entry {
    fn contender(self, vigil: &Vigil) -> PyResult<Contender> {
        Ok(match self {
            Self::Spec(spec) => Contender::Spec(spec),
            Self::Named(name, spec, weights) => {
                Contender::Named(name, with_weights(&spec, weights)?)
            }
            Self::Function(name, fingerprint, function) => {
                let vigil = vigil.clone();
                let choose = move |state, seat| {
                    vigil.attempt(|py| function.call1(py, (State(state), seat))?.extract(py))
                };
                Contender::Function(name, fingerprint, Arc::new(choose))
            }
        })
    }
}

impl Settings {
    fn run(
        &self,
        game: &'static dyn AnyGame,
        site: &Site,
        vigil: &Vigil,
    ) -> anyhow::Result<(Run, Openings)> {
        let mut openings = match &site.openings {
            Some(path) => Openings::read(path)?,
            None => self.opening_plies.map(Openings::random).unwrap_or_default(),
        };
        openings = openings.rules(game.start(self.rules.as_deref())?.rules());
        let mut run = Run::games(self.games).budget(self.limit.into()).seed(self.seed);
        run = self.margin.map(duration).into_iter().fold(run, Run::margin);
        run = self.hang_timeout.map(duration).into_iter().fold(run, Run::hang_timeout);
        run = run.shard(Shard::new(site.shard.0, site.shard.1)?).concurrency(self.concurrency);
        let run = run.folder(&site.folder).stop(vigil.stop.clone());
        Ok((run, self.start.iter().fold(openings, Openings::start)))
    }
}

fn sprt(bounds: Option<(f64, f64)>) -> PyResult<Option<Sprt>> {
    bounds.map(|(elo0, elo1)| Sprt::new(elo0, elo1)).transpose().map_err(refusal)
}

#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    settings: Settings,
    site: Site,
    entries: Vec<Entry>,
    bounds: Option<(f64, f64)>,
) -> PyResult<()> {
    let (vigil, sprt) = (Vigil::default(), sprt(bounds)?);
    let contenders = entries.into_iter().map(|entry| entry.contender(&vigil));
    let contenders = contenders.collect::<PyResult<Vec<_>>>()?;
    vigil.keep(py, || {
        let game = find(&settings.game)?;
        let (run, warn) =
            (settings.run(game, &site, &vigil)?, |text| vigil.tell(&site.warn, (text,)));
        let mut contest = game.arrange_match(&contenders, run, &mut { warn })?;
        contest.sprt = sprt;
        contest.play(&mut |Progress { done, total, .. }, _, _| {
            vigil.tell(&site.progress, (done, total));
        })?;
        Ok(())
    })
}

#[pyfunction]
pub fn self_play(
    py: Python<'_>,
    settings: Settings,
    site: Site,
    entry: Entry,
    random_moves: f64,
) -> PyResult<()> {
    let vigil = Vigil::default();
    let contender = entry.contender(&vigil)?;
    vigil.keep(py, || {
        let game = find(&settings.game)?;
        let (run, warn) =
            (settings.run(game, &site, &vigil)?, |text| vigil.tell(&site.warn, (text,)));
        let mut games = game.arrange_self_play(&contender, run, &mut { warn })?;
        games.random_moves = random_moves;
        games.play(&mut |Progress { done, total, .. }, _| {
            vigil.tell(&site.progress, (done, total));
        })?;
        Ok(())
    })
}

/// The report on the games in these folders.
#[pyfunction]
pub fn merge(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    bounds: Option<(f64, f64)>,
) -> PyResult<(String, String)> {
    let standings = py.detach(|| tilewright_arena::merge(folders)).map_err(refusal)?;
    Ok(reports(&standings, sprt(bounds)?))
}

/// A report as JSON, and as text.
pub fn reports(standings: &Standings, sprt: Option<Sprt>) -> (String, String) {
    (report::json(standings, sprt).to_string(), report::text(standings, sprt))
}
