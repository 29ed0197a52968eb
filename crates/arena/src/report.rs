//! A match's results, as text and as JSON.

mod league;

use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};
use tilewright_engine::phrases::{counted, grouped};

use self::league::League;
use crate::stats::{Counts, Estimate, Sprt, Verdict};
use crate::{Standing, Standings};

/// The columns of the table of players. One that would be empty is left out.
const HEADINGS: [&str; 15] = [
    "#",
    "Player",
    "Group",
    "Elo",
    "Games",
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
];

impl fmt::Display for Standings {
    /// The report that `tilewright match` prints, in several lines.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text(self, self.sprt()))
    }
}

impl fmt::Display for Standing {
    /// As in `mine: +60 =2 -38, Elo +78 ± 69 over those that it met`. Among more than two players,
    /// that is not its rating.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), results(self))?;
        self.rounds().elo().map_or(Ok(()), |elo| write!(f, ", Elo {elo:.0} over those that it met"))
    }
}

/// The results so far, in a few words: the first player's score, or among several the best ratings.
pub fn running_score(standings: &Standings) -> String {
    let [first, _] = standings.players() else { return league::leaders(standings) };
    // With more seats, most games are not first places even for an equal.
    let score = if standings.seats() > 2 { percent(first.score()) } else { results(first) };
    let mut parts = vec![format!("{}: {score}", league::short_name(first))];
    parts.extend(first.rounds().elo().map(|elo| format!("Elo {elo:.0}")));
    parts.extend(standings.sprt().map(|sprt| format!("LLR {:.2}", sprt.llr(first.rounds()))));
    parts.join("  ")
}

/// The whole report, for people.
pub fn text(standings: &Standings, sprt: Option<Sprt>) -> String {
    let (games, league) = (counted(standings.games() as usize, "game"), League::of(standings));
    let mut lines = match standings.players() {
        [first, second] => vec![
            format!("{} against {}: {games} of {}", first.name(), second.name(), standings.game()),
            score_text(first, standings),
            counts_text(first.rounds(), sprt),
        ],
        _ => vec![format!("{}: {games} of {}", standings.kind, standings.game())],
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
        lines.extend(player_table(standings, &league));
        lines.extend(league.crosstable_text());
    }
    lines.extend(league.warnings().iter().map(|warning| format!("\nWarning: {warning}.")));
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
    let league = League::of(standings);
    let players = standings.players().iter().enumerate().map(|(place, player)| {
        let (effort, rating) = (player.effort(), league.rating(place));
        let (elo, elo_error) = (rating.map(|it| it.value), rating.and_then(|it| it.margin));
        json!({
            "name": player.name(),
            "elo": elo,
            "elo_error": elo_error,
            "group": league.group(place),
            "games": player.games(),
            "score": player.score(),
            "wins": player.wins(),
            "draws": player.draws(),
            "losses": player.losses(),
            "forfeits": player.forfeits(),
            "rating": elo.unwrap_or_default(),
            "rating_error": elo_error,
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
    object["warnings"] = league.warnings().into();
    object["summary"] = running_score(standings).into();
    object["wins"] = first.wins().into();
    object["draws"] = first.draws().into();
    object["losses"] = first.losses().into();
    object["score"] = first.score().into();
    object["margin"] = first.mean_margin().map(|mean| mean.value).into();
    object["margin_error"] = first.mean_margin().and_then(|mean| mean.margin).into();
    object["endings"] = json!(standings.endings());
    object["overhead"] = standings.overhead().into();
    object["players"] = players.collect();
    object["crosstable"] = league.crosstable_json();
    if standings.players().len() > 2 {
        for key in ["elo", "elo_error"] {
            object[key] = object["players"][0][key].clone();
        }
    }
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

/// A line for each player. More than two are rated, and the best comes first.
fn player_table(standings: &Standings, league: &League) -> Vec<String> {
    let (is_league, has_points) = (standings.players().len() > 2, has_points(standings));
    let cells = |(rank, &place): (usize, &usize)| {
        let player = &standings.players()[place];
        let effort = player.effort();
        let time = |time: Option<Duration>| time.map(|time| format!("{time:.2?}"));
        [
            is_league.then(|| rank.to_string()),
            Some(player.name().to_owned()),
            league.has_groups().then(|| league.group(place).to_string()),
            league.rating(place).filter(|_| is_league).map(|rating| format!("{rating:.0}")),
            is_league.then(|| grouped(player.games())),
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
        ]
    };
    let rows: Vec<_> = (1..).zip(&league.order).map(cells).collect();
    let column = |(index, heading): (usize, &str)| {
        let cells = rows.iter().map(|row| row[index].as_deref().unwrap_or("-"));
        let has_cells = rows.iter().any(|row| row[index].is_some());
        has_cells.then(|| [heading].into_iter().chain(cells).map(str::to_owned).collect())
    };
    aligned(&HEADINGS.into_iter().enumerate().filter_map(column).collect::<Vec<_>>())
}

/// The lines of a table, from columns that begin with their headings.
fn aligned(columns: &[Vec<String>]) -> Vec<String> {
    let mut lines = vec![Vec::new(); columns[0].len()];
    for column in columns {
        let width = column.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(column) {
            let is_name = column[0] == "Player";
            line.push(if is_name { format!("{cell:<width$}") } else { format!("{cell:>width$}") });
        }
    }
    lines.iter().map(|cells| cells.join("  ").trim_end().to_owned()).collect()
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
