//! The answers to the page's questions. Each brings the whole game, so the host keeps none.

use std::mem;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tilewright::search::StopHandle;
use tilewright::{Budget, SplitMix};
use tilewright_catalogue::any::{self, AnyGame, Engine, EngineSpec, Record, SavedGame, State};
use tilewright_catalogue::{Spot, Warn};

use crate::frames::{frames, sides};

/// A level that most people can beat with care.
const USUAL_LEVEL: u32 = 3;

/// One for the opponent, and one for hints.
const PLAYERS_KEPT: usize = 2;

type PlayerAtLevel = (Option<u32>, Engine);

/// The engine's side of the page.
pub struct Host {
    opening: Record,
    deals: bool,
    name: String,
    spec: EngineSpec,
    budget: Budget,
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
    /// Every game goes on from `opening`. The engine is `spec`, at the level that the page asks for,
    /// and the page calls it `name`.
    pub fn new(
        opening: Record,
        name: String,
        spec: EngineSpec,
        budget: Budget,
        warn: Warn,
    ) -> Result<Self> {
        let players =
            Mutex::new(vec![(level_of(&spec), Engine::new(opening.start.game(), &spec, warn)?)]);
        Ok(Self { opening, deals: false, name, spec, budget, latest: Mutex::default(), players })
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
        let scene = self.game().scene(start);
        let grid = scene.as_ref().and_then(|scene| scene.grids.first());
        json!({
            "game": self.game().info().name,
            "sides": sides(&Record::new(start.clone())),
            "rows": grid.map_or(1, |grid| grid.rows.len()),
            "columns": grid.map_or(1, |grid| grid.columns.len()),
            "wraps": scene.as_ref().is_some_and(|scene| scene.wraps),
            "playable": self.game().usual().movers().len() < 2,
            "next": self.opening.end.next_seat(),
            "engine": self.name,
            "has_levels": matches!(self.spec, EngineSpec::Player(_)),
            "level": level_of(&self.spec).unwrap_or(USUAL_LEVEL),
        })
    }

    pub(crate) fn answer(&self, question: Question) -> Result<Value> {
        match question {
            Question::Start { seed } if self.deals => Ok(json!(SavedGame::of(&self.deal(seed)?))),
            Question::Start { .. } => Ok(json!(SavedGame::of(&self.opening))),
            Question::Show { game, first } => {
                let record = game.replay(self.game())?;
                Ok(json!({ "frames": frames(&record, first), "turn": turn(&record.end) }))
            }
            Question::Think { game, level } => self.think(&game.replay(self.game())?, level),
        }
    }

    /// Where sides move at once, the first turn is random, or one engine would mirror itself.
    fn deal(&self, seed: u64) -> Result<Record> {
        let (mut record, mut random) =
            (Record::new(self.opening.start.dealt(seed)), SplitMix::new(seed));
        let movers = record.end.movers();
        if movers.len() > 1 {
            let choose = |seat| record.end.random_move(seat, &mut random);
            record
                .play(&record.end.turn_word(&movers.into_iter().map(choose).collect::<Vec<_>>()))?;
        }
        Ok(record)
    }

    fn think(&self, game: &Record, level: Option<u32>) -> Result<Value> {
        ensure!(level.is_none_or(|level| (1..=9).contains(&level)), "the levels are 1 to 9");
        // The page has dropped any earlier question, so its search would only hold this one up.
        let stop = StopHandle::new();
        let question = any::Question { budget: self.budget, stop: stop.clone(), ..<_>::default() };
        mem::replace(&mut *self.latest.lock().unwrap_or_else(PoisonError::into_inner), stop).stop();
        let mut players = self.players.lock().unwrap_or_else(PoisonError::into_inner);
        let mut player = if let Some(index) = players.iter().position(|kept| kept.0 == level) {
            players.remove(index).1
        } else {
            let mut spec = self.spec.clone();
            if let EngineSpec::Player(spec) = &mut spec {
                spec.level = level;
            }
            Engine::new(self.game(), &spec, &mut drop)?
        };
        let mut words = Vec::new();
        for seat in game.end.movers() {
            let answer = player.think(game, &any::Question { seat, ..question.clone() }, None)?;
            words.push(answer.context("the player found no move")?.report.best_move);
        }
        if players.len() == PLAYERS_KEPT {
            players.remove(0);
        }
        players.push((level, player));
        ensure!(!words.is_empty(), "the game is over");
        Ok(words.join(":").into())
    }
}

fn level_of(spec: &EngineSpec) -> Option<u32> {
    if let EngineSpec::Player(spec) = spec { spec.level } else { None }
}

/// The mover's pieces and legal moves. It is null once the game is over.
fn turn(state: &State) -> Value {
    let (game, Some(&seat)) = (state.game(), state.movers().first()) else { return Value::Null };
    let pairs =
        |spots: &[Spot]| spots.iter().map(|spot| [spot.row, spot.column]).collect::<Vec<_>>();
    let paints = game.scene(state).map_or(&[][..], |scene| scene.paints);
    let hand = game.hand(state, seat).into_iter().map(|shape| {
        let colour = paints.get(shape.colour).map(|paint| paint.fill);
        json!({ "name": shape.name, "cells": pairs(&shape.cells), "colour": colour })
    });
    let moves = state.moves(seat).into_iter().map(|index| {
        let cells = game.cells(state, seat, index);
        let cells =
            if cells.iter().all(|spot| spot.board == 0) { pairs(&cells) } else { Vec::new() };
        json!({ "word": state.turn_word(&[index]), "cells": cells, "pass": state.is_pass(index) })
    });
    json!({ "seat": seat, "hand": hand.collect::<Vec<_>>(), "moves": moves.collect::<Vec<_>>() })
}
