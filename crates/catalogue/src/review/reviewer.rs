//! The searches behind a review.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tilewright::Budget;
use tilewright::search::{Score, SearcherBuilder, StopHandle};
use tilewright_arena::Contest;

use super::{Phase, Review, ReviewedMove};
use crate::Registration;
use crate::any::{AnyGame, Engine, Question, Reader, Record, Setup, State};

const USUAL_TIME: Duration = Duration::from_millis(200);

/// A search that only stands in for another seat's reply gets this fraction of the budget.
const REPLY_DIVISOR: u32 = 8;

/// Enough for the longest game. It bounds the memory of a page that reviews many.
const FINDINGS_KEPT: usize = 20_000;

/// Reviews games with one of their players.
///
/// It searches each position, from the last back, so that proofs carry over. Where it would have
/// played another move, it searches after both, so that they are compared on equal terms.
///
/// ```
/// use tilewright::{Budget, tetress::Position};
/// # use tilewright_catalogue::{Reviewer, Verdict, games};
///
/// let mut reviewer = Reviewer::new(games::tetress(), "default")?.budget(Budget::new().nodes(9_000));
/// let moves = ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10"];
/// let review = reviewer.review(Position::default(), moves)?;
///
/// let decisive = review.turning_point().unwrap();
/// assert_eq!((decisive.ply, decisive.verdict()), (2, Verdict::Blunder));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Reviewer {
    game: &'static dyn AnyGame,
    engine: Engine,
    budget: Budget,
    stop: StopHandle,
    findings: BTreeMap<Key, Finding>,
}

/// A position, its points so far, a seat, and the divisor of the budget.
type Key = (String, Vec<i64>, usize, u32);

#[derive(Clone, Copy)]
struct Finding {
    best: u16,
    value: Value,
    is_proven: bool,
}

/// What a position is worth to one seat.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Value {
    chances: f64,
    score: Score,
}

impl Reviewer {
    /// A reviewer of this game. `player` is a spec such as `default:threads=4`, or `cmd:COMMAND`.
    /// The registration is kept for as long as the program runs.
    ///
    /// # Errors
    ///
    /// The game has no such player, or it cannot be set up.
    pub fn new<C: Contest>(game: Registration<C>, player: &str) -> Result<Self> {
        let game = game.erase();
        Ok(Self::with_engine(game, Engine::new(game, &player.parse()?, &mut drop)?))
    }

    /// A reviewer of a game whose type is hidden.
    #[doc(hidden)]
    pub fn with_engine(game: &'static dyn AnyGame, engine: Engine) -> Self {
        let budget = engine.budget().or(Budget::new().time(USUAL_TIME));
        Self { game, engine, budget, stop: StopHandle::new(), findings: BTreeMap::new() }
    }

    /// Sets the limits of each search, of which a move takes about two. Without any they are the
    /// player's own, or else 200 ms.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget: self.engine.budget().overruled_by(budget).or(self.budget), ..self }
    }

    /// Ends a review early when `stop` is stopped.
    pub fn stop(self, stop: StopHandle) -> Self {
        Self { stop, ..self }
    }

    /// Reviews these moves from `start`. Both are given in the game's notation.
    ///
    /// # Errors
    ///
    /// Names a position or a move that is not valid, or says why the player failed.
    pub fn review(
        &mut self,
        start: impl Display,
        moves: impl IntoIterator<Item: Display>,
    ) -> Result<Review> {
        let mut record = Record::new(self.game.read(&start.to_string()).context("start")?);
        moves.into_iter().try_for_each(|mv| record.play(&mv.to_string()))?;
        self.review_record(&record, &mut |_| ControlFlow::Continue(()))
    }

    /// Reviews each game of a file or a folder that `replay` reads.
    ///
    /// # Errors
    ///
    /// Names the place where the file is not valid, or says why the player failed.
    pub fn review_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Review>> {
        let reader = Reader { game: self.game, setup: &Setup::default(), starts: &[] };
        let records = reader.games(path.as_ref(), &mut drop)?;
        let review = |record| self.review_record(record, &mut |_| ControlFlow::Continue(()));
        records.iter().map(review).collect()
    }

    /// Reviews a game afresh. `progress` hears how many plies are done, and may end the review.
    #[doc(hidden)]
    pub fn review_record(
        &mut self,
        record: &Record,
        progress: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Review> {
        self.findings.clear();
        self.engine.new_game(0);
        self.resume(record, progress)
    }

    /// The same, but no position is searched twice.
    #[doc(hidden)]
    pub fn resume(
        &mut self,
        record: &Record,
        progress: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Review> {
        if self.findings.len() > FINDINGS_KEPT {
            self.findings.clear();
        }
        let (states, plies) = (record.states().collect::<Vec<_>>(), record.moves.len());
        let (mut moves, mut done) = (Vec::new(), 0);
        for index in (0..plies).rev() {
            let mut before = Record::new(record.start.clone());
            (before.moves, before.end) = (record.moves[..index].to_vec(), states[index].clone());
            // A foul has no moves to judge.
            let (turn, _) =
                self.game.legal_turn(&before.end, &record.moves[index]).unwrap_or_default();
            let phase = Phase::of(index, record.opening_plies, plies);
            let judged =
                (0..turn.len()).rev().map(|place| self.judge(&before, &turn, place, phase));
            let judged: Result<Vec<_>> = judged.collect();
            if self.stop.is_stopped() {
                break;
            }
            moves.extend(judged.with_context(|| format!("move {}", index + 1))?);
            done += 1;
            if progress(done).is_break() {
                break;
            }
        }
        moves.reverse();
        let sides = record.start.sides();
        if let [_] = sides {
            share_of_best_game(&mut moves);
        }
        let name = |(seat, side): (usize, &&str)| {
            let own = record.players.get(seat).filter(|name| !name.is_empty());
            own.cloned().unwrap_or_else(|| (*side).to_owned())
        };
        let (game, players) = (self.game.info().name, sides.iter().enumerate().map(name).collect());
        Ok(Review {
            game,
            players,
            result: record.result(),
            ending: record.ending(),
            moves,
            is_complete: done == plies,
        })
    }

    /// Judges the move at a place in a turn. Moves that were made at the same time stay as they were.
    fn judge(
        &mut self,
        before: &Record,
        turn: &[u16],
        place: usize,
        phase: Phase,
    ) -> Result<ReviewedMove> {
        let (state, played) = (&before.end, turn[place]);
        let (seat, is_solo) = (state.movers()[place], state.sides().len() == 1);
        let mut value = self.value_after(before, turn, seat)?;
        let root = self.search(before, seat, 1)?;
        // A puzzle's search has played its line to the end, so that needs no second look either.
        let mut best_value = if root.is_proven || is_solo {
            root.value
        } else if root.best == played {
            value
        } else {
            let mut other = turn.to_vec();
            other[place] = root.best;
            self.value_after(before, &other, seat)?
        };
        let mut best = root.best;
        if best == played || value >= best_value {
            if root.is_proven || best_value > value {
                value = best_value;
            }
            (best, best_value) = (played, value);
            // What is certain here also holds for the move before, whatever the search missed.
            if turn.len() == 1 && (is_solo || value.score.is_win()) && !self.stop.is_stopped() {
                self.findings.insert(key(state, seat, 1), Finding { best, value, ..root });
            }
        }
        Ok(ReviewedMove {
            ply: before.moves.len() + 1,
            seat,
            side: state.sides()[seat],
            phase,
            played: state.turn_word(&[played]),
            score: value.score,
            chances: value.chances,
            best_move: state.turn_word(&[best]),
            best_score: best_value.score,
            best_chances: best_value.chances,
        })
    }

    /// What a turn is worth to `seat`.
    fn value_after(&mut self, before: &Record, turn: &[u16], seat: usize) -> Result<Value> {
        let mut game = before.clone();
        game.play(&game.end.turn_word(turn))?;
        let Value { chances, score } = loop {
            match (game.end.movers(), game.end.sides().len()) {
                (movers, _) if movers.is_empty() => break final_value(&game.end, seat),
                (movers, _) if movers.contains(&seat) => break self.search(&game, seat, 1)?.value,
                (_, 2) => {
                    let theirs = self.search(&game, 1 - seat, 1)?.value;
                    break Value { chances: 1.0 - theirs.chances, score: -theirs.score };
                }
                // Among three or more, one seat's score says little of another's.
                (movers, _) => {
                    let reply = |mover| Ok(self.search(&game, mover, REPLY_DIVISOR)?.best);
                    let replies = movers.into_iter().map(reply).collect::<Result<Vec<_>>>()?;
                    game.play(&game.end.turn_word(&replies))?;
                }
            }
        };
        Ok(Value { chances, score: (-score).for_parent() })
    }

    fn search(&mut self, game: &Record, seat: usize, divisor: u32) -> Result<Finding> {
        let (state, key) = (&game.end, key(&game.end, seat, divisor));
        if let Some(&known) = self.findings.get(&key) {
            return Ok(known);
        }
        let budget = self.budget.time(self.budget.time.map(|time| time / divisor));
        let budget = budget.nodes(budget.nodes.map(|nodes| nodes.div_ceil(divisor.into())));
        let question = Question { seat, budget, lines: 1, stop: self.stop.clone() };
        let answer = self.engine.think(game, &question, None)?.context("the game is over")?;
        ensure!(answer.is_scored, "the program gave no score, and a review needs one");
        let (report, seats) = (answer.report, state.sides().len());
        let (mut score, is_proven) = (report.score, report.proven || report.winner_only);
        let chances = match score.value().signum() {
            _ if seats == 1 => {
                let so_far = state.points().first().copied().unwrap_or_default();
                let total = so_far + report.value_of(score);
                let most = Score::MAX_ESTIMATE;
                ensure!(total <= most.into(), "{total} points are beyond a review's limit, {most}");
                score = Score::from_value(total as i32);
                0.0
            }
            sign if score.plies_to_end().is_some() || (is_proven && seats == 2) => {
                f64::from(sign + 1) / 2.0
            }
            _ => self.game.winning_chances(state, score).clamp(0.0, 1.0),
        };
        let best = state.move_index(&report.best_move).map_err(anyhow::Error::msg)?;
        let best = self.game.legal_move(state, seat, best).context("the player's move")?;
        let finding = Finding { best, value: Value { chances, score }, is_proven };
        if !self.stop.is_stopped() {
            self.findings.insert(key, finding);
        }
        Ok(finding)
    }
}

fn key(state: &State, seat: usize, divisor: u32) -> Key {
    (state.to_text(), state.points(), seat, divisor)
}

/// What a finished game is worth to `seat`.
fn final_value(end: &State, seat: usize) -> Value {
    match (&end.scores()[..], end.result()) {
        (&[total], _) => Value { chances: 0.0, score: Score::from_value(total as i32) },
        ([_, _], result) => {
            let (chances, outcome) = match result {
                Some("draw") => (0.5, Score::DRAW),
                winner if winner == Some(end.sides()[seat]) => (1.0, Score::win_in(0)),
                _ => (0.0, -Score::win_in(0)),
            };
            let solver = end.game().solver(SearcherBuilder::new().table_megabytes(0)).ok();
            let margin = solver.and_then(|solver| solver.final_score(&**end, seat));
            Value { chances, score: margin.unwrap_or(outcome) }
        }
        // This is the scale of the tree search.
        _ => {
            let share = end.shares()[seat];
            Value { chances: share.into(), score: Score::of_share(share) }
        }
    }
}

/// A puzzle has no win, so its chances are scores as a share of the best one.
fn share_of_best_game(moves: &mut [ReviewedMove]) {
    let best = moves.iter().map(|mv| mv.best_score.value()).fold(1, i32::max);
    let share = |score: Score| (f64::from(score.value()) / f64::from(best)).max(0.0);
    for mv in moves {
        (mv.chances, mv.best_chances) = (share(mv.score), share(mv.best_score));
    }
}
