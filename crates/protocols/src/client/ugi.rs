//! The referee's side of UGI.

use tilewright_engine::Parameters;
use tilewright_engine::search::Score;

use super::options::Offers;
use super::{Driver, Fault, Link, Reply, Request};

/// Drives a program that speaks UGI. Lines that it doesn't know are ignored.
///
/// A program that greets with `id clock cpu` is held to its time on the processor.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct UgiDriver {
    counts_cpu_time: bool,
}

impl UgiDriver {
    fn ask_for_offers(&mut self, link: &mut dyn Link) -> Result<Offers, Fault> {
        link.send("ugi")?;
        let mut offers = Offers::default();
        read_until(link, "ugiok", |words| {
            self.counts_cpu_time |= words == ["id", "clock", "cpu"];
            offers.note(words);
        })?;
        Ok(offers)
    }
}

impl Driver for UgiDriver {
    fn greet(&mut self, link: &mut dyn Link, options: &[(&str, String)]) -> Result<(), Fault> {
        let mut offers = self.ask_for_offers(link)?;
        for (name, value) in options {
            link.send(&offers.command(name, value)?)?;
            // Another player, or other weights, may come with other parameters.
            if ["player", "weights"].iter().any(|chooser| name.eq_ignore_ascii_case(chooser))
                && !options.iter().all(|(name, _)| offers.has(name))
            {
                offers = self.ask_for_offers(link)?;
            }
        }
        synchronise(link)
    }

    fn parameters(&mut self, link: &mut dyn Link) -> Result<Parameters, Fault> {
        Ok(self.ask_for_offers(link)?.parameters())
    }

    fn new_game(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.send("uginewgame")?;
        synchronise(link)
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        link.send(&position_command(request))?;
        link.send(&go_command(request))?;
        let mut reply = Reply::default();
        let best_move = read_until(link, "bestmove", |words| note_info(words, &mut reply))?;
        Ok(Reply { best_move, ..reply })
    }

    fn counts_cpu_time(&self) -> bool {
        self.counts_cpu_time
    }

    fn quit(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.send("quit")
    }
}

fn synchronise(link: &mut dyn Link) -> Result<(), Fault> {
    link.send("isready")?;
    read_until(link, "readyok", |_| {}).map(drop)
}

/// Shows lines to `other` until one begins with `keyword`, and gives the word after that.
fn read_until(
    link: &mut dyn Link,
    keyword: &str,
    mut other: impl FnMut(&[&str]),
) -> Result<String, Fault> {
    loop {
        let text = link.receive()?;
        let words: Vec<&str> = text.trim_start_matches('\u{FEFF}').split_whitespace().collect();
        if words.first() == Some(&keyword) {
            return Ok(words.get(1).copied().unwrap_or_default().to_owned());
        }
        other(&words);
    }
}

fn position_command(request: &Request) -> String {
    let start = match &request.position {
        Some(text) => format!("position fen {text}"),
        None => "position startpos".to_owned(),
    };
    if request.moves.is_empty() {
        return start;
    }
    format!("{start} moves {}", request.moves.join(" "))
}

fn go_command(request: &Request) -> String {
    let budget = request.budget;
    let mut parts = vec!["go".to_owned()];
    if let Some(own) = budget.clock {
        // Programs expect both clocks, so an opponent without one is given ours.
        let clocks = [0, 1].map(|seat| request.clocks.get(seat).copied().flatten().unwrap_or(own));
        let [p1time, p2time] = clocks.map(|clock| clock.remaining.as_millis());
        let [p1inc, p2inc] = clocks.map(|clock| clock.increment.as_millis());
        parts.push(format!("p1time {p1time} p2time {p2time} p1inc {p1inc} p2inc {p2inc}"));
    }
    parts.extend(budget.time.map(|time| format!("movetime {}", time.as_millis().max(1))));
    parts.extend(budget.depth.map(|depth| format!("depth {depth}")));
    parts.extend(budget.nodes.map(|nodes| format!("nodes {nodes}")));
    parts.join(" ")
}

fn note_info(words: &[&str], reply: &mut Reply) {
    let ["info", fields @ ..] = words else { return };
    let mut is_best_line = true;
    for (place, pair) in fields.windows(2).enumerate() {
        match *pair {
            ["pv", _] if is_best_line => {
                reply.line = fields[place + 1..].iter().map(|&word| word.to_owned()).collect();
                break;
            }
            ["string" | "pv", _] => break,
            ["multipv", rank] => is_best_line = rank == "1",
            ["depth", value] => reply.depth = value.parse().unwrap_or(reply.depth),
            ["nodes", value] => reply.nodes = value.parse().unwrap_or(reply.nodes),
            ["positions", value] => reply.positions = value.parse().ok(),
            ["cp", value] if is_best_line => {
                (reply.score, reply.forced) = (value.parse().ok(), None);
            }
            ["mate", moves] if is_best_line => (reply.score, reply.forced) = (None, mate(moves)),
            _ => {}
        }
    }
}

/// `mate` counts the mover's own moves, not plies.
fn mate(moves: &str) -> Option<Score> {
    let moves: i8 = moves.parse().ok()?;
    let plies = moves.unsigned_abs().saturating_mul(2);
    Some(if moves > 0 { Score::win_in(plies - 1) } else { -Score::win_in(plies) })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tilewright_engine::search::Clock;

    use super::*;
    use crate::client::Script;

    #[test]
    fn only_offered_options_are_set() {
        let script = || Script::new("hello\noption name Hash type spin\nugiok\nreadyok");
        let mut link = script();
        UgiDriver::default().greet(&mut link, &[("hash", "8".into())]).unwrap();
        assert_eq!(link.sent, ["ugi", "setoption name Hash value 8", "isready"]);
        let refusal = UgiDriver::default().greet(&mut script(), &[("level", "2".into())]);
        assert_eq!(refusal.unwrap_err().to_string(), "has no option `level`; it offers Hash");
    }

    #[test]
    fn a_move_is_asked_for_and_read() {
        let clock = Clock::new(Duration::from_secs(3), Duration::from_millis(50));
        let mut request = Request { clocks: vec![None, Some(clock)], ..Request::default() };
        (request.position, request.moves) = (Some("x y".into()), vec!["a".into(), "b".into()]);
        (request.budget.clock, request.budget.nodes) = (Some(clock), Some(9));
        let answer = "info depth 3 score cp -7 nodes 80 positions 20 pv c\n\
                      info string depth 9\n bestmove c d";
        let mut link = Script::new(answer);
        let reply = UgiDriver::default().choose(&mut link, &request).unwrap();
        let (best_move, moves) = ("c".to_owned(), vec!["c".to_owned()]);
        assert_eq!(
            reply,
            Reply {
                best_move,
                score: Some(-7),
                line: moves,
                depth: 3,
                nodes: 80,
                positions: Some(20),
                ..Reply::default()
            }
        );
        assert_eq!(link.sent[0], "position fen x y moves a b");
        assert_eq!(link.sent[1], "go p1time 3000 p2time 3000 p1inc 50 p2inc 50 nodes 9");
    }
}
