//! What the players of every game must do.
//!
//! Each game also pins its bench signature. A change to search or evaluation gives the new one in
//! its commit.

#![expect(clippy::missing_panics_doc, reason = "a failed check panics")]

use std::time::Duration;

use tilewright::search::{Clock, GameOver, Limits, Report, Score, StopHandle};
use tilewright::{Game, Player, Players, Roster};

/// The player that `spec` describes.
pub fn player<G: Roster<Home>, Home>(spec: &str) -> Box<dyn Player<G>> {
    G::player(&spec.parse().unwrap(), &mut |warning| panic!("{warning}")).unwrap()
}

/// Stands for a user's own player, and plays the first move that is listed.
pub struct FirstMove;

impl<G: Game> Player<G> for FirstMove {
    fn think(
        &mut self,
        position: &G,
        _: &Limits,
        _: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        Ok(Report::unsearched(*position.move_list().first().ok_or(GameOver)?, Score::DRAW))
    }

    fn new_game(&mut self, _: u64) {}
}

impl FirstMove {
    /// It alone, under the name `First`.
    pub fn players<G: Game>() -> Players<G> {
        Players::new().with("First", |_| Ok(Box::new(Self)))
    }
}

/// What every player of a game must do.
pub fn check_players<G: Roster<Home> + Default, Home>(positions: &[G], nodes: u64) {
    for name in G::players().names().into_iter().chain(["default:threads=2", "default:level=1"]) {
        let mut player =
            player::<G, _>(&format!("{name}{}hash=1", if name.contains(':') { ',' } else { ':' }));
        has_a_move_however_little_it_may_spend(&mut *player, positions);
        assert_eq!(player.choose(&finished(), &Limits::new()), Err(GameOver), "{name}");
        if !name.contains("threads") {
            repeats_itself_after_a_new_game(&mut *player, positions, nodes);
        }
    }
}

fn has_a_move_however_little_it_may_spend<G: Game + Default>(
    player: &mut dyn Player<G>,
    positions: &[G],
) {
    let stopped = StopHandle::new();
    stopped.stop();
    let limits = [
        Limits::new().time(Duration::ZERO),
        Limits::new().clock(Clock::new(Duration::ZERO, Duration::ZERO)),
        Limits::new().nodes(0),
        Limits::new().depth(0).lines(usize::MAX),
        Limits::new().stop(stopped),
    ];
    for position in positions.iter().chain([&G::default()]) {
        for limits in &limits {
            assert!(position.is_legal(player.choose(position, limits).unwrap().best_move));
        }
    }
}

fn repeats_itself_after_a_new_game<G: Game>(
    player: &mut dyn Player<G>,
    positions: &[G],
    nodes: u64,
) {
    let mut run = || -> Vec<_> {
        player.new_game(3);
        let choose = |position| {
            let mut report = player.choose(position, &Limits::new().nodes(nodes).lines(3)).unwrap();
            report.elapsed = Duration::ZERO;
            report
        };
        positions.iter().map(choose).collect()
    };
    let first = run();
    assert!(first.iter().all(|report| report.nodes < nodes + nodes / 8 + 2_000));
    assert!(first.iter().all(|report| report.positions <= report.nodes));
    assert!(first.iter().all(|report| report.lines.is_sorted_by(|a, b| a.score >= b.score)));
    assert_eq!(first, run());
}

/// The end of the game in which each move is the first that is listed.
fn finished<G: Game + Default>() -> G {
    let next = |position: &G| position.move_list().first().map(|&mv| position.after(mv));
    std::iter::successors(Some(G::default()), next).last().unwrap()
}

/// The values that `plain` gives these positions at this depth. They never change.
pub fn plain_values<G: Roster<Home>, Home>(positions: &[G], depth: u32) -> Vec<i32> {
    let mut plain = player::<G, _>("plain");
    let value = |position| {
        plain.new_game(0);
        plain.choose(position, &Limits::new().depth(depth)).unwrap().score.value()
    };
    positions.iter().map(value).collect()
}
