//! What Blokus Duo adds to the command line.

use tilewright_catalogue::{Flag, FlagFor, Registration};

use crate::{BlokusContest, Duo};

pub(super) fn with_usage(
    game: Registration<BlokusContest<Duo>>,
) -> Registration<BlokusContest<Duo>> {
    let hacker = FlagFor::Protocol("blokus-hacker");
    game.flag(Flag::new(hacker, "seat", "N", "play as player 1 or 2 [default: 1]"))
        .flag(Flag::new(hacker, "folder", "DIR", "where the referee keeps its files [default: .]"))
        .engine_example(r"genmove b\nshowboard\n")
        .example("engine", "--protocol blokus-hacker --seat 2 --folder Blokus2")
        .example("analyse", "game.blksgf --ply 10")
        .example("solve", "endings.txt --time 10s --json")
        .example("replay", "game.blksgf --boards")
        .example("review", "my-match --nodes 5000")
        .example("match", "default 'cmd:pentobi-gtp -l 6 --nobook -q' --games 100 --time 1s")
        .example("play", "saved.jsonl --player default:level=7")
}
