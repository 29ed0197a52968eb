//! A Tetris2 bot for Botzone.

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tilewright_engine::phrases::excerpt;
use tilewright_engine::{Budget, PlayerSpec, Players};
use tilewright_protocols::{ServeError, lines};

use crate::botzone::{self, KEEP_RUNNING};
use crate::{Action, Colour, Piece, Position, Rules, Sequential, Turn};

/// The part of a turn's time that is spent. The rest is for starting, exiting and a busy host.
const TIME_SHARE: f64 = 0.85;

/// Serves a Tetris2 player to Botzone, in simple or JSON interaction as the input has it.
///
/// ```
/// use tilewright::tetris2::BotzoneServer;
/// use tilewright::{PlayerSpec, Players};
///
/// let server = BotzoneServer::with_players(Players::built_in(), PlayerSpec::named("random"));
/// let mut response = Vec::new();
/// server.serve("1\n4 0\n".as_bytes(), &mut response, &mut |_warning| {})?;
/// assert_eq!(String::from_utf8(response)?.split(' ').count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BotzoneServer {
    players: Players<Sequential>,
    spec: PlayerSpec,
    turn_time: Duration,
    rules: Rules,
    keeps_running: bool,
}

impl BotzoneServer {
    /// Plays with the one of `players` that `spec` describes.
    pub fn with_players(players: Players<Sequential>, spec: PlayerSpec) -> Self {
        let turn_time = Duration::from_secs(1);
        Self { players, spec, turn_time, rules: Rules::default(), keeps_running: false }
    }

    /// The limit on a turn, of which 85% is used. The default is Botzone's second.
    pub fn turn_time(self, turn_time: Duration) -> Self {
        Self { turn_time, ..self }
    }

    /// The version of the game, which the protocol does not tell. The default is the live one.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Asks to stay running after each response, and answers until the input ends.
    pub fn keep_running(self) -> Self {
        Self { keeps_running: true, ..self }
    }

    /// Reads the game so far and answers it. Nothing is read beyond the request.
    ///
    /// # Errors
    ///
    /// Names the turn of a malformed or impossible message, or says why there is no such player.
    pub fn serve(
        self,
        mut input: impl BufRead,
        mut output: impl Write,
        warn: &mut dyn FnMut(String),
    ) -> Result<(), ServeError> {
        let mut game = BotzoneHistory::read(&mut input, self.rules)?;
        let mut asked = Instant::now();
        let mut player = self.players.build(&self.spec, warn)?;
        let mut has_leftovers = game.form == Form::Simple;
        loop {
            let time = self.turn_time.mul_f64(TIME_SHARE).saturating_sub(asked.elapsed());
            let budget = Budget::new().time(time).capped_by(self.spec.budget);
            let view = Sequential::led_by(game.position, game.colour);
            let report = player.choose(&view, &budget.limits());
            let action = report.map_err(|over| game.fault(over.to_string()))?.best_move;
            let mut response = match game.form {
                Form::Simple => botzone::to_line(action),
                Form::Json => json!({ "response": botzone::to_json(action) }).to_string(),
            };
            if self.keeps_running {
                response.extend(["\n", KEEP_RUNNING]);
            }
            writeln!(output, "{response}")?;
            output.flush()?;
            if !self.keeps_running {
                return Ok(());
            }

            let request = loop {
                let Some(line) = game.next_line(&mut input)? else { return Ok(()) };
                match game.form.action(&line) {
                    // The first input may end with lines of stored data, which look like no request.
                    Err(_) if has_leftovers && !is_four_numbers(&line) => {}
                    request => break request,
                }
            };
            (asked, has_leftovers) = (Instant::now(), false);
            game.advance(Ok(action), request)?;
        }
    }
}

fn is_four_numbers(line: &str) -> bool {
    line.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true; 4])
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Simple,
    Json,
}

impl Form {
    fn action(self, line: &str) -> Result<Action, String> {
        match self {
            Self::Simple => botzone::action(line),
            Self::Json => botzone::action_in_json(&parse_json(line)?),
        }
    }
}

/// The game as one bot has been told it.
#[derive(Clone, Debug)]
pub struct BotzoneHistory {
    form: Form,
    /// The bot's side.
    pub colour: Colour,
    /// Where the game began.
    pub start: Position,
    /// What both sides have played.
    pub turns: Vec<Turn>,
    position: Position,
}

impl BotzoneHistory {
    fn new(form: Form, (first, colour): (Piece, Colour), rules: Rules) -> Self {
        let start = Position::new(first, rules);
        Self { form, colour, start, turns: Vec::new(), position: start }
    }

    /// Reads a bot's input, in simple or JSON interaction. Nothing is read beyond the last request.
    ///
    /// # Errors
    ///
    /// Names the turn of a malformed or impossible message.
    pub fn read(input: &mut dyn BufRead, rules: Rules) -> Result<Self, ServeError> {
        let first = lines::next(input)?.ok_or_else(|| in_header("it is empty".to_owned()))?;
        let first = first.map_err(|too_long| in_header(too_long.to_string()))?;
        if first.starts_with('{') {
            return Self::read_json(&parse_json(&first).map_err(in_header)?, rules);
        }
        let Ok(turns @ 1..) = first.parse::<u32>() else {
            let cause = format!("{:?} is neither a turn number from 1 nor JSON", excerpt(&first));
            return Err(in_header(cause));
        };
        let mut next = |turn: u32, message: &str| match lines::next(input)? {
            Some(line) => line.map_err(|too_long| in_turn(turn, too_long.to_string())),
            None => Err(in_turn(turn, format!("the input ends before the {message}"))),
        };
        let opening = botzone::first_request(&next(1, "request")?);
        let mut game = Self::new(Form::Simple, opening.map_err(|why| in_request(1, &why))?, rules);
        for turn in 1..turns {
            let response = botzone::action(&next(turn, "response")?);
            game.advance(response, botzone::action(&next(turn + 1, "request")?))?;
        }
        Ok(game)
    }

    fn read_json(envelope: &Value, rules: Rules) -> Result<Self, ServeError> {
        let list = |name| envelope[name].as_array().map_or(&[][..], Vec::as_slice);
        let (requests, responses) = (list("requests"), list("responses"));
        if requests.len() != responses.len() + 1 {
            let (asked, answered) = (requests.len(), responses.len());
            let cause = format!(
                "there must be one request more than responses, not {asked} and {answered}"
            );
            return Err(in_turn(asked.min(answered + 1).max(1) as u32, cause));
        }
        let opening = botzone::first_request_in_json(&requests[0]);
        let mut game = Self::new(Form::Json, opening.map_err(|why| in_request(1, &why))?, rules);
        for (response, request) in responses.iter().zip(&requests[1..]) {
            game.advance(botzone::action_in_json(response), botzone::action_in_json(request))?;
        }
        Ok(game)
    }

    /// Plays a turn, from our response to it and the request that follows.
    fn advance(
        &mut self,
        response: Result<Action, String>,
        request: Result<Action, String>,
    ) -> Result<(), ServeError> {
        let own = response.map_err(|cause| self.fault(format!("in the response, {cause}")))?;
        let other = request.map_err(|cause| in_request(self.turn() + 1, &cause))?;
        let (red, blue) = if self.colour == Colour::Red { (own, other) } else { (other, own) };
        let played = self.position.try_play(Turn { red, blue });
        played.map_err(|cause| self.fault(cause.to_string()))?;
        self.turns.push(Turn { red, blue });
        Ok(())
    }

    fn next_line(&self, input: &mut dyn BufRead) -> Result<Option<String>, ServeError> {
        let line = lines::next(input)?.transpose();
        line.map_err(|too_long| in_request(self.turn() + 1, &too_long.to_string()))
    }

    fn turn(&self) -> u32 {
        self.position.turns() + 1
    }

    fn fault(&self, cause: String) -> ServeError {
        in_turn(self.turn(), cause)
    }
}

fn parse_json(line: &str) -> Result<Value, String> {
    serde_json::from_str(line).map_err(|cause| format!("bad JSON: {cause}"))
}

fn in_header(cause: String) -> ServeError {
    ServeError::Message { place: "the input, before turn 1".to_owned(), cause }
}

fn in_request(turn: u32, cause: &str) -> ServeError {
    in_turn(turn, format!("in the request, {cause}"))
}

fn in_turn(turn: u32, cause: String) -> ServeError {
    ServeError::Message { place: format!("turn {turn}"), cause }
}
