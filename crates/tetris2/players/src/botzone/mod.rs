//! Botzone's messages for Tetris2, which the bot and the referee both read and write.

mod driver;
mod server;

pub use driver::BotzoneDriver;
pub use server::{BotzoneHistory, BotzoneServer};

use serde_json::{Value, json};
use tilewright_engine::phrases::excerpt;

use crate::{Action, Colour, Piece};

/// The line with which a bot asks not to be restarted.
pub(crate) const KEEP_RUNNING: &str = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<";

/// The most poses in a response that gives a path.
const LONGEST_PATH: usize = 20;

/// Reads `t c`: the first piece, and the bot's colour.
pub(crate) fn first_request(line: &str) -> Result<(Piece, Colour), String> {
    let numbers = numbers(line).and_then(|numbers| numbers.try_into().ok());
    opening(numbers.ok_or_else(|| format!("{:?} is not `piece colour`", excerpt(line)))?)
}

pub(crate) fn first_request_in_json(request: &Value) -> Result<(Piece, Colour), String> {
    opening([field(request, "block")?, field(request, "color")?])
}

fn opening([piece, colour]: [i64; 2]) -> Result<(Piece, Colour), String> {
    let first = u8::try_from(piece).ok().and_then(Piece::new);
    let own = usize::try_from(colour).ok().and_then(|index| Colour::ALL.get(index));
    Ok((
        first.ok_or_else(|| format!("piece is {piece}, but must be from 0 to 6"))?,
        *own.ok_or_else(|| format!("colour is {colour}, but must be 0 or 1"))?,
    ))
}

/// Reads `t x y o`, or the old form `t n x y o …` whose last pose counts. A later request is the
/// opponent's action, so this reads those too.
pub(crate) fn action(line: &str) -> Result<Action, String> {
    let is_path = |length: i64, path: &[i64]| {
        path.len() <= 3 * LONGEST_PATH && length.checked_mul(3) == Some(path.len() as i64)
    };
    match numbers(line).unwrap_or_default()[..] {
        [t, x, y, o] => checked([t, x, y, o]),
        [t, length, ref path @ ..] if length > 0 && is_path(length, path) => {
            let last = &path[path.len() - 3..];
            checked([t, last[0], last[1], last[2]])
        }
        _ => Err(format!("{:?} is not `piece x y orientation`", excerpt(line))),
    }
}

pub(crate) fn action_in_json(message: &Value) -> Result<Action, String> {
    let pose = match message["seq"].as_array().map(Vec::as_slice) {
        None => message,
        Some(path @ [.., last]) if path.len() <= LONGEST_PATH => last,
        Some(_) => return Err(format!("\"seq\" must have 1 to {LONGEST_PATH} poses")),
    };
    checked([field(message, "block")?, field(pose, "x")?, field(pose, "y")?, field(pose, "o")?])
}

pub(crate) fn to_line(action: Action) -> String {
    action.numbers().map(|number| number.to_string()).join(" ")
}

pub(crate) fn to_json(action: Action) -> Value {
    let [block, x, y, o] = action.numbers();
    json!({ "block": block, "x": x, "y": y, "o": o })
}

fn checked(numbers: [i64; 4]) -> Result<Action, String> {
    Action::from_numbers(numbers).map_err(|cause| cause.to_string())
}

fn numbers(line: &str) -> Option<Vec<i64>> {
    line.split_whitespace().map(|word| word.parse().ok()).collect()
}

fn field(message: &Value, name: &str) -> Result<i64, String> {
    let missing = || format!("{} has no whole number {name:?}", excerpt(&message.to_string()));
    message[name].as_i64().ok_or_else(missing)
}
