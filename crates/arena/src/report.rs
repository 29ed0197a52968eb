//! A match's results, as text and as JSON.

use std::time::Duration;
use std::{fmt, iter};

use serde_json::{Value, json};
use tilewright_engine::phrases::{counted, grouped};

use crate::stats::{Counts, Estimate, Sprt, Verdict};
use crate::{Standing, Standings};

/// The columns of the table of players. One that would be empty is left out.
const HEADINGS: [&str; 12] = [
    "Player",
    "Score",
    "Points",
    "Time/move",
    "Longest",
    "CPU/move",
    "Most CPU",
    "Depth",
    "Nodes/move",
    "Positions/move",
    "Forfeits",
    "Elo",
];

impl fmt::Display for Standings {
    /// The report that `tilewright match` prints, in several lines.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text(self, self.sprt()))
    }
}

impl fmt::Display for Standing {
    /// As in `mine: +60 =2 -38, Elo +78 ± 69`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), results(self))?;
        self.rounds().elo().map_or(Ok(()), |elo| write!(f, ", Elo {elo:.0}"))
    }
}

/// The first player's score so far, in a few words.
pub fn running_score(standings: &Standings) -> String {
    let first = &standings.players()[0];
    let mut parts = vec![results(first)];
    parts.extend(first.rounds().elo().map(|elo| format!("Elo {elo:.0}")));
    parts.extend(standings.sprt().map(|sprt| format!("LLR {:.2}", sprt.llr(first.rounds()))));
    parts.join("  ")
}

/// The whole report, for people.
pub fn text(standings: &Standings, sprt: Option<Sprt>) -> String {
    let games = counted(standings.games() as usize, "game");
    let mut lines = match standings.players() {
        [first, second] => vec![
            format!("{} against {}: {games} of {}", first.name(), second.name(), standings.game()),
            score_text(first, standings),
            counts_text(first.rounds(), sprt),
        ],
        _ => vec![format!("Round robin: {games} of {}", standings.game())],
    };
    if let [first, _] = standings.players()
        && let Some(margin) = first.mean_margin().filter(|_| has_points(standings))
    {
        lines.push(row("Margin", &format!("{margin} points a game (95%)")));
    }
    if standings.games() > 0 {
        let endings = standings.endings().iter().map(|(name, count)| format!("{name} {count}"));
        let overhead = percent(Some(standings.overhead()));
        lines.push(row("Endings", &endings.collect::<Vec<_>>().join(", ")));
        lines.push(row("Arena", &format!("{overhead} of the games' time")));
        lines.push(String::new());
        lines.extend(player_table(standings));
    }
    lines.extend(standings.warnings().iter().map(|warning| format!("\nWarning: {warning}.")));
    lines.join("\n")
}

/// The statistics of bare counts, for people.
pub fn counts_text(counts: &Counts, sprt: Option<Sprt>) -> String {
    let label = ["Games", "Pairs"].get(counts.games_per_sample() - 1).unwrap_or(&"Rounds");
    let numbers: Vec<String> = counts.as_slice().iter().map(u64::to_string).collect();
    let mut lines = vec![row(label, &format!("{} (worst to best)", numbers.join(", ")))];
    lines.extend(counts.elo().map(|elo| row("Elo", &elo_text(elo, counts))));
    if let Some((elo, superiority)) = counts.normalised_elo().zip(counts.superiority()) {
        lines.push(row("nElo", &elo.to_string()));
        lines.push(row("LOS", &format!("{:.2}%", 100.0 * superiority)));
    }
    if let Some(sprt) = sprt {
        let (llr, limit, [elo0, elo1]) = (sprt.llr(counts), sprt.threshold(), sprt.bounds());
        let verdict = match sprt.verdict(counts) {
            Some(Verdict::H1) => "H1 accepted, a pass",
            Some(Verdict::H0) => "H0 accepted, a fail",
            None => "undecided",
        };
        let test = format!("{} Elo {elo0} against {elo1}", sprt.model());
        lines.push(row("SPRT", &format!("LLR {llr:.2} of ±{limit:.2}, {test}: {verdict}")));
    }
    lines.join("\n")
}

/// The whole report, for programs. The top level is about the first player.
pub fn json(standings: &Standings, sprt: Option<Sprt>) -> Value {
    let first = &standings.players()[0];
    let players = standings.players().iter().zip(standings.ratings()).map(|(player, rating)| {
        let effort = player.effort();
        json!({
            "name": player.name(),
            "wins": player.wins(),
            "draws": player.draws(),
            "losses": player.losses(),
            "forfeits": player.forfeits(),
            "rating": rating.value,
            "rating_error": rating.margin,
            "seconds_per_move": effort.mean_time().as_secs_f64(),
            "longest_seconds": effort.longest_time().as_secs_f64(),
            "cpu_seconds_per_move": effort.mean_cpu_time().map(|time| time.as_secs_f64()),
            "longest_cpu_seconds": effort.longest_cpu_time().map(|time| time.as_secs_f64()),
            "mean_points": player.mean_points(),
            "margin": player.mean_margin().map(|mean| mean.value),
            "margin_error": player.mean_margin().and_then(|mean| mean.margin),
            "depth": effort.mean_depth(),
            "nodes_per_move": effort.mean_nodes(),
            "positions_per_move": effort.mean_positions(),
        })
    });
    let mut object = counts_json(first.rounds(), sprt);
    object["game"] = standings.game().into();
    object["games"] = standings.games().into();
    object["distinct_games"] = standings.distinct_games().into();
    object["warnings"] = standings.warnings().into();
    object["wins"] = first.wins().into();
    object["draws"] = first.draws().into();
    object["losses"] = first.losses().into();
    object["score"] = first.score().into();
    object["margin"] = first.mean_margin().map(|mean| mean.value).into();
    object["margin_error"] = first.mean_margin().and_then(|mean| mean.margin).into();
    object["endings"] = json!(standings.endings());
    object["overhead"] = standings.overhead().into();
    object["players"] = players.collect();
    object
}

/// The statistics of bare counts, for programs. What can't be estimated is null.
pub fn counts_json(counts: &Counts, sprt: Option<Sprt>) -> Value {
    let (elo, normalised) = (counts.elo(), counts.normalised_elo());
    let test = |sprt: Sprt| {
        json!({
            "bounds": sprt.bounds(),
            "model": sprt.model().to_string(),
            "threshold": sprt.threshold(),
            "verdict": sprt.verdict(counts).map(|verdict| format!("{verdict:?}")),
        })
    };
    json!({
        "games": counts.samples() * counts.games_per_sample() as u64,
        "counts": counts.as_slice(),
        "score": counts.score(),
        "elo": elo.map(|elo| elo.value),
        "elo_error": elo.and_then(|elo| elo.margin),
        "normalised_elo": normalised.map(|elo| elo.value),
        "normalised_elo_error": normalised.and_then(|elo| elo.margin),
        "los": counts.superiority(),
        "llr": sprt.map(|sprt| sprt.llr(counts)),
        "sprt": sprt.map(test),
    })
}

/// With more than two seats, a win is a first place and the score is for the upper half.
fn score_text(player: &Standing, standings: &Standings) -> String {
    let score = percent(player.score());
    if standings.seats() <= 2 {
        return row("Score", &format!("{score} ({})", results(player)));
    }
    let (alone, shared, games) = (player.wins(), player.draws(), standings.games());
    let share = percent((games > 0).then(|| alone as f64 / games as f64));
    let first = row("First", &format!("{share} ({alone} of {games}, and {shared} shared)"));
    format!("{first}\n{}", row("Score", &format!("{score} (games ahead of most other seats)")))
}

fn elo_text(elo: Estimate, counts: &Counts) -> String {
    match (elo.margin, counts.score()) {
        (Some(_), _) => format!("{elo} (95%)"),
        (None, Some(1.0)) => format!("{:+.0} or more (every game won)", elo.value),
        (None, Some(0.0)) => format!("{:+.0} or less (every game lost)", elo.value),
        (None, _) => format!("{:+.2} (no error bar: all results are alike)", elo.value),
    }
}

/// A line for each player. A round robin's are rated, and the best comes first.
fn player_table(standings: &Standings) -> Vec<String> {
    let mut players: Vec<_> = standings.players().iter().zip(standings.ratings()).collect();
    let is_round_robin = players.len() > 2;
    if is_round_robin {
        players.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
    }
    let has_points = has_points(standings);
    let cells = |(player, rating): (&Standing, Estimate)| {
        let effort = player.effort();
        let time = |time: Option<Duration>| time.map(|time| format!("{time:.2?}"));
        [
            Some(player.name().to_owned()),
            Some(percent(player.score())),
            player.mean_points().filter(|_| has_points).map(|points| format!("{points:.1}")),
            time(Some(effort.mean_time())),
            time(Some(effort.longest_time())),
            time(effort.mean_cpu_time()),
            time(effort.longest_cpu_time()),
            Some(format!("{:.1}", effort.mean_depth())),
            Some(grouped(effort.mean_nodes().round() as u64)),
            effort.mean_positions().map(|positions| grouped(positions.round() as u64)),
            Some(player.forfeits().to_string()),
            is_round_robin.then(|| format!("{rating:.0}")),
        ]
    };
    let rows: Vec<_> = players.into_iter().map(cells).collect();
    let mut lines = vec![String::new(); rows.len() + 1];
    for (column, heading) in HEADINGS.into_iter().enumerate() {
        let cells = || rows.iter().map(|row| row[column].as_deref());
        if cells().all(|cell| cell.is_none()) {
            continue;
        }
        let texts = || iter::once(heading).chain(cells().map(|cell| cell.unwrap_or("-")));
        let width = texts().map(|text| text.chars().count()).max().unwrap_or(0);
        for (line, text) in lines.iter_mut().zip(texts()) {
            let cell =
                if column == 0 { format!("{text:<width$}") } else { format!("  {text:>width$}") };
            line.push_str(&cell);
        }
    }
    lines
}

/// Where seats score 1, ½ or 0, points and margins say no more than the score does.
fn has_points(standings: &Standings) -> bool {
    let mut means = standings.players().iter().filter_map(Standing::mean_points);
    let is_wide =
        |player: &Standing| player.mean_margin().is_some_and(|mean| mean.value.abs() > 1.0);
    means.any(|mean| !(0.0..=1.0).contains(&mean)) || standings.players().iter().any(is_wide)
}

fn row(label: &str, value: &str) -> String {
    format!("{label:<9}{value}")
}

fn results(player: &Standing) -> String {
    format!("+{} ={} -{}", player.wins(), player.draws(), player.losses())
}

fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "none".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}
