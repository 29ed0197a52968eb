//! Putting a page together from its parts.

use serde_json::{Value, json};
use tilewright_catalogue::any::Record;

use crate::frames::{frames, sides};

/// A page that steps through a game. It needs no other file.
pub fn replay_page(record: &Record) -> String {
    let data = json!({
        "game": record.start.info().name,
        "sides": sides(record),
        "frames": frames(record, 0),
        "reason": record.reason,
    });
    assemble("", &data, include_str!("../assets/replay.js"))
}

/// The page that talks to a [`Host`](crate::Host).
pub(crate) fn play_page(data: &Value) -> String {
    let script = concat!(include_str!("../assets/hand.js"), include_str!("../assets/play.js"));
    assemble(include_str!("../assets/controls.html"), data, script)
}

fn assemble(controls: &str, data: &Value, script: &str) -> String {
    // With no `<` in it, no name can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a slot.
    include_str!("../assets/page.html")
        .replacen("{{style}}", include_str!("../assets/style.css"), 1)
        .replacen("{{controls}}", controls, 1)
        .replacen("{{script}}", &[include_str!("../assets/viewer.js"), script].concat(), 1)
        .replacen("{{data}}", &data, 1)
}
