//! The servers, and both ends of a client.

use std::collections::VecDeque;
use std::time::Duration;

use tilewright::{Game, PlayerSpec, blokus, tetris2};
use tilewright_protocols::client::{Driver, Fault, Link, Reply, Request, UgiDriver};
use tilewright_protocols::{BotzoneServer, CodinGameServer, GtpServer, UgiServer};

use crate::nim::{ENDING, Nim, WINNER};

const TURN: Duration = Duration::from_millis(100);

#[test]
fn ugi_serves_an_outsiders_game() {
    let server = UgiServer::<Nim>::new(PlayerSpec::named("default"), &mut drop).unwrap();
    let (commands, mut replies) = (format!("ugi\nposition fen {ENDING}\ngo depth 1\n"), Vec::new());
    server.move_time(TURN).serve(commands.as_bytes(), &mut replies).unwrap();
    let replies = String::from_utf8(replies).unwrap();
    assert!(replies.contains("ugiok\n"), "{replies}");
    assert!(replies.ends_with(&format!("bestmove {WINNER}\n")), "{replies}");
}

#[test]
fn gtp_serves_blokus() {
    let (start, mut replies) = (blokus::Position::<blokus::Duo>::default(), Vec::new());
    let server = GtpServer::new(start, PlayerSpec::named("random"), &mut drop).unwrap();
    server.move_time(TURN).serve("play b e10\nfinal_score\n".as_bytes(), &mut replies).unwrap();
    assert_eq!(replies, b"= \n\n= B+1\n\n");
}

#[test]
fn botzone_serves_tetris2() {
    let server = BotzoneServer::new(PlayerSpec::named("random"));
    let (server, mut response) = (server.turn_time(TURN).rules(tetris2::Rules::Combo), Vec::new());
    server.serve("1\n4 0\n".as_bytes(), &mut response, &mut drop).unwrap();
    assert_eq!(String::from_utf8(response).unwrap().split(' ').count(), 4);
}

#[test]
fn codingame_serves_a_closure() {
    let (board, mut output) = (format!("{}\n", ["3"; 15].join(" ")).repeat(15), Vec::new());
    let server = CodinGameServer::new().first_turn(TURN);
    server.serve(board.as_bytes(), &mut output, |board, _time| board.move_list().pop()).unwrap();
    assert_eq!(output, b"0 0\n");
}

/// A program that has its answers ready.
#[derive(Default)]
struct Script {
    heard: Vec<String>,
    answers: VecDeque<&'static str>,
}

impl Link for Script {
    fn send(&mut self, line: &str) -> Result<(), Fault> {
        self.heard.push(line.to_owned());
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Fault> {
        self.answers.pop_front().map(str::to_owned).ok_or(Fault::Closed)
    }

    fn close_input(&mut self) {}

    fn restart(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}

/// A protocol of one line each way: the moves so far, and then the next.
#[derive(Default)]
pub struct OneLine;

impl Driver for OneLine {
    fn greet(&mut self, _: &mut dyn Link, _options: &[(&str, String)]) -> Result<(), Fault> {
        Ok(())
    }

    fn new_game(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.restart()
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        link.send(&request.moves.join(" "))?;
        let mut reply = Reply::default();
        reply.best_move = link.receive()?;
        Ok(reply)
    }

    fn quit(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.close_input();
        Ok(())
    }
}

#[test]
fn drivers_talk_over_any_link() {
    let mut request = Request::default();
    (request.moves, request.budget.depth) = (vec!["01".to_owned()], Some(2));
    let drivers: [(Box<dyn Driver>, _); 2] =
        [(Box::new(OneLine), "32"), (Box::new(UgiDriver::default()), "bestmove 32")];
    for (mut driver, answer) in drivers {
        let mut link = Script { answers: [answer].into(), ..Script::default() };
        assert_eq!(driver.choose(&mut link, &request).unwrap().best_move, "32");
        assert!(link.heard[0].ends_with("01") && !driver.counts_cpu_time());
        assert_eq!(driver.choose(&mut link, &request), Err(Fault::Closed));
    }
}
