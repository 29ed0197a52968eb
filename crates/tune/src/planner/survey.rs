//! What a game is like, and the settings that follow from that alone.

use serde::{Deserialize, Serialize};
use tilewright_arena::any::AnyContest;
use tilewright_engine::SplitMix;

const GAMES: u64 = 32;

/// A game that goes on longer is measured this far.
const MOST_PLIES: u32 = 2_000;

/// Random openings are long enough to have about this many paths.
const OPENINGS: f64 = 1e6;

/// A fit needs so many games, times the square of the plies that its targets look ahead.
const GAMES_PER_SQUARED_PLY: f64 = 100.0;

/// The averages of some random games.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Survey {
    /// The geometric mean of the number of legal moves.
    pub branching: f64,
    /// The last generation's games take their place for this.
    pub plies: f64,
}

impl Survey {
    pub fn of(start: &dyn AnyContest) -> Self {
        let (mut random, mut moves, mut log_paths) = (SplitMix::new(1), 0_u32, 0.0);
        for number in 0..GAMES {
            let mut game = start.deal(number, &mut random);
            let last = moves + MOST_PLIES;
            while moves < last && !game.is_over() {
                let mut turn = Vec::new();
                for seat in game.movers() {
                    log_paths += (game.count_moves(seat).max(1) as f64).ln();
                    turn.push(game.random_move(seat, &mut random));
                    moves += 1;
                }
                game.play(&turn);
            }
        }
        let moves = f64::from(moves.max(1));
        Self { branching: (log_paths / moves).exp(), plies: moves / GAMES as f64 }
    }

    /// Openings that seldom repeat, and leave most of the game to be played.
    pub fn opening_plies(self) -> u32 {
        (OPENINGS.ln() / self.branching.ln()).min(self.plies / 3.0).round() as u32
    }

    /// A random move cuts the chain from a result back to the earlier positions, so a game has
    /// only about one.
    pub fn random_moves(self) -> f64 {
        in_hundredths(1.0 / self.plies).clamp(0.01, 0.05)
    }

    /// A position's target looks up to a fifth of the game ahead. What pays only later is learned
    /// far sooner so, but it takes many `games` to average out what else happens on the way.
    pub fn lambda(self, games: u64) -> f32 {
        let affordable = (games as f64 / GAMES_PER_SQUARED_PLY).sqrt().max(8.0);
        in_hundredths(1.0 - 1.0 / affordable.min(self.plies / 5.0)).max(0.7) as f32
    }

    /// What alpha-beta needs to see a few plies. Its nodes include the moves that it only ranks.
    pub fn shallow_nodes(self) -> f64 {
        50.0 * self.branching.powf(0.7)
    }
}

fn in_hundredths(share: f64) -> f64 {
    (share * 100.0).round() / 100.0
}
