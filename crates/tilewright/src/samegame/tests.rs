//! The dense network against the general one that it is trained as.

use super::evaluation::{Evaluation, TilePuzzle};
use super::*;
use crate::learning::{Features, Network};
use crate::search::beam::Puzzle;

struct Compare(Vec<f32>);

impl Job for Compare {
    type Output = ();

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) {
        let evaluation = Evaluation::new(&self.0);
        let tiles = TilePuzzle::new(&board, &evaluation, 1.0);
        let features = tiles.features(&board);
        let (output, _) =
            Network::new(&self.0).predict(&(0..).zip(features.inputs).collect::<Vec<_>>());
        let miss = tiles.estimate(&board) - (features.prize + features.unit * output);
        assert!(miss.abs() < 0.001 * features.unit, "{miss}");
    }
}

#[test]
fn the_solver_sees_what_it_was_trained_on() {
    let large = Position::random(30, 20, 8, &mut crate::SplitMix::new(1));
    for position in bench_positions().iter().chain([&large]) {
        position.run(Compare(Network::random_parameters(LearnedFeatures::POSITION_INPUTS, 1)));
    }
}

#[test]
fn the_terms_count_what_they_name() {
    let terms = terms(&"0../10./012/002".parse().unwrap());
    let term = |name| terms.iter().find(|(other, _)| other == name).unwrap().1 as u32;
    let names = ["tiles", "saved", "buried", "sandwiched", "others_lone", "unsaved_columns"];
    assert_eq!(names.map(term), [9, 5, 2, 2, 2, 1]);
}
