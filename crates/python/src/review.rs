//! Reviews of games.

use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::prelude::*;
use tilewright_catalogue::any::{Engine, Reader, SavedGame, Setup};
use tilewright_catalogue::{Mistakes, Reviewer};

use crate::budget::Limit;
use crate::game::Game;
use crate::interrupt::Interrupt;

/// A file or a folder, or else saved games as lines of JSON.
#[derive(FromPyObject)]
pub enum Source {
    Games(Vec<String>),
    Path(PathBuf),
}

/// The JSON of each game's review, and of each player's errors in each phase.
#[pyfunction]
pub fn review(
    py: Python<'_>,
    game: &Game,
    source: Source,
    player: &str,
    limit: Limit,
) -> PyResult<(Vec<String>, Vec<String>)> {
    let (game, interrupt) = (game.0, Interrupt::default());
    interrupt.run_watched(py, || {
        let records = match source {
            Source::Games(lines) => {
                let replay = |line: &String| SavedGame::parse(line)?.replay(game);
                lines.iter().map(replay).collect::<Result<_, _>>()?
            }
            Source::Path(path) => {
                Reader { game, setup: &Setup::default(), starts: &[] }.games(&path, &mut drop)?
            }
        };
        let reviewer = Reviewer::with_engine(game, Engine::new(game, &player.parse()?, &mut drop)?);
        let mut reviewer = reviewer.budget(limit.into()).stop(interrupt.stop.clone());
        let wanted = records.iter().take_while(|_| !interrupt.stop.is_stopped());
        let review = |record| reviewer.review_record(record, &mut |_| ControlFlow::Continue(()));
        let reviews = wanted.map(review).collect::<Result<Vec<_>, _>>()?;
        let rows = Mistakes::by_phase(&reviews).into_iter().map(|row| row.to_json().to_string());
        Ok((reviews.iter().map(|review| review.to_json().to_string()).collect(), rows.collect()))
    })
}
