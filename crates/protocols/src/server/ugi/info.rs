//! The `info` lines that show a search's progress.

use std::fmt::Display;

use tilewright::search::{Line, Report, Score};

/// One `info` line for each of the report's best lines.
pub(super) fn lines<M: Display>(report: &Report<M>) -> String {
    let Report { depth, nodes, elapsed, .. } = report;
    let time = elapsed.as_millis();
    let rate = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
    let describe = |(rank, line): (usize, &Line<M>)| {
        let rank = if report.lines.len() > 1 { format!(" multipv {rank}") } else { String::new() };
        let score = score(line.score) + bound(report, line.score);
        let moves = line.moves.iter().map(M::to_string).collect::<Vec<_>>().join(" ");
        format!(
            "info depth {depth}{rank} score {score} nodes {nodes} time {time} nps {rate} pv {moves}"
        )
    };
    (1..).zip(&report.lines).map(describe).collect::<Vec<_>>().join("\n")
}

/// `mate` counts the mover's own moves, not plies.
fn score(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("mate {}", plies / 2 + plies % 2),
        None => format!("cp {}", score.value()),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mate_that_may_come_sooner_is_a_bound() {
        let info = |score, winner_only| {
            let mut report = Report::unsearched('a', score);
            (report.proven, report.winner_only) = (true, winner_only);
            lines(&report)
        };
        assert!(info(Score::win_in(5), false).contains("score mate 3 nodes"));
        assert!(info(Score::win_in(5), true).contains("score mate 3 lowerbound nodes"));
        assert!(info(-Score::win_in(6), true).contains("score mate -3 upperbound nodes"));
    }
}
