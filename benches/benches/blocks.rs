//! Whether the selective search finds the forced blocks that a full-width search finds.

use std::time::Duration;

use tilewright::search::{Limits, Score};
use tilewright::tetress::Position;
use tilewright::{Game, Player, SplitMix};
use tilewright_benches::{is_benchmarking, player};

const EACH: usize = 50;
const LIMIT: Duration = Duration::from_millis(100);

/// The full-width value, with nothing remembered.
fn truth(plain: &mut dyn Player<Position>, position: &Position, depth: u32) -> Score {
    plain.new_game(0);
    let report = plain.choose(position, &Limits::new().depth(depth));
    report.map_or(-Score::win_in(0), |report| report.score)
}

/// A game of shallow searches from a random opening, which leaves many blocks to be found.
fn weak_game(plain: &mut dyn Player<Position>, random: &mut SplitMix) -> Vec<Position> {
    let mut game = vec![Position::default()];
    plain.new_game(0);
    while let Ok(report) = plain.choose(&game[game.len() - 1], &Limits::new().depth(2)) {
        let (position, moves) = (game[game.len() - 1], game[game.len() - 1].move_list());
        let mv = if game.len() <= 4 { moves[random.below(moves.len())] } else { report.best_move };
        game.push(position.after(mv));
    }
    game
}

/// The first position near the end of each of many games that is won in exactly `plies`.
fn forced_blocks(plain: &mut dyn Player<Position>, plies: u8) -> Vec<Position> {
    let mut random = SplitMix::new(plies.into());
    let mut found = Vec::new();
    while found.len() < EACH {
        let game = weak_game(plain, &mut random);
        let mut last = game[game.len().saturating_sub(8)..].iter().filter(|p| p.actions() < 140);
        found.extend(last.find(|p| truth(plain, p, plies.into()) == Score::win_in(plies)));
    }
    found
}

fn main() {
    if !is_benchmarking() {
        return;
    }
    let (mut plain, mut default) = (player("plain:hash=4"), player("default"));
    for plies in [3, 5] {
        let (mut found, mut false_claims, mut slowest) = (0, 0, Duration::ZERO);
        for position in forced_blocks(&mut *plain, plies) {
            default.new_game(0);
            let report = default.choose(&position, &Limits::new().time(LIMIT)).unwrap();
            slowest = slowest.max(report.elapsed);
            if report.proven {
                // The move that it chose must win, and at least as soon as it says.
                let claimed = report.score.plies_to_end().unwrap_or(0).max(1) as u32;
                let reply = truth(&mut *plain, &position.after(report.best_move), claimed - 1);
                let holds = report.score.is_win() && reply.for_parent() >= report.score;
                *(if holds { &mut found } else { &mut false_claims }) += 1;
            }
        }
        println!(
            "blocks in {plies} actions: {found} of {EACH} proven, {false_claims} false claims, \
             slowest {slowest:.1?}"
        );
    }
}
