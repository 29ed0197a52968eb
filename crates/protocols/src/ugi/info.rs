//! The `info` lines that show a search's progress, and its answer.

use tilewright_engine::search::{Line, Report, Score};
use tilewright_engine::{Notation, TwoPlayer};

use crate::dialect::Wording;

/// One `info` line for each of the report's best lines.
pub(super) fn lines<G: Notation + TwoPlayer>(
    root: &G,
    report: &Report<G::Move>,
    wording: &Wording,
) -> String {
    let Report { depth, nodes, positions, elapsed, .. } = report;
    let time = elapsed.as_millis();
    let rate = |count: u64| u128::from(count) * 1_000_000 / elapsed.as_micros().max(1);
    let (nps, pps) = (rate(*nodes), rate(*positions));
    let effort = format!("nodes {nodes} time {time} nps {nps} positions {positions} pps {pps}");
    let describe = |(rank, line): (usize, &Line<G::Move>)| {
        let rank = if report.lines.len() > 1 { format!(" multipv {rank}") } else { String::new() };
        let score = score(root, line) + bound(report, line.score);
        let moves = line
            .moves
            .iter()
            .map(|mv| wording.spoken(&mv.to_string()).to_owned())
            .collect::<Vec<_>>()
            .join(" ");
        format!("info depth {depth}{rank} score {score} {effort} pv {moves}")
    };
    (1..).zip(&report.lines).map(describe).collect::<Vec<_>>().join("\n")
}

/// The answer to `go`. A move that keeps the turn has no reply to name.
pub(super) fn best_move<G: Notation + TwoPlayer>(
    root: &G,
    best: G::Move,
    reply: Option<G::Move>,
    wording: &Wording,
) -> String {
    let answer = format!("bestmove {}", wording.spoken(&best.to_string()));
    match reply.filter(|_| root.after(best).side_to_move() != root.side_to_move()) {
        Some(reply) => format!("{answer} ponder {}", wording.spoken(&reply.to_string())),
        None => answer,
    }
}

/// `mate` counts the mover's own moves, not plies. Past the end of the line, the sides are taken to
/// alternate.
fn score<G: TwoPlayer>(root: &G, line: &Line<G::Move>) -> String {
    let Some(plies) = line.score.plies_to_end() else {
        return format!("cp {}", line.score.value());
    };
    let (mut position, mut own_moves, mut left) = (root.clone(), 0, plies.abs());
    let is_own_turn = |position: &G| i32::from(position.side_to_move() == root.side_to_move());
    for &mv in line.moves.iter().take(left as usize) {
        (own_moves, left) = (own_moves + is_own_turn(&position), left - 1);
        position = position.after(mv);
    }
    own_moves += left / 2 + left % 2 * is_own_turn(&position);
    format!("mate {}", plies.signum() * own_moves)
}

/// Where only the winner is certain, a mate may come sooner: a win's score is then a lower bound,
/// and a loss's an upper one.
fn bound<M>(report: &Report<M>, score: Score) -> &'static str {
    match score {
        _ if !report.winner_only => "",
        score if score.is_win() => " lowerbound",
        score if score.is_loss() => " upperbound",
        _ => "",
    }
}
