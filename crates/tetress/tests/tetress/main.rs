//! The rules and notation of Tetress.

mod allocation;
mod boards;
mod kernels;
mod logs;
mod moves;
mod oracle;
mod parsers;
mod reference;
mod rules;
mod symmetry;

use tilewright_tetress::Position;

/// A game in which Red's second piece fills row 6, and so takes all of Blue's tokens.
const SHORTEST_GAME: [&str; 3] = ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10"];

const MIDDLE_GAME: &str = ".....r.b.../...rrr.bb../...rrr...../....rr...../...rrr...../....rr...../\
                           ......bbb../.....rbbb../.....rbbb../bb...rrbbbb/b....rrb... r 10";

fn after(moves: &[&str]) -> Position {
    let mut position = Position::default();
    for word in moves {
        position.play(word.parse().unwrap());
    }
    position
}
