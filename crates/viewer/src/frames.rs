//! A game as the pages show it: a frame for each position, and a review's notes on the moves.

use serde_json::{Value, json};
use tilewright_catalogue::any::{Record, State};
use tilewright_catalogue::{Marks, Paint, Review, ReviewedMove, Spot};

/// The colours of the sides of a game that has no picture.
const PAINTS: [Paint; 4] = [Paint::RED, Paint::BLUE, Paint::YELLOW, Paint::GREEN];

/// Each seat's name and look.
pub(crate) fn sides(start: &State) -> Value {
    let (names, scene) = (start.sides(), start.game().scene(start));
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
        let is_forced_pass = |(before, word): (&State, &String)| {
            before.move_index(word).is_ok_and(|index| before.passes(index))
                && before.count_moves(before.next_seat()) == 1
        };
        let headline = record.headline().filter(|_| is_last);
        json!({
            "svg": state.svg(&marks),
            "move": turn.map(|(_, word)| word),
            "words": turn.map(|(before, word)| before.turn_in_words(word)),
            "is_forced_pass": turn.is_some_and(is_forced_pass),
            "seat": state.next_seat(),
            "points": state.points(),
            "note": state.game().note(state).filter(|_| headline.is_none()),
            "status": headline.unwrap_or_else(|| to_move(state)),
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
        let cells =
            |word| state.move_index(word).map(|index| state.game().cells(state, mv.seat, index));
        let [played, best] =
            [&mv.played, &mv.best_move].map(|word| cells(word).unwrap_or_default());
        let board = |cells: &[Spot]| cells.first().map(|spot| spot.board);
        json!({
            "ply": mv.ply,
            "seat": mv.seat,
            "verdict": mv.verdict().to_string(),
            "chances": mv.chances,
            "best_chances": mv.best_chances,
            "cost": review.cost_in_words(mv),
            "played": { "word": mv.played, "cells": places(&played), "board": board(&played) },
            "best": { "word": mv.best_move, "cells": places(&best), "board": board(&best) },
            "is_turning_point": turning_point == Some((mv.ply, mv.seat)),
        })
    };
    json!({ "moves": review.moves.iter().map(annotate).collect::<Vec<_>>(), "complete": review.is_complete })
}

/// Each cell's row and column.
pub(crate) fn places(spots: &[Spot]) -> Vec<[u8; 2]> {
    spots.iter().map(|spot| [spot.row, spot.column]).collect()
}

fn to_move(state: &State) -> String {
    match (state.sides(), &state.movers()[..]) {
        ([_], _) => "in play".to_owned(),
        (sides, &[seat]) => format!("{} to move", sides[seat]),
        ([_, _], _) => "both to move".to_owned(),
        _ => "several to move".to_owned(),
    }
}
