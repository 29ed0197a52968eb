//! A UGI engine for Tetress that misbehaves on request, for testing the arena.
//!
//! `mock_engine VICE` plays the first legal move, but for the vice: see `go`. With
//! `one-line` it speaks no UGI, and answers each line of moves with a move.

use std::error::Error;
use std::time::Duration;
use std::{env, io, process, thread};

use tilewright::Game;
use tilewright::tetress::Position;

fn main() -> Result<(), Box<dyn Error>> {
    let vice = env::args().nth(1).unwrap_or_default();
    let mut position = Position::default();
    let mut games = 0;
    if vice == "deaf" {
        // Says all that a game needs, without ever reading.
        println!("ugiok\nreadyok\nreadyok");
        thread::sleep(Duration::from_secs(600));
    }
    for line in io::stdin().lines() {
        let line = line?;
        if vice == "one-line" {
            println!("{}", read_position(&format!("startpos moves {line}"))?.move_list()[0]);
            continue;
        }
        match line.split_once(' ').unwrap_or((&line, "")) {
            ("ugi", _) if vice == "broken" => return Err("no licence".into()),
            ("ugi", _) => println!("id name mock\nugiok"),
            ("isready", _) => println!("readyok"),
            ("uginewgame", _) => games += 1,
            ("position", text) => position = read_position(text)?,
            ("go", _) => go(&position, &vice, games),
            ("quit", _) => break,
            _ => {}
        }
    }
    Ok(())
}

fn read_position(text: &str) -> Result<Position, Box<dyn Error>> {
    let (start, moves) = text.split_once(" moves ").unwrap_or((text, ""));
    let mut position = start.strip_prefix("fen ").map_or(Ok(Position::default()), str::parse)?;
    for word in moves.split_whitespace() {
        position.try_play(word.parse()?)?;
    }
    Ok(position)
}

fn go(position: &Position, vice: &str, games: u32) {
    match vice {
        "crash-in-second-game" if games == 2 => {
            eprintln!("out of cheese");
            process::exit(7);
        }
        "hang" => thread::sleep(Duration::from_secs(600)),
        "flood" => loop {
            println!("info string more");
        },
        "endless-line" => loop {
            print!("more");
        },
        "noisy" => eprintln!("{}", "x".repeat(1 << 20)),
        "nonsense" => return println!("bestmove e2e4"),
        "illegal" => {
            let moves = tilewright::tetress::Move::all();
            if let Some(illegal) = moves.into_iter().find(|&mv| !position.is_legal(mv)) {
                return println!("bestmove {illegal}");
            }
        }
        _ => {}
    }
    println!("info depth 2 score cp 5 nodes 30\nbestmove {}", position.move_list()[0]);
}
