use tilewright_simd::VectorPath;

use super::accumulator::{Accumulator, Ones};
use super::index_policy::IndexPolicy;
use super::*;
use crate::SplitMix;
use crate::search::Score;

const WIDE: Shape = Shape { inputs: 3, width: 128, cell_inputs: 6, inputs_per_cell: 2 };

/// Three inputs and three cells.
const INPUTS: [(u32, f32); 9] =
    [(0, 1.0), (2, -2.5), (2, 0.5), (3, 1.0), (6, 1.0), (4, 1.0), (6, 1.0), (5, 1.0), (8, 1.0)];

fn lively(shape: Shape, seed: u64) -> Vec<f32> {
    let mut parameters = shape.random_parameters(seed);
    let layers = shape.layers_mut(&mut parameters);
    layers.inputs.iter_mut().chain(layers.cells).flatten().for_each(|weight| *weight *= 10.0);
    parameters
}

#[test]
fn the_gradient_is_the_numerical_derivative() {
    for shape in [Shape::narrow(3), WIDE] {
        let parameters = lively(shape, 1);
        let (before, trace) = Network::new(&parameters).predict(&INPUTS);
        let mut gradient = vec![0.0; parameters.len()];
        Network::new(&parameters).learn(&INPUTS, &trace, 1.0, &mut gradient);

        for (index, &expected) in gradient.as_chunks::<32>().0.as_flattened().iter().enumerate() {
            let mut nudged = parameters.clone();
            nudged[index] += 2e-4;
            let measured = (Network::new(&nudged).predict(&INPUTS).0 - before) / 2e-4;
            assert!((measured - expected).abs() < 0.01, "{index}: {measured} and {expected}");
        }
    }
}

#[test]
fn integers_come_close_and_agree_on_every_path() {
    let mut random = SplitMix::new(1);
    for width in Shape::WIDTHS {
        let shape = if width == 32 { Shape::narrow(3) } else { Shape { width, ..WIDE } };
        let parameters = lively(shape, width as u64);
        let (integer, dense) =
            (IntegerNetwork::of(&parameters), DenseNetwork::from_parameters(&parameters, 4.0));
        for _ in 0..20 {
            let mut part = Part::default();
            part.add(0, 1.0);
            let value = random.below(600) as f32 / 100.0 - 3.0;
            part.add(1, value);
            part.add(2, 1.0);
            for _ in 0..random.below(40) {
                part.add_cell(&[random.below(3) as u16, 3 + random.below(3) as u16]);
            }
            let [exact, _] =
                Network::new(&parameters).predict_row(part.row(), &mut Trace::default());
            let on = |path: &VectorPath| tilewright_simd::dispatch!(path, simd => integer.logit_on(simd, part.row()));
            let logits: Vec<f32> = VectorPath::available().iter().map(on).collect();
            assert!((logits[0] - exact).abs() < 0.005, "{width}: {} and {exact}", logits[0]);
            assert!(logits.iter().all(|logit| logit.to_bits() == logits[0].to_bits()));
            let from_array = dense.logit(&[1.0, value], &[2], part.row().cells);
            assert!((from_array - exact).abs() < 0.005, "{width}: {from_array} and {exact}");
        }
    }
}

fn fill(ones: &mut Ones, list: &[u16]) {
    ones.clear();
    for &input in list {
        (ones.list[ones.count], ones.marks[usize::from(input)]) = (input, ones.mark);
        ones.count += 1;
    }
}

#[test]
fn an_accumulator_gives_what_starting_afresh_does() {
    let mut random = SplitMix::new(1);
    for (width, is_sparse) in Shape::WIDTHS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut parameters = lively(Shape { width, ..Shape::narrow(100) }, 2);
        // A few copies of input 0 make a sum that must saturate. Input 1 can switch most units off.
        parameters[0] = 7.9;
        parameters[width..2 * width].fill(if is_sparse { -2.0 } else { 0.0 });
        let network = IntegerNetwork::of(&parameters);
        let (mut accumulator, mut ones) = (Accumulator::default(), Ones::new(true));
        let mut inputs: Vec<u16> = (1..100).collect();
        // The marks start again after 255 positions.
        for step in 0..300 {
            inputs.swap(1 + random.below(30), 1 + random.below(98));
            let list = [&inputs[..30], &[0; 5][..if step % 17 == 0 { 5 } else { 0 }]].concat();
            let valued = &[[3, 0.5_f32.to_bits()]][..usize::from(step % 3 == 0)];
            fill(&mut ones, &list);
            let found = accumulator.logit(&network, &ones, &Row { valued, ..Row::default() });
            let row = Row { ones: &list, valued, ..Row::default() };
            let expected = tilewright_simd::dispatch!(simd => network.logit_on(simd, row));
            assert_eq!(found.to_bits(), expected.to_bits(), "{width}, {step}");
        }
    }
}

#[test]
fn a_policy_over_indices_is_its_bias_and_its_weighted_units() {
    let parameters = lively(Shape { width: 128, ..Shape::narrow(3) }, 1);
    let (network, mut trace) = (IntegerNetwork::of(&parameters), Trace::default());
    Network::new(&parameters).predict_row(Row { ones: &[0, 2], ..Row::default() }, &mut trace);
    for units in [32, 64, 128] {
        let (weights, mut scores) = (&parameters[..3 * units], [Score::DRAW; 3]);
        let (mut accumulator, mut ones) = (Accumulator::default(), Ones::new(true));
        fill(&mut ones, &[0, 2]);
        let first_layer = accumulator.units(&network, &ones, &Row::default());
        IndexPolicy::new(weights, 3, &network).score(first_layer, &[2, 0, 1], &mut scores);
        for (index, score) in [2, 0, 1].into_iter().zip(scores) {
            let row = &weights[index * units..][..units];
            let products =
                row.iter().zip(trace.units()).skip(1).map(|(weight, unit)| weight * unit);
            let expected = Score::of_logit(row[0] + products.sum::<f32>()).value();
            assert!((score.value() - expected).abs() <= 4, "{units}: {score:?} and {expected}");
        }
    }
}

#[test]
fn a_grown_network_begins_as_it_was() {
    for old in [Shape::narrow(3), Shape { width: 64, ..WIDE }] {
        let small = lively(old, 1);
        let grown = WIDE.grown_from(&small, 2);
        assert_eq!(Shape::of(&grown), Some(WIDE));
        let [before, after] =
            [small, grown].map(|network| Network::new(&network).predict(&INPUTS).0);
        assert!(before.abs() > 0.01 && (before - after).abs() < 1e-6, "{before} and {after}");
    }
}

#[test]
fn a_damaged_shape_is_no_shape() {
    for (place, size) in [(4, 2.0), (3, 96.0), (3, 1e30), (2, -1.0), (1, 0.0)] {
        let mut parameters = WIDE.zeros();
        let last = parameters.len() - place;
        parameters[last] = size;
        assert_eq!(Shape::of(&parameters), None, "{place}: {size}");
    }
}
