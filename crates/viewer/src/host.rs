//! The answers to the page's questions. Each brings the whole game, so the host keeps none.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tilewright::search::StopHandle;
use tilewright::{Budget, SplitMix};
use tilewright_catalogue::any::{
    AnyGame, Contents, EngineSpec, Reader, Record, SavedGame, Setup, State,
};
use tilewright_catalogue::{BareBoard, Spot, Warn};

use crate::engines::{Engines, level_of};
use crate::frames::{annotations, frames, places, sides};

/// The engine's side of the page.
pub struct Host {
    opening: Record,
    new_games: NewGames,
    name: String,
    spec: EngineSpec,
    engines: Mutex<Engines>,
}

/// Where games begin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NewGames {
    /// Each goes on from the opening.
    FromOpening,
    /// Each is dealt a board or pieces of its own.
    Dealt,
    /// The first goes on from the opening, and later ones are dealt.
    DealtAfterOpening,
}

/// What the page asks.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Question {
    /// For a new game.
    Start { seed: u64 },
    /// For the first game in a file's text.
    Open { name: String, text: String },
    /// For the frames from `first` on, and what may be played next.
    Show { game: SavedGame, first: usize },
    /// For the rule against choosing these rows and columns.
    Why { game: SavedGame, cells: Vec<[u8; 2]> },
    /// For the engine's turn. Without a level it plays at full strength.
    Think { game: SavedGame, level: Option<u32>, seed: Option<u64> },
    /// For more of a review than the last `known` plies.
    Review { game: SavedGame, known: usize },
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
        let engines = Mutex::new(Engines::new(opening.start.game(), spec.clone(), budget, warn)?);
        Ok(Self { opening, new_games: NewGames::FromOpening, name, spec, engines })
    }

    /// Has games begin elsewhere.
    #[must_use]
    pub fn new_games(self, new_games: NewGames) -> Self {
        Self { new_games, ..self }
    }

    fn game(&self) -> &'static dyn AnyGame {
        self.opening.start.game()
    }

    /// What the page knows from the start.
    pub(crate) fn introduction(&self) -> Value {
        json!({
            "game": self.game().info().name,
            "sides": sides(&self.opening.start),
            "playable": self.game().usual().movers().len() < 2,
            "opening": SavedGame::of(&self.opening),
            "is_dealt": self.new_games == NewGames::Dealt,
            "engine": self.name,
            "has_levels": matches!(self.spec, EngineSpec::Player(_)),
            "level": level_of(&self.spec),
        })
    }

    /// `stop` tells that the page no longer waits.
    pub(crate) fn answer(&self, question: Question, stop: &StopHandle) -> Result<Value> {
        let replay = |game: SavedGame| game.replay(self.game());
        Ok(match question {
            Question::Start { .. } if self.new_games == NewGames::FromOpening => {
                json!(SavedGame::of(&self.opening))
            }
            Question::Start { seed } => json!(SavedGame::of(&self.deal(seed)?)),
            Question::Open { name, text } => self.open(&name, text)?,
            Question::Show { game, first } => show(&replay(game)?, first),
            Question::Why { game, cells } => {
                let cells: Vec<_> =
                    cells.iter().map(|&[row, column]| Spot::at(row, column)).collect();
                let end = replay(game)?.end;
                end.objection(end.next_seat(), &cells).into()
            }
            Question::Think { game, level, seed } => {
                self.engines(stop)?.think(&replay(game)?, level, seed, stop)?.into()
            }
            Question::Review { game, known } => {
                let record = replay(game)?;
                annotations(&record, &self.engines(stop)?.review(&record, known, stop)?)
            }
        })
    }

    /// Waits for the engines. A question that was dropped meanwhile builds no player.
    fn engines(&self, stop: &StopHandle) -> Result<MutexGuard<'_, Engines>> {
        let engines = self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        ensure!(!stop.is_stopped(), "the question was dropped");
        Ok(engines)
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
            record.opening_plies = 1;
        }
        Ok(record)
    }

    fn open(&self, name: &str, text: String) -> Result<Value> {
        let (game, mut warnings) = (self.game(), Vec::new());
        let setup =
            Setup { rules: self.opening.start.rules_name().map(Into::into), first_piece: None };
        let (reader, mut warn) =
            (Reader { game, setup: &setup, starts: &[] }, |text| warnings.push(text));
        let records = match reader.read_text(name, text, None, &mut warn)? {
            Contents::Games(records) => records,
            Contents::Other(text) => {
                let usual = setup.start(game)?;
                let board = game.read_position(&usual, &text, &BareBoard::default(), &mut warn);
                vec![Record::new(usual.with(board.context(name.to_owned())?))]
            }
        };
        warnings
            .extend((records.len() > 1).then(|| format!("the first of {} games", records.len())));
        Ok(json!({ "game": SavedGame::of(&records[0]), "warnings": warnings }))
    }
}

fn show(record: &Record, first: usize) -> Value {
    let (state, game) = (&record.end, record.end.game());
    let scene = game.scene(state);
    let grid = scene.as_ref().and_then(|scene| scene.grids.first());
    let paints = scene.as_ref().map_or(&[][..], |scene| scene.paints);
    let hand = |seat| {
        let pieces = game.hand(state, seat).into_iter().map(|shape| {
            let colour = paints.get(shape.colour).map(|paint| paint.fill);
            json!({ "name": shape.name, "cells": places(&shape.cells), "colour": colour })
        });
        pieces.collect::<Vec<_>>()
    };
    json!({
        "frames": frames(record, first),
        "rules": state.rules_in_words(),
        "grid": {
            "rows": grid.map_or(0, |grid| grid.rows.len()),
            "columns": grid.map_or(0, |grid| grid.columns.len()),
            "wraps": scene.as_ref().is_some_and(|scene| scene.wraps),
        },
        "hands": (0..state.sides().len()).map(hand).collect::<Vec<_>>(),
        "turn": record.result().is_none().then(|| turn(state)),
    })
}

/// Who moves, and their legal moves.
fn turn(state: &State) -> Value {
    let seat = state.next_seat();
    let moves = state.moves(seat).into_iter().map(|index| {
        let mut cells = state.game().cells(state, seat, index);
        // Only the first board can be pointed at.
        if cells.iter().any(|spot| spot.board > 0) {
            cells.clear();
        }
        json!({ "word": state.turn_word(&[index]), "cells": places(&cells), "pass": state.passes(index) })
    });
    json!({ "seat": seat, "moves": moves.collect::<Vec<_>>() })
}
