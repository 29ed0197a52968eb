//! What the game adds to the command line.

use tilewright_catalogue::{Flag, FlagFor, Registration};

use crate::Tetris2Contest;

pub(super) fn with_usage(game: Registration<Tetris2Contest>) -> Registration<Tetris2Contest> {
    let first_piece = "the piece that both players begin with, 0 to 6 or one of LJSZTIO";
    let pieces = "the pieces that Red places in turn, like 4,2,5 or TSI";
    let keep_running = "ask not to be restarted between turns";
    game.flag(Flag::new(FlagFor::Deal, "first-piece", "PIECE", first_piece))
        .flag(Flag::new(FlagFor::Perft, "pieces", "PIECES", pieces))
        .flag(Flag::switch(FlagFor::Protocol("botzone"), "keep-running", keep_running))
        .engine_example(r"1\n4 0\n")
        .example("analyse", "--first-piece J --moves 3,2,1,2:1,2,1,2 --side blue")
        .example("perft", "3 --pieces TSI")
        .example("replay", "games.jsonl --rules no-combo --json")
        .example("match", "default cmd:./bot --games 28 --opening-plies 0 --time 850ms")
}
