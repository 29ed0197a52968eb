//! A game as the pages show it: a frame for each position.

use serde_json::{Value, json};
use tilewright_catalogue::any::{Record, State};
use tilewright_catalogue::{Marks, Paint};

/// Each seat's name and look, and who has it.
pub(crate) fn sides(record: &Record) -> Value {
    let (names, scene) = (record.start.sides(), record.start.game().scene(&record.start));
    let paints = scene.map_or(&[][..], |scene| scene.paints);
    let side = |(seat, name): (usize, _)| {
        let own = paints.iter().skip(seat).step_by(names.len()).filter(|_| names.len() > 1);
        json!({
            "name": name,
            "player": record.players.get(seat),
            "colour": paints.get(seat).unwrap_or(&Paint::BLACK).fill,
            "swatch": own.map(Paint::swatch).collect::<String>(),
        })
    };
    names.iter().enumerate().map(side).collect()
}

/// The frames of the positions from this one on, where the start is 0.
pub(crate) fn frames(record: &Record, first: usize) -> Vec<Value> {
    let states: Vec<_> = record.states().collect();
    let frame = |index: usize| {
        let (state, last) = (&states[index], index.checked_sub(1));
        let turn = last.map(|last| (&states[last], &record.moves[last]));
        let marks = turn.map_or_else(Marks::default, |(before, word)| before.marks(word));
        let verdict = record.verdict().filter(|_| index == record.moves.len());
        json!({
            "svg": state.svg(&marks),
            "move": turn.map(|(_, word)| word),
            "mover": turn.map(|(before, _)| movers(before)),
            "cleared": marks.cleared.len(),
            "points": state.points(),
            "status": verdict.unwrap_or_else(|| format!("{} to move", movers(state))),
        })
    };
    (first..states.len()).map(frame).collect()
}

fn movers(state: &State) -> &'static str {
    if let [seat] = state.movers()[..] { state.sides()[seat] } else { "both" }
}
