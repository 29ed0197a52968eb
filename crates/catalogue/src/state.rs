//! Any game in progress.

use std::ops::Deref;

use anyhow::{Context, Result, bail};
use tilewright_arena::any::AnyContest;
use tilewright_engine::SplitMix;

use crate::Marks;
use crate::any::AnyGame;
use crate::any_game::check_turn;
use crate::svg::text_svg;

/// A position of a registered game. It dereferences to the rules' own view of it.
#[derive(Clone)]
pub struct State {
    game: &'static dyn AnyGame,
    contest: Box<dyn AnyContest>,
}

impl Deref for State {
    type Target = dyn AnyContest;

    fn deref(&self) -> &Self::Target {
        &*self.contest
    }
}

impl State {
    /// A position of `game`.
    pub fn new(game: &'static dyn AnyGame, contest: Box<dyn AnyContest>) -> Self {
        Self { game, contest }
    }

    /// Another position of the same game.
    #[must_use]
    pub fn with(&self, contest: Box<dyn AnyContest>) -> Self {
        Self::new(self.game, contest)
    }

    /// The game.
    pub fn game(&self) -> &'static dyn AnyGame {
        self.game
    }

    /// The seats' names.
    pub fn sides(&self) -> &'static [&'static str] {
        self.info().sides
    }

    /// The name of its rules, if the game has several sets.
    pub fn rules_name(&self) -> Option<&'static str> {
        self.info().rules.get(self.rules()).copied()
    }

    /// A start under the same rules, with the board or the pieces that `seed` deals.
    #[must_use]
    pub fn dealt(&self, seed: u64) -> Self {
        self.with(self.deal(seed, &mut SplitMix::new(seed)))
    }

    /// The rule that ended the game, or `None` while it goes on.
    pub fn ending(&self) -> Option<&'static str> {
        self.is_over().then(|| self.contest.ending())
    }

    /// The winner's name or `draw`; with one seat, the ending. It is `None` while the game goes on.
    pub fn result(&self) -> Option<&'static str> {
        self.ending()
            .map(|ending| if self.sides().len() == 1 { ending } else { self.contest.result() })
    }

    /// Each seat's points, or nothing if the game counts none.
    pub fn points(&self) -> Vec<i64> {
        self.game.points(self)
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

    /// Plays a legal turn, and gives its usual word. Anything else changes nothing.
    pub fn play(&mut self, word: &str) -> Result<String> {
        let (turn, word) = self.game.legal_turn(self, word)?;
        self.contest.play(&turn);
        Ok(word)
    }

    /// Plays a legal move for each mover. Anything else changes nothing.
    pub fn play_indices(&mut self, indices: &[u16]) -> Result<()> {
        let legal = &|seat, place: usize| self.game.legal_move(self, seat, indices[place]);
        let turn = check_turn(self, indices.len(), legal)?;
        self.contest.play(&turn);
        Ok(())
    }

    /// What a picture points out after this turn; nothing, if it is illegal.
    pub fn marks(&self, word: &str) -> Marks {
        let turn = self.game.legal_turn(self, word);
        turn.map(|(turn, _)| self.game.marks(self, &turn)).unwrap_or_default()
    }

    /// The game's picture with these marks, or else its text diagram, as SVG.
    pub fn svg(&self, marks: &Marks) -> String {
        self.game.scene(self).map_or_else(|| text_svg(&self.diagram()), |scene| scene.svg(marks))
    }

    /// The seats' points as the end of a sentence, as in `; red 44, blue 40`, or nothing.
    pub fn points_clause(&self) -> String {
        let points = self.points();
        let names = if points.len() == 1 { &["score"] } else { self.sides() };
        let parts = names.iter().zip(points).map(|(side, points)| format!("{side} {points}"));
        parts
            .reduce(|all, part| format!("{all}, {part}"))
            .map(|all| format!("; {all}"))
            .unwrap_or_default()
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
