//! Any game in progress.

use std::any::Any;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tilewright::search::StopHandle;
use tilewright::{Game, Notation, SplitMix};

use crate::any_game::Kind;
use crate::listed::MoveOf;
use crate::phrases::{counted, words};
use crate::{AnyGame, Listed, Marks, Scene, Shape, Spot};

/// A position of a [`Listed`] game whose type is hidden. Its moves are words, or indices.
pub trait State: Any + Send + Sync {
    /// A copy.
    fn boxed(&self) -> Box<dyn State>;
    /// The game.
    fn game(&self) -> &'static dyn AnyGame;
    /// The name of its rules, if the game has several sets.
    fn rules(&self) -> Option<&'static str>;
    /// The index of those rules in [`AnyGame::rules`].
    fn rules_index(&self) -> usize;
    /// A start under the same rules, with the board or the pieces that `seed` deals.
    fn deal(&self, seed: u64) -> Box<dyn State>;
    /// See [`Listed::with_first_piece`].
    fn with_first_piece(&self, piece: &str) -> Result<Box<dyn State>>;
    /// The position on one line.
    fn line(&self) -> String;
    /// The position in several.
    fn diagram(&self) -> String;
    /// A hash of the position.
    fn key(&self) -> u64;
    /// The seats that move now; none once the game is over.
    fn movers(&self) -> Vec<usize>;
    /// See [`Listed::next_seat`].
    fn next_seat(&self) -> usize;
    /// How many legal moves a mover has.
    fn count_moves(&self, seat: usize) -> usize;
    /// Their indices.
    fn moves(&self, seat: usize) -> Vec<u16>;
    /// Checks a mover's move.
    fn check(&self, seat: usize, index: u16) -> Result<()>;
    /// Each seat's [`Listed::points`].
    fn points(&self) -> Vec<i64>;
    /// The rule that ended the game, or `None` while it goes on.
    fn ending(&self) -> Option<&'static str>;
    /// The winner's name or `draw`; with one seat, the ending. It is `None` while the game goes on.
    fn result(&self) -> Option<&'static str>;
    /// See [`Listed::terms`].
    fn terms(&self, seat: usize) -> Vec<(String, f32)>;
    /// See [`Listed::facts`].
    fn facts(&self) -> Vec<(&'static str, Value)>;
    /// See [`Listed::scene`].
    fn scene(&self) -> Scene;
    /// See [`Listed::hand`].
    fn hand(&self, seat: usize) -> Vec<Shape>;
    /// See [`Listed::cells`]. An illegal move has none.
    fn cells(&self, seat: usize, index: u16) -> Vec<Spot>;
    /// What a picture points out after this turn; nothing, if it is illegal.
    fn marks(&self, word: &str) -> Marks;
    /// See [`Listed::listed_move`].
    fn listed_move(&self, entry: &Value) -> Result<String>;
    /// Plays a legal turn, and gives its usual word. Anything else changes nothing.
    fn play(&mut self, word: &str) -> Result<String>;
    /// Plays a legal move for each mover. Anything else changes nothing.
    fn play_indices(&mut self, indices: &[u16]) -> Result<()>;
    /// See [`Listed::play_foul`].
    fn play_foul(&mut self, word: &str) -> Option<String>;
    /// See [`Listed::divide`].
    fn divide(
        &self,
        depth: u32,
        pieces: Option<&str>,
        stop: &StopHandle,
    ) -> Result<Vec<(String, u64)>>;
}

impl dyn State {
    /// The position, if it is of the game `G`.
    pub fn downcast<G: Listed>(&self) -> Result<&G> {
        let erased = (self as &dyn Any).downcast_ref::<Erased<G>>().map(|erased| &erased.0);
        erased.with_context(|| {
            format!("the position is of {}, not of {}", self.game().name(), G::View::NAME)
        })
    }

    /// The seats' names.
    pub fn sides(&self) -> &'static [&'static str] {
        self.game().sides()
    }

    /// The seat with this name, or without one the seat that moves next.
    pub fn seat(&self, side: Option<&str>) -> Result<usize> {
        let (Some(side), sides) = (side, self.sides()) else { return Ok(self.next_seat()) };
        let seat = sides.iter().position(|name| name.eq_ignore_ascii_case(side));
        seat.with_context(|| format!("{side:?} is not {}", sides.join(" or ")))
    }

    /// The same, but a seat that has to wait is refused.
    pub fn mover(&self, side: Option<&str>) -> Result<usize> {
        match (self.seat(side)?, self.movers()) {
            (seat, movers) if movers.is_empty() || movers.contains(&seat) => Ok(seat),
            (seat, _) => bail!("{} is not to move", self.sides()[seat]),
        }
    }

    /// The seats' points, as in `red 44, blue 40`.
    pub fn scores_phrase(&self) -> String {
        let points = self.points();
        let names = if points.len() == 1 { &["score"] } else { self.sides() };
        let parts = names.iter().zip(points).map(|(side, points)| format!("{side} {points}"));
        parts.collect::<Vec<_>>().join(", ")
    }

    /// A result in words, as in `red wins (blocked)`.
    pub fn result_phrase(&self, result: &str, ending: &str) -> String {
        match result {
            _ if result == ending => result.to_owned(),
            winner if self.sides().contains(&winner) => format!("{winner} wins ({ending})"),
            _ => format!("{result} ({ending})"),
        }
    }
}

impl Clone for Box<dyn State> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// Hides a position's type.
pub fn erase<G: Listed>(position: G) -> Box<dyn State> {
    Box::new(Erased(position))
}

pub(crate) fn move_at<G: Listed>(index: u16) -> Result<MoveOf<G>> {
    G::View::move_at(index).with_context(|| format!("no move has the index {index}"))
}

struct Erased<G>(G);

impl<G: Listed> Erased<G> {
    /// Checks a turn, and gives its movers.
    fn check_turn(&self, turn: &[MoveOf<G>]) -> Result<Vec<usize>> {
        let movers = self.0.movers();
        if let (true, Some(&mv)) = (movers.is_empty(), turn.first()) {
            self.0.check(0, mv)?;
        }
        ensure!(!movers.is_empty(), "the game is over");
        let (needed, given) = (counted(movers.len(), "move"), turn.len());
        ensure!(movers.len() == given, "a turn is {needed}, not {given}");
        movers.iter().zip(turn).try_for_each(|(&seat, &mv)| self.0.check(seat, mv))?;
        Ok(movers)
    }

    fn play_turn(&mut self, turn: &[MoveOf<G>]) -> Result<()> {
        self.check_turn(turn).map(|_| self.0.play(turn))
    }
}

impl<G: Listed> State for Erased<G> {
    fn boxed(&self) -> Box<dyn State> {
        Box::new(Self(self.0.clone()))
    }

    fn game(&self) -> &'static dyn AnyGame {
        &Kind::<G>::ITSELF
    }

    fn rules(&self) -> Option<&'static str> {
        G::RULES.get(self.0.rules()).copied()
    }

    fn rules_index(&self) -> usize {
        self.0.rules()
    }

    fn deal(&self, seed: u64) -> Box<dyn State> {
        Box::new(Self(self.0.deal(seed, &mut SplitMix::new(seed))))
    }

    fn with_first_piece(&self, piece: &str) -> Result<Box<dyn State>> {
        self.0.with_first_piece(piece).map(erase)
    }

    fn line(&self) -> String {
        self.0.to_text()
    }

    fn diagram(&self) -> String {
        self.0.view(0).diagram()
    }

    fn key(&self) -> u64 {
        self.0.view(0).key()
    }

    fn movers(&self) -> Vec<usize> {
        self.0.movers()
    }

    fn next_seat(&self) -> usize {
        self.0.next_seat()
    }

    fn count_moves(&self, seat: usize) -> usize {
        self.0.view(seat).count_moves()
    }

    fn moves(&self, seat: usize) -> Vec<u16> {
        let mut indices = Vec::with_capacity(512);
        self.0.view(seat).for_each_move(|mv| indices.push(G::View::move_index(mv)));
        indices
    }

    fn check(&self, seat: usize, index: u16) -> Result<()> {
        self.0.check(seat, move_at::<G>(index)?)
    }

    fn points(&self) -> Vec<i64> {
        (0..G::View::SIDES.len()).map(|seat| self.0.points(seat)).collect()
    }

    fn ending(&self) -> Option<&'static str> {
        self.movers().is_empty().then(|| self.0.ending())
    }

    fn result(&self) -> Option<&'static str> {
        let is_solo = G::View::SIDES.len() == 1;
        self.ending().map(|ending| if is_solo { ending } else { self.0.result() })
    }

    fn terms(&self, seat: usize) -> Vec<(String, f32)> {
        G::terms(&self.0.view(seat))
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        self.0.facts()
    }

    fn scene(&self) -> Scene {
        self.0.scene()
    }

    fn hand(&self, seat: usize) -> Vec<Shape> {
        self.0.hand(seat)
    }

    fn cells(&self, seat: usize, index: u16) -> Vec<Spot> {
        let legal = move_at::<G>(index).ok().filter(|&mv| self.0.check(seat, mv).is_ok());
        legal.map(|mv| self.0.cells(seat, mv)).unwrap_or_default()
    }

    fn marks(&self, word: &str) -> Marks {
        let (turn, mut all) = (G::read_turn(word).unwrap_or_default(), Marks::default());
        for (seat, &mv) in self.check_turn(&turn).unwrap_or_default().into_iter().zip(&turn) {
            let Marks { placed, cleared } = self.0.marks(seat, mv);
            all.placed.extend(placed);
            all.cleared.extend(cleared);
        }
        all
    }

    fn listed_move(&self, entry: &Value) -> Result<String> {
        self.0.listed_move(entry)
    }

    fn play(&mut self, word: &str) -> Result<String> {
        let turn = G::read_turn(word)?;
        self.play_turn(&turn).map(|()| words(&turn).join(":"))
    }

    fn play_indices(&mut self, indices: &[u16]) -> Result<()> {
        let turn = indices.iter().map(|&index| move_at::<G>(index));
        self.play_turn(&turn.collect::<Result<Vec<_>>>()?)
    }

    fn play_foul(&mut self, word: &str) -> Option<String> {
        self.0.play_foul(word)
    }

    fn divide(
        &self,
        depth: u32,
        pieces: Option<&str>,
        stop: &StopHandle,
    ) -> Result<Vec<(String, u64)>> {
        self.0.divide(depth, pieces, stop)
    }
}
