//! The referee's side of Botzone's protocol for Tetris2.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tilewright_engine::phrases::excerpt;
use tilewright_protocols::client::{Driver, Fault, Link, Reply, Request};

use crate::botzone::{self, KEEP_RUNNING};
use crate::{Action, Colour, Piece, Position, Rules, Turn};

/// Botzone's time for a turn. A bot's first turn has twice as much.
const TURN_TIME: Duration = Duration::from_secs(1);

/// How many times that Botzone gives the slower languages, known by their launchers and extensions.
const TIME_FACTORS: [(u32, &[&str]); 3] = [
    (6, &["python", "pypy", "py", "mono", "dotnet"]),
    (3, &["java", "jar"]),
    (2, &["node", "nodejs", "js"]),
];

/// Botzone's memory for a bot.
const MEGABYTES: u32 = 256;

/// Drives a Tetris2 bot as Botzone does: started afresh each turn with the whole history, unless
/// it asks to keep running. The option `protocol` is `simple`, the default, or `json`.
///
/// Some bots read to the end of their input, and others need it left open. So the input is closed
/// until the bot first asks to keep running. That turn is then begun again, with the input open.
#[derive(Clone, Debug, Default)]
pub struct BotzoneDriver {
    speaks_json: bool,
    /// If the bot's language is one of the slower ones.
    time_factor: Option<u32>,
    habit: Habit,
    /// If the bot is still running: its seat, and the turns and the answer that it knows of.
    running: Option<(usize, usize, Action)>,
    has_moved: bool,
    /// What the bot stored for its next turn, in each seat.
    data: [Value; 2],
    /// What it stored for all later games.
    global_data: Value,
}

/// What a bot has shown of itself so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Habit {
    #[default]
    Exits,
    KeepsRunning,
    /// It can also be started in the middle of a game.
    KeepsRunningAndReadsHistory,
}

impl Driver for BotzoneDriver {
    fn set_command(&mut self, words: &[&str]) {
        let factor_of = |word: &&str| {
            let name = Path::new(word).file_name()?.to_str()?.trim_end_matches(".exe");
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let name = name.rsplit('.').next()?;
            TIME_FACTORS.iter().find(|(_, names)| names.contains(&name)).map(|&(factor, _)| factor)
        };
        self.time_factor = words.iter().find_map(factor_of);
    }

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
        let was_running = self.running.take();
        let output = match last.filter(|_| was_running == follows_on) {
            Some(&(_, other)) if self.speaks_json => {
                exchange(link, &botzone::to_json(other).to_string())?
            }
            Some(&(_, other)) => exchange(link, &botzone::to_line(other))?,
            None => self.start(link, &history, request)?,
        };
        self.has_moved = true;

        self.keep_data(&output, request.seat);
        let answer = self.action_in(&output);
        if let (Ok(action), true) = (&answer, output.stays) {
            self.running = Some((request.seat, history.turns.len(), *action));
        }
        Ok(Reply::new(answer.map_err(Fault::Garbled)?.to_string()))
    }

    fn fair_time(&self, request: &Request) -> Option<Duration> {
        let allowed = self.turn_time() * if self.has_moved { 1 } else { 2 };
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
    fn turn_time(&self) -> Duration {
        TURN_TIME * self.time_factor.unwrap_or(1)
    }

    /// Starts the bot afresh, and tells it the game so far.
    fn start(
        &mut self,
        link: &mut dyn Link,
        history: &History,
        request: &Request,
    ) -> Result<Output, Fault> {
        let input = self.first_input(history, request);
        link.restart()?;
        if self.habit == Habit::Exits {
            link.send(&input)?;
            link.close_input();
            let output = Output::read(link)?;
            if !output.stays {
                return Ok(output);
            }
            self.habit = Habit::KeepsRunning;
            start_over(link)?;
        }
        if self.habit == Habit::KeepsRunning && !history.turns.is_empty() {
            self.require_history_read(link, request)?;
            start_over(link)?;
        }
        exchange(link, &input)
    }

    /// On the site a bot that keeps running is started only on turn 1, so it need not read any
    /// later turns. One that doesn't would forfeit each game that has an opening.
    fn require_history_read(
        &mut self,
        link: &mut dyn Link,
        request: &Request,
    ) -> Result<(), Fault> {
        // After this turn, no pose of the T that is given is also a pose of the first piece.
        let upright = Action::from_numbers([Piece::T as i64, 1, 2, 0]).expect("it is in range");
        let trial = History { first: Piece::I, seat: 0, turns: vec![(upright, upright)] };
        let unused = Self { speaks_json: self.speaks_json, ..Self::default() };
        let answer = self.action_in(&exchange(link, &unused.first_input(&trial, request))?);
        let start = Position::new(trial.first, Rules::default());
        if answer.is_ok_and(|action| start.check(Colour::Red, action).is_ok()) {
            return Err(Fault::Unsupported(
                "turns before its first, since it reads only the first request; in a match, give --opening-plies 0",
            ));
        }
        self.habit = Habit::KeepsRunningAndReadsHistory;
        Ok(())
    }

    fn first_input(&self, history: &History, request: &Request) -> String {
        let History { first, seat, turns } = history;
        let stored = [&self.data[*seat], &self.global_data];
        if self.speaks_json {
            let mut requests = vec![json!({ "block": *first as u8, "color": seat })];
            requests.extend(turns.iter().map(|&(_, other)| botzone::to_json(other)));
            let responses: Vec<_> = turns.iter().map(|&(own, _)| botzone::to_json(own)).collect();
            let [data, global] =
                stored.map(|value| if value.is_null() { json!("") } else { value.clone() });
            let seconds = request.budget.time.unwrap_or_default().max(self.turn_time()).as_secs();
            return json!({
                "requests": requests, "responses": responses, "data": data, "globaldata": global,
                "time_limit": seconds, "memory_limit": MEGABYTES,
            })
            .to_string();
        }
        let mut lines = vec![(turns.len() + 1).to_string(), format!("{first} {seat}")];
        lines.extend(turns.iter().flat_map(|&turn| <[_; 2]>::from(turn).map(botzone::to_line)));
        lines.extend(stored.map(|value| value.as_str().unwrap_or_default().to_owned()));
        lines.join("\n").trim_end().to_owned()
    }

    fn action_in(&self, output: &Output) -> Result<Action, String> {
        if self.speaks_json {
            botzone::action_in_json(&output.json()?["response"])
        } else {
            botzone::action(output.lines.first().map_or("", String::as_str))
        }
    }

    fn keep_data(&mut self, output: &Output, seat: usize) {
        let (data, global) = if self.speaks_json {
            let object = output.json().unwrap_or_default();
            (object["data"].clone(), object["globaldata"].clone())
        } else {
            let global = output.lines.get(3..).filter(|lines| !lines.is_empty());
            (output.lines.get(2).cloned().into(), global.map(|lines| lines.join("\n")).into())
        };
        self.data[seat] = data;
        if !global.is_null() {
            self.global_data = global;
        }
    }
}

/// What a bot wrote on one turn.
struct Output {
    lines: Vec<String>,
    /// Whether it asked to keep running, rather than exit.
    stays: bool,
}

impl Output {
    fn read(link: &mut dyn Link) -> Result<Self, Fault> {
        let mut lines = Vec::new();
        loop {
            match link.receive() {
                Ok(heard) if heard.trim() == KEEP_RUNNING => {
                    return Ok(Self { lines, stays: true });
                }
                Ok(heard) if heard.is_empty() && lines.is_empty() => {}
                Ok(heard) => lines.push(heard),
                Err(Fault::Closed) if !lines.is_empty() => return Ok(Self { lines, stays: false }),
                Err(fault) => return Err(fault),
            }
        }
    }

    fn json(&self) -> Result<Value, String> {
        let text = self.lines.join("\n");
        serde_json::from_str(&text)
            .map_err(|cause| format!("{:?} is bad JSON: {cause}", excerpt(&text)))
    }
}

fn exchange(link: &mut dyn Link, input: &str) -> Result<Output, Fault> {
    link.send(input)?;
    Output::read(link)
}

/// Starts the bot again, with its whole time.
fn start_over(link: &mut dyn Link) -> Result<(), Fault> {
    link.restart()?;
    link.renew_deadline();
    Ok(())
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
    use tilewright_protocols::client::Script;

    use super::*;

    const TURNS: [&str; 2] = ["3,2,1,2:1,2,1,2", "5,5,1,2:2,1,4,1"];

    /// Asks Blue for the first three turns of a game.
    fn three_turns(mut driver: BotzoneDriver, answers: &'static str) -> Vec<String> {
        let mut link = Script::new(answers);
        let position = Some(Position::new(Piece::J, <_>::default()).to_string());
        for (turn, expected) in ["1,2,1,2", "2,1,4,1", "2,4,2,1"].into_iter().enumerate() {
            let moves = TURNS[..turn].iter().map(|&word| word.to_owned()).collect();
            let request = Request::new(position.clone(), moves, 1);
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
    fn a_bot_has_the_time_of_its_language() {
        let first_turn = |command: &str| {
            let (mut driver, mut request) = (BotzoneDriver::default(), Request::default());
            driver.set_command(&command.split(' ').collect::<Vec<_>>());
            request.budget.time = Some(Duration::from_millis(100));
            driver.fair_time(&request).unwrap().as_secs()
        };
        let commands = ["./bot", "node bot", "java -cp . Bot", "bin/python3.12 -m bot", "./bot.py"];
        assert_eq!(commands.map(first_turn), [2, 4, 6, 12, 12]);
    }

    #[test]
    fn stored_json_comes_back_as_it_was() {
        let answers = r#"{"response":{"block":1,"x":2,"y":1,"o":2},"data":{"n":1},"globaldata":[2]}
<exit>
{"response":{"block":2,"x":1,"y":4,"o":1}}
<exit>
{"response":{"block":2,"x":4,"y":2,"o":1}}"#;
        let sent = three_turns(BotzoneDriver { speaks_json: true, ..<_>::default() }, answers);
        let stored = [1, 4, 7].map(|index| {
            let input: Value = sent[index].parse().unwrap();
            json!([input["data"], input["globaldata"]])
        });
        assert_eq!(stored, [json!(["", ""]), json!([{"n": 1}, [2]]), json!(["", [2]])]);
    }

    #[test]
    fn a_bot_that_asks_to_keep_running_is_told_the_history_only_on_turn_one() {
        let answers = r#"{"response":{"block":6,"x":2,"y":1,"o":2}}
            >>>BOTZONE_REQUEST_KEEP_RUNNING<<<
            {"response":{"block":1,"x":2,"y":1,"o":2}}
            >>>BOTZONE_REQUEST_KEEP_RUNNING<<<
            {"response":{"block":2,"seq":[{"x":1,"y":4,"o":1}]}}
            >>>BOTZONE_REQUEST_KEEP_RUNNING<<<
            {"response":{"block":2,"x":4,"y":2,"o":1}}"#;
        let sent = three_turns(BotzoneDriver { speaks_json: true, ..<_>::default() }, answers);
        let [.., restart, history, second, third] = &sent[..] else { panic!("{sent:?}") };
        assert_eq!(restart, "<restart>");
        let history: Value = serde_json::from_str(history).unwrap();
        assert_eq!([&history["time_limit"], &history["memory_limit"]], [1, 256]);
        assert_eq!(history["requests"], json!([{"block": 1, "color": 1}]));
        let requests = [second, third].map(|line| botzone::action_in_json(&line.parse().unwrap()));
        assert_eq!(requests, ["3,2,1,2", "5,5,1,2"].map(|word| Ok(word.parse().unwrap())));
    }
}
