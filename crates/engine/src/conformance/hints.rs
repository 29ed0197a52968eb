//! What a game of two tells the search, held to brute force wherever the end is near.

use ahash::HashMap;

use super::Case;
use super::violation::{Contract, Failure, require};
use crate::TwoPlayer;
use crate::search::{Evaluator, NoEvaluation, Score};

/// Brute force gives up on a position after listing this many moves.
const BUDGET: usize = 250;

pub(super) fn check<G: TwoPlayer>(case: &Case<G>) -> Result<(), Failure> {
    let Case { position, legal, printer, .. } = *case;
    let Some(&first) = legal.first() else {
        return check_margin_bound(position, position.margin().unwrap_or_default());
    };
    let is_ordered = position.move_priority(first).is_some();
    for &mv in legal {
        let child = position.after(mv);
        let reply = (is_ordered || mv == first).then(|| child.move_list().pop()).flatten();
        let agrees = position.move_priority(mv).is_some() == is_ordered
            && reply.is_none_or(|reply| child.move_priority(reply).is_some() == is_ordered);
        require!(agrees, SearchHints, "only some moves have a priority, at {}", (printer.mv)(mv));
    }
    let leaves_one = legal.iter().any(|&mv| !position.can_skip(mv));
    require!(leaves_one, SearchHints, "can_skip leaves no move");
    check_noisy_and_null_moves(case)?;
    BruteForce { budget: BUDGET, values: HashMap::default() }.check(case)
}

fn check_noisy_and_null_moves<G: TwoPlayer>(case: &Case<G>) -> Result<(), Failure> {
    let Case { position, legal, printer, .. } = *case;
    let mut noisy = Vec::new();
    position.for_each_noisy_move(|mv| noisy.push(mv));
    for mv in noisy {
        require!(legal.contains(&mv), SearchHints, "{} is noisy and illegal", (printer.mv)(mv));
        require!(G::NOISY_PLIES > 0, SearchHints, "there are noisy moves, and NOISY_PLIES is 0");
    }
    let Some(passed) = position.after_null_move() else { return Ok(()) };
    let differs =
        passed.side_to_move() != position.side_to_move() && passed.key() != position.key();
    require!(differs, SearchHints, "after_null_move must change the side to move and the key");
    Ok(())
}

/// Asks about targets on both sides of the true margin, near and far.
fn check_margin_bound<G: TwoPlayer>(position: &G, margin: i32) -> Result<(), Failure> {
    for target in [-64, -16, -4, -1, 0, 1, 2, 5, 17, 65].map(|offset| margin + offset) {
        let Some(bound) = position.margin_bound(target) else { continue };
        require!(position.margin().is_some(), SearchHints, "margin_bound needs a margin");
        require!(
            if bound >= target { margin >= bound } else { margin <= bound },
            SearchHints,
            "margin_bound({target}) gives {bound} for a margin of {margin}"
        );
    }
    Ok(())
}

struct BruteForce {
    budget: usize,
    /// By symmetric key.
    values: HashMap<(u64, Option<u32>), Score>,
}

/// Why brute force has no value.
enum Unsolved {
    TooLarge,
    SharedKey(Score, Score),
}

impl BruteForce {
    fn check<G: TwoPlayer>(&mut self, case: &Case<G>) -> Result<(), Failure> {
        let position = case.position;
        let values: Result<Vec<_>, _> =
            case.legal.iter().map(|&mv| self.value_of_move(position, mv)).collect();
        let values = match values {
            Ok(values) => values,
            Err(Unsolved::TooLarge) => return Ok(()),
            Err(Unsolved::SharedKey(one, other)) => {
                let detail =
                    format!("later positions worth {one} and {other} share a symmetric_key");
                return Err(Failure(Contract::SearchHints, detail));
            }
        };
        let value = values.iter().copied().max().unwrap_or_default();
        let bounds = position.result_bounds();
        let [least, most] =
            [*bounds.start(), *bounds.end()].map(|value| Score::of_game_value(value, 1));
        require!(
            least <= value && value <= most,
            SearchHints,
            "result_bounds gives {bounds:?} for a value of {value}"
        );
        let mut moves = case.legal.iter().zip(values);
        let leaves_a_best = moves.any(|(&mv, its)| its == value && !position.can_skip(mv));
        require!(leaves_a_best, SearchHints, "can_skip leaves no move that is worth {value}");
        check_margin_bound(position, value.value())
    }

    fn value_of_move<G: TwoPlayer>(&mut self, parent: &G, mv: G::Move) -> Result<Score, Unsolved> {
        let position = parent.after(mv);
        let moves = position.move_list();
        self.budget = self.budget.checked_sub(moves.len()).ok_or(Unsolved::TooLarge)?;
        let mut best = None;
        for mv in moves {
            best = best.max(Some(self.value_of_move(&position, mv)?));
        }
        let Some(value) = best else {
            return Ok(NoEvaluation.score(&position).for_mover(parent, &position));
        };
        match self.values.insert((position.symmetric_key(), position.plies_to_draw()), value) {
            Some(other) if other != value => Err(Unsolved::SharedKey(other, value)),
            _ => Ok(value.for_mover(parent, &position)),
        }
    }
}
