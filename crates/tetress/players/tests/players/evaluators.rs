//! The fast evaluators against the slow, general code that their weights are fitted with.

use tilewright_engine::learning::{Features, Layers, Network, Policy, SCORE_PER_LOGIT, Table};
use tilewright_engine::search::{Children, Evaluator, Score};
use tilewright_engine::{Game, Linear, SplitMix, TwoPlayer, VectorPath, Weights};
use tilewright_tetress_players::{
    ACTION_LIMIT, Colour, LearnedEvaluator, LearnedFeatures, MobilityEvaluator, MobilityTerms,
    Move, PlainEvaluator, Position, Symmetry, bench_positions,
};

/// Unfinished positions of random games, each also moved on to a later action.
fn positions() -> Vec<Position> {
    let mut random = SplitMix::new(3);
    let (mut positions, mut position) = (Vec::new(), Position::default());
    while positions.len() < 300 {
        let moves = position.move_list();
        if moves.is_empty() {
            position = Position::default();
            continue;
        }
        let later = (100 + 2 * random.below(25) as u32 + position.actions() % 2).min(149);
        let (red, blue) = (position.tokens(Colour::Red), position.tokens(Colour::Blue));
        positions.extend([position, Position::new(red, blue, later).unwrap()]);
        position.play(moves[random.below(moves.len())]);
    }
    positions.retain(|position| position.outcome().is_none());
    positions
}

fn children(evaluator: &mut impl Evaluator<Position>, position: &Position) -> Vec<(Move, Score)> {
    let mut children = Children::default();
    evaluator.score_children(position, &mut children);
    children.iter().collect()
}

/// Each closure compiles the features again, so all tests read them through this and `move_inputs`.
fn position_inputs(position: &Position) -> Vec<(usize, usize, f32)> {
    let mut inputs = Vec::new();
    LearnedFeatures.of_position(position, |part, index, value| inputs.push((part, index, value)));
    inputs
}

fn move_inputs(position: &Position, moves: &[Move]) -> Vec<(usize, usize, f32)> {
    let mut inputs = Vec::new();
    LearnedFeatures
        .of_moves(position, moves, |place, index, value| inputs.push((place, index, value)));
    inputs
}

#[track_caller]
fn assert_close(score: Score, value: f32) {
    let value = value.clamp(-Score::MAX_ESTIMATE as f32, Score::MAX_ESTIMATE as f32);
    assert!((score.value() as f32 - value).abs() < 1.5, "{score} is not {value}");
}

#[test]
fn mobility_is_the_weighted_sum_of_its_terms() {
    let weights = MobilityEvaluator::weights();
    let (mut fast, mut general) =
        (MobilityEvaluator::default(), Linear::new(MobilityTerms, &weights));
    let mut as_plain = MobilityEvaluator::new(&PlainEvaluator::weights());
    for position in &positions() {
        assert_close(fast.evaluate(position), general.evaluate(position).value() as f32);
        assert_eq!(as_plain.evaluate(position), PlainEvaluator::default().evaluate(position));
    }
}

#[test]
fn an_answered_child_scores_what_playing_both_moves_gives() {
    let (mut plain, mut random, mut checked) = (PlainEvaluator::default(), SplitMix::new(1), 0);
    for position in &positions() {
        let mut moves = position.move_list();
        let replies = position.after(moves[random.below(moves.len())]).move_list();
        let Some(&reply) = replies.get(random.below(replies.len())) else { continue };
        let mut children = Children::default();
        plain.score_answered_children(position, reply, &mut children);
        for (mv, score) in children.iter() {
            moves.swap_remove(moves.iter().position(|&legal| legal == mv).unwrap());
            if score.value() < Score::MAX_ESTIMATE {
                assert!(position.after(mv).is_legal(reply));
                assert_eq!(score, plain.evaluate(&position.after(mv).after(reply)));
                checked += 1;
            }
        }
        assert!(moves.is_empty() || children.iter().len() == 0, "{position}");
    }
    assert!(checked > 5_000, "only {checked} children were checked");
}

/// The policy's logit for a move with these inputs.
fn move_logit(layers: &Layers, inputs: &[(usize, usize, f32)]) -> f32 {
    let sum = |weight: &dyn Fn(usize) -> f32| -> f32 {
        inputs.iter().map(|&(_, index, value)| weight(index) * value).sum()
    };
    let rows: Vec<_> = layers.hidden_policy.chunks(Policy::HIDDEN_UNITS).collect();
    let outputs = rows.first().copied().unwrap_or_default().iter().enumerate();
    let hidden =
        outputs.map(|(unit, output)| output * sum(&|index| rows[index + 1][unit]).max(0.0));
    sum(&|index| layers.ranking[index]) + hidden.sum::<f32>()
}

#[test]
fn the_learned_evaluator_computes_what_was_trained() {
    let mut weights = LearnedEvaluator::weights();
    check_learned_evaluator(&weights);
    let Layers { network, ranking, .. } = weights.layers::<_, LearnedFeatures>().unwrap();
    weights.table = Some(Table::new::<_, LearnedFeatures>(&network, &ranking));
    check_learned_evaluator(&weights);
}

fn check_learned_evaluator(weights: &Weights) {
    let layers = weights.layers::<_, LearnedFeatures>().unwrap();
    let mut evaluator = LearnedEvaluator::new(weights).unwrap();
    let (positions, mut all_misses) = (positions(), 0.0);
    for position in &positions {
        let inputs: Vec<_> = position_inputs(position)
            .into_iter()
            .map(|(_, index, value)| (index as u32, value))
            .collect();
        let (logit, _) = Network::new(&layers.network).predict(&inputs);
        // It is played in integers, and was trained in floats.
        let miss = evaluator.evaluate(position).value() as f32 - SCORE_PER_LOGIT * logit;
        assert!(miss.abs() < 0.1 * SCORE_PER_LOGIT, "{miss} in {position}");
        all_misses += miss.abs();

        let (moves, scores): (Vec<_>, Vec<_>) =
            children(&mut evaluator, position).into_iter().unzip();
        let inputs = move_inputs(position, &moves);
        let logits = inputs.chunk_by(|a, b| a.0 == b.0).map(|inputs| move_logit(&layers, inputs));
        for ((mv, score), logit) in moves.into_iter().zip(scores).zip(logits) {
            match position.after(mv).outcome() {
                Some(end) => {
                    let ending = Score::of_outcome(end, !position.side_to_move());
                    assert_eq!(score, ending.for_parent());
                }
                None => assert_close(score, SCORE_PER_LOGIT * logit),
            }
        }
    }
    assert!(all_misses < 4.0 * positions.len() as f32, "{all_misses}");
}

/// Stored tables rely on it. The sum is that of version 0.1.0, whose code had no vectors.
#[test]
fn the_inputs_keep_their_meaning() {
    let mut sum = 0_u64;
    for position in &positions() {
        let inputs = [position_inputs(position), move_inputs(position, &position.move_list())];
        for (place, index, value) in inputs.concat() {
            let word =
                (place as u64) << 48 | (index as u64) << 32 | u64::from((value + 0.0).to_bits());
            sum = sum.wrapping_add(SplitMix::new(position.key() ^ word).next_u64());
        }
    }
    assert_eq!(sum, 0x69F9_23B9_94E4_7172);
}

#[test]
fn a_search_is_told_the_true_number_of_moves() {
    let mut evaluator = LearnedEvaluator::default();
    for position in &positions() {
        for (mv, _) in children(&mut evaluator, position).into_iter().step_by(7) {
            let child = position.after(mv);
            evaluator.enter(position, mv, &child);
            assert_eq!(evaluator.count_moves(&child), child.count_moves(), "{child}");
            evaluator.leave();
        }
    }
}

#[test]
fn evaluations_are_alike_in_all_images_of_a_position() {
    let symmetries: Vec<_> = Symmetry::all().collect();
    let (mut learned, mut mobility) = (LearnedEvaluator::default(), MobilityEvaluator::default());
    for (index, position) in positions().iter().enumerate() {
        let image = position.transformed(symmetries[index * 37 % 968]);
        assert_close(learned.evaluate(&image), learned.evaluate(position).value() as f32);
        assert_eq!(mobility.evaluate(&image), mobility.evaluate(position));
    }
}

#[test]
fn evaluations_are_the_same_on_every_vector_path() {
    let (positions, active) = (positions(), VectorPath::active());
    let scores_on = |path: &VectorPath| -> Vec<_> {
        path.activate();
        let (mut learned, mut mobility) =
            (LearnedEvaluator::default(), MobilityEvaluator::default());
        let scores = |position| {
            let alone = [learned.evaluate(position), mobility.evaluate(position)];
            (alone, children(&mut learned, position), children(&mut mobility, position))
        };
        positions.iter().map(scores).collect()
    };
    let (scalar, vector_paths) = VectorPath::available().split_first().unwrap();
    let expected = scores_on(scalar);
    for path in vector_paths {
        assert!(scores_on(path) == expected, "{path}");
    }
    active.activate();
}

#[test]
fn the_clock_lasts_the_longest_game_and_is_used_in_the_shortest() {
    let middle = bench_positions()[4];
    let (red, blue) = (middle.tokens(Colour::Red), middle.tokens(Colour::Blue));
    let mut left = 1.0;
    for actions in (0..ACTION_LIMIT).step_by(2) {
        let share =
            PlainEvaluator::default().time_share(&Position::new(red, blue, actions).unwrap());
        assert!(left * share > 0.001, "action {actions} gets only {}", left * share);
        left -= left * share;
        assert!(actions != 24 || left < 0.85);
    }
    assert!(left < 0.05);
}
