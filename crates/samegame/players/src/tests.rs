//! The solver's networks against the general one that they are trained as.

use tilewright_engine::learning::{Features, Network, Shape};
use tilewright_engine::search::beam::{Beam, Solution};
use tilewright_engine::{Game, SplitMix};

use super::evaluation::AnyNetwork;
use super::features::{BoardFeatures, Ranking};
use super::puzzle::{Evaluation, TilePuzzle};
use super::reorder::{Prefix, opening};
use super::schedule::Schedule;
use super::standings::Standings;
use super::track::Track;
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

fn random_game(mut position: Position, random: &mut SplitMix) -> Vec<Move> {
    let mut game = Vec::new();
    while position.count_moves() > 0 {
        let moves = position.move_list();
        game.push(moves[random.below(moves.len())]);
        position = position.after(game[game.len() - 1]);
    }
    game
}

struct Opening<'a>(&'a [Move], Prefix);

impl Job for Opening<'_> {
    type Output = Vec<Move>;

    fn run<C: Cells, const PLANES: usize>(self, start: Board<C, PLANES>) -> Vec<Move> {
        opening(&start, self.0, self.1)
    }
}

#[test]
fn an_opening_in_another_order_is_legal_and_keeps_away_from_its_column() {
    let mut random = SplitMix::new(2);
    for (columns, rows, colours) in [(15, 15, 5), (16, 16, 3), (32, 8, 4), (20, 10, 8)] {
        let start = Position::random(columns, rows, colours, &mut random);
        let (game, last) = (&random_game(start, &mut random), columns as f32);
        let after = |column, share| {
            let opening = start.run(Opening(game, Prefix { column, share }));
            let play = |position: Position, &mv| {
                assert!(position.move_list().contains(&mv), "{mv} on {position}");
                position.after(mv)
            };
            (opening.iter().fold(start, play), opening)
        };
        let (whole, moves) = after(last, 1.0);
        let in_order = game[..moves.len()].iter().fold(start, |position, &mv| position.after(mv));
        assert_eq!((whole, after(0.0, 1.0).0), (in_order, in_order));

        let columns = |late| after(late, 0.4).1.iter().map(|mv| u32::from(mv.column)).sum::<u32>();
        assert!(columns(last) < columns(0.0));
    }
}

/// The penalty after some moves, on the track of a game whose first three columns are free.
struct Penalty<'a> {
    game: &'a [Move],
    moves: &'a [Move],
}

impl Job for Penalty<'_> {
    type Output = f32;

    fn run<C: Cells, const PLANES: usize>(self, start: Board<C, PLANES>) -> f32 {
        let play = |board: Board<C, PLANES>, &mv| board.remove(board.region_at(mv)).0;
        Track::new(start, self.game, &(0..3)).penalty(&self.moves.iter().fold(start, play))
    }
}

#[test]
fn a_track_holds_its_game_and_leaves_some_columns_free() {
    let start = Position::default();
    let game = &random_game(start, &mut SplitMix::new(1));
    let penalty = |moves: &[Move]| start.run(Penalty { game, moves });
    assert!((0..game.len()).all(|played| penalty(&game[..played]) == 0.0));

    let is_free = |mv: &Move| start.region(*mv).iter().all(|cell| cell.column < 3);
    let (free, held): (Vec<_>, _) = start.move_list().into_iter().partition(is_free);
    assert!(!free.is_empty() && free.iter().all(|&mv| penalty(&[mv]) == 0.0));
    assert!(held.iter().any(|&mv| penalty(&[mv]) > 0.0));
}

struct Greedy;

impl Job for Greedy {
    type Output = Solution<Move>;

    fn run<C: Cells, const PLANES: usize>(self, start: Board<C, PLANES>) -> Solution<Move> {
        Beam::new().width(1).search(&TilePuzzle::new(&AnyNetwork::new(&[]), 1.0), &start)
    }
}

#[test]
fn a_game_is_revised_for_longer_the_nearer_it_is_to_the_best() {
    let start = Position::default();
    let (mut standings, mut schedule) = (Standings::default(), Schedule::new(&start, 1000.0));
    for score in [3000, 2800, 2500, 2000] {
        let mut game = start.run(Greedy);
        game.score = score;
        standings.enter(game, None);
    }
    let mut revisions = [0; 4];
    while let (_, Some(contender)) = standings.next_sweep(&mut schedule, 0.5) {
        revisions[contender] += 1;
    }
    assert!(revisions.is_sorted_by(|better, worse| better > worse), "{revisions:?}");
    assert_eq!((revisions[3], standings.best.unwrap().score), (0, 3000));
}

#[test]
fn the_terms_count_what_they_name() {
    let terms = terms(&"0../10./012/002".parse().unwrap());
    let term = |name| terms.iter().find(|(other, _)| other == name).unwrap().1 as u32;
    let names = ["tiles", "saved", "buried", "sandwiched", "others_lone", "unsaved_columns"];
    assert_eq!(names.map(term), [9, 5, 2, 2, 2, 1]);
}
