//! The player `greedy`.

use tilewright_engine::search::{GameOver, Limits, Report, Score};
use tilewright_engine::{Game, Player};

use crate::evaluation::Evaluation;
use crate::terms::plain_weights;
use crate::{Move, Position, Variant};

/// Plays the move after which the hand-set terms are best.
pub(crate) struct Greedy<V: Variant>(Evaluation<V>);

impl<V: Variant> Default for Greedy<V> {
    fn default() -> Self {
        Self(Evaluation::new(&plain_weights()).expect("terms fit every board"))
    }
}

impl<V: Variant> Player<Position<V>> for Greedy<V> {
    fn think(
        &mut self,
        position: &Position<V>,
        _: &Limits,
        progress: &mut dyn FnMut(&Report<Move<V>>),
    ) -> Result<Report<Move<V>>, GameOver> {
        let scored = position.move_list().into_iter().map(|mv| {
            let lead = self.0.lead(&position.after(mv), V::COLOURS.len() - 1);
            (Score::from_value((tilewright_engine::learning::SCORE_PER_LOGIT * lead) as i32), mv)
        });
        let (score, mv) = scored.max().ok_or(GameOver)?;
        let report = Report::unsearched(mv, score);
        progress(&report);
        Ok(report)
    }

    fn new_game(&mut self, _seed: u64) {}
}
