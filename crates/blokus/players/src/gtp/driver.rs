//! The referee's side of GTP, in Pentobi's dialect.

use std::marker::PhantomData;
use std::time::Duration;

use tilewright_engine::Budget;
use tilewright_engine::phrases::excerpt;
use tilewright_protocols::client::{Driver, Fault, Link, Reply, Request};

use crate::{Move, Position, Variant};

/// Drives a program that plays the Blokus game `V` over GTP, in any number of seats.
///
/// It sends no passes, and beyond `genmove`, `play` and `clear_board` only the commands that the
/// program lists.
#[derive(Clone, Debug, Default)]
pub struct GtpDriver<V> {
    commands: Vec<String>,
    /// The moves that the program has, once it has been set to this game's start.
    told: Option<Vec<String>>,
    game: PhantomData<V>,
}

impl<V: Variant> Driver for GtpDriver<V> {
    fn greet(&mut self, link: &mut dyn Link, options: &[(&str, String)]) -> Result<(), Fault> {
        let listed = optional(exchange(link, "list_commands"))?;
        self.commands = listed.split_whitespace().map(str::to_owned).collect();
        if self.knows("set_game") {
            exchange(link, &format!("set_game {}", V::SGF_NAME))?;
        }
        if self.knows("param_base") {
            // Played out, a game has a score, and with four seats an order.
            optional(exchange(link, "param_base resign 0"))?;
        }
        options.iter().try_for_each(|(name, value)| {
            let command = match *name {
                "seed" if self.knows("set_random_seed") => format!("set_random_seed {value}"),
                _ if self.knows("tilewright-set") => format!("tilewright-set {name} {value}"),
                _ => return Err(Fault::NoSuchOption((*name).to_owned())),
            };
            exchange(link, &command).map(drop)
        })
    }

    fn new_game(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        self.told = None;
        exchange(link, "clear_board").map(drop)
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        let start = request.position.as_deref().and_then(|text| text.parse::<Position<V>>().ok());
        let first = start.map_or(0, |start| start.to_move().index());
        let colour = |ply: usize| V::COLOURS[(first + ply) % V::COLOURS.len()];

        let known = match self.told.take() {
            Some(told) if request.moves.starts_with(&told) => told.len(),
            // In self-play, a random move may have replaced the program's own.
            Some(_) => exchange(link, "clear_board").and_then(|_| self.set_up(link, request))?,
            None => self.set_up(link, request)?,
        };
        for (ply, mv) in request.moves.iter().enumerate().skip(known) {
            if mv != "pass" {
                exchange(link, &format!("play {} {mv}", colour(ply)))?;
            }
        }
        let mover = colour(request.moves.len());
        self.pass_on_limits(link, mover, request.budget)?;

        let answer = exchange(link, &format!("genmove {mover}"))?;
        if answer.eq_ignore_ascii_case("resign") {
            return Err(Fault::Resigned);
        }
        let best_move = answer.parse::<Move<V>>().map_or(answer, |mv| mv.to_string());
        self.told = Some([&request.moves[..], std::slice::from_ref(&best_move)].concat());
        let mut reply = Reply::new(best_move);
        if self.knows("tilewright-search") {
            note_search(&exchange(link, "tilewright-search")?, &mut reply);
        }
        Ok(reply)
    }

    fn fair_time(&self, request: &Request) -> Option<Duration> {
        let time = request.budget.time?;
        if self.knows("tilewright-limits") {
            return Some(time);
        }
        self.knows("time_settings").then(|| time.max(Duration::from_secs(1)))
    }

    fn quit(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.send("quit")
    }
}

impl<V> GtpDriver<V> {
    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// Turns an empty board into the game's start, and gives the number of moves that it then has.
    fn set_up(&self, link: &mut dyn Link, request: &Request) -> Result<usize, Fault> {
        if let Some(position) = &request.position {
            if !self.knows("tilewright-position") {
                return Err(Fault::Unsupported("a set-up position or other rules"));
            }
            exchange(link, &format!("tilewright-position {position}"))?;
        }
        if self.knows("time_settings") && !self.knows("tilewright-limits") {
            match (request.budget.clock, request.budget.time) {
                (Some(clock), _) => {
                    exchange(link, &format!("time_settings {} 0 0", seconds(clock.remaining)))?;
                }
                (None, Some(time)) => {
                    exchange(link, &format!("time_settings 0 {} 1", seconds(time)))?;
                }
                (None, None) => {}
            }
        }
        Ok(0)
    }

    fn pass_on_limits(
        &self,
        link: &mut dyn Link,
        mover: char,
        budget: Budget,
    ) -> Result<(), Fault> {
        let command = match budget.clock {
            _ if self.knows("tilewright-limits") => format!("tilewright-limits {budget}"),
            Some(clock) if self.knows("time_left") => {
                format!("time_left {mover} {} 0", clock.remaining.as_secs())
            }
            _ => return Ok(()),
        };
        exchange(link, &command).map(drop)
    }
}

/// GTP's times are whole seconds, and a setting of zero is no time at all.
fn seconds(time: Duration) -> u64 {
    time.as_secs().max(1)
}

/// Sends a command, and gives its answer without the `=`. Lines before the answer are ignored.
fn exchange(link: &mut dyn Link, command: &str) -> Result<String, Fault> {
    link.send(command)?;
    let mut answer = loop {
        let heard = link.receive()?;
        let heard = heard.trim_start_matches('\u{FEFF}').trim_start();
        if heard.starts_with(['=', '?']) {
            break heard.to_owned();
        }
    };
    loop {
        match link.receive()?.trim() {
            "" => break,
            heard => answer.extend(["\n", heard]),
        }
    }
    match answer.split_at(1) {
        ("=", text) => Ok(text.trim().to_owned()),
        (_, reason) => Err(Fault::Refused { command: excerpt(command), reason: excerpt(reason) }),
    }
}

/// Takes a refusal for an empty answer.
fn optional(answer: Result<String, Fault>) -> Result<String, Fault> {
    match answer {
        Err(Fault::Refused { .. }) => Ok(String::new()),
        other => other,
    }
}

fn note_search(answer: &str, reply: &mut Reply) {
    for pair in answer.split_whitespace().collect::<Vec<_>>().windows(2) {
        match *pair {
            ["depth", value] => reply.depth = value.parse().unwrap_or_default(),
            ["nodes", value] => reply.nodes = value.parse().unwrap_or_default(),
            ["score", value] => reply.score = value.parse().ok(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Classic, Duo};
    use tilewright_engine::search::Clock;

    use tilewright_protocols::client::Script;

    use super::*;

    fn after(moves: &str) -> Request {
        Request::new(None, moves.split(' ').map(str::to_owned).collect(), 0)
    }

    #[test]
    fn a_program_in_several_seats_hears_each_placement_once_and_no_pass() {
        let mut link = Script::new("noise\n= T20\n\n= t1\n\n= \n\n= pass\n\n");
        let mut driver = GtpDriver::<Classic> { told: Some(vec!["a20".into()]), ..<_>::default() };
        let mut choose = |moves| driver.choose(&mut link, &after(moves)).unwrap().best_move;
        assert_eq!(choose("a20"), "t20");
        assert_eq!(choose("a20 t20"), "t1");
        assert_eq!(choose("a20 t20 t1 pass b19,b18"), "pass");
        assert_eq!(link.sent, ["genmove 2", "genmove 3", "play 1 b19,b18", "genmove 2"]);
    }

    #[test]
    fn a_clock_goes_only_to_a_program_that_lists_the_commands() {
        let mut request = after("e10");
        request.budget.time = Some(Duration::from_millis(20));
        request.budget.clock = Some(Clock::new(Duration::from_millis(9500), Duration::ZERO));
        let mut link = Script::new("= time_settings\ntime_left\n\n=\n\n=\n\n=\n\n= j5\n\n");
        let mut driver = GtpDriver::<Duo>::default();
        assert_eq!(driver.fair_time(&request), None);
        driver.greet(&mut link, &[]).unwrap();
        assert_eq!(driver.fair_time(&request), Some(Duration::from_secs(1)));
        driver.choose(&mut link, &request).unwrap();
        let expected = ["time_settings 9 0 0", "play b e10", "time_left w 9 0", "genmove w"];
        assert_eq!(link.sent[1..], expected);
    }

    #[test]
    fn refusals_and_resignations_are_faults() {
        let fault = |answers, request: &Request| {
            let choice = GtpDriver::<Duo>::default().choose(&mut Script::new(answers), request);
            choice.unwrap_err().to_string()
        };
        assert_eq!(fault("? no\n\n", &after("e10")), "refused `play b e10`: no");
        assert_eq!(fault("=\n\n= resign\n\n", &after("e10")), "resigned");
        let set_up = Request::new(Some(String::new()), Vec::new(), 0);
        assert!(fault("", &set_up).contains("set-up position"));
    }
}
