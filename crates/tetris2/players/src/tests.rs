//! The fast evaluation against its terms, and the one-board game against the rules.

use tilewright_engine::{Game, SplitMix, Terms};

use crate::evaluator::BoardEvaluator;
use crate::single_board::{Forecast, Rival, SingleBoard};
use crate::*;

/// Unfinished positions of random games.
fn positions() -> Vec<Sequential> {
    let mut random = SplitMix::new(5);
    let next = |view: &Sequential| {
        let moves = view.move_list();
        Some(
            moves
                .get(random.below(moves.len()))
                .map_or_else(Sequential::default, |&mv| view.after(mv)),
        )
    };
    let views = std::iter::successors(Some(Sequential::default()), next);
    views.filter(|view| view.position().ending().is_none()).take(200).collect()
}

#[test]
fn a_board_is_worth_the_weighted_sum_of_its_terms() {
    let mut weights = roster::tuned_weights().unwrap();
    weights.terms.iter_mut().for_each(|(_, weight)| *weight = weight.round());
    let (evaluator, values) =
        (BoardEvaluator::new(&weights), weights.values_of(&BoardTerms.names()));
    for view in &positions() {
        let sum: f32 =
            terms(view).iter().zip(&values).map(|((_, term), weight)| term * weight).sum();
        let worth = |colour| evaluator.worth(view.position().board(colour));
        assert_eq!(worth(view.to_move()) - worth(!view.to_move()), sum as i32, "{view}");
    }
}

#[test]
fn the_first_moves_on_one_board_make_legal_actions_and_twins_count_once() {
    for view in &positions() {
        let (position, board) = (view.position(), *view.position().board(Colour::Red));
        let rival = Rival { board, forecast: Forecast::default(), threat: Rows::EMPTY, salt: 0 };
        let mut fields = Vec::new();
        for mv in SingleBoard::placing(board, position.rules(), rival).move_list() {
            assert_eq!(SingleBoard::move_at(SingleBoard::move_index(mv)), Some(mv));
            let single_board::BoardMove::Place(pose) = mv else { panic!("{mv:?} is no placement") };
            assert_eq!(board.field().check(board.piece(), pose), Ok(()));
            fields.push(board.place(pose, position.rules()));
        }
        let poses = board.field().placements(board.piece()).into_iter();
        assert!(
            poses.map(|pose| board.place(pose, position.rules())).all(|to| fields.contains(&to))
        );
        assert!((1..fields.len()).all(|index| !fields[..index].contains(&fields[index])));
        let gifts = SingleBoard::giving(board, position.rules(), rival).count_moves();
        assert_eq!(gifts, board.supply().allowed().iter().count());
    }
}

#[test]
fn rows_are_counted_by_their_cells() {
    for view in &positions() {
        let cells = view.position().board(Colour::Red).field().cells();
        let rows = |least: u32| {
            let rows = (1..=HEIGHT).filter(|&y| cells.row(y).count_ones() >= least);
            rows.map(|y| 1 << (HEIGHT - y)).sum::<u32>()
        };
        assert_eq!(cells.rows_by_count(), [1, 2, 3].map(rows));
    }
}
