//! The lines of a referee's log, read one at a time.

use crate::Colour;
use crate::notation::console;

/// What one line reports. Fields stay as text, since a bad one matters only in its context.
#[derive(Debug)]
pub(super) enum Event {
    GameBegin,
    /// The console says that this turn is due.
    Asked(u32),
    /// A player answered, and the move is not judged yet. Only a log file numbers the turn.
    Played {
        actor: Colour,
        turn: Option<String>,
        action: String,
    },
    /// The game went on, so the last move was accepted.
    Continued,
    PlayerError(String),
    RefereeError(String),
    GameEnd {
        winner: String,
    },
    /// A line after a game's last move that could report another, but that is none of the above.
    Unread(String),
}

/// The events of a log file or, failing that, of the console's commentary, with their lines.
pub(super) fn read(text: &str) -> Vec<(usize, Event)> {
    let logged = collect(text, logged_event, |_| true);
    if !logged.is_empty() {
        return logged;
    }
    // Agents print to the console too.
    let is_like_referee = |line: &str| line.contains("plays") || line.contains("action");
    let commented = collect(text, commented_event, is_like_referee);
    // A printed board, copied with the line below it, is no log.
    if commented.iter().all(|(_, event)| matches!(event, Event::Asked(_))) {
        Vec::new()
    } else {
        commented
    }
}

/// A move that is lost earlier in a game shows in the order of turns, so only the last line that
/// holds an unrecognised one is kept, and only if it `is_like_referee`.
fn collect(
    text: &str,
    recognise: fn(&str) -> Option<Event>,
    is_like_referee: fn(&str) -> bool,
) -> Vec<(usize, Event)> {
    let (mut events, mut unread) = (Vec::new(), None);
    for (number, line) in console::plain_lines(text) {
        let follows_move = matches!(events.last(), Some((_, Event::Played { .. })));
        if follows_move && line.contains("= game board =") {
            events.push((number, Event::Continued));
        } else if let Some(event) = recognise(line.trim()) {
            match event {
                Event::GameBegin if !events.is_empty() => events.extend(unread.take()),
                Event::Asked(_) | Event::Continued | Event::GameEnd { .. } => {}
                _ => unread = None,
            }
            events.push((number, event));
        } else if let Some((_, Event::PlayerError(message) | Event::RefereeError(message))) =
            events.last_mut()
            && !line.trim().is_empty()
        {
            message.push('\n');
            message.push_str(line.trim_end());
        } else if let Some(at) = line.to_ascii_lowercase().find("place(")
            && is_like_referee(&line)
        {
            let action = line[at..].split_inclusive(')').next().unwrap_or_default();
            unread = Some((number, Event::Unread(action.to_owned())));
        }
    }
    events.extend(unread.filter(|_| !events.is_empty()));
    events
}

/// Reads `TIME ACTOR EVENT ARGUMENT…`.
fn logged_event(line: &str) -> Option<Event> {
    let (actor, rest) = next_field(without_time(line));
    let (name, arguments) = next_field(rest);
    let is_referee = actor.eq_ignore_ascii_case("referee");
    match (name.to_ascii_lowercase().as_str(), actor.parse::<Colour>()) {
        ("turn_begin", Ok(_)) => Some(Event::Continued),
        ("turn_end", Ok(actor)) => {
            let (turn, action) = next_field(arguments);
            Some(Event::Played { actor, turn: Some(turn.to_owned()), action: action.to_owned() })
        }
        _ if !is_referee => None,
        ("game_begin", _) => Some(Event::GameBegin),
        ("board_update", _) => Some(Event::Continued),
        ("player_error", _) => Some(Event::PlayerError(arguments.to_owned())),
        ("unhandled_error", _) => Some(Event::RefereeError(arguments.to_owned())),
        ("game_end", _) => {
            let winner = arguments.split_once(':').map_or("", |(_, winner)| winner.trim());
            Some(Event::GameEnd { winner: winner.to_owned() })
        }
        _ => None,
    }
}

/// Reads the sentences that the referee prints while a game runs.
fn commented_event(line: &str) -> Option<Event> {
    let line = &*line.split_whitespace().collect::<Vec<_>>().join(" ");
    let after = |opening: &str| line.strip_prefix(opening).map(str::to_owned);
    if let Some((actor, action)) = line.split_once(" plays action ") {
        return Some(Event::Played {
            actor: actor.parse().ok()?,
            turn: None,
            action: action.to_owned(),
        });
    }
    if let Some((actor, rest)) = line.split_once(" to play (turn ") {
        actor.parse::<Colour>().ok()?;
        return rest.split_once(')')?.0.parse().ok().filter(|&turn| turn > 0).map(Event::Asked);
    }
    match line {
        "let the game begin!" => Some(Event::GameBegin),
        "game ended in a draw" => Some(Event::GameEnd { winner: "None".to_owned() }),
        _ => after("game over, winner is ")
            .map(|winner| Event::GameEnd { winner })
            .or_else(|| after("player error: ").map(Event::PlayerError))
            .or_else(|| after("fatal error: ").map(Event::RefereeError)),
    }
}

fn without_time(line: &str) -> &str {
    let line = line.trim_start_matches(is_separator);
    let digits = line.strip_prefix(['T', 't']).unwrap_or(line);
    digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || is_separator(c))
}

fn next_field(text: &str) -> (&str, &str) {
    let (field, rest) = text.split_once(is_separator).unwrap_or((text, ""));
    (field, rest.trim_matches(is_separator))
}

/// The referee writes tabs, which editors and spreadsheets turn into the others.
fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '"' | '|')
}
