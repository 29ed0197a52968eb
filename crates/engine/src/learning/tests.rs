use tilewright_simd::VectorPath;

use super::*;
use crate::SplitMix;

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
