//! The commands that a client sends.

use super::go::{Go, quoted};
use crate::Dialect;

/// One line of input.
pub(super) enum Command {
    Greeting(Dialect),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// No `fen` means the starting position.
    Position {
        fen: Option<String>,
        moves: String,
    },
    Go(Go),
    PonderHit,
    Stop,
    Query(Query),
    Quit,
    EndOfInput,
    /// A line that is no command, with the reason.
    Bad(String),
}

/// What `query` asks.
#[derive(Clone, Copy)]
pub(super) enum Query {
    FirstPlayersTurn,
    GameOver,
    Result,
}

impl Command {
    /// Reads a line. Keywords may be in either case.
    pub fn parse(line: &str, dialect: Dialect) -> Self {
        let (verb, rest) = first_word(line);
        let keyword = verb.to_ascii_lowercase();
        if let Some(dialect) = Dialect::named(&keyword) {
            return Self::Greeting(dialect);
        }
        match keyword.as_str() {
            "isready" => Self::IsReady,
            "setoption" => set_option(rest),
            "uginewgame" | "uainewgame" | "ucinewgame" => Self::NewGame,
            "position" => position(rest),
            "go" => Go::parse(rest, dialect).map_or_else(Self::Bad, Self::Go),
            "ponderhit" => Self::PonderHit,
            "stop" => Self::Stop,
            "query" => query(rest),
            "quit" => Self::Quit,
            _ => Self::Bad(format!("unknown command {}", quoted(verb))),
        }
    }
}

fn set_option(arguments: &str) -> Command {
    let (keyword, rest) = first_word(arguments);
    let (name, value) = split_at_keyword(rest, "value");
    if !keyword.eq_ignore_ascii_case("name") || name.is_empty() {
        return Command::Bad("expected setoption name NAME value VALUE".to_owned());
    }
    Command::SetOption { name: name.to_ascii_lowercase(), value: value.to_owned() }
}

fn position(arguments: &str) -> Command {
    let (start, moves) = split_at_keyword(arguments, "moves");
    let (kind, fen) = first_word(start);
    let fen = match kind.to_ascii_lowercase().as_str() {
        "startpos" if fen.is_empty() => None,
        "fen" => Some(fen.to_owned()),
        _ => return Command::Bad("expected position startpos|fen TEXT [moves ...]".to_owned()),
    };
    Command::Position { fen, moves: moves.to_owned() }
}

fn query(question: &str) -> Command {
    match question.to_ascii_lowercase().as_str() {
        "p1turn" => Command::Query(Query::FirstPlayersTurn),
        "gameover" => Command::Query(Query::GameOver),
        "result" => Command::Query(Query::Result),
        _ => Command::Bad(format!(
            "unknown query {}: expected p1turn, gameover or result",
            quoted(question)
        )),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// The text before and after a keyword. Without the keyword, all of it comes before.
fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim(), after);
        }
        rest = after;
    }
    (text, "")
}
