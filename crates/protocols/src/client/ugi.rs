//! The referee's side of UGI, UAI and UCI.

use tilewright_engine::search::Score;
use tilewright_engine::{Notation, Parameters};

use super::options::Offers;
use super::{Driver, Fault, Link, Reply, Request};
use crate::Dialect;
use crate::dialect::Wording;

/// Drives a program that speaks UGI, or the [`Dialect`] that the option `protocol` names. Lines
/// that it doesn't know are ignored.
///
/// A program that greets with `id clock cpu` is held to its time on the processor.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UgiDriver {
    wording: Wording,
    counts_cpu_time: bool,
    may_ponder: bool,
    /// The `position` command of the search that it is pondering.
    pondering: Option<String>,
}

impl UgiDriver {
    /// A driver that knows the word that the game `G` has for a pass, which UAI and UCI write as
    /// `0000`. The default one sends every move as it is.
    pub fn for_game<G: Notation>() -> Self {
        Self { wording: Wording::of::<G>(), ..Self::default() }
    }

    fn ask_for_offers(&mut self, link: &mut dyn Link) -> Result<Offers, Fault> {
        let dialect = self.wording.dialect.name();
        link.send(dialect)?;
        let mut offers = Offers::default();
        read_until(link, &format!("{dialect}ok"), |words| {
            self.counts_cpu_time |= words == ["id", "clock", "cpu"];
            offers.note(words);
        })?;
        Ok(offers)
    }
}

impl Driver for UgiDriver {
    fn greet(&mut self, link: &mut dyn Link, options: &[(&str, String)]) -> Result<(), Fault> {
        let (protocols, options): (Vec<_>, Vec<_>) =
            options.iter().partition(|(name, _)| *name == "protocol");
        if let Some((_, name)) = protocols.first() {
            let unknown = || format!("cannot be asked in `{name}`; give protocol=ugi, uai or uci");
            self.wording.dialect =
                Dialect::named(name).ok_or_else(|| Fault::BadOption(unknown()))?;
        }
        let mut offers = self.ask_for_offers(link)?;
        for (name, value) in &options {
            self.may_ponder |= *name == "ponder" && value == "true";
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
        self.stop_pondering(link)?;
        link.send(&format!("{}newgame", self.wording.dialect.name()))?;
        synchronise(link)
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        let position = position_command(request, &self.wording);
        if self.pondering.take_if(|pondered| *pondered == position).is_some() {
            link.send("ponderhit")?;
        } else {
            self.stop_pondering(link)?;
            link.send(&position)?;
            link.send(&go_command("go", request, self.wording.dialect))?;
        }
        let mut reply = Reply::default();
        let answer = read_until(link, "bestmove", |words| note_info(words, &mut reply))?;
        let heard = |word: &String| self.wording.heard(word).to_owned();
        let ponder = match &answer[..] {
            [_, keyword, guess, ..] if self.may_ponder && keyword == "ponder" => Some(heard(guess)),
            _ => None,
        };
        let best_move = answer.first().map(heard).unwrap_or_default();
        Ok(Reply { best_move, ponder, line: reply.line.iter().map(heard).collect(), ..reply })
    }

    fn ponder(&mut self, link: &mut dyn Link, request: &Request) -> Result<(), Fault> {
        link.send(self.pondering.insert(position_command(request, &self.wording)))?;
        link.send(&go_command("go ponder", request, self.wording.dialect))
    }

    fn stop_pondering(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        if self.pondering.take().is_some() {
            link.send("stop")?;
            read_until(link, "bestmove", |_| {})?;
        }
        Ok(())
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

/// Shows lines to `other` until one begins with `keyword`, and gives the words after that.
fn read_until(
    link: &mut dyn Link,
    keyword: &str,
    mut other: impl FnMut(&[&str]),
) -> Result<Vec<String>, Fault> {
    loop {
        let text = link.receive()?;
        let words: Vec<&str> = text.trim_start_matches('\u{FEFF}').split_whitespace().collect();
        if words.first() == Some(&keyword) {
            return Ok(words[1..].iter().map(|&word| word.to_owned()).collect());
        }
        other(&words);
    }
}

fn position_command(request: &Request, wording: &Wording) -> String {
    let start = match &request.position {
        Some(text) => format!("position fen {text}"),
        None => "position startpos".to_owned(),
    };
    if request.moves.is_empty() {
        return start;
    }
    let moves: Vec<_> = request.moves.iter().map(|word| wording.spoken(word)).collect();
    format!("{start} moves {}", moves.join(" "))
}

fn go_command(go: &str, request: &Request, dialect: Dialect) -> String {
    let budget = request.budget;
    let mut parts = vec![go.to_owned()];
    if let Some(own) = budget.clock {
        // Programs expect both clocks, so an opponent without one is given ours.
        let clocks = [0, 1].map(|seat| request.clocks.get(seat).copied().flatten().unwrap_or(own));
        let [p1time, p2time] = clocks.map(|clock| clock.remaining.as_millis());
        let [p1inc, p2inc] = clocks.map(|clock| clock.increment.as_millis());
        let [p1, p2] = dialect.sides();
        parts.push(format!("{p1}time {p1time} {p2}time {p2time} {p1}inc {p1inc} {p2}inc {p2inc}"));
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
    fn a_dialect_has_its_own_words_and_a_program_may_ponder() {
        let answers = "option name Ponder type check\nuaiok\nreadyok\nbestmove 0000 ponder b\n\
                       bestmove c\nbestmove x\nbestmove d\nreadyok";
        let (link, mut driver) = (&mut Script::new(answers), UgiDriver::default());
        driver.wording.pass = Some("pass".into());
        driver.greet(link, &[("protocol", "uai".into()), ("ponder", "true".into())]).unwrap();
        let clock = |seconds| Some(Clock::new(Duration::from_secs(seconds), Duration::ZERO));
        let request = |moves: &str| {
            let mut request = Request::new(None, moves.split(' ').map(Into::into).collect(), 1);
            (request.clocks, request.budget.clock) = (vec![clock(1), clock(2)], clock(2));
            request
        };
        let reply = driver.choose(link, &request("a")).unwrap();
        assert_eq!((reply.best_move.as_str(), reply.ponder.as_deref()), ("pass", Some("b")));
        for (played, answer) in [("a pass b", "c"), ("a pass e", "d")] {
            driver.ponder(link, &request("a pass b")).unwrap();
            assert_eq!(driver.choose(link, &request(played)).unwrap().best_move, answer);
        }
        driver.new_game(link).unwrap();
        let sent = link.sent.join("; ").replace(" btime 1000 wtime 2000 binc 0 winc 0", "");
        assert_eq!(
            sent.replace("position startpos moves ", ""),
            "uai; setoption name Ponder value true; isready; a; go; a 0000 b; go ponder; \
             ponderhit; a 0000 b; go ponder; stop; a 0000 e; go; uainewgame; isready"
        );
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
