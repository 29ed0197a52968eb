//! Matches and self-play. Both write to a folder, which the package then reads.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tilewright::PlayerSpec;
use tilewright_arena::any::AnyEntrant;
use tilewright_arena::stats::{Counts, Model, Sprt};
use tilewright_arena::{Openings, Progress, Run, Shard, Standings, merge_same_builds, report};
use tilewright_catalogue::any::AnyGame;

use crate::bound::find;
use crate::budget::{Limit, duration};
use crate::engine::with_weights;
use crate::errors::refusal;
use crate::interrupt::Interrupt;
use crate::model::{Callbacks, Shared};
use crate::state::State;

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
    same_builds: bool,
    gauntlet: bool,
    both_ways: bool,
}

/// A `Site` of `_task.py`: the files and callbacks on the machine that plays.
#[derive(FromPyObject)]
pub struct Site {
    folder: PathBuf,
    openings: Option<PathBuf>,
    shard: (u32, u32),
    progress: Py<PyAny>,
    warn: Py<PyAny>,
    standing: Option<Py<PyAny>>,
    check: Option<Py<PyAny>>,
}

type Bounds = Option<(f64, f64)>;

#[derive(FromPyObject)]
pub enum Entry {
    /// A name, a fingerprint, a spec and its functions.
    Modelled(String, String, String, Callbacks),
    /// A name, a spec and a weights file.
    Named(String, String, Option<PathBuf>),
    /// A name, a fingerprint and a function.
    Function(String, String, Py<PyAny>),
}

impl Entry {
    fn entrant(
        self,
        game: &'static dyn AnyGame,
        site: &Site,
        interrupt: &Interrupt,
    ) -> PyResult<AnyEntrant> {
        Ok(match self {
            Self::Modelled(name, fingerprint, spec, callbacks) => {
                let spec = with_weights(&spec, None)?;
                let players = Shared::new(game, callbacks, interrupt.clone()).players(&spec);
                let mut entrant = players.and_then(|all| all.entrant(&spec)).map_err(refusal)?;
                (entrant.name, entrant.fingerprint) = (name, Some(fingerprint));
                entrant
            }
            Self::Named(name, spec, weights) => {
                let warn = &mut |text| interrupt.call(&site.warn, (text,));
                let mut entrant =
                    game.entrant(&with_weights(&spec, weights)?, warn).map_err(refusal)?;
                entrant.name = name;
                entrant
            }
            Self::Function(name, fingerprint, function) => {
                let interrupt = interrupt.clone();
                let choose = move |state, seat| {
                    interrupt.attempt(|py| function.call1(py, (State(state), seat))?.extract(py))
                };
                let mut entrant = game.function_entrant(name, Arc::new(choose));
                entrant.fingerprint = Some(fingerprint);
                entrant
            }
        })
    }
}

impl Settings {
    fn run(
        &self,
        game: &'static dyn AnyGame,
        site: &Site,
        interrupt: &Interrupt,
    ) -> anyhow::Result<(Run, Openings)> {
        let start = game.start(self.rules.as_deref())?;
        let mut openings = match &site.openings {
            Some(path) => start.read_openings(path)?,
            None => self.opening_plies.map(Openings::random).unwrap_or_default(),
        };
        openings = openings.rules(start.rules());
        if let Some(start) = &self.start {
            openings = openings.start(start);
        }
        let mut run = Run::games(self.games).budget(self.limit.into()).seed(self.seed);
        if let Some(margin) = self.margin {
            run = run.margin(duration(margin));
        }
        if let Some(timeout) = self.hang_timeout {
            run = run.hang_timeout(duration(timeout));
        }
        run = run.shard(Shard::new(site.shard.0, site.shard.1)?).concurrency(self.concurrency);
        if self.same_builds {
            run = run.same_builds();
        }
        let run = run.folder(&site.folder).stop(interrupt.stop.clone());
        Ok((run, openings))
    }
}

/// The test that is asked for, or else the stored one.
fn sprt(bounds: Bounds, model: Option<&str>, stored: Option<Sprt>) -> PyResult<Option<Sprt>> {
    let model = model.map(str::parse::<Model>).transpose().map_err(refusal)?;
    let given = bounds.map(|(elo0, elo1)| Sprt::new(elo0, elo1)).transpose().map_err(refusal)?;
    match (given.or(stored), model) {
        (None, Some(_)) => Err(refusal(anyhow::anyhow!("model needs the bounds of an sprt"))),
        (Some(sprt), Some(model)) => Ok(Some(sprt.with_model(model))),
        (sprt, None) => Ok(sprt),
    }
}

#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    settings: Settings,
    mut site: Site,
    entries: Vec<Entry>,
    bounds: Bounds,
    model: Option<&str>,
    stops_at_verdict: bool,
) -> PyResult<()> {
    let (interrupt, sprt) = (Interrupt::checking(site.check.take()), sprt(bounds, model, None)?);
    let game = find(&settings.game).map_err(refusal)?;
    let entrants = entries.into_iter().map(|entry| entry.entrant(game, &site, &interrupt));
    let entrants = entrants.collect::<PyResult<Vec<_>>>()?;
    interrupt.run_watched(py, || {
        let (run, warn) =
            (settings.run(game, &site, &interrupt)?, |text| interrupt.call(&site.warn, (text,)));
        let mut contest = game.arrange_match(entrants, run, &mut { warn });
        (contest.sprt, contest.stops_at_verdict) = (sprt, stops_at_verdict);
        (contest.is_gauntlet, contest.is_both_ways) = (settings.gauntlet, settings.both_ways);
        let mut has_played = false;
        let standings = contest.play(&mut |Progress { done, total, .. }, _, standings| {
            has_played = true;
            if let Some(hear) = &site.standing {
                interrupt.call(hear, (reports(standings, sprt),));
            }
            interrupt.call(&site.progress, (done, total));
        })?;
        // The folder's own report cannot know that a player has changed since its last game.
        if !has_played {
            standings.warnings().into_iter().for_each(warn);
        }
        Ok(())
    })
}

#[pyfunction]
pub fn self_play(
    py: Python<'_>,
    settings: Settings,
    mut site: Site,
    entry: Entry,
    random_moves: f64,
    cheap_moves: f64,
) -> PyResult<()> {
    let (interrupt, game) =
        (Interrupt::checking(site.check.take()), find(&settings.game).map_err(refusal)?);
    let entrant = entry.entrant(game, &site, &interrupt)?;
    interrupt.run_watched(py, || {
        let (run, warn) =
            (settings.run(game, &site, &interrupt)?, |text| interrupt.call(&site.warn, (text,)));
        let mut games = game.arrange_self_play(entrant, run, &mut { warn });
        (games.random_moves, games.cheap_moves) = (random_moves, cheap_moves);
        games.play(&mut |Progress { done, total, .. }, _| {
            interrupt.call(&site.progress, (done, total));
        })?;
        Ok(())
    })
}

/// The report on the games in these folders.
#[pyfunction]
pub fn merge(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    bounds: Bounds,
    model: Option<&str>,
    same_builds: bool,
) -> PyResult<(String, String)> {
    let merge = if same_builds { merge_same_builds } else { tilewright_arena::merge };
    let standings = py.detach(|| merge(folders)).map_err(refusal)?;
    let (sprt, players) = (sprt(bounds, model, standings.sprt())?, standings.players().len());
    if sprt.is_some() && players != 2 {
        return Err(refusal(anyhow::anyhow!("sprt takes two players, not {players}")));
    }
    Ok(reports(&standings, sprt))
}

/// The folders of matches that these paths stand for.
#[pyfunction]
pub fn match_folders(paths: Vec<PathBuf>) -> PyResult<Vec<PathBuf>> {
    tilewright_arena::any::match_folders(paths).map_err(refusal)
}

/// A spec's option `name`.
#[pyfunction]
pub fn spec_name(spec: &str) -> PyResult<Option<String>> {
    Ok(spec.parse::<PlayerSpec>().map_err(refusal)?.label)
}

/// The cores that this process may use.
#[pyfunction]
pub fn cores() -> usize {
    tilewright_arena::any::all_cores()
}

/// The report on bare counts, which are joined by commas.
#[pyfunction]
pub fn count_stats(
    counts: &str,
    bounds: Bounds,
    model: Option<&str>,
) -> PyResult<(String, String)> {
    let (counts, sprt) = (counts.parse::<Counts>().map_err(refusal)?, sprt(bounds, model, None)?);
    Ok((report::counts_json(&counts, sprt).to_string(), report::counts_text(&counts, sprt)))
}

/// A report as JSON, and as text.
pub fn reports(standings: &Standings, sprt: Option<Sprt>) -> (String, String) {
    (report::json(standings, sprt).to_string(), report::text(standings, sprt))
}
