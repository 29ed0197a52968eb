//! Replaying the official referee's logs.

mod event;

use tilewright_core::{Notation, Outcome, TwoPlayer};

use self::event::Event;
use super::{BoardReader, ParsePositionError, excerpt};
use crate::{Colour, Move, Position};

/// One game from a log of the course's referee, checked against the rules.
///
/// ```
/// use tilewright_tetress::{Colour, LogEnd, RefereeLog};
///
/// let games = RefereeLog::read_all(
///     "T0001.000\tRED\tturn_end\t1\tPLACE(6-3, 7-2, 7-3, 7-4)\n\
///      T0001.001\treferee\tboard_update\n\
///      T0190.000\treferee\tplayer_error\tERROR: exceeded available time\n\
///      T0190.001\treferee\tgame_end\twinner:RED\n",
/// )?;
/// assert_eq!(games[0].moves.len(), 1);
/// assert!(matches!(games[0].end, LogEnd::Forfeit { loser: Colour::Blue, .. }));
/// # Ok::<(), tilewright_tetress::LogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefereeLog {
    /// The empty board or, in console output that has lost its top, the first one printed whole.
    pub start: Position,
    /// The moves that stood. One that forfeited the game is not among them.
    pub moves: Vec<Move>,
    /// The position after them.
    pub position: Position,
    /// Why the game stops there.
    pub end: LogEnd,
}

/// Why a logged game stops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogEnd {
    /// The rules ended it; the position says how.
    Finished,
    /// A player crashed, overran a limit or played an illegal move.
    Forfeit {
        /// The player at fault.
        loser: Colour,
        /// The referee's message, which may span lines, or the rule that the move breaks.
        reason: String,
    },
    /// The log gives no result.
    Unfinished {
        /// The error that it ends with, if any.
        error: Option<String>,
    },
}

/// Why a log can't be a true record of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct LogError {
    line: usize,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("expected turn {due}, by {mover}, but found {found}")]
    OutOfTurn { due: u32, mover: Colour, found: String },
    #[error("the log begins at turn {0}, and shows no whole board to start from")]
    TopLost(u32),
    #[error("{0}")]
    BadBoard(String),
    #[error("this line holds the move {0}, but not as the referee reports one")]
    Unread(String),
    #[error("the game goes on after this move, but {0}")]
    BadMove(String),
    #[error("a move follows the end of the game")]
    MoveAfterEnd,
    #[error("the winner is {0:?}, but it must be RED, BLUE or None")]
    UnknownWinner(String),
    #[error("the log states {stated}, but the game gives {actual}")]
    WrongResult { stated: &'static str, actual: &'static str },
}

impl RefereeLog {
    /// Every game in a log file, or in a copy of the referee's console output. Text that is
    /// neither holds no games.
    ///
    /// # Errors
    ///
    /// Names the line where a turn is missing, a game goes on after an illegal move, or the stated
    /// winner contradicts the moves. A log that is merely cut short is no error.
    pub fn read_all(text: &str) -> Result<Vec<Self>, LogError> {
        event::read(text)
            .chunk_by(|_, (_, next)| !matches!(next, Event::GameBegin))
            .map(|events| beginning(text, events).and_then(|(start, events)| replay(start, events)))
            .collect()
    }
}

/// Events with their lines.
type Events = [(usize, Event)];

/// The position that a game's log starts from, and the events after it.
fn beginning<'a>(text: &str, events: &'a Events) -> Result<(Position, &'a Events), LogError> {
    let mut asked = events.iter().enumerate().filter_map(|(index, (line, event))| match event {
        Event::Asked(turn) => Some((index, *line, *turn)),
        _ => None,
    });
    let Some(first @ (index, line, turn)) = asked.next() else {
        return Ok((<_>::default(), events));
    };
    let played = events[..index].iter().filter(|(_, event)| matches!(event, Event::Played { .. }));
    let first_turn = turn.saturating_sub(played.count() as u32);
    if matches!(events[0].1, Event::GameBegin) || first_turn == 1 {
        return Ok((Position::default(), events));
    }
    // The first board may be cut, but not the second.
    let unasked = (1..turn).contains(&first_turn).then_some((0, events[0].0, first_turn));
    for (index, line, turn) in unasked.into_iter().chain([first]).chain(asked.next()) {
        let previous = index.checked_sub(1).map_or(0, |index| events[index].0);
        let printed: Vec<&str> = text.lines().take(line - 1).skip(previous).collect();
        match BoardReader::new().actions(turn - 1).read(&printed.join("\n")) {
            Ok((start, _)) => return Ok((start, &events[index..])),
            // Below its first line, which may be cut, the fault is a slip in a whole board.
            Err(ParsePositionError::OnLine { line: line @ 2.., fault }) => {
                return Err(LogError {
                    line: previous + line,
                    fault: Fault::BadBoard(fault.to_string()),
                });
            }
            Err(_) => {}
        }
    }
    Err(LogError { line, fault: Fault::TopLost(turn) })
}

fn replay(start: Position, events: &Events) -> Result<RefereeLog, LogError> {
    let mut game = Replay { start, position: start, ..Replay::default() };
    for (index, (line, event)) in events.iter().enumerate() {
        let at_line = |fault| LogError { line: *line, fault };
        if index + 1 == events.len() && is_cut_short(event) {
            break;
        }
        match event {
            Event::GameBegin => {}
            Event::Continued => game.require_last_move_legal()?,
            Event::Asked(turn) => {
                game.require_last_move_legal()?;
                let mover = game.position.to_move();
                game.require_turn(mover, Some(&turn.to_string())).map_err(at_line)?;
            }
            Event::Played { actor, turn, action } => {
                game.require_last_move_legal()?;
                game.require_turn(*actor, turn.as_deref()).map_err(at_line)?;
                game.play(*line, action);
            }
            Event::PlayerError(message) => game.player_error = Some(message.clone()),
            Event::RefereeError(message) => game.referee_error = Some(message.clone()),
            Event::Unread(action) => game.require_no_new_move(action).map_err(at_line)?,
            Event::GameEnd { winner } => {
                game.stated = Some((*line, outcome(winner).map_err(at_line)?));
            }
        }
    }
    game.finish()
}

/// Whether a last line could be the start of a good one.
fn is_cut_short(event: &Event) -> bool {
    match event {
        Event::Played { action, .. } => {
            !action.contains(')') && !action.ends_with(']') && action.parse::<Move>().is_err()
        }
        Event::GameEnd { winner } => {
            ["RED", "BLUE", "None"].iter().any(|name| name != winner && name.starts_with(winner))
        }
        _ => false,
    }
}

fn outcome(winner: &str) -> Result<Outcome, Fault> {
    match winner.parse::<Colour>() {
        Ok(colour) => Ok(Outcome::Win(colour.into())),
        Err(_) if winner.eq_ignore_ascii_case("none") => Ok(Outcome::Draw),
        Err(_) => Err(Fault::UnknownWinner(excerpt(winner))),
    }
}

fn describe(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(side)) if Colour::from(side) == Colour::Red => "a win for red",
        Some(Outcome::Win(_)) => "a win for blue",
        Some(Outcome::Draw) => "a draw",
        None => "no result yet",
    }
}

/// What the log has told so far. The numbers are lines.
#[derive(Default)]
struct Replay {
    start: Position,
    moves: Vec<Move>,
    position: Position,
    /// What is wrong with the last move. The referee logs a move before judging it.
    bad_move: Option<(usize, String)>,
    player_error: Option<String>,
    referee_error: Option<String>,
    stated: Option<(usize, Outcome)>,
}

impl Replay {
    fn require_last_move_legal(&self) -> Result<(), LogError> {
        match &self.bad_move {
            Some((line, why)) => Err(LogError { line: *line, fault: Fault::BadMove(why.clone()) }),
            None => Ok(()),
        }
    }

    fn require_turn(&self, actor: Colour, turn: Option<&str>) -> Result<(), Fault> {
        if self.stated.is_some() || self.player_error.is_some() || self.position.ending().is_some()
        {
            return Err(Fault::MoveAfterEnd);
        }
        let (due, mover) = (self.position.actions() + 1, self.position.to_move());
        if actor == mover && turn.is_none_or(|turn| turn.parse() == Ok(due)) {
            return Ok(());
        }
        let turn = turn.map_or("a move".to_owned(), |turn| format!("turn {}", excerpt(turn)));
        Err(Fault::OutOfTurn { due, mover, found: format!("{turn} by {actor}") })
    }

    /// An agent may repeat the last move.
    fn require_no_new_move(&self, action: &str) -> Result<(), Fault> {
        let is_echo = action.parse().is_ok_and(|mv| self.moves.last() == Some(&mv));
        let is_over = self.position.ending().is_some() || self.bad_move.is_some();
        if is_echo || is_over { Ok(()) } else { Err(Fault::Unread(excerpt(action))) }
    }

    fn play(&mut self, line: usize, action: &str) {
        let played = action
            .parse()
            .map_err(|fault| format!("{fault}"))
            .and_then(|mv| Ok((mv, self.position.try_after(mv).map_err(|rule| rule.to_string())?)));
        match played {
            Ok((mv, next)) => {
                self.moves.push(mv);
                self.position = next;
            }
            Err(why) => self.bad_move = Some((line, why)),
        }
    }

    /// Who forfeited, if anyone did and the log shows who.
    fn forfeiter(&self) -> Option<Colour> {
        if self.bad_move.is_some() {
            return Some(self.position.to_move());
        }
        // An agent can also fail on its opponent's turn, while it is told of a move.
        let message = self.player_error.as_deref()?;
        match self.stated {
            Some((_, Outcome::Win(winner))) => Some(!Colour::from(winner)),
            _ => [("in player 1 ", Colour::Red), ("in player 2 ", Colour::Blue)]
                .into_iter()
                .find_map(|(phrase, colour)| message.contains(phrase).then_some(colour)),
        }
    }

    fn finish(self) -> Result<RefereeLog, LogError> {
        let forfeiter = self.forfeiter();
        let actual =
            forfeiter.map(|loser| Outcome::Win((!loser).into())).or(self.position.outcome());
        if let Some((line, stated)) = self.stated
            && actual != Some(stated)
        {
            let fault =
                Fault::WrongResult { stated: describe(Some(stated)), actual: describe(actual) };
            return Err(LogError { line, fault });
        }
        let error = self.player_error.or(self.bad_move.map(|(_, why)| why)).or(self.referee_error);
        let end = match forfeiter {
            Some(loser) => LogEnd::Forfeit { loser, reason: error.unwrap_or_default() },
            None if actual.is_some() => LogEnd::Finished,
            None => LogEnd::Unfinished { error },
        };
        Ok(RefereeLog { start: self.start, moves: self.moves, position: self.position, end })
    }
}
