//! What can be done with a position of any game.

use anyhow::{Context, Result, bail, ensure};
use tilewright_arena::any::AnyContest;
use tilewright_engine::SplitMix;
use tilewright_engine::phrases::counted;

use crate::Marks;
use crate::any::State;
use crate::svg::text_svg;

impl State {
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
        self.adopt(&*self.deal(seed, &mut SplitMix::new(seed)))
    }

    /// The rule that ended the game, or `None` while it goes on.
    pub fn ending(&self) -> Option<&'static str> {
        self.is_over().then(|| self.contest().ending())
    }

    /// The winner's name or `draw`; with one seat, the ending. It is `None` while the game goes on.
    pub fn result(&self) -> Option<&'static str> {
        self.ending()
            .map(|ending| if self.sides().len() == 1 { ending } else { self.contest().result() })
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
        let (turn, word) = self.legal_turn(word)?;
        self.0.play_unchecked(&turn);
        Ok(word)
    }

    /// Plays a legal move for each mover. Anything else changes nothing.
    pub fn play_indices(&mut self, indices: &[u16]) -> Result<()> {
        let legal = &|seat, place: usize| self.legal_index(seat, indices[place]);
        let turn = check_turn(self.contest(), indices.len(), legal)?;
        self.0.play_unchecked(&turn);
        Ok(())
    }

    /// What a picture points out after this turn; nothing, if it is illegal.
    pub fn marks(&self, word: &str) -> Marks {
        let turn = self.legal_turn(word);
        turn.map(|(turn, _)| self.turn_marks(&turn)).unwrap_or_default()
    }

    /// The game's picture with these marks, or else its text diagram, as SVG.
    pub fn svg(&self, marks: &Marks) -> String {
        self.scene().map_or_else(|| text_svg(&self.diagram()), |scene| scene.svg(marks))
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

/// Checks a turn of `given` moves, and gives their indices. `legal` checks the move at a place in
/// the turn for a seat.
pub(crate) fn check_turn(
    position: &dyn AnyContest,
    given: usize,
    legal: &dyn Fn(usize, usize) -> Result<u16>,
) -> Result<Vec<u16>> {
    let movers = position.movers();
    if movers.is_empty() && given > 0 {
        // The rules can say best why the game is over.
        legal(0, 0)?;
    }
    ensure!(!movers.is_empty(), "the game is over");
    ensure!(movers.len() == given, "a turn is {}, not {given}", counted(movers.len(), "move"));
    movers.into_iter().zip(0..).map(|(seat, place)| legal(seat, place)).collect()
}
