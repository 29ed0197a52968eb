//! A game as the pages show it: a frame for each position, and a review's notes on the moves.

use serde_json::{Value, json};
use tilewright_catalogue::any::{Record, State};
use tilewright_catalogue::{Marks, Paint, Review, ReviewedMove, Spot};

/// The colours of the sides of a game that has no picture.
const PAINTS: [Paint; 4] = [Paint::RED, Paint::BLUE, Paint::YELLOW, Paint::GREEN];

/// Each seat's name and look.
pub(crate) fn sides(start: &State) -> Value {
    let (names, scene) = (start.sides(), start.scene());
    let paints = scene.map_or(&[][..], |scene| scene.paints);
    let side = |(seat, name): (usize, _)| {
        let own = paints.iter().skip(seat).step_by(names.len()).filter(|_| names.len() > 1);
        json!({
            "name": name,
            "colour": paints.get(seat).unwrap_or(&PAINTS[seat % PAINTS.len()]).fill,
            "swatch": own.map(Paint::swatch).collect::<String>(),
        })
    };
    names.iter().enumerate().map(side).collect()
}

/// The frames of the positions from this one on, where the start is 0.
pub(crate) fn frames(record: &Record, first: usize) -> Vec<Value> {
    let states: Vec<_> = record.states().collect();
    let frame = |index: usize| {
        let (state, is_last) = (&states[index], index == record.moves.len());
        let turn = index.checked_sub(1).map(|last| (&states[last], &record.moves[last]));
        let marks = turn.map_or_else(Marks::default, |(before, word)| before.marks(word));
        let headline = record.headline().filter(|_| is_last);
        json!({
            "svg": state.svg(&marks),
            "move": turn.map(|(_, word)| word),
            "words": turn.map(|(before, word)| before.turn_in_words(word)),
            "search": index.checked_sub(1).and_then(|last| record.searches_in_words(last)),
            "is_forced_pass": turn.is_some_and(|(before, _)| before.movers().into_iter().all(|seat| must_pass(before, seat))),
            "is_book": (1..=record.opening_plies).contains(&index),
            "is_forfeit": is_last && (record.reason.is_some() || !record.offenders.is_empty()) && headline.is_some(),
            "placed": on_board(&marks.placed),
            "movers": state.movers(),
            "mover": state.movers().first().map(|&seat| state.mover_name(seat)),
            "points": state.points(),
            "note": state.own_note().filter(|_| headline.is_none()),
            "status": headline.clone().unwrap_or_else(|| to_move(state)),
            "headline": headline,
            "story": is_last.then(|| record.story()),
        })
    };
    (first..states.len()).map(frame).collect()
}

/// A review, with what it takes to draw and to explain each move.
pub(crate) fn annotations(record: &Record, review: &Review) -> Value {
    let states: Vec<_> = record.states().collect();
    let turning_point = review.turning_point().map(|mv| (mv.ply, mv.seat));
    let annotate = |mv: &ReviewedMove| {
        let state = &states[mv.ply - 1];
        json!({
            "ply": mv.ply,
            "seat": mv.seat,
            "verdict": mv.verdict().to_string(),
            "chances": mv.chances,
            "best_chances": mv.best_chances,
            "cost": review.cost_in_words(mv),
            "played": reviewed(state, mv.seat, &mv.played),
            "best": reviewed(state, mv.seat, &mv.best_move),
            "is_turning_point": turning_point == Some((mv.ply, mv.seat)),
        })
    };
    json!({ "moves": review.moves.iter().map(annotate).collect::<Vec<_>>(), "complete": review.is_complete })
}

/// A seat's legal move: its word, its cells, and what it chooses from the menu.
fn reviewed(state: &State, seat: usize, word: &str) -> Value {
    let index = state.move_index(word).ok();
    let mut mv = on_board(&index.map(|index| state.cells(seat, index)).unwrap_or_default());
    mv["word"] = word.into();
    if let Some(menu) = state.menu(seat)
        && let Some(entry) = index.and_then(|index| state.menu_entry(seat, index))
        && let Some(piece) = menu.entries.get(entry)
    {
        mv["choice"] = json!({ "action": menu.action, "name": piece.name });
    }
    mv
}

/// Whether a mover can only pass.
pub(crate) fn must_pass(state: &State, seat: usize) -> bool {
    state.count_moves(seat) == 1 && state.passes(state.moves(seat)[0])
}

/// The first board that these cells are on, and those that are on it.
fn on_board(spots: &[Spot]) -> Value {
    let board = spots.first().map(|spot| spot.board);
    let spots: Vec<_> = spots.iter().copied().filter(|spot| Some(spot.board) == board).collect();
    json!({ "board": board, "cells": places(&spots) })
}

/// Each cell's row and column.
pub(crate) fn places(spots: &[Spot]) -> Vec<[u8; 2]> {
    spots.iter().map(|spot| [spot.row, spot.column]).collect()
}

fn to_move(state: &State) -> String {
    match (state.sides(), &state.movers()[..]) {
        ([_], _) => "in play".to_owned(),
        (_, &[seat]) => format!("{} to move", state.mover_name(seat)),
        ([_, _], _) => "both to move".to_owned(),
        _ => "several to move".to_owned(),
    }
}
