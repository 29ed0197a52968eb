//! What the game adds to the command line.

use tilewright_catalogue::{Flag, FlagFor, Registration};
use tilewright_engine::Duel;

use crate::Position;

pub(super) fn with_usage(game: Registration<Duel<Position>>) -> Registration<Duel<Position>> {
    let sprt =
        "mobility:weights=my.toml mobility --games 20000 --nodes 20000 --sprt 0,10 --out my-test";
    game.flag(Flag::new(FlagFor::BareBoard, "to-move", "SIDE", "who moves on a bare board"))
        .flag(Flag::new(FlagFor::BareBoard, "actions", "N", "how many actions led to a bare board"))
        .help("tune", "For tetress, that takes up to five minutes on two cores.")
        .example("analyse", r#"--moves "6-3,7-2,7-3,7-4 2-7,2-8,3-7,3-8" --time 5s"#)
        .example("analyse", "board.csv --to-move blue --actions 41 --lines 3")
        .example("analyse", "game.log --ply 20 --depth 4 --json")
        .example("perft", "3")
        .example("perft", "2 --moves 6-3,7-2,7-3,7-4 --divide")
        .example("perft", "--against ./my-perft")
        .example("bench", "--json")
        .example("engine", "--player mobility:weights=my.toml,threads=2")
        .engine_example(r"position startpos\ngo depth 3\n")
        .example("replay", "game.log")
        .example("replay", "my-match --record 3 --html game.html")
        .example("review", "game.log")
        .example("review", "game.log --time 1s --html review.html")
        .example("match", "mobility plain --games 400 --time 20ms")
        .example("match", sprt)
        .example("match", "default 'cmd[time=1s]:python3 bot.py' --games 100")
        .example("selfplay", "--games 10000 --nodes 2000 --random-moves 0.05 --out my-games")
        .example("tune", "")
        .example("tune", "my-games --start mobility --out refit")
        .example("tune", "--spsa 500 --start tuning/weights.toml --time 2ms --out search")
        .example("book", "--time 2s --lines 6 --out tetress.book")
        .example("book", "--from my-match --plies 6 --out tetress.book")
        .example("play", "")
}
