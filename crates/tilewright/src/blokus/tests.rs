//! The fast evaluators against the slow, general code that their weights are fitted with.

use super::evaluation::Evaluation;
use super::*;
use crate::learning::{Features, Network, SCORE_PER_LOGIT};
use crate::search::Children;
use crate::search::tree::Guide;
use crate::{Game, SplitMix, Terms};

/// The unfinished positions of a random game.
fn positions<V: Variant>() -> Vec<Position<V>> {
    let mut random = SplitMix::new(2);
    let next = |position: &Position<V>| {
        let moves = position.move_list();
        Some(position.after(moves[random.below(moves.len())])).filter(|next| !next.is_over())
    };
    std::iter::successors(Some(Position::default()), next).collect()
}

#[test]
fn mobility_is_the_weighted_sum_of_its_terms() {
    let weights = built_in_weights::<Duo>("mobility").unwrap();
    let values = weights.values_of(&Terms::<Position<Duo>>::names(&MobilityTerms));
    let mut evaluation = Evaluation::<Duo>::new(&weights).unwrap();
    for position in &positions() {
        let terms = terms(position);
        let sum: f32 = terms.iter().zip(&values).map(|((_, term), weight)| term * weight).sum();
        assert!((SCORE_PER_LOGIT * evaluation.lead(position, 0) - sum).abs() < 1.0, "{position}");
    }
}

#[test]
fn the_learned_player_sees_what_it_was_trained_on() {
    let weights = built_in_weights::<Duo>("default").unwrap();
    let table = weights.table.as_ref().unwrap();
    let (network, ranking) = table.parts::<Position<Duo>, LearnedFeatures>().unwrap();
    let mut evaluation = Evaluation::<Duo>::new(&weights).unwrap();
    for position in &positions() {
        let mut inputs = Vec::new();
        LearnedFeatures.of_position(position, |_, index, value| inputs.push((index as u32, value)));
        let (logit, _) = Network::new(network).predict(&inputs);
        assert!((evaluation.lead(position, 0) - logit).abs() < 1e-4, "{position}");

        let mut children = Children::default();
        evaluation.rank(position, &mut children);
        let (moves, scores): (Vec<_>, Vec<_>) = children.iter().unzip();
        assert_eq!(moves, position.move_list());
        let mut logits = vec![0.0; moves.len()];
        LearnedFeatures.of_moves(position, &moves, |place, index, value| {
            logits[place] += ranking[index] * value;
        });
        // Each of a move's contacts is rounded by itself.
        let is_close = |(score, logit): (_, f32)| {
            (crate::search::Score::value(score) as f32 - SCORE_PER_LOGIT * logit).abs() < 30.0
        };
        assert!(scores.into_iter().zip(logits).all(is_close), "{position}");
    }
}
