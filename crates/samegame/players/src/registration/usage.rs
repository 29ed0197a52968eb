//! What the game adds to the command line.

use tilewright_catalogue::Registration;

use crate::SameGameContest;

pub(super) fn with_usage(game: Registration<SameGameContest>) -> Registration<SameGameContest> {
    game.help("solve", "A random board of samegame has 15×15 tiles in five colours.")
        .help("engine", "Over codingame, --time is for the first turn, and is 20s by default.")
        .example("solve", "board.txt --time 20s")
        .example("solve", r#"board.txt --moves "3,0 7,2" --json"#)
        .example("solve", "--random 20 --seed 5 --threads 1")
        .example("replay", "solution.json --board board.txt")
        .example("play", "board.txt --port 8000")
}
