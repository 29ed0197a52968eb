//! Each player's errors over many games.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Phase, Review, Verdict};

/// One player's errors in one phase.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistakes {
    /// The player's name.
    pub player: String,
    /// The phase.
    pub phase: Phase,
    /// How many moves the player made in it.
    pub moves: usize,
    /// How many of them were inaccuracies.
    pub inaccuracies: usize,
    /// How many were mistakes.
    pub mistakes: usize,
    /// How many were blunders.
    pub blunders: usize,
    /// The winning chances that a move gave up, on average.
    pub mean_loss: f64,
}

impl Mistakes {
    /// Sums up these games, by player and then by phase. Book moves are nobody's, and are left out.
    pub fn by_phase(reviews: &[Review]) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for review in reviews {
            for mv in review.moves.iter().filter(|mv| mv.phase != Phase::Book) {
                groups.entry((&review.players[mv.seat], mv.phase)).or_default().push(mv);
            }
        }
        let rows = groups.into_iter().map(|((player, phase), moves)| {
            let count = |verdict| moves.iter().filter(|mv| mv.verdict() == verdict).count();
            Self {
                player: player.clone(),
                phase,
                moves: moves.len(),
                inaccuracies: count(Verdict::Inaccuracy),
                mistakes: count(Verdict::Mistake),
                blunders: count(Verdict::Blunder),
                mean_loss: moves.iter().map(|mv| mv.loss()).sum::<f64>() / moves.len() as f64,
            }
        });
        rows.collect()
    }

    /// The object that `review --summary --json` prints.
    pub fn to_json(&self) -> Value {
        json!({
            "player": self.player,
            "phase": self.phase.to_string(),
            "moves": self.moves,
            "inaccuracies": self.inaccuracies,
            "mistakes": self.mistakes,
            "blunders": self.blunders,
            "mean_loss": self.mean_loss,
        })
    }
}
