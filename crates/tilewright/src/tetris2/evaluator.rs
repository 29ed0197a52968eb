//! What one board is worth in the search, with the rows that it has sent.

use std::cmp::Reverse;

use tilewright_simd::vectorized;

use super::solo::{Solo, Step};
use super::terms::{Needs, TERM_COUNT, earlier_supply, weigh};
use super::{Bitboard, Board, BoardTerms, Cell, Field, Rows, WIDTH};
use crate::search::{Children, Evaluator, Score};
use crate::{Game, Outcome, Terms, TwoPlayer, Weights};

/// Weights are held in sixteenths, since whole numbers add up faster.
const FRACTION: i32 = 16;

/// A fall is worth this, and a little more the later it comes. It is no proven loss, since the
/// other board may fall first.
const FALL: i32 = -20_000;
const REPRIEVE: i32 = 500;

/// The price of a placement that loses if the opponent sends all that it can.
const RECKLESSNESS: i32 = 3_000;

/// How many placements are searched on the first turn, the second and later ones, and how far
/// below the best they may look.
const SHORTLISTS: [(usize, i32); 3] = [(12, 800), (4, 520), (3, 480)];

/// A row that is sent is worth this even if it would seem to help.
const LEAST_BOUNTY: i32 = 10;

/// What sending each number of rows is worth; more count as the last.
pub(super) type Bounties = [i16; 16];

#[derive(Clone, Debug)]
pub(super) struct Judge {
    weights: [i32; TERM_COUNT],
    /// Those of the search under way.
    bounties: Bounties,
    scored: Vec<(Step, Score)>,
}

impl Judge {
    pub(super) fn new(weights: &Weights) -> Self {
        let values = weights.values_of(&BoardTerms.names());
        // The limit keeps the sum of all terms from overflowing.
        let fixed = |term: usize| (values[term].clamp(-1e4, 1e4) * FRACTION as f32).round() as i32;
        Self { weights: std::array::from_fn(fixed), bounties: [0; _], scored: Vec::new() }
    }

    /// What a board is worth as it stands.
    pub(super) fn worth(&self, board: &Board) -> i32 {
        weigh(board, &Needs::of(earlier_supply(board)), &self.weights) / FRACTION
    }

    /// What each number of rows would take from the worth of `target`.
    pub(super) fn bounties(&self, target: &Board) -> Bounties {
        let (mut bounties, mut board, mut step) = ([0; 16], Some(*target), 0);
        for rows in 1..bounties.len() {
            let raised = board.and_then(|board| board.receive(typical_row(rows)));
            if let Some((before, after)) = board.zip(raised) {
                step = (self.worth(&before) - self.worth(&after)).min(1_000);
            }
            (bounties[rows], board) = (bounties[rows - 1] + step.max(LEAST_BOUNTY) as i16, raised);
        }
        bounties
    }

    #[inline(always)]
    fn placer_value(&self, board: &Board, needs: &Needs, sent: usize, is_reckless: bool) -> i32 {
        let value = weigh(board, needs, &self.weights) / FRACTION;
        value.max(FALL / 2) + self.bounty(sent) - RECKLESSNESS * i32::from(is_reckless)
    }

    #[inline(always)]
    fn bounty(&self, rows: usize) -> i32 {
        self.bounties[rows.min(self.bounties.len() - 1)].into()
    }

    #[inline(always)]
    fn fall(&self, turn: u8, sent: usize) -> i32 {
        FALL + REPRIEVE * i32::from(turn.min(10)) + self.bounty(sent) / 4
    }

    #[inline(always)]
    fn score_placements(&mut self, solo: &Solo) {
        let (board, arriving) = (&solo.board, solo.arriving());
        let needs = Needs::of(board.supply());
        self.scored.clear();
        for pose in board.field().distinct_placements(board.piece()) {
            let (placed, rows) = board.place(pose, solo.rules);
            let sent = usize::from(solo.sent) + rows.len();
            let raised = if arriving.is_empty() { Some(placed) } else { placed.receive(arriving) };
            let value = match raised {
                Some(raised) => {
                    self.placer_value(&raised, &needs, sent, solo.is_reckless_after(&placed))
                }
                None => self.fall(solo.turn + 1, sent),
            };
            self.scored.push((Step::Place(pose), Score::from_value(value)));
        }
    }
}

/// A row with two gaps, which lie elsewhere in each of a run of such rows.
fn typical_row(number: usize) -> Rows {
    let gap = (number * 4 % usize::from(WIDTH - 1)) as u8 + 1;
    let columns = (1..=WIDTH).filter(|&x| x != gap && x != gap + 1);
    let cells: Bitboard = columns.filter_map(|x| Cell::new(x, 1)).collect();
    Field::new(cells).unwrap_or_default().into()
}

impl Evaluator<Solo> for Judge {
    #[inline]
    fn evaluate(&mut self, solo: &Solo) -> Score {
        let value = vectorized(
            #[inline(always)]
            || {
                self.placer_value(
                    &solo.board,
                    &Needs::of(solo.supply),
                    solo.sent.into(),
                    solo.is_reckless,
                )
            },
        );
        Score::from_value(if solo.is_placing() { value } else { -value })
    }

    #[inline]
    fn score(&mut self, solo: &Solo) -> Score {
        if !matches!(solo.outcome(), Some(Outcome::Win(_))) {
            return self.evaluate(solo);
        }
        let value = self.fall(solo.turn, solo.sent.into());
        Score::from_value(if solo.is_placing() { value } else { -value })
    }

    /// Leaves out the placements that look worst. All lines then keep the same length, as they
    /// must, since a board with one more piece on it cannot be compared with one without.
    fn score_children(&mut self, solo: &Solo, children: &mut Children<Step>) {
        if !solo.is_placing() {
            let standing = self.evaluate(solo);
            let is_low = solo.board.field().height() < super::HEIGHT - 1;
            children.count_visited(0);
            return solo.for_each_move(|gift| {
                children.push(
                    gift,
                    if is_low { standing } else { self.score(&solo.after(gift)).for_parent() },
                );
            });
        }
        vectorized(
            #[inline(always)]
            || self.score_placements(solo),
        );
        let best = self.scored.iter().map(|&(_, score)| score.value()).max().unwrap_or_default();
        let (breadth, margin) = SHORTLISTS[usize::from(solo.turn).min(SHORTLISTS.len() - 1)];
        children.count_visited(self.scored.len());
        self.scored.retain(|(_, score)| score.value() >= best - margin);
        if self.scored.len() > breadth {
            self.scored.sort_by_key(|&(_, score)| Reverse(score));
        }
        self.scored.iter().take(breadth).for_each(|&(step, score)| children.push(step, score));
    }

    fn reset(&mut self, root: &Solo) {
        self.bounties = self.bounties(&root.rival.board);
    }
}
