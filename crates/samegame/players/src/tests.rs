//! The solver's networks against the general one that they are trained as.

use tilewright_engine::learning::{Features, Network, Shape};
use tilewright_engine::{Game, SplitMix};

use super::evaluation::AnyNetwork;
use super::features::{BoardFeatures, Ranking};
use super::puzzle::Evaluation;
use super::reorder::{Flank, Opening, Prefix};
use super::*;

struct Output<'a>(&'a AnyNetwork);

impl Job for Output<'_> {
    type Output = f32;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> f32 {
        let ranking = Ranking::of(&board);
        self.0.output(&board, &ranking, &BoardFeatures::of(&board, &ranking))
    }
}

fn output_in_training(parameters: &[f32], position: &Position) -> f32 {
    let mut inputs = Vec::new();
    LearnedFeatures.of_position(position, |_, index, value| inputs.push((index as u32, value)));
    Network::new(parameters).predict(&inputs).0
}

#[test]
fn the_solver_sees_what_it_was_trained_on() {
    let weights = roster::learned_weights().unwrap();
    let trained = &weights.layers::<Position, LearnedFeatures>().unwrap().network;
    let wider = Shape::new::<Position, LearnedFeatures>(128).unwrap().grown_from(trained, 1);
    let fresh = Shape::new::<Position, LearnedFeatures>(64).unwrap().random_parameters(1);
    let narrow = Network::random_parameters(features::INPUTS, 1);
    let flat = Network::random_parameters(LearnedFeatures::POSITION_INPUTS, 1);
    let padded = Shape::narrow(LearnedFeatures::POSITION_INPUTS).grown_from(&narrow, 1);
    let mut random = SplitMix::new(1);
    for parameters in [trained, &wider, &fresh, &narrow, &padded, &flat] {
        // One network for all, so that whole games meet what its cache has kept.
        let network = AnyNetwork::new(parameters);
        for (columns, rows, colours) in [(15, 15, 5), (16, 16, 4), (20, 10, 5), (8, 30, 8)] {
            let mut position = Position::random(columns, rows, colours, &mut random);
            while position.count_moves() > 0 {
                let miss =
                    position.run(Output(&network)) - output_in_training(parameters, &position);
                assert!(miss.abs() < 0.05, "{miss} on {position}");
                let moves = position.move_list();
                position = position.after(moves[random.below(moves.len())]);
            }
        }
    }
}

#[test]
fn an_opening_in_another_order_is_legal_and_leans_to_its_flank() {
    let mut random = SplitMix::new(2);
    for (columns, rows, colours) in [(15, 15, 5), (16, 16, 3), (32, 8, 4), (20, 10, 8)] {
        let start = Position::random(columns, rows, colours, &mut random);
        let (mut game, mut position) = (Vec::new(), start);
        while position.count_moves() > 0 {
            let moves = position.move_list();
            game.push(moves[random.below(moves.len())]);
            position = position.after(game[game.len() - 1]);
        }
        let game = &game;
        let after = |early, share| {
            let opening = start.run(Opening { game, prefix: Prefix { early, share } });
            let play = |position: Position, &mv| {
                assert!(position.move_list().contains(&mv), "{mv} on {position}");
                position.after(mv)
            };
            (opening.iter().fold(start, play), opening)
        };
        let (whole, moves) = after(Flank::Left, 1.0);
        let in_order = game[..moves.len()].iter().fold(start, |position, &mv| position.after(mv));
        assert_eq!((whole, after(Flank::Right, 1.0).0), (in_order, in_order));

        let columns =
            |early| after(early, 0.4).1.iter().map(|mv| u32::from(mv.column)).sum::<u32>();
        assert!(columns(Flank::Left) < columns(Flank::Right));
    }
}

#[test]
fn the_terms_count_what_they_name() {
    let terms = terms(&"0../10./012/002".parse().unwrap());
    let term = |name| terms.iter().find(|(other, _)| other == name).unwrap().1 as u32;
    let names = ["tiles", "saved", "buried", "sandwiched", "others_lone", "unsaved_columns"];
    assert_eq!(names.map(term), [9, 5, 2, 2, 2, 1]);
}
