//! Measured positions, game by game.

use ahash::{HashMap, HashSet};
use tilewright_arena::any::{AnyContest, AnyTrainingGame};
use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::{Score, StopHandle};
use tilewright_engine::{SplitMix, digest};

use crate::error::Error;
use crate::examples::{Examples, Input};
use crate::fit::{Fit, check_lambda};
use crate::games::{Games, HELD_OUT, Split};
use crate::objective::{Judged, for_each_share, is_proven, sigmoid};

const MOST_TERMS: usize = 1_000;
const FEWEST_GAMES: usize = 2 * HELD_OUT as usize;

/// Shorter games may be alike by chance.
const SHORTEST_REPEAT: usize = 8;

/// How many games' positions are measured in one call.
const WINDOW: usize = 128;

/// A position, and the seat that moves in it.
pub type Seen = (Box<dyn AnyContest>, usize);

type Measure<'a> = &'a mut dyn FnMut(&[Seen]) -> Result<Vec<f32>, Error>;

/// The terms of many positions, each with its game and its result. A
/// [`Regression`](crate::Regression) fits weights to them.
#[derive(Clone, Debug)]
pub struct Samples {
    names: Vec<String>,
    /// Each row ends with one more input, which is always 1.
    rows: Examples,
    /// The rows of each game.
    games: Vec<Vec<u32>>,
    game_places: HashMap<u64, usize>,
}

impl Samples {
    /// No positions yet, for terms of these names.
    ///
    /// # Errors
    ///
    /// There is no name, there are more than a thousand, or two are the same.
    pub fn new(names: impl IntoIterator<Item: Into<String>>) -> Result<Self, Error> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        if !(1..=MOST_TERMS).contains(&names.len()) {
            let count = names.len();
            return Err(Error::Invalid(format!(
                "a fit takes 1 to {MOST_TERMS} terms, not {count}"
            )));
        }
        let mut seen = HashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(name.to_lowercase())) {
            return Err(Error::Invalid(format!("two terms are called {name:?}")));
        }
        let (rows, games, game_places) = Default::default();
        Ok(Self { names, rows, games, game_places })
    }

    /// Adds a position of the game with this number. `result` is from 0 for a loss to 1 for a win,
    /// for the side that `values` describe.
    ///
    /// # Errors
    ///
    /// There is not one finite value for each term, or the result is out of range.
    pub fn add(&mut self, game: u64, values: &[f32], result: f32) -> Result<(), Error> {
        let count = self.names.len();
        let fault = match self.names.iter().zip(values).find(|(_, value)| !value.is_finite()) {
            Some((name, value)) => format!("the term {name:?} is {value}"),
            None if values.len() != count => format!("{} values for {count} terms", values.len()),
            None if !(0.0..=1.0).contains(&result) => format!("{result} is no result from 0 to 1"),
            None => {
                self.push(game, values, result);
                return Ok(());
            }
        };
        Err(Error::Invalid(fault))
    }

    pub(super) fn push(&mut self, game: u64, values: &[f32], target: f32) {
        let place = *self.game_places.entry(game).or_insert(self.games.len());
        if place == self.games.len() {
            self.games.push(Vec::new());
        }
        self.games[place].push(self.rows.len() as u32);
        for (index, &value) in values.iter().chain(&[1.0]).enumerate() {
            if value != 0.0 {
                self.rows.input(index, value);
            }
        }
        self.rows.end_row();
        self.rows.end_example(target);
    }

    /// Adds the positions of the [games](Fit::data) of `fit`, with the targets of
    /// [`Results`](crate::Results). `game` is any position of their game, and `measure` gives the
    /// terms of many positions, one position after another.
    ///
    /// The search scores may be on any scale, since they are first fitted to the results.
    ///
    /// # Errors
    ///
    /// The games cannot be read, `measure` fails, or a term is not finite.
    pub fn add_games(
        &mut self,
        game: &dyn AnyContest,
        fit: &Fit,
        measure: Measure,
    ) -> Result<(), Error> {
        check_lambda(fit.lambda)?;
        if game.info().sides.len() < 2 {
            return Err(Error::Data("terms are fitted to wins, so the game needs two sides"));
        }
        let (mut lines, mut played) = (Games::open(&fit.data, None, fit.stop.clone())?, Vec::new());
        while let Some(window) = lines.next_window(WINDOW)? {
            for line in window {
                played.push((crate::games::digest(&line), AnyTrainingGame::parse(game, &line)?));
            }
        }
        // Games finish in any order, which must not decide the ones that are held out.
        played.sort_by_key(|&(number, _)| number);
        let worth = worth_of_scores(&played, &fit.stop)? * SCORE_PER_LOGIT;
        for window in played.chunks(WINDOW) {
            let (mut positions, mut targets) = (Vec::new(), Vec::new());
            for (number, game) in window {
                let seen = game.positions();
                let steps = judged(game, &seen, worth);
                for_each_share(game.end.shares(), &steps, fit.lambda, &mut |ply, shares| {
                    positions.push(seen[ply].clone());
                    targets.push((*number, shares[seen[ply].1]));
                });
            }
            let values = if positions.is_empty() { Vec::new() } else { measure(&positions)? };
            let mut rows = values.chunks(self.names.len());
            for ((number, target), (position, _)) in targets.into_iter().zip(positions) {
                self.add(number, rows.next().unwrap_or_default(), target).map_err(|cause| {
                    Error::Invalid(format!("{cause} in the position {}", position.to_text()))
                })?;
            }
        }
        Ok(())
    }

    /// The terms' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// How many positions there are.
    pub fn positions(&self) -> usize {
        self.games.iter().map(Vec::len).sum()
    }

    /// How many games there are.
    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// Leaves out the games that repeat another row for row, and counts them.
    pub(super) fn drop_repeats(&mut self) -> usize {
        let (mut games, mut seen) = (std::mem::take(&mut self.games), HashSet::default());
        let before = games.len();
        games.retain(|rows| {
            let inputs = rows.iter().map(|&row| self.row(row)).flat_map(|(inputs, target)| {
                inputs.iter().flat_map(|&(index, value)| [index as f32, value]).chain([target])
            });
            rows.len() < SHORTEST_REPEAT
                || seen.insert(digest(bytemuck::cast_slice(&inputs.collect::<Vec<_>>())))
        });
        self.game_places.clear();
        self.games = games;
        before - self.games.len()
    }

    pub(super) fn check_size(&self) -> Result<(), Error> {
        let games = self.games();
        if games >= FEWEST_GAMES {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "a fit needs at least {FEWEST_GAMES} different games, and there are {games}"
        )))
    }

    pub(super) fn row(&self, row: u32) -> (&[Input], f32) {
        let (mut rows, target) = self.rows.get(row as usize);
        (rows.next().unwrap_or_default(), target)
    }

    /// One game of every 16 is held out. Its place among them varies, as sides often alternate.
    pub(super) fn games_of(&self, split: Split) -> Vec<&[u32]> {
        let split_of =
            |place: u64| Split::of(place + SplitMix::new(place / HELD_OUT).next_u64() % HELD_OUT);
        let games = (0..).zip(&self.games).filter(|&(place, _)| split_of(place) == split);
        games.map(|(_, rows)| &rows[..]).collect()
    }
}

/// A result and a search score, as one target.
pub(super) fn blend(result: f32, logit: f32, lambda: f32) -> f32 {
    if logit.is_nan() { result } else { lambda * result + (1.0 - lambda) * sigmoid(logit) }
}

/// The logit that a point of these games' search scores is worth.
fn worth_of_scores(played: &[(u64, AnyTrainingGame)], stop: &StopHandle) -> Result<f32, Error> {
    let mut scores = Samples::new(["score"])?;
    for (number, game) in played {
        let shares = game.end.shares();
        // Before a random move, a score is not to blame for the result.
        let plies = game.plies.iter().zip(game.positions()).rev();
        for (ply, (_, seat)) in plies.take_while(|(ply, _)| !ply.random) {
            if let Some(score) = ply.score.filter(|_| !is_proven(ply.score)) {
                scores.push(*number, &[score as f32], shares[seat]);
            }
        }
    }
    scores.worth(stop)
}

/// The game's moves, with their estimates multiplied by `worth`. Worthless ones are left out, since
/// a zero would stand for a draw.
fn judged(game: &AnyTrainingGame, seen: &[Seen], worth: f32) -> Vec<Judged> {
    let scaled = |score: i32| {
        let estimate =
            ((score as f32 * worth) as i32).clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE);
        if is_proven(Some(score)) { Some(score) } else { (worth > 0.0).then_some(estimate) }
    };
    let plies = game.plies.iter().zip(seen);
    plies
        .map(|(ply, &(_, seat))| Judged {
            seat,
            score: ply.score.and_then(scaled),
            random: ply.random,
        })
        .collect()
}
