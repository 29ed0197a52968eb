//! Going over a game to find its mistakes.

mod reviewer;
mod summary;

use std::fmt;

use serde_json::{Value, json};
use tilewright_engine::search::Score;

pub use reviewer::Reviewer;
pub use summary::Mistakes;

/// The least loss of winning chances that earns each verdict, worst first.
const THRESHOLDS: [(f64, Verdict); 3] =
    [(0.3, Verdict::Blunder), (0.2, Verdict::Mistake), (0.1, Verdict::Inaccuracy)];

/// With at least these chances, it is a blunder to walk into a forced loss.
const FIGHTING_CHANCES: f64 = 0.1;

/// One game with a verdict on each move, from a [`Reviewer`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The game's name.
    pub game: &'static str,
    /// The players' names by seat. Where the record has none, they are the sides' names.
    pub players: Vec<String>,
    /// The winner's name or `draw`, or a puzzle's ending. It is `None` if the game is unfinished.
    pub result: Option<&'static str>,
    /// The rule that ended the game, or `forfeit`.
    pub ending: Option<&'static str>,
    /// The moves, in order. Moves that are made at once each have an entry, with the same ply.
    pub moves: Vec<ReviewedMove>,
    /// Whether every move is there. A review that was stopped has only the last ones.
    pub is_complete: bool,
}

/// One move beside the best that was found. Scores and chances are the mover's.
///
/// In a game for one, a score is the final score that can still be reached, and the chances are
/// that as a share of the best game found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its number in the game, from 1.
    pub ply: usize,
    /// The mover's seat, from 0.
    pub seat: usize,
    /// That seat's name.
    pub side: &'static str,
    /// The part of the game that it belongs to.
    pub phase: Phase,
    /// The move.
    pub played: String,
    /// What it is worth.
    pub score: Score,
    /// The winning chances after it, from 0 to 1.
    pub chances: f64,
    /// The best move found. It is the one played, unless another scored higher.
    pub best_move: String,
    /// What that is worth.
    pub best_score: Score,
    /// The winning chances after that.
    pub best_chances: f64,
}

/// A part of a game. The three that players choose in are its thirds, by plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// The moves that were dealt out before the players took over.
    Book,
    /// The first third.
    Opening,
    /// The second.
    Middlegame,
    /// The last.
    Endgame,
}

impl Phase {
    /// The phase of the ply with this index, in a game of `plies` that begins with `book` of them.
    fn of(index: usize, book: usize, plies: usize) -> Self {
        let thirds = [Self::Opening, Self::Middlegame, Self::Endgame];
        if index < book { Self::Book } else { thirds[3 * index / plies] }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["book", "opening", "middlegame", "endgame"][*self as usize])
    }
}

/// How good a move was, by the winning chances that it gave up. Worse verdicts are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It was dealt out, as an opening or a random first turn, so nobody is to blame for it.
    Book,
    /// Nothing better was found.
    Best,
    /// It gave up less than 10 percentage points.
    Good,
    /// From 10 points.
    Inaccuracy,
    /// From 20 points.
    Mistake,
    /// From 30 points, or it walked into a forced loss with chances of at least 10%.
    Blunder,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["book", "best", "good", "inaccuracy", "mistake", "blunder"][*self as usize])
    }
}

impl ReviewedMove {
    /// The winning chances that it gave up.
    pub fn loss(&self) -> f64 {
        self.best_chances - self.chances
    }

    /// How good it was.
    pub fn verdict(&self) -> Verdict {
        if self.phase == Phase::Book {
            return Verdict::Book;
        }
        if self.played == self.best_move {
            return Verdict::Best;
        }
        if self.chances <= 0.0 && self.best_chances >= FIGHTING_CHANCES {
            return Verdict::Blunder;
        }
        let earned = THRESHOLDS.iter().find(|(least, _)| self.loss() >= *least);
        earned.map_or(Verdict::Good, |&(_, verdict)| verdict)
    }

    fn to_json(&self) -> Value {
        json!({
            "ply": self.ply,
            "side": self.side,
            "phase": self.phase.to_string(),
            "move": self.played,
            "score": self.score.value(),
            "plies_to_end": self.score.plies_to_end(),
            "chances": self.chances,
            "best_move": self.best_move,
            "best_score": self.best_score.value(),
            "best_chances": self.best_chances,
            "verdict": self.verdict().to_string(),
        })
    }
}

impl Review {
    /// The move that decided the game: of the errors that a side other than the winner never made
    /// good, the last of the worst kind. In a game for one, it is the costliest error. A game
    /// that was forfeited has none.
    pub fn turning_point(&self) -> Option<&ReviewedMove> {
        if self.ending == Some("forfeit") {
            return None;
        }
        let is_lasting = |error: &&ReviewedMove| {
            let makes_good = |later: &ReviewedMove| {
                later.seat == error.seat
                    && later.ply > error.ply
                    && later.best_chances >= error.best_chances
            };
            Some(error.side) != self.result && !self.moves.iter().any(makes_good)
        };
        let errors = self.moves.iter().filter(|mv| mv.verdict() > Verdict::Good);
        if self.is_solo() {
            return errors.max_by(|a, b| a.loss().total_cmp(&b.loss()));
        }
        errors.filter(is_lasting).max_by_key(|error| error.verdict())
    }

    /// What one of its moves cost, as a clause.
    pub fn cost_in_words(&self, mv: &ReviewedMove) -> String {
        if self.is_solo() {
            let (before, after) = (mv.best_score.value(), mv.score.value());
            return format!("the score within reach falls from {before} to {after}");
        }
        let [before, after] = [mv.best_chances, mv.chances].map(|share| (100.0 * share).round());
        let forced = if mv.score.is_loss() { ", a forced loss" } else { "" };
        format!("{}'s chances fall from {before}% to {after}%{forced}", mv.side)
    }

    /// The object that `review --json` prints.
    pub fn to_json(&self) -> Value {
        json!({
            "game": self.game,
            "players": self.players,
            "result": self.result,
            "ending": self.ending,
            "moves": self.moves.iter().map(ReviewedMove::to_json).collect::<Vec<_>>(),
            "turning_point": self.turning_point().map(|mv| mv.ply),
            "complete": self.is_complete,
        })
    }

    fn is_solo(&self) -> bool {
        self.players.len() == 1
    }
}
