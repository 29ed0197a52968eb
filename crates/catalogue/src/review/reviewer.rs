//! The searches behind a review.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::Path;
use std::slice;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tilewright_engine::search::{Score, StopHandle};
use tilewright_engine::{Budget, Contest};

use super::{Phase, Review, ReviewedMove, Verdict};
use crate::Registration;
use crate::any::{AnyGame, Engine, Question, Reader, Record, Setup, State};

const DEFAULT_TIME: Duration = Duration::from_millis(200);

/// Efforts are multiples of the budget. A move that seems an error is judged again with this one.
const SECOND_LOOK: f64 = 4.0;

/// A puzzle's scores vary widely from search to search, so its worse errors must survive this too.
const THIRD_LOOK: f64 = 16.0;

/// A search that only stands in for another seat's reply gets this share of the effort.
const REPLY_SHARE: f64 = 0.125;

/// Enough for the longest game. It bounds the memory of a page that reviews many.
const FINDINGS_KEPT: usize = 20_000;

/// Reviews games with one of their players.
///
/// It searches each position, from the last back, so that proofs carry over. Where it would have
/// played another move, it searches after both, so that they are compared on equal terms. It
/// confirms each error with a longer search.
///
/// ```
/// use tilewright::{Budget, tetress::Position};
/// # use tilewright_tool::{Reviewer, Verdict, games};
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
    game: State,
    engine: Engine,
    budget: Budget,
    stop: StopHandle,
    findings: BTreeMap<Key, Finding>,
    /// How many positions have been searched again, for longer.
    longer_looks: usize,
}

/// A position, its points so far, a seat, and the positions before it if they can repeat.
type Key = (String, Vec<i64>, usize, Vec<u64>);

/// The most that is known of a position.
#[derive(Clone, Copy)]
struct Finding {
    best: u16,
    value: Value,
    is_proven: bool,
    effort: f64,
}

/// One seat's move in a turn. Moves that were made at the same time stay as they were.
#[derive(Clone, Copy)]
struct Choice<'a> {
    before: &'a Record,
    turn: &'a [u16],
    place: usize,
    phase: Phase,
}

/// What a position is worth to one seat.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Value {
    chances: f64,
    score: Score,
}

impl Value {
    /// Whether the seat is sure to get at least this: a puzzle's line, or a forced win.
    fn is_assured(self, seats: usize) -> bool {
        seats == 1 || (seats == 2 && self.chances >= 1.0)
    }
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
    pub fn with_engine(game: &dyn AnyGame, engine: Engine) -> Self {
        let budget = engine.budget().or(Budget::new().time(DEFAULT_TIME));
        Self {
            game: game.adopt(game.contest()),
            engine,
            budget,
            stop: StopHandle::new(),
            findings: BTreeMap::new(),
            longer_looks: 0,
        }
    }

    /// Sets the limits of each search, of which a move takes about two, and an error several more.
    /// Without any they are the player's own, or else 200 ms.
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
        let reader = Reader { game: &*self.game, setup: &Setup::default(), starts: &[] };
        let records = reader.games(path.as_ref(), &mut drop)?;
        let review = |record| self.review_record(record, &mut |_| ControlFlow::Continue(()));
        records.iter().map(review).collect()
    }

    /// Reviews a game afresh. `progress` hears how many plies are done, and may end the review.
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
    pub fn resume(
        &mut self,
        record: &Record,
        progress: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Review> {
        if self.findings.len() > FINDINGS_KEPT {
            self.findings.clear();
        }
        let (states, plies) = (record.states().collect::<Vec<_>>(), record.moves.len());
        // The turns that are done, from the last back.
        let (mut turns, mut done) = (Vec::new(), 0);
        while let Some(index) = plies.checked_sub(turns.len() + 1) {
            let mut before = Record::new(record.start.clone());
            (before.moves, before.end) = (record.moves[..index].to_vec(), states[index].clone());
            // A foul has no moves to judge.
            let (turn, _) = before.end.legal_turn(&record.moves[index]).unwrap_or_default();
            let phase = Phase::of(index, record.opening_plies, plies);
            let longer_looks = self.longer_looks;
            let judge = |place| self.judge(Choice { before: &before, turn: &turn, place, phase });
            let judged: Result<Vec<_>> = (0..turn.len()).map(judge).collect();
            if self.stop.is_stopped() {
                break;
            }
            let judged = judged.with_context(|| format!("move {}", index + 1))?;
            // A longer look may have found what the next move missed, so that is judged anew first.
            if self.longer_looks > longer_looks && turns.pop().is_some() {
                continue;
            }
            turns.push(judged);
            if turns.len() > done {
                done += 1;
                if progress(done).is_break() {
                    break;
                }
            }
        }
        let is_complete = turns.len() == plies;
        let mut moves: Vec<_> = turns.into_iter().rev().flatten().collect();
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
            is_complete,
        })
    }

    /// Judges a move, and looks for longer before it calls it an error.
    fn judge(&mut self, choice: Choice) -> Result<ReviewedMove> {
        let mut judged = self.compare(choice, 1.0)?;
        if judged.verdict() >= Verdict::Inaccuracy {
            judged = self.compare(choice, SECOND_LOOK)?;
        }
        if judged.verdict() >= Verdict::Mistake && choice.before.end.sides().len() == 1 {
            judged = self.compare(choice, THIRD_LOOK)?;
        }
        Ok(judged)
    }

    /// Compares a move with the best one found, by searches of this effort after each.
    fn compare(&mut self, choice: Choice, effort: f64) -> Result<ReviewedMove> {
        let Choice { before, turn, place, phase } = choice;
        let (state, played) = (&before.end, turn[place]);
        let (seat, seats) = (state.movers()[place], state.sides().len());
        let mut value = self.value_after(before, turn, seat, effort)?;
        let root = self.search(before, seat, 1.0)?;
        // A puzzle's search has played its line to the end, so its score can be reached.
        let mut best_value = if root.is_proven || seats == 1 {
            root.value
        } else if root.best == played {
            value
        } else {
            let mut other = turn.to_vec();
            other[place] = root.best;
            self.value_after(before, &other, seat, effort)?
        };
        let mut best = root.best;
        if best == played || value >= best_value {
            if root.is_proven || best_value > value {
                value = best_value;
            }
            (best, best_value) = (played, value);
        }
        // The better line is carried back to the move before, whatever the search here missed.
        if turn.len() == 1 && best_value.is_assured(seats) && !self.stop.is_stopped() {
            self.findings.insert(key(state, seat), Finding { best, value: best_value, ..root });
        }
        let mut judged = ReviewedMove {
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
        };
        if seats == 1 {
            // Until the best game is known, this overstates the loss, so no error goes unconfirmed.
            share_of_best_game(slice::from_mut(&mut judged));
        }
        Ok(judged)
    }

    /// What a turn is worth to `seat`.
    fn value_after(
        &mut self,
        before: &Record,
        turn: &[u16],
        seat: usize,
        effort: f64,
    ) -> Result<Value> {
        let mut game = before.clone();
        game.play(&game.end.turn_word(turn))?;
        let Value { chances, score } = loop {
            match (game.end.movers(), game.end.sides().len()) {
                (movers, _) if movers.is_empty() => break final_value(&game.end, seat),
                (movers, _) if movers.contains(&seat) => {
                    break self.search(&game, seat, effort)?.value;
                }
                (_, 2) => {
                    let theirs = self.search(&game, 1 - seat, effort)?.value;
                    break Value { chances: 1.0 - theirs.chances, score: -theirs.score };
                }
                // Among three or more, one seat's score says little of another's.
                (movers, _) => {
                    let reply = |mover| Ok(self.search(&game, mover, effort * REPLY_SHARE)?.best);
                    let replies = movers.into_iter().map(reply).collect::<Result<Vec<_>>>()?;
                    game.play(&game.end.turn_word(&replies))?;
                }
            }
        };
        Ok(Value { chances, score: (-score).for_parent() })
    }

    fn search(&mut self, game: &Record, seat: usize, effort: f64) -> Result<Finding> {
        let key = key(&game.end, seat);
        let known = self.findings.get(&key).copied();
        if let Some(known) = known.filter(|known| known.is_proven || known.effort >= effort) {
            return Ok(known);
        }
        let mut finding = self.ask(game, seat, effort)?;
        if let Some(known) = known {
            self.longer_looks += 1;
            if known.value.is_assured(game.end.sides().len()) && known.value > finding.value {
                finding = Finding { effort, ..known };
            }
        }
        if !self.stop.is_stopped() {
            self.findings.insert(key, finding);
        }
        Ok(finding)
    }

    fn ask(&mut self, game: &Record, seat: usize, effort: f64) -> Result<Finding> {
        let (state, budget) = (&game.end, scaled(self.budget, effort));
        let question = Question { seat, budget, lines: 1, stop: self.stop.clone() };
        let answer = self.engine.think(game, &question, None)?.context("the game is over")?;
        ensure!(answer.is_scored, "the program gave no score, and a review needs one");
        let (report, seats) = (answer.report, state.sides().len());
        let (mut score, is_proven) = (report.score, report.proven || report.winner_only);
        // Among three or more, a proven share may be a tie's.
        let tells_winner = seats == 2 || [0.0, 1.0].map(Score::of_share).contains(&score);
        let chances = match score.value().signum() {
            _ if seats == 1 => {
                let so_far = state.points().first().copied().unwrap_or_default();
                let total = so_far + report.value_of(score);
                let most = Score::MAX_ESTIMATE;
                ensure!(total <= most.into(), "{total} points are beyond a review's limit, {most}");
                score = Score::from_value(total as i32);
                0.0
            }
            sign if score.plies_to_end().is_some() || (is_proven && tells_winner) => {
                f64::from(sign + 1) / 2.0
            }
            _ => state.winning_chances(score).clamp(0.0, 1.0),
        };
        let best = state.move_index(&report.best_move).map_err(anyhow::Error::msg)?;
        let best = state.legal_index(seat, best).context("the player's move")?;
        Ok(Finding { best, value: Value { chances, score }, is_proven, effort })
    }
}

fn key(state: &State, seat: usize) -> Key {
    (state.to_text(), state.points(), seat, state.earlier_keys().unwrap_or_default().to_vec())
}

/// A multiple of a budget. A ply is taken to double the work, and no depth is lowered.
fn scaled(budget: Budget, effort: f64) -> Budget {
    let longer = |time: Duration| Duration::try_from_secs_f64(time.as_secs_f64() * effort);
    budget
        .time(budget.time.map(|time| longer(time).unwrap_or(time)))
        .nodes(budget.nodes.map(|nodes| (nodes as f64 * effort).ceil() as u64))
        .depth(budget.depth.map(|depth| depth.saturating_add(effort.log2() as u32)))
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
            Value { chances, score: end.margin_score(seat).unwrap_or(outcome) }
        }
        (scores, _) => {
            let best = scores.iter().copied().fold(f64::MIN, f64::max);
            let winners = scores.iter().filter(|&&score| score >= best).count();
            let chances = f64::from(scores[seat] >= best) / winners as f64;
            // This is the scale of the tree search.
            Value { chances, score: Score::of_share(chances as f32) }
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
