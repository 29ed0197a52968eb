//! Fits to synthetic games, whose right answer is known.

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use tilewright::learning::{Features, Network, NetworkEvaluator, SCORE_PER_LOGIT, Trace};
use tilewright::search::{Children, Evaluator, GameOver, Limits, Report, Score};
use tilewright::tetress::{Move, Position};
use tilewright::{Game, Player, SplitMix, Terms, Weights};
use tilewright_arena::{Duel, Entrant, Run, SelfPlay};
use tilewright_tune::{
    Error, Examples, Fit, Input, Learned, Learner, LinearModel, Model, Named, Objective, Pass,
    RawLine, Results, Schedule, Subject, TrainingGame, Tuning,
};

type Tetress = Duel<Position>;

/// Two dense terms of very different sizes, and one sparse term for each action count up to five.
#[derive(Clone)]
struct Known;

const TRUTH: [f32; 7] = [0.8, 25.0, -120.0, 60.0, 0.0, 200.0, -40.0];

impl Terms<Position> for Known {
    fn names(&self) -> Vec<String> {
        (0..TRUTH.len()).map(|index| format!("term_{index}")).collect()
    }

    fn measure(&self, position: &Position, mut add: impl FnMut(usize, f32)) {
        add(0, position.mobility().mover.into());
        add(1, position.lead().into());
        add(2 + position.actions() as usize % 5, 1.0);
    }
}

/// A fit plays nothing, so no search is compiled for it.
fn known() -> Named<Tetress, Known> {
    Named::played_by(Known, |_, _| unreachable!())
}

/// Reports the score that the true weights give, and plays a move that it likes if it can.
struct Oracle(SplitMix, fn(Move) -> bool);

fn is_on_top(mv: Move) -> bool {
    mv.cells()[0].row() == 0
}

fn is_flat(mv: Move) -> bool {
    mv.cells().iter().all(|cell| cell.row() == mv.cells()[0].row())
}

fn is_upright(mv: Move) -> bool {
    mv.cells().iter().all(|cell| cell.column() == mv.cells()[0].column())
}

impl Player<Position> for Oracle {
    fn think(
        &mut self,
        position: &Position,
        _: &Limits,
        _: &mut dyn FnMut(&Report<Move>),
    ) -> Result<Report<Move>, GameOver> {
        let mut score = 0.0;
        Known.measure(position, |index, value| score += TRUTH[index] * value);
        let mut moves = position.move_list();
        if moves.iter().copied().any(self.1) {
            moves.retain(|&mv| self.1(mv));
        }
        let mv = moves[self.0.below(moves.len())];
        let mut report = Report::unsearched(mv, Score::from_value(score.round() as i32));
        report.depth = 1;
        Ok(report)
    }

    fn new_game(&mut self, seed: u64) {
        self.0 = SplitMix::new(seed);
    }
}

fn synthetic(games: u64) -> (TempDir, Fit) {
    synthetic_liking(games, is_on_top)
}

fn synthetic_liking(games: u64, likes: fn(Move) -> bool) -> (TempDir, Fit) {
    let folder = tempfile::tempdir().unwrap();
    let oracle = Entrant::new("oracle", move || Box::new(Oracle(SplitMix::new(0), likes)));
    SelfPlay::<Tetress>::new(oracle, Run::games(games).folder(folder.path()))
        .play(|_, _| {})
        .unwrap();
    let fit = Fit::new().data([folder.path()]).lambda(0.0).epochs(12);
    (folder, fit)
}

#[test]
fn known_weights_are_recovered() {
    let (_folder, fit) = synthetic(400);
    let mut weights = Weights::default();
    let curves = known().fit(&mut weights, &fit, &mut |_, _| {}).unwrap();
    for (found, truth) in weights.values_of(&Known.names()).into_iter().zip(TRUTH) {
        let tolerance = if truth == 0.0 { 2.0 } else { 0.03 * f32::abs(truth) };
        assert!((found - truth).abs() < tolerance, "{found} for {truth}");
    }
    assert!(curves[0].epochs[12].validation < curves[0].epochs[0].validation);
}

#[test]
fn a_frozen_weight_stays_and_the_others_are_still_found() {
    let ((_games, fit), out) = (synthetic(200), tempfile::tempdir().unwrap());
    let start = Weights::new([("term_1", 25.1)]);
    let tuning = Tuning::new(Arc::new(known()), start, out.path()).fit(fit).test_games(0);
    let weights = tuning.freeze(["term_1"]).run(|_| {}).unwrap().weights;
    assert_eq!(weights.terms[1], ("term_1".to_owned(), 25.1));
    assert!((weights.terms[0].1 - TRUTH[0]).abs() < 0.1, "{weights:?}");
}

struct SmallNetwork;

impl Model for SmallNetwork {
    type Trace = Trace;

    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, Trace) {
        Network::new(parameters).predict(inputs)
    }

    fn learn(&self, weights: &[f32], inputs: &[Input], trace: &Trace, slope: f32, out: &mut [f32]) {
        Network::new(weights).learn(inputs, trace, slope, out);
    }

    fn step_sizes(&self, count: usize, _: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        vec![0.004; count]
    }
}

/// Least squares on the search's scores.
struct SearchScores;

impl Objective for SearchScores {
    fn examples(&self, line: &RawLine, _: &mut SplitMix, out: &mut Examples) -> Result<(), Error> {
        for step in TrainingGame::<Tetress>::parse(line)?.steps() {
            let Some(score) = step.score else { continue };
            Known.measure(&step.position, |index, value| out.input(index, value));
            out.end_row();
            out.end_example(score as f32 / SCORE_PER_LOGIT);
        }
        Ok(())
    }

    fn loss(&self, outputs: &mut [f32], target: f32) -> f32 {
        outputs[0] -= target;
        outputs[0] * outputs[0] / 2.0
    }
}

#[test]
fn the_objective_and_the_model_can_both_be_swapped() {
    let (_folder, fit) = synthetic(120);
    let mut parameters = Network::random_parameters(TRUTH.len(), 1);
    let curve = fit.run("scores", &SearchScores, &SmallNetwork, &mut parameters, &mut |_, _| {});
    let epochs = curve.unwrap().epochs;
    assert!(epochs[12].validation < epochs[0].validation / 10.0, "{epochs:?}");
}

#[test]
fn a_network_learns_what_no_sum_of_its_inputs_can() {
    let (_folder, fit) = synthetic(400);
    // The score depends on the action count in a zigzag, and the only input is that count.
    let measure = |position: &Position, out: &mut Examples| {
        out.input(0, 1.0);
        out.input(1, (position.actions() % 5) as f32);
    };
    let objective = Results::<Tetress, _>::new(measure, 0.0);
    let linear = fit.run("sum", &objective, &LinearModel, &mut [0.0; 2], &mut |_, _| {}).unwrap();
    let mut parameters = Network::random_parameters(2, 1);
    let network =
        fit.run("net", &objective, &SmallNetwork, &mut parameters, &mut |_, _| {}).unwrap();
    assert!(network.epochs[12].validation < linear.epochs[12].validation - 0.002);
}

#[derive(Clone)]
struct Straight;

impl Features<Position> for Straight {
    const LAYOUT: &'static str = "straight";
    const POSITION_INPUTS: usize = 0;
    const MOVE_INPUTS: usize = 3;
    const RANKED_ONE_IN: usize = 1;

    fn of_position(&self, _: &Position, _: impl FnMut(usize, usize, f32)) {}

    fn of_moves(&self, _: &Position, moves: &[Move], mut add: impl FnMut(usize, usize, f32)) {
        for (place, &mv) in moves.iter().enumerate() {
            add(place, 0, is_flat(mv).into());
            add(place, 1, is_upright(mv).into());
            add(place, 2, (mv.cells()[3].column() % 2).into());
        }
    }
}

#[test]
fn a_ranking_finds_what_the_player_likes_and_its_images() {
    let (_folder, fit) = synthetic_liking(200, is_flat);
    let subject = Learned::with_teacher(Straight, known(), |_, _| unreachable!());
    let mut weights = Weights::default();
    subject.fit(&mut weights, &fit.epochs(6), &mut |_, _| {}).unwrap();
    let ranking = weights.layers::<_, Straight>().unwrap().ranking;
    assert!(ranking[0] > 0.25 && ranking[1] > 0.25 && ranking[2].abs() < 0.15, "{ranking:?}");
}

/// Plays at random, but reports that of the moves that it tried the flat ones scored so much more.
struct Appraiser(SplitMix, i32);

impl Player<Position> for Appraiser {
    fn think(
        &mut self,
        position: &Position,
        _: &Limits,
        _: &mut dyn FnMut(&Report<Move>),
    ) -> Result<Report<Move>, GameOver> {
        let moves = position.move_list();
        let (played, stride) = (self.0.below(moves.len()), moves.len().div_ceil(24));
        let tried = moves[played % stride..].iter().step_by(stride);
        let mut report = Report::unsearched(moves[played], Score::DRAW);
        let mean = |&mv| Score::from_value(self.1 * i32::from(is_flat(mv)));
        report.mean_scores = tried.clone().map(mean).collect();
        report.visits = tried.map(|&mv| (Position::move_index(mv), 1)).collect();
        report.depth = 1;
        Ok(report)
    }

    fn new_game(&mut self, seed: u64) {
        self.0 = SplitMix::new(seed);
    }
}

#[test]
fn a_ranking_learns_from_the_scores_of_cheap_searches_whatever_their_scale() {
    let [small, large] = [5, 500].map(|gain| {
        let folder = tempfile::tempdir().unwrap();
        let player = Entrant::new("it", move || Box::new(Appraiser(SplitMix::new(0), gain)));
        let games = SelfPlay::<Tetress>::new(player, Run::games(150).folder(folder.path()));
        games.cheap_moves(1.0).play(|_, _| {}).unwrap();
        let subject = Learned::with_teacher(Straight, known(), |_, _| unreachable!());
        let (mut weights, fit) = (Weights::default(), Fit::new().data([folder.path()]));
        subject.fit(&mut weights, &fit.epochs(12), &mut |_, _| {}).unwrap();
        weights.layers::<_, Straight>().unwrap().ranking
    });
    for ranking in [&small, &large] {
        assert!(ranking[0].min(ranking[1]) > 0.8 && ranking[2].abs() < 0.1, "{ranking:?}");
    }
    assert!((small[0] - large[0]).abs() < 0.1 * large[0], "{small:?} {large:?}");
}

#[derive(Clone)]
struct EmptyCells;

impl Features<Position> for EmptyCells {
    const LAYOUT: &'static str = "empty-cells";
    const POSITION_INPUTS: usize = 121;

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        position.empty_cells().into_iter().for_each(|cell| add(0, cell.index(), 1.0));
    }
}

#[test]
fn without_move_inputs_a_policy_over_indices_finds_the_same() {
    let (_folder, fit) = synthetic_liking(200, is_flat);
    let subject = Learned::with_teacher(EmptyCells, known(), |_, _| unreachable!());
    let mut weights = Weights::default();
    subject.fit(&mut weights, &fit.epochs(2), &mut |_, _| {}).unwrap();
    assert_eq!(weights.layers::<_, EmptyCells>().unwrap().index_policy.len(), 32 * Move::COUNT);

    let mut children = Children::default();
    let mut evaluator = NetworkEvaluator::new(EmptyCells, &weights).unwrap();
    evaluator.score_children(&Position::default(), &mut children);
    let mut ranked: Vec<_> = children.iter().collect();
    ranked.sort_by_key(|&(_, score)| -score);
    // Of the 2,299 moves, 121 are upright. The player never liked one.
    let upright = ranked[..242].iter().filter(|&&(mv, _)| is_upright(mv)).count();
    assert!(upright > 80, "{upright}");
}

#[test]
fn data_that_cannot_be_fitted_is_refused() {
    let refusal = |fit: &Fit, value: f32| -> Error {
        let objective = Results::<Tetress, _>::new(
            move |_: &Position, out: &mut Examples| out.input(0, value),
            0.5,
        );
        fit.run("sum", &objective, &LinearModel, &mut [1.0], &mut |_, _| {}).unwrap_err()
    };
    assert!(refusal(&synthetic(1).1, 1.0).to_string().contains("too few games"));
    assert!(refusal(&synthetic(100).1, f32::NAN).to_string().contains("not finite"));
    let missing = Fit::new().data([PathBuf::from("no-such-folder")]);
    assert!(refusal(&missing, 1.0).to_string().contains("no-such-folder"));
}

#[test]
fn a_cautious_fit_steps_back_over_a_ridge() {
    /// One step takes its parameter from 0 to 1. The held-out loss is least at 0.25.
    struct Ridge;

    impl Learner for Ridge {
        fn pass(&mut self, pass: &mut Pass) -> Result<(), Error> {
            pass.feed(&[()], |place, examples, gradient| {
                if let Some(gradient) = gradient {
                    gradient[0] -= examples.len() as f32;
                }
                f64::from(match place[0] {
                    0.9.. => 2.0,
                    0.4.. => 3.0,
                    near => (near - 0.25).abs(),
                })
            })
        }

        fn schedule(&mut self, _: usize) -> Schedule {
            Schedule::new(vec![1.0], 1).cautious()
        }
    }

    let mut place = [0.0];
    Fit::new().epochs(1).train("ridge", &mut Ridge, &mut place, &mut |_, _| {}).unwrap();
    assert!((place[0] - 0.25).abs() < 0.01, "{place:?}");
}
