//! The fixed reference evaluation.

use tilewright_engine::search::{Children, Evaluator, Score};
use tilewright_engine::{Game, Weights};

use crate::{
    ACTION_LIMIT, Colour, Detail, Lookahead, Move, Position, Tally, batch, time_management,
};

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

/// The position with the opponent's `reply` on the board already, if that is legal and clears
/// nothing, and neither the free first move nor the action limit is in play.
fn with_reply_first(position: &Position, reply: Move) -> Option<Position> {
    let mut tokens = [Colour::Red, Colour::Blue].map(|colour| position.tokens(colour));
    let theirs = &mut tokens[usize::from(position.to_move() == Colour::Red)];
    let is_legal = (reply.mask() & !position.empty_cells()).is_empty()
        && !(reply.mask() & theirs.neighbours()).is_empty();
    if !is_legal || !(1..ACTION_LIMIT - 2).contains(&position.actions()) {
        return None;
    }
    *theirs |= reply.mask();
    Position::new(tokens[0], tokens[1], position.actions()).ok()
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
        let tallied = self.0.children_in(position, Detail::Sides);
        batch::score_children(position, tallied, children, |_, tallies, scores| {
            for (score, &tally) in scores.iter_mut().zip(tallies) {
                *score = Score::from_value((-value(tally)).into());
            }
        });
    }

    fn score_answered_children(
        &mut self,
        position: &Position,
        reply: Move,
        children: &mut Children<Move>,
    ) {
        // Two moves that clear nothing give the same board in either order.
        let Some(answered) = with_reply_first(position, reply) else { return };
        let unknown = Score::from_value(Score::MAX_ESTIMATE);
        position.for_each_move(|mv| {
            if !(mv.mask() & reply.mask()).is_empty() {
                children.push(mv, unknown);
            }
        });
        let (moves, tallies) = self.0.children_in(&answered, Detail::QuietSides);
        let scores = children.extend(moves);
        scores[tallies.len()..].fill(unknown);
        for (score, &tally) in scores.iter_mut().zip(tallies) {
            *score = Score::from_value((-value(tally)).into());
        }
    }

    fn time_share(&mut self, position: &Position) -> f64 {
        time_management::time_share(position)
    }
}
