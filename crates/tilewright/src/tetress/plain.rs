//! The fixed reference evaluation.

use super::{Lookahead, Move, Position, Tally, batch, pace};
use crate::Weights;
use crate::search::{Children, Evaluator, Score};

/// The evaluation of the player `plain`: the difference in mobility plus twice the token lead.
///
/// Strength is measured against it, so it never changes.
#[derive(Clone, Debug, Default)]
pub struct PlainEvaluator(Box<Lookahead>);

impl PlainEvaluator {
    /// The same evaluation as weights of [`MobilityTerms`](super::MobilityTerms), to tune from.
    pub fn weights() -> Weights {
        Weights::new([("mobility", 1.0), ("lead", 2.0)])
    }
}

#[inline]
fn value(Tally { mobility, lead }: Tally) -> i16 {
    mobility.mover as i16 - mobility.opponent as i16 + 2 * lead
}

impl Evaluator<Position> for PlainEvaluator {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> Score {
        Score::from_value(value(batch::tally(position)).into())
    }

    #[inline]
    fn score(&mut self, position: &Position) -> Score {
        let tally = batch::tally(position);
        batch::final_score(position.actions(), tally)
            .unwrap_or(Score::from_value(value(tally).into()))
    }

    fn score_children(&mut self, position: &Position, children: &mut Children<Move>) {
        batch::score_children(&mut self.0, position, children, |_, tallies, scores| {
            for (score, &tally) in scores.iter_mut().zip(tallies) {
                *score = Score::from_value((-value(tally)).into());
            }
        });
    }

    fn time_share(&mut self, position: &Position) -> f64 {
        pace::time_share(position)
    }
}
