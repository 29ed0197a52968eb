//! `engine`, in conversation. The protocols crate tests each command in scripts.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::{OPENING, WIN_IN_ONE, run_with, tool};

/// Only a hung engine takes this long to answer.
const PATIENCE: Duration = Duration::from_secs(30);

struct Conversation {
    child: Child,
    replies: Receiver<String>,
}

impl Conversation {
    fn start() -> Self {
        let mut child = tool("engine tetress").spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        Self { child, replies }
    }

    /// Sends commands, and reads up to the awaited reply. No `bestmove` may come before it.
    #[track_caller]
    fn ask(&mut self, commands: &str, awaited: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{commands}").unwrap();
        loop {
            let reply = self.replies.recv_timeout(PATIENCE).expect(awaited);
            if reply.contains(awaited) {
                return;
            }
            assert!(!reply.starts_with("bestmove"), "{reply} came before {awaited}");
        }
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_answers_during_a_search_and_stops_when_told() {
    let mut engine = Conversation::start();
    engine.ask("ugi", "ugiok");
    for go in ["go infinite", "go movetime 600000"] {
        engine.ask(&format!("position startpos moves {OPENING}\n{go}"), "info depth");
        engine.ask("isready", "readyok");
        engine.ask("stop", "bestmove");
    }
    engine.ask("go infinite", "info depth");
    engine.ask("quit", "bestmove");
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn an_infinite_search_holds_even_a_proven_move() {
    let mut engine = Conversation::start();
    engine.ask(&format!("position startpos moves {WIN_IN_ONE}\ngo infinite"), "score mate 1 ");
    for _ in 0..20 {
        engine.ask("isready", "readyok");
        engine.ask("query p1turn", "response true");
    }
    engine.ask("stop", "bestmove");
}

#[test]
fn a_search_that_ponders_holds_its_move_for_a_hit_or_a_stop() {
    let mut engine = Conversation::start();
    for word in ["ponderhit", "stop"] {
        let go = "go ponder p1time 1 p2time 1 depth 2";
        engine.ask(&format!("position startpos moves {OPENING}\n{go}"), "info depth 2");
        engine.ask("isready", "readyok");
        engine.ask(word, " ponder ");
    }
}

#[test]
fn the_players_limits_cap_a_piped_search() {
    let script = format!("position startpos moves {OPENING}\ngo movetime 600000\n");
    let run = run_with("engine tetress --protocol ugi --player plain:depth=2", script);
    let last_two: Vec<_> = run.text().lines().rev().take(2).collect();
    assert!(
        last_two[0].starts_with("bestmove ") && last_two[1].starts_with("info depth 2 "),
        "{run:?}"
    );
}
