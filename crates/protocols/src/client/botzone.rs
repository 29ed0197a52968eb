//! The referee's side of Botzone's protocol for Tetris2.

use std::time::Duration;

use serde_json::{Value, json};
use tilewright::tetris2::{Action, Colour, Piece, Position, Turn};
use tilewright_core::excerpt;

use super::{Driver, Fault, Link, Reply, Request};
use crate::botzone::{self, KEEP_RUNNING};

/// Botzone's time for a turn. A bot's first turn has twice as much.
const TURN_TIME: Duration = Duration::from_secs(1);

/// Botzone's memory for a bot.
const MEGABYTES: u32 = 256;

/// Drives a Tetris2 bot as Botzone does: started afresh each turn with the whole history, unless
/// it asks to keep running. The option `protocol` is `simple`, the default, or `json`.
///
/// Some bots read to the end of their input, and others need it left open. So the input is closed
/// until the bot has asked once to keep running; that costs it one restart.
#[derive(Clone, Debug, Default)]
pub struct BotzoneDriver {
    speaks_json: bool,
    wants_open_input: bool,
    /// If the bot is still running: its seat, and the turns and the answer that it knows of.
    running: Option<(usize, usize, Action)>,
    has_moved: bool,
    /// What the bot stored for its next turn, in each seat.
    data: [String; 2],
    /// What it stored for all later games.
    global_data: String,
}

impl Driver for BotzoneDriver {
    fn greet(&mut self, _link: &mut dyn Link, options: &[(&str, String)]) -> Result<(), Fault> {
        for (name, value) in options {
            self.speaks_json = match (*name, value.as_str()) {
                ("protocol", "simple") => false,
                ("protocol", "json") => true,
                _ => return Err(Fault::NoSuchOption(format!("{name}={value}"))),
            };
        }
        Ok(())
    }

    fn new_game(&mut self, _link: &mut dyn Link) -> Result<(), Fault> {
        (self.running, self.has_moved, self.data) = Default::default();
        Ok(())
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        let history = History::of(request).ok_or(Fault::Unsupported("a set-up position"))?;
        let last = history.turns.last();
        let follows_on = last.map(|&(own, _)| (request.seat, history.turns.len() - 1, own));
        let mut is_open = true;
        match last.filter(|_| self.running.take() == follows_on) {
            Some(&(_, other)) if self.speaks_json => {
                link.send(&botzone::to_json(other).to_string())?;
            }
            Some(&(_, other)) => link.send(&botzone::to_line(other))?,
            None => {
                link.restart()?;
                link.send(&self.first_input(&history, request))?;
                is_open = self.wants_open_input;
                if !is_open {
                    link.close_input();
                }
            }
        }
        self.has_moved = true;

        let (lines, stays) = read_output(link)?;
        let answer = self.take_answer(&lines, request.seat);
        self.wants_open_input = stays;
        self.running = answer
            .as_ref()
            .ok()
            .filter(|_| stays && is_open)
            .map(|&action| (request.seat, history.turns.len(), action));
        if stays && !is_open {
            // A bot that expects more may spin at the end of its input.
            link.restart()?;
        }
        Ok(Reply { best_move: answer.map_err(Fault::Garbled)?.to_string(), ..Reply::default() })
    }

    fn fair_time(&self, request: &Request) -> Option<Duration> {
        let allowed = if self.has_moved { TURN_TIME } else { 2 * TURN_TIME };
        request.budget.time.map(|time| time.max(allowed))
    }

    fn counts_cpu_time(&self) -> bool {
        true
    }

    fn quit(&mut self, _link: &mut dyn Link) -> Result<(), Fault> {
        // The protocol has no word for it, and a bot may misread the end of its input.
        Err(Fault::Unsupported("the end of a match"))
    }
}

impl BotzoneDriver {
    fn first_input(&self, history: &History, request: &Request) -> String {
        let History { first, seat, turns } = history;
        let data = &self.data[*seat];
        if self.speaks_json {
            let mut requests = vec![json!({ "block": *first as u8, "color": seat })];
            requests.extend(turns.iter().map(|&(_, other)| botzone::to_json(other)));
            let responses: Vec<_> = turns.iter().map(|&(own, _)| botzone::to_json(own)).collect();
            let global = &self.global_data;
            let seconds = request.budget.time.unwrap_or_default().max(TURN_TIME).as_secs();
            return json!({
                "requests": requests, "responses": responses, "data": data, "globaldata": global,
                "time_limit": seconds, "memory_limit": MEGABYTES,
            })
            .to_string();
        }
        let mut lines = vec![(turns.len() + 1).to_string(), format!("{first} {seat}")];
        lines.extend(turns.iter().flat_map(|&turn| <[_; 2]>::from(turn).map(botzone::to_line)));
        lines.extend([data.clone(), self.global_data.clone()]);
        lines.join("\n").trim_end().to_owned()
    }

    /// Reads the response, and keeps the data that came with it.
    fn take_answer(&mut self, lines: &[String], seat: usize) -> Result<Action, String> {
        if self.speaks_json {
            let text = lines.join("\n");
            let output: Value = serde_json::from_str(&text)
                .map_err(|cause| format!("{:?} is bad JSON: {cause}", excerpt(&text)))?;
            let stored = |name| output[name].as_str().map(str::to_owned);
            self.data[seat] = stored("data").unwrap_or_default();
            self.global_data = stored("globaldata").unwrap_or(self.global_data.clone());
            return botzone::action_in_json(&output["response"]);
        }
        self.data[seat] = lines.get(2).cloned().unwrap_or_default();
        if let Some(global @ [_, ..]) = lines.get(3..) {
            self.global_data = global.join("\n");
        }
        botzone::action(lines.first().map_or("", String::as_str))
    }
}

/// A bot's lines up to its exit or its request to keep running, and whether it made that request.
fn read_output(link: &mut dyn Link) -> Result<(Vec<String>, bool), Fault> {
    let mut lines = Vec::new();
    loop {
        match link.receive() {
            Ok(heard) if heard.trim() == KEEP_RUNNING => return Ok((lines, true)),
            Ok(heard) if heard.is_empty() && lines.is_empty() => {}
            Ok(heard) => lines.push(heard),
            Err(Fault::Closed) if !lines.is_empty() => return Ok((lines, false)),
            Err(fault) => return Err(fault),
        }
    }
}

/// A game as one seat is told it.
struct History {
    first: Piece,
    seat: usize,
    /// That seat's action and the other's, on each turn.
    turns: Vec<(Action, Action)>,
}

impl History {
    /// The protocol can only describe a game that began with empty fields.
    fn of(request: &Request) -> Option<Self> {
        let start = request.position.as_deref().map_or(Ok(Position::default()), str::parse).ok()?;
        let first = start.board(Colour::Red).piece();
        let seen = |word: &String| {
            let Turn { red, blue } = word.parse().ok()?;
            Some(if request.seat == 0 { (red, blue) } else { (blue, red) })
        };
        let turns = request.moves.iter().map(seen).collect::<Option<_>>()?;
        let is_told = start == Position::new(first, start.rules()) && request.seat < 2;
        is_told.then_some(Self { first, seat: request.seat, turns })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::script::Script;

    const TURNS: [&str; 2] = ["3,2,1,2:1,2,1,2", "5,5,1,2:2,1,4,1"];

    /// Asks Blue for the first three turns of a game.
    fn three_turns(mut driver: BotzoneDriver, answers: &'static str) -> Vec<String> {
        let mut link = Script::new(answers);
        let position = Some(Position::new(Piece::J, <_>::default()).to_string());
        for (turn, expected) in ["1,2,1,2", "2,1,4,1", "2,4,2,1"].into_iter().enumerate() {
            let moves = TURNS[..turn].iter().map(|&word| word.to_owned()).collect();
            let request = Request { position: position.clone(), moves, seat: 1, ..<_>::default() };
            assert_eq!(driver.choose(&mut link, &request).unwrap().best_move, expected);
        }
        link.sent
    }

    #[test]
    fn a_bot_is_restarted_with_the_history_and_its_data() {
        let answers = "1 2 1 2\ndebug\nmine\n<exit>\n2 2 1 9 0 1 4 1\n<exit>\n2 4 2 1";
        let inputs = ["1\n1 1", "2\n1 1\n1 2 1 2\n3 2 1 2\nmine"];
        let sent = three_turns(BotzoneDriver::default(), answers);
        assert_eq!(sent[..6], inputs.map(|input| ["<restart>", input, "<close>"]).concat());
    }

    #[test]
    fn a_bot_that_asks_to_keep_running_gets_only_the_new_request() {
        let answers = r#"{"response":{"block":1,"x":2,"y":1,"o":2}}
            >>>BOTZONE_REQUEST_KEEP_RUNNING<<<
            {"response":{"block":2,"seq":[{"x":1,"y":4,"o":1}]}}
            >>>BOTZONE_REQUEST_KEEP_RUNNING<<<
            {"response":{"block":2,"x":4,"y":2,"o":1}}"#;
        let sent = three_turns(BotzoneDriver { speaks_json: true, ..<_>::default() }, answers);
        let [.., restart, history, request] = &sent[..] else { panic!("{sent:?}") };
        assert_eq!(restart, "<restart>");
        let history: Value = serde_json::from_str(history).unwrap();
        assert_eq!([&history["time_limit"], &history["memory_limit"]], [1, 256]);
        assert_eq!(history["requests"][1], json!({"block": 3, "x": 2, "y": 1, "o": 2}));
        assert_eq!(
            botzone::action_in_json(&request.parse().unwrap()),
            Ok("5,5,1,2".parse().unwrap())
        );
    }
}
