//! The answers to the page's questions. Each brings the whole game, so the host keeps none.

use std::mem;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tilewright::search::{Limits, StopHandle};
use tilewright::{PlayerSpec, SplitMix};
use tilewright_catalogue::{AnyGame, AnyPlayer, Record, Spot, State, Warn};

use crate::SavedGame;
use crate::frames::{frames, sides};

/// A level that most people can beat with care.
const USUAL_LEVEL: u32 = 3;

/// One for the opponent, and one for hints.
const PLAYERS_KEPT: usize = 2;

type PlayerAtLevel = (Option<u32>, Box<dyn AnyPlayer>);

/// The engine's side of the page.
pub struct Host {
    opening: Record,
    deals: bool,
    spec: PlayerSpec,
    limits: Limits,
    /// Stops the latest search.
    latest: Mutex<StopHandle>,
    /// The latest used is last.
    players: Mutex<Vec<PlayerAtLevel>>,
}

/// What the page asks.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Question {
    /// For a new game.
    Start { seed: u64 },
    /// For the frames from `first` on, and what may be played next.
    Show { game: SavedGame, first: usize },
    /// For the engine's turn. Without a level it plays at full strength.
    Think { game: SavedGame, level: Option<u32> },
}

impl Host {
    /// Every game goes on from `opening`. The engine is `spec`, at the level that the page asks for.
    pub fn new(opening: Record, spec: PlayerSpec, limits: Limits, warn: Warn) -> Result<Self> {
        let players = Mutex::new(vec![(spec.level, opening.start.game().player(&spec, warn)?)]);
        Ok(Self { opening, deals: false, spec, limits, latest: Mutex::default(), players })
    }

    /// Deals each new game a board or pieces of its own.
    #[must_use]
    pub fn dealing(self) -> Self {
        Self { deals: true, ..self }
    }

    fn game(&self) -> &'static dyn AnyGame {
        self.opening.start.game()
    }

    /// What the page knows from the start.
    pub(crate) fn introduction(&self) -> Value {
        let start = &self.opening.start;
        let scene = start.scene();
        json!({
            "game": self.game().name(),
            "sides": sides(&Record::new(start.clone())),
            "rows": scene.grids[0].rows.len(),
            "columns": scene.grids[0].columns.len(),
            "wraps": scene.wraps,
            "playable": scene.grids.len() == 1,
            "next": self.opening.end.next_seat(),
            "level": self.spec.level.unwrap_or(USUAL_LEVEL),
        })
    }

    pub(crate) fn answer(&self, question: Question) -> Result<Value> {
        match question {
            Question::Start { seed } if self.deals => Ok(json!(SavedGame::of(&self.deal(seed)?))),
            Question::Start { .. } => Ok(json!(SavedGame::of(&self.opening))),
            Question::Show { game, first } => {
                let record = game.replay(self.game())?;
                Ok(json!({ "frames": frames(&record, first), "turn": turn(&*record.end)? }))
            }
            Question::Think { game, level } => self.think(&*game.replay(self.game())?.end, level),
        }
    }

    /// Where sides move at once, the first turn is random, or one engine would mirror itself.
    fn deal(&self, seed: u64) -> Result<Record> {
        let (mut record, mut random) =
            (Record::new(self.opening.start.deal(seed)), SplitMix::new(seed));
        let movers = record.end.movers();
        if movers.len() > 1 {
            let word = |seat| {
                let legal = record.end.moves(seat);
                self.game().move_word(legal[random.below(legal.len())])
            };
            let words = movers.into_iter().map(word).collect::<Result<Vec<_>>>()?;
            record.play(&words.join(":"))?;
        }
        Ok(record)
    }

    fn think(&self, state: &dyn State, level: Option<u32>) -> Result<Value> {
        ensure!(level.is_none_or(|level| (1..=9).contains(&level)), "the levels are 1 to 9");
        // The page has dropped any earlier question, so its search would only hold this one up.
        let stop = StopHandle::new();
        let limits = self.limits.clone().stop(stop.clone());
        mem::replace(&mut *self.latest.lock().unwrap_or_else(PoisonError::into_inner), stop).stop();
        let mut players = self.players.lock().unwrap_or_else(PoisonError::into_inner);
        let mut player = if let Some(index) = players.iter().position(|kept| kept.0 == level) {
            players.remove(index).1
        } else {
            let mut spec = self.spec.clone();
            spec.level = level;
            self.game().player(&spec, &mut drop)?
        };
        let mut words = Vec::new();
        for seat in state.movers() {
            let findings = player.think(state, seat, &limits, &mut drop)?;
            words.push(findings.context("the player found no move")?.best_move);
        }
        if players.len() == PLAYERS_KEPT {
            players.remove(0);
        }
        players.push((level, player));
        ensure!(!words.is_empty(), "the game is over");
        Ok(words.join(":").into())
    }
}

/// The mover's pieces and legal moves. It is null once the game is over.
fn turn(state: &dyn State) -> Result<Value> {
    let Some(&seat) = state.movers().first() else { return Ok(Value::Null) };
    let pairs =
        |spots: &[Spot]| spots.iter().map(|spot| [spot.row, spot.column]).collect::<Vec<_>>();
    let paints = state.scene().paints;
    let hand = state.hand(seat).into_iter().map(|shape| {
        json!({ "name": shape.name, "cells": pairs(&shape.cells), "colour": paints[shape.colour].fill })
    });
    let moves = state.moves(seat).into_iter().map(|index| {
        let word = state.game().move_word(index)?;
        Ok(json!({ "word": word, "cells": pairs(&state.cells(seat, index)) }))
    });
    let moves = moves.collect::<Result<Vec<_>>>()?;
    Ok(json!({ "seat": seat, "hand": hand.collect::<Vec<_>>(), "moves": moves }))
}
