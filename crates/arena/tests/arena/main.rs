//! The arena, through its public API.

mod duels;
mod folders;
mod league;
mod matches;
mod openings;
mod programs;
mod selfplay;
mod toys;

use tilewright::tetress::Position;
use tilewright_arena::{Contest, Duel, Entrant, Error, Match, MatchRecord, Run, Standings};
use tilewright_protocols::client::UgiDriver;

fn entrant(spec: &str) -> Entrant<Position> {
    if spec.starts_with("cmd") {
        Entrant::program::<UgiDriver>(spec).unwrap()
    } else {
        Entrant::built_in(&spec.parse().unwrap(), &mut drop).unwrap()
    }
}

fn tetress(specs: &[&str], run: Run) -> Match<Duel<Position>> {
    Match::new(specs.iter().map(|spec| entrant(spec)), run)
}

/// The standings, and the new games in the order of their numbers.
fn play<C: Contest>(contest: &Match<C>) -> Result<(Standings, Vec<MatchRecord>), Error> {
    let mut records = Vec::new();
    let standings = contest.play(|_, record, _| records.push(record.clone()))?;
    records.sort_by_key(|record| record.number);
    Ok((standings, records))
}

/// Everything in the standings but the times.
fn summary(standings: &Standings) -> String {
    let players = standings.players().iter().map(|player| {
        let results = [player.wins(), player.draws(), player.losses()];
        (results, player.rounds(), player.effort().moves, player.effort().nodes)
    });
    format!("{:?} {:?}", standings.endings(), players.collect::<Vec<_>>())
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}
