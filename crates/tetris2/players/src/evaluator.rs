//! What one board is worth in the search, with the rows that it has sent.

use std::cmp::Reverse;

use tilewright_engine::search::{Children, Evaluator, Score};
use tilewright_engine::simd::vectorized;
use tilewright_engine::{Game, Outcome, Terms, TwoPlayer, Weights};

use crate::single_board::{BoardMove, SingleBoard};
use crate::terms::{SupplySlack, TERM_COUNT, earlier_supply, weigh};
use crate::{Bitboard, Board, BoardTerms, Cell, Field, Rows, WIDTH};

/// Weights are held in sixteenths, since whole numbers add up faster.
const FRACTION: i32 = 16;

/// Topping out is worth this, and a little more the later it comes. It is no proven loss, since the
/// other board may top out first.
const TOP_OUT: i32 = -20_000;
const TOP_OUT_PER_TURN: i32 = 500;

/// The price of a placement that loses if the opponent sends all that it can.
const RISK_PENALTY: i32 = 3_000;

/// How many placements are searched on the first turn, the second and later ones, and how far
/// below the best they may look.
const MOVE_LIMITS: [(usize, i32); 3] = [(12, 800), (4, 520), (3, 480)];

/// A row that is sent is worth this even if it would seem to help.
const MIN_ATTACK_VALUE: i32 = 10;

/// What sending each number of rows is worth; more count as the last.
pub(crate) type AttackValues = [i16; 16];

#[derive(Clone, Debug)]
pub(crate) struct BoardEvaluator {
    weights: [i32; TERM_COUNT],
    /// Those of the search under way.
    attack_values: AttackValues,
    scored: Vec<(BoardMove, Score)>,
}

impl BoardEvaluator {
    pub(crate) fn new(weights: &Weights) -> Self {
        let values = weights.values_of(&BoardTerms.names());
        // The limit keeps the sum of all terms from overflowing.
        let fixed = |term: usize| (values[term].clamp(-1e4, 1e4) * FRACTION as f32).round() as i32;
        Self { weights: std::array::from_fn(fixed), attack_values: [0; _], scored: Vec::new() }
    }

    /// What a board is worth as it stands.
    pub(crate) fn worth(&self, board: &Board) -> i32 {
        weigh(board, &SupplySlack::of(earlier_supply(board)), &self.weights) / FRACTION
    }

    /// What each number of rows would take from the worth of `target`.
    pub(crate) fn attack_values(&self, target: &Board) -> AttackValues {
        let (mut attack_values, mut board, mut step) = ([0; 16], Some(*target), 0);
        for rows in 1..attack_values.len() {
            let raised = board.and_then(|board| board.receive(typical_row(rows)));
            if let Some((before, after)) = board.zip(raised) {
                step = (self.worth(&before) - self.worth(&after)).min(1_000);
            }
            (attack_values[rows], board) =
                (attack_values[rows - 1] + step.max(MIN_ATTACK_VALUE) as i16, raised);
        }
        attack_values
    }

    #[inline(always)]
    fn placer_value(&self, board: &Board, needs: &SupplySlack, sent: usize, is_risky: bool) -> i32 {
        let value = weigh(board, needs, &self.weights) / FRACTION;
        value.max(TOP_OUT / 2) + self.attack_value(sent) - RISK_PENALTY * i32::from(is_risky)
    }

    #[inline(always)]
    fn attack_value(&self, rows: usize) -> i32 {
        self.attack_values[rows.min(self.attack_values.len() - 1)].into()
    }

    #[inline(always)]
    fn top_out(&self, turn: u8, sent: usize) -> i32 {
        TOP_OUT + TOP_OUT_PER_TURN * i32::from(turn.min(10)) + self.attack_value(sent) / 4
    }

    #[inline(always)]
    fn score_placements(&mut self, game: &SingleBoard) {
        let (board, arriving) = (&game.board, game.arriving());
        let needs = SupplySlack::of(board.supply());
        self.scored.clear();
        for pose in board.field().distinct_placements(board.piece()) {
            let (placed, rows) = board.place(pose, game.rules);
            let sent = usize::from(game.sent) + rows.len();
            let raised = if arriving.is_empty() { Some(placed) } else { placed.receive(arriving) };
            let value = match raised {
                Some(raised) => {
                    self.placer_value(&raised, &needs, sent, game.is_risky_after(&placed))
                }
                None => self.top_out(game.turn + 1, sent),
            };
            self.scored.push((BoardMove::Place(pose), Score::from_value(value)));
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

impl Evaluator<SingleBoard> for BoardEvaluator {
    #[inline]
    fn evaluate(&mut self, game: &SingleBoard) -> Score {
        let value = vectorized(
            #[inline(always)]
            || {
                self.placer_value(
                    &game.board,
                    &SupplySlack::of(game.supply),
                    game.sent.into(),
                    game.is_risky,
                )
            },
        );
        Score::from_value(if game.is_placing() { value } else { -value })
    }

    #[inline]
    fn score(&mut self, game: &SingleBoard) -> Score {
        if !matches!(game.outcome(), Some(Outcome::Win(_))) {
            return self.evaluate(game);
        }
        let value = self.top_out(game.turn, game.sent.into());
        Score::from_value(if game.is_placing() { value } else { -value })
    }

    /// Leaves out the placements that look worst. All lines then keep the same length, as they
    /// must, since a board with one more piece on it cannot be compared with one without.
    fn score_children(&mut self, game: &SingleBoard, children: &mut Children<BoardMove>) {
        if !game.is_placing() {
            let standing = self.evaluate(game);
            let is_low = game.board.field().height() < super::HEIGHT - 1;
            children.count_visited(0);
            return game.for_each_move(|gift| {
                children.push(
                    gift,
                    if is_low { standing } else { self.score(&game.after(gift)).for_parent() },
                );
            });
        }
        vectorized(
            #[inline(always)]
            || self.score_placements(game),
        );
        let best = self.scored.iter().map(|&(_, score)| score.value()).max().unwrap_or_default();
        let (breadth, margin) = MOVE_LIMITS[usize::from(game.turn).min(MOVE_LIMITS.len() - 1)];
        children.count_visited(self.scored.len());
        self.scored.retain(|(_, score)| score.value() >= best - margin);
        if self.scored.len() > breadth {
            self.scored.sort_by_key(|&(_, score)| Reverse(score));
        }
        self.scored.iter().take(breadth).for_each(|&(mv, score)| children.push(mv, score));
    }

    fn reset(&mut self, root: &SingleBoard) {
        self.attack_values = self.attack_values(&root.rival.board);
    }
}
