//! Putting a page together from its parts.

use serde_json::{Value, json};
use tilewright_catalogue::Review;
use tilewright_catalogue::any::{Record, SavedGame};

use crate::frames::{annotations, frames, sides};

/// These scripts, one after the other. They share one scope.
macro_rules! scripts {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../assets/", $name, ".js"))),*) };
}

/// A page that steps through a game. It needs no other file, and names `program` for playing on.
pub fn replay_page(record: &Record, program: &str) -> String {
    record_page(record, &Value::Null, program)
}

/// The same with a review of the game.
pub fn review_page(record: &Record, review: &Review, program: &str) -> String {
    record_page(record, &annotations(record, review), program)
}

fn record_page(record: &Record, review: &Value, program: &str) -> String {
    let data = json!({
        "game": record.start.info().name,
        "sides": sides(&record.start),
        "rules": record.start.rules_in_words(),
        "record": SavedGame::of(record),
        "frames": frames(record, 0),
        "review": review,
        "program": program,
    });
    assemble("", &data, scripts!("replay"))
}

/// The page that talks to a [`Host`](crate::Host).
pub(crate) fn play_page(data: &Value) -> String {
    let script = scripts!(
        "server", "library", "settings", "hand", "dropping", "game", "actions", "opening", "lists",
        "pointer", "controls"
    );
    assemble(include_str!("../assets/controls.html"), data, script)
}

fn assemble(controls: &str, data: &Value, script: &str) -> String {
    // With no `<` in it, no name can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a slot.
    include_str!("../assets/page.html")
        .replacen("{{style}}", include_str!("../assets/style.css"), 1)
        .replacen("{{controls}}", controls, 1)
        .replacen(
            "{{script}}",
            &[scripts!("elements", "lines", "graph", "review", "viewer"), script].concat(),
            1,
        )
        .replacen("{{data}}", &data, 1)
}
