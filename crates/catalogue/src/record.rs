//! One game, whatever form it was read from.

use std::iter;

use anyhow::{Context, Result, bail, ensure};
use tilewright_arena::MoveSearch;
use tilewright_engine::phrases::listed;

use crate::any::State;

/// A game whose moves have all been judged.
#[derive(Clone)]
pub struct Record {
    /// Where it began.
    pub start: State,
    /// The players' names by seat, if they are known.
    pub players: Vec<String>,
    /// What was played, as words. Only the last can be a foul.
    pub moves: Vec<String>,
    /// How many of them a match dealt out as the opening.
    pub opening_plies: usize,
    /// For each move, what a match kept of its movers' searches. Other records have none.
    pub searches: Vec<Vec<MoveSearch>>,
    /// Where that led.
    pub end: State,
    /// The seats that forfeited there, for a fault that the moves don't show.
    pub offenders: Vec<usize>,
    /// What is known of a forfeit or a breakdown.
    pub reason: Option<String>,
    /// The seat that it was written for, where several move at once.
    pub seat: Option<usize>,
    /// The other lines that were tried on the page, each a whole game from the same start.
    pub variations: Vec<Record>,
}

impl Record {
    /// A game with no moves yet.
    pub fn new(start: State) -> Self {
        let (end, players, moves, offenders) = (start.clone(), Vec::new(), Vec::new(), Vec::new());
        Self {
            start,
            players,
            moves,
            opening_plies: 0,
            searches: Vec::new(),
            end,
            offenders,
            reason: None,
            seat: None,
            variations: Vec::new(),
        }
    }

    /// Adds a legal move, given in any of the game's notations.
    pub fn play(&mut self, word: &str) -> Result<()> {
        let number = self.moves.len() + 1;
        self.moves.push(self.end.play(word).with_context(|| format!("move {number}"))?);
        Ok(())
    }

    /// Adds a move from a file, where the game's judge may call an illegal one a forfeit.
    pub fn enter(&mut self, word: &str) -> Result<()> {
        // A judge stops at a foul, so a record that goes on has a slip there, or other rules.
        if let Some(reason) = &self.reason {
            bail!("the game goes on after move {}, but {reason}", self.moves.len());
        }
        if let Err(error) = self.play(word) {
            let (end, reason) = self.end.play_foul(word).ok_or(error)?;
            (self.end, self.reason) = (end, Some(reason));
            self.moves.push(word.replace(' ', ""));
        }
        Ok(())
    }

    /// The score, depth and time of the move with this index, for each of its movers, if known.
    pub fn searches_in_words(&self, index: usize) -> Option<String> {
        let searches = self.searches.get(index)?.iter().map(MoveSearch::to_string);
        searches.reduce(|first, second| format!("{first}; {second}"))
    }

    /// The position before each move, and the last.
    pub fn states(&self) -> impl Iterator<Item = State> {
        let mut moves = self.moves.iter();
        iter::successors(Some(self.start.clone()), move |state| {
            let (mut next, word) = (state.clone(), moves.next()?);
            Some(if next.play(word).is_ok() { next } else { self.end.clone() })
        })
    }

    /// As [`State::result`], but a forfeit leaves the win to the one seat that is left. If both of
    /// two seats forfeit they draw, and any other forfeit has the result `forfeit`.
    pub fn result(&self) -> Option<&'static str> {
        if self.offenders.is_empty() {
            return self.end.result();
        }
        let sides = self.end.sides();
        let others = (0..sides.len()).filter(|seat| !self.offenders.contains(seat));
        Some(match others.collect::<Vec<_>>()[..] {
            [winner] => sides[winner],
            _ if sides.len() == 2 => "draw",
            _ => "forfeit",
        })
    }

    /// How the game ended, or `None` if it is unfinished.
    pub fn ending(&self) -> Option<&'static str> {
        if self.offenders.is_empty() { self.end.ending() } else { Some("forfeit") }
    }

    /// The result in words, as in `red wins (blocked)`, or `None` if the game is unfinished.
    pub fn verdict(&self) -> Option<String> {
        let (result, sides) = (self.result()?, self.end.sides());
        if result == "forfeit" && sides.len() > 2 {
            let offenders = self.offenders.iter().map(|&seat| sides[seat]);
            return Some(format!("forfeited by {}", listed(offenders)));
        }
        Some(self.end.result_phrase(result, self.ending()?))
    }

    /// Checks the result that a file states for the game.
    pub fn require_result(&self, stated: &str) -> Result<()> {
        let actual = self.result().unwrap_or("no result yet");
        let says = |result| stated.trim().eq_ignore_ascii_case(result);
        // A match's record has `draw` for any shared first place, even one that a forfeit leaves.
        ensure!(
            says(actual) || (actual == "forfeit" && says("draw")),
            "the record's result is {stated:?}, but the moves give {actual}"
        );
        Ok(())
    }
}
