//! Tuning, with our parts and with an outsider's.

use std::path::Path;
use std::sync::Arc;

use tilewright::learning::SCORE_PER_LOGIT;
use tilewright::search::{SearcherBuilder, StopHandle};
use tilewright::{Budget, Player, PlayerError, SplitMix, Terms, Weights, blokus, tetress};
use tilewright_arena::{BlokusTable, Duel, RawLine, Run, SelfPlay, TrainingGame};
use tilewright_tune::{
    Curve, Epoch, Error, Event, Examples, Fit, Input, Learned, LinearModel, Model, Named,
    Objective, Results, Spsa, Subject, Tunable, Tuned, Tuning,
};

use crate::arena::{Wager, perfect};
use crate::nim::{Nim, Parity, Perfect};

fn fit_of_games_in(folder: &Path) -> Fit {
    let run = Run::games(120).folder(folder);
    SelfPlay::<Duel<Nim>>::new(perfect(), run).play(|_, _| {}).unwrap();
    Fit::new().data([folder]).epochs(2).lambda(0.5).seed(2).stop(StopHandle::new())
}

fn tuning(folder: &Path) -> Tuning<Duel<Nim>> {
    Tuning::new(Arc::new(Named::new(Parity)), Weights::new([("won", 1.0)]), folder)
        .fit(Fit::new().epochs(2))
        .generations(1)
        .games(120)
        .test_games(4)
        .random_moves(0.1)
        .budget(Budget::new().depth(1))
        .seed(1)
        .concurrency(1)
        .stop(StopHandle::new())
}

#[test]
fn named_terms_are_tuned() {
    let (folder, mut games) = (tempfile::tempdir().unwrap(), 0);
    let tuned = tuning(folder.path()).run(|event| {
        if let Event::SelfPlay(1, progress) = event {
            games = progress.done;
        }
    });
    let Tuned { weights, path, changes, test, .. } = tuned.unwrap();
    let values = weights.values_of(&Parity.names());
    assert!(values[0] > 1.0 && values[1] < 0.0, "{changes}");
    assert_eq!(Weights::load(&path, &Parity.names(), &mut drop).unwrap(), weights);
    assert_eq!((games, test.unwrap().games()), (120, 4));
}

#[test]
fn spsa_takes_its_steps() {
    let (folder, mut steps) = (tempfile::tempdir().unwrap(), Vec::new());
    let tuned = Spsa::new(tuning(folder.path()), 2).run(|event| {
        if let Event::Spsa(done, planned) = event {
            steps.push((done, planned));
        }
    });
    assert!(tuned.unwrap().path.exists());
    assert_eq!(steps, [(1, 2), (2, 2)]);
}

#[test]
fn own_features_are_learned() {
    let (folder, mut weights) = (tempfile::tempdir().unwrap(), Weights::default());
    let subject = Learned::new(Parity, Named::new(Parity));
    let curves = subject.fit(&mut weights, &fit_of_games_in(folder.path()), &mut |_, _| {});
    assert_eq!((subject.kind(), curves.unwrap().len()), ("nim-1", 2));
    let table = weights.table.unwrap();
    assert!(table.parts::<Nim, Parity>().unwrap().1[0] > 0.0);
}

/// Least squares on the search's scores.
struct SearchScores;

impl Objective for SearchScores {
    fn examples(&self, line: &RawLine, _: &mut SplitMix, out: &mut Examples) -> Result<(), Error> {
        for step in TrainingGame::<Duel<Nim>>::parse(line)?.steps() {
            let Some(score) = step.score else { continue };
            Parity.measure(&step.position, |index, value| out.input(index, value));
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

/// One parameter for each position, which has one input.
struct Lookup;

impl Model for Lookup {
    type Trace = usize;

    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, usize) {
        (parameters[inputs[0].0 as usize], inputs[0].0 as usize)
    }

    fn learn(&self, _: &[f32], _: &[Input], &index: &usize, slope: f32, gradient: &mut [f32]) {
        gradient[index] += slope;
    }

    fn step_sizes(&self, count: usize, _: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        vec![0.1; count]
    }
}

struct ByLookup;

impl Subject<Wager> for ByLookup {
    fn kind(&self) -> &'static str {
        "lookup"
    }

    fn term_names(&self) -> Vec<String> {
        Parity.names()
    }

    fn player(&self, _: &Weights, _: SearcherBuilder) -> Result<Box<dyn Player<Nim>>, PlayerError> {
        Ok(Box::new(Perfect))
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: &mut dyn FnMut(&'static str, Epoch),
    ) -> Result<Vec<Curve>, Error> {
        let mut values = weights.values_of(&Parity.names());
        let curve = fit.run("scores", &SearchScores, &Lookup, &mut values, progress)?;
        weights.terms = Parity.names().into_iter().zip(values).collect();
        Ok(vec![curve])
    }
}

impl Tunable for Wager {
    const PLAYER: &'static str = "default";
    const START: &'static str = "default";

    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>> {
        (player == Self::PLAYER).then(|| Arc::new(ByLookup) as _)
    }

    fn built_in_weights(player: &str) -> Option<Weights> {
        (player == Self::START).then(Weights::default)
    }
}

#[test]
fn every_part_of_a_fit_can_be_swapped() {
    let folder = tempfile::tempdir().unwrap();
    let (fit, subject) = (fit_of_games_in(folder.path()), Wager::subject(Wager::PLAYER).unwrap());
    let mut weights = Wager::built_in_weights(Wager::START).unwrap();
    let curves = subject.fit(&mut weights, &fit, &mut |_, _| {}).unwrap();
    let Curve { name, epochs, .. } = &curves[0];
    assert!(*name == "scores" && epochs[2].validation < epochs[0].validation);
    assert!(weights.terms[0].1 > 0.0 && weights.terms[1].1 < 0.0 && subject.is_selective());

    let measure = |position: &Nim, out: &mut Examples| out.input(position.is_lost().into(), 1.0);
    let (results, mut logits) = (Results::<Duel<Nim>, _>::new(measure, 1.0), [0.0; 2]);
    fit.run("results", &results, &LinearModel, &mut logits, &mut |_, _| {}).unwrap();
    assert!(logits[0] > logits[1]);
}

#[test]
fn our_players_are_subjects() {
    type Tetress = Duel<tetress::Position>;
    let ours = Tetress::subject("mobility").unwrap();
    assert_eq!(ours.term_names(), tetress::MobilityTerms.names());
    assert_eq!(Tetress::built_in_weights("plain"), Some(tetress::PlainEvaluator::weights()));
    assert!(BlokusTable::<blokus::Duo>::subject("random").is_none());

    let build = |_: &Weights, _| Ok(Box::new(Perfect) as _);
    assert!(!Named::<Wager, _>::played_by(Parity, build).unselective().is_selective());
}
