//! What a seat may do next, as the page offers it.

use serde_json::{Value, json};
use tilewright_catalogue::any::{Record, State};
use tilewright_catalogue::{HandPiece, Paint};

use crate::frames::{frames, must_pass, places};

/// The frames from `first` on, and what each seat is offered in the last position.
pub(crate) fn show(record: &Record, first: usize) -> Value {
    let (state, scene) = (&record.end, record.end.scene());
    let grid = scene.as_ref().and_then(|scene| scene.grids.first());
    let paints = scene.as_ref().map_or(&[][..], |scene| scene.paints);
    let movers = if record.result().is_none() { state.movers() } else { Vec::new() };
    let offer = |seat| {
        let legal = if movers.contains(&seat) { state.moves(seat) } else { Vec::new() };
        offer(state, seat, &legal, paints)
    };
    json!({
        "frames": frames(record, first),
        "rules": state.rules_in_words(),
        "grid": {
            "rows": grid.map_or(0, |grid| grid.rows.len()),
            "columns": grid.map_or(0, |grid| grid.columns.len()),
            "wraps": scene.as_ref().is_some_and(|scene| scene.wraps),
        },
        "movers": movers,
        "offers": (0..state.sides().len()).map(offer).collect::<Vec<_>>(),
    })
}

/// A seat's pieces, its menu, these legal moves, and the board on which it points at them.
fn offer(state: &State, seat: usize, legal: &[u16], paints: &[Paint]) -> Value {
    let cells: Vec<_> = legal.iter().map(|&index| state.cells(seat, index)).collect();
    let board = cells.iter().flatten().next().map_or(0, |spot| spot.board);
    let moves = legal.iter().zip(&cells).map(|(&index, cells)| {
        let is_on_board = cells.iter().all(|spot| spot.board == board);
        json!({
            "word": state.turn_word(&[index]),
            "cells": places(if is_on_board { cells } else { &[] }),
            "entry": state.menu_entry(seat, index),
        })
    });
    let menu = state.menu(seat).map(|menu| {
        json!({ "action": menu.action, "entries": pieces(&menu.entries, paints), "rule": menu.rule })
    });
    json!({
        "pieces": pieces(&state.hand(seat), paints),
        "menu": menu,
        "moves": moves.collect::<Vec<_>>(),
        "must_pass": !legal.is_empty() && must_pass(state, seat),
        "board": board,
    })
}

fn pieces(pieces: &[HandPiece], paints: &[Paint]) -> Value {
    let piece = |piece: &HandPiece| {
        let colour = paints.get(piece.colour).map(|paint| paint.fill);
        json!({ "name": piece.name, "cells": places(&piece.cells), "colour": colour })
    };
    pieces.iter().map(piece).collect()
}
