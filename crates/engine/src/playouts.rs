//! A tree guide for games that have no evaluation.

use crate::search::tree::{Guide, Shares};
use crate::search::{Children, Score};
use crate::seats::rules_from_seats;
use crate::{Game, Seats, SplitMix, TwoPlayer};

/// The tree explores little, so it needs steadier estimates than one random game gives.
const GAMES_PER_ESTIMATE: usize = 4;

/// A random game that lasts longer than this counts as drawn.
const LONGEST_GAME: usize = 2_000;

/// Judges a position by playing a few random games from it. It needs nothing but the rules.
///
/// ```
/// use tilewright::search::{Limits, SearcherBuilder};
/// use tilewright::{Player, PlayoutGuide, tetress::Position};
///
/// let mut bot = SearcherBuilder::new().build_tree(PlayoutGuide::default())?;
/// assert!(bot.choose(&Position::default(), &Limits::new().depth(1)).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlayoutGuide<G: Game> {
    seats: Seats<G>,
    moves: Vec<G::Move>,
}

impl<G: TwoPlayer> Default for PlayoutGuide<G> {
    fn default() -> Self {
        Self::new(Seats::default())
    }
}

impl<G: Game> PlayoutGuide<G> {
    /// A guide for a game with these seats.
    pub fn new(seats: Seats<G>) -> Self {
        Self { seats, moves: Vec::new() }
    }

    fn play_out(&mut self, mut position: G, random: &mut SplitMix) -> Option<Shares> {
        for _ in 0..LONGEST_GAME {
            self.moves.clear();
            position.for_each_move(|mv| self.moves.push(mv));
            let Some(&mv) = self.moves.get(random.below(self.moves.len())) else { break };
            position = position.after(mv);
        }
        (self.seats.result)(&position)
    }
}

impl<G: Game> Guide<G> for PlayoutGuide<G> {
    rules_from_seats!();

    fn estimate(&mut self, position: &G) -> Shares {
        // Seeded by the position, a search is repeatable.
        let mut random = SplitMix::new(position.key());
        let mut mean = Shares::default();
        for _ in 0..GAMES_PER_ESTIMATE {
            let shares = self.play_out(position.clone(), &mut random);
            for (mean, share) in mean.iter_mut().zip(shares.unwrap_or(self.seats.even_shares())) {
                *mean += share / GAMES_PER_ESTIMATE as f32;
            }
        }
        mean
    }

    /// A move that wins at once comes first. The rest are about as likely, in a random order, since
    /// the tree tries them in order.
    fn rank(&mut self, position: &G, children: &mut Children<G::Move>) {
        let (mut random, seat) = (SplitMix::new(position.key()), self.seat(position));
        position.for_each_move(|mv| {
            let wins = self.result(&position.after(mv)).is_some_and(|shares| shares[seat] >= 1.0);
            children
                .push(mv, Score::from_value(if wins { 4_000 } else { random.below(64) as i32 }));
        });
    }
}
