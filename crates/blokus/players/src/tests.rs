//! The fast evaluators against the slow, general code that their weights are fitted with.

use tilewright_engine::learning::{Features, Network, NetworkEvaluator, SCORE_PER_LOGIT, Table};
use tilewright_engine::search::Children;
use tilewright_engine::search::tree::Guide;
use tilewright_engine::{Game, SplitMix, Terms, TwoPlayer, Weights};

use crate::evaluation::Evaluation;
use crate::regions::Regions;
use crate::*;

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
    let weights = weights::mobility::<Duo>().unwrap();
    let values = weights.values_of(&Terms::<Position<Duo>>::names(&MobilityTerms));
    let mut evaluation = Evaluation::<Duo>::new(&weights).unwrap();
    for position in &positions() {
        let terms = terms(position);
        let sum: f32 = terms.iter().zip(&values).map(|((_, term), weight)| term * weight).sum();
        assert!((SCORE_PER_LOGIT * evaluation.lead(position, 0) - sum).abs() < 1.0, "{position}");
    }
}

fn inputs_of<V: Variant>(position: &Position<V>) -> [Vec<(u32, f32)>; 4] {
    let mut parts = <[Vec<_>; 4]>::default();
    LearnedFeatures
        .of_position(position, |part, index, value| parts[part].push((index as u32, value)));
    parts
}

fn check_against_floats<V: TwoSided>(weights: &Weights) {
    let layers = weights.layers::<Position<V>, LearnedFeatures>().unwrap();
    let layers = layers.padded::<Position<V>, LearnedFeatures>();
    let (network, ranking) = (&layers.network, &layers.ranking);
    let hidden: &[[f32; 15]] = layers.hidden_policy.as_chunks().0;
    let mut evaluation = Evaluation::<V>::new(weights).unwrap();
    for position in positions().iter().step_by(3) {
        let parts = inputs_of(position).into_iter().filter(|inputs| !inputs.is_empty());
        let logits = parts.map(|inputs| Network::new(network).predict(&inputs).0);
        let lead: f32 = logits.zip([1.0, -1.0, 1.0, -1.0]).map(|(logit, sign)| logit * sign).sum();
        assert!((evaluation.lead(position, 0) - lead).abs() < 0.1, "{position}");

        let mut children = Children::default();
        evaluation.rank(position, &mut children);
        let (moves, scores): (Vec<_>, Vec<_>) = children.iter().unzip();
        assert_eq!(moves, position.move_list());
        let mut sums = vec![(0.0, [0.0; 15]); moves.len()];
        LearnedFeatures.of_moves(position, &moves, |place, index, value| {
            let (linear, units) = &mut sums[place];
            *linear += ranking[index] * value;
            let weights = hidden.get(1 + index).into_iter().flatten();
            units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += weight * value);
        });
        for (score, (linear, units)) in scores.into_iter().zip(sums) {
            let weighted = units.iter().zip(hidden.first().into_iter().flatten());
            let logit =
                linear + weighted.map(|(unit, weight)| f32::max(*unit, 0.0) * weight).sum::<f32>();
            assert!((score.value() as f32 - SCORE_PER_LOGIT * logit).abs() < 40.0, "{position}");
        }
    }
}

#[test]
fn the_learned_player_sees_what_it_was_trained_on() {
    check_against_floats::<Duo>(&weights::learned::<Duo>().unwrap());
    check_against_floats::<ClassicTwo>(&weights::learned::<ClassicTwo>().unwrap());
}

#[test]
fn a_table_from_before_the_cells_still_plays() {
    let (inputs, move_inputs) = <LearnedFeatures as Features<Position<Duo>>>::FIRST_INPUTS;
    let ranking: Vec<f32> =
        (0..move_inputs).map(|input| (input % 7) as f32 / 50.0 - 0.06).collect();
    let table = Table::new::<Position<Duo>, LearnedFeatures>(
        &Network::random_parameters(inputs, 1),
        &ranking,
    );
    let mut weights = Weights::default();
    weights.table = Some(table);
    // The size and the first line of a table of version 0.1.0.
    let (_, file) = weights.files("old.toml".as_ref()).remove(0);
    assert!(file.len() == 182_736 && file.starts_with(b"tilewright-table 1 blokus-duo-1\n"));
    check_against_floats::<Duo>(&weights);
}

#[test]
fn the_general_evaluator_plays_the_same_table() {
    let weights = weights::learned::<Duo>().unwrap();
    let mut own = Evaluation::<Duo>::new(&weights).unwrap();
    let mut general = NetworkEvaluator::new(LearnedFeatures, &weights)
        .unwrap()
        .guide(tilewright_engine::Seats::default());
    for position in positions().iter().step_by(5) {
        assert_eq!(
            own.estimate(position).map(f32::to_bits),
            general.estimate(position).map(f32::to_bits)
        );
        let (mut ours, mut theirs) = (Children::default(), Children::default());
        own.rank(position, &mut ours);
        general.rank(position, &mut theirs);
        assert!(ours.iter().eq(theirs.iter()), "{position}");
    }
}

#[test]
fn the_inputs_do_not_depend_on_which_way_up_the_board_is() {
    let sorted = |position: &Position<Classic>| {
        inputs_of(position).map(|mut inputs| {
            inputs.sort_by_key(|&(index, value)| (index, value.to_bits()));
            inputs
        })
    };
    for position in positions::<Classic>().iter().skip(4).step_by(9) {
        for symmetry in Symmetry::ALL {
            let text = position.to_string();
            let (board, rest) = text.split_once(' ').unwrap();
            let mut rows: Vec<Vec<u8>> = board.split('/').map(Into::into).collect();
            for cell in Bitboard::<Classic>::FULL.iter() {
                let image = symmetry.of_cell(cell);
                let symbol = board.as_bytes()
                    [usize::from(19 - cell.row()) * 21 + usize::from(cell.column())];
                rows[usize::from(19 - image.row())][usize::from(image.column())] = symbol;
            }
            let image = format!("{} {rest}", str::from_utf8(&rows.join(&b'/')).unwrap());
            assert_eq!(sorted(&image.parse().unwrap()), sorted(position), "{image}");
        }
    }
}

/// The mover's final lead under perfect play, by alpha-beta with nothing else.
fn margin<V: TwoSided>(position: &Position<V>, mut alpha: i32, beta: i32) -> i32 {
    if position.is_over() {
        return position.lead(position.side_to_move());
    }
    for mv in position.move_list().into_iter().rev() {
        alpha = alpha.max(-margin(&position.after(mv), -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

/// How many endings the regions settle, of those of a few games with at most this many placements.
fn check_regions<V: TwoSided>(games: u64, placements: usize) -> usize {
    let (mut regions, mut settled) = (Regions::new(), 0);
    for seed in 0..games {
        let (mut position, mut random) = (Position::<V>::default(), SplitMix::new(seed));
        while !position.is_over() {
            if Colour::all().map(|colour| position.frontier(colour).count()).sum::<usize>()
                <= placements
            {
                let truth = margin(&position, -999, 999);
                let bounds = [-5, 0, 1, 6].map(|offset| {
                    let bound = regions.margin_bound(&position, truth + offset)?;
                    let span = if offset > 0 {
                        truth..=truth + offset - 1
                    } else {
                        truth + offset..=truth
                    };
                    assert!(span.contains(&bound), "{bound} is not in {span:?}: {position}");
                    Some(bound)
                });
                settled += usize::from(bounds[1..3] == [Some(truth); 2]);
            }
            // Large pieces first, which now and then places them all.
            let moves = position.move_list();
            position =
                position.after(moves[moves.len() - 1 - random.below(moves.len().div_ceil(4))]);
        }
    }
    settled
}

#[test]
fn regions_bound_the_true_margin() {
    let settled = [check_regions::<Duo>(40, 30), check_regions::<ClassicTwo>(10, 16)];
    assert!(settled[0] > 10 && settled[1] > 2, "{settled:?}");
}
