//! A run that is cut short ends, when it goes on, as if it never had been.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tilewright::search::StopHandle;
use tilewright::tetress::{LearnedFeatures, MobilityTerms, PlainEvaluator, Position};
use tilewright::{Budget, Parameters, Roster, Terms, Weights};
use tilewright_arena::{Duel, Entrant, Openings};
use tilewright_tune::{Error, Event, Fit, Learned, Named, Subject, Tunable, Tuning};

fn named() -> Named<Duel<Position>, MobilityTerms> {
    Named::played_by(MobilityTerms, |weights, search| {
        Position::players().build_with("default", weights, search)
    })
}

fn learned() -> Learned<Duel<Position>, LearnedFeatures> {
    Learned::with_teacher(LearnedFeatures, named(), |weights, search| {
        Position::players().build_with("default", weights, search)
    })
}

fn tuning(subject: impl Subject<Duel<Position>>, folder: &Path) -> Tuning<Duel<Position>> {
    Tuning::new(Arc::new(subject), PlainEvaluator::weights(), folder)
        .generations(2)
        .games(100)
        .test_games(4)
        .concurrency(1)
        .budget(Budget::new().nodes(400))
}

#[test]
fn the_loop_resumes_and_writes_its_files() {
    let (whole, cut) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let expected = tuning(named(), whole.path()).run(|_| {}).unwrap();

    let stop = StopHandle::new();
    let stopped = tuning(named(), cut.path()).stop(stop.clone()).run(|event| {
        if matches!(event, Event::SelfPlay(2, progress) if progress.done == 30) {
            stop.stop();
        }
    });
    assert!(matches!(stopped, Err(Error::Stopped)) && cut.path().join("weights.toml").exists());
    let resumed = tuning(named(), cut.path()).run(|_| {}).unwrap();

    assert_eq!(resumed.weights, expected.weights);
    assert_eq!(resumed.test.unwrap().games(), 4);
    let written = Weights::load(&resumed.path, &MobilityTerms.names(), &mut |odd| panic!("{odd}"));
    assert_eq!(written.unwrap(), expected.weights);
    let read = |name| std::fs::read_to_string(cut.path().join(name)).unwrap();
    assert!(read("loss.svg").contains("held-out games") && read("changes.txt").contains("share"));

    let fewer = tuning(named(), cut.path()).generations(1).run(|_| {}).unwrap_err().to_string();
    assert!(fewer.contains("holds more than 1 generations"), "{fewer}");
    let wilder = tuning(named(), cut.path()).random_moves(0.5).run(|_| {}).unwrap_err().to_string();
    assert!(wilder.contains("its chance of a random move is"), "{wilder}");
    let refusal = tuning(named(), cut.path()).seed(2).run(|_| {}).unwrap_err().to_string();
    assert!(refusal.contains("seed"), "{refusal}");
}

#[test]
fn no_run_overwrites_the_weights_of_another() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("weights.toml"));
    let spsa = || tuning(named(), folder).spsa(1).run(|_| {});
    std::fs::write(&path, "lead = 3").unwrap();
    assert!(spsa().unwrap_err().to_string().contains("holds weights.toml"));

    std::fs::remove_file(&path).unwrap();
    let first = spsa().unwrap();
    let refusal = tuning(named(), folder).run(|_| {}).unwrap_err().to_string();
    assert!(refusal.contains("its task is SPSA"), "{refusal}");
    let kept = Weights::load(&path, &MobilityTerms.names(), &mut drop).unwrap();
    assert_eq!(kept.selectivity, first.weights.selectivity);
}

#[test]
fn a_learned_table_is_trained_from_nothing_and_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let subject = learned();
    let tuned = tuning(subject, folder.path()).generations(1).run(|_| {}).unwrap();
    assert!(tuned.weights.table.is_some());
    assert_eq!(Weights::load(&tuned.path, &[], &mut drop).unwrap(), tuned.weights);
}

#[test]
fn a_run_for_a_time_adds_gated_generations_to_a_wider_table() {
    let folder = tempfile::tempdir().unwrap();
    let run = |gate_games| {
        let tuning = tuning(learned(), folder.path()).gate_games(gate_games);
        let tuning = tuning.fit(Fit::new().epochs(1).width(64)).cheap_moves(0.5).window(1);
        let mut gated = Vec::new();
        let tuned = tuning.generations(9).duration(Duration::ZERO).run(|event| {
            if let Event::Gated { generation, .. } = event {
                gated.push(generation);
            }
        });
        (tuned.unwrap(), gated)
    };
    assert_eq!(run(4).1, [1]);
    // A gate that has its verdict is not played again at the new size.
    assert_eq!(run(1).1, [2]);
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(
        read("elo.svg").contains("generation")
            && read("generation-2/games.jsonl").contains("\"cheap\"")
    );
    let latest = Weights::load(&folder.path().join("generation-2/weights.toml"), &[], &mut drop);
    assert_eq!(latest.unwrap().layers::<Position, LearnedFeatures>().unwrap().shape.width, 64);
}

#[test]
fn a_plan_begins_with_random_games_and_goes_on_where_it_was_cut() {
    let folder = tempfile::tempdir().unwrap();
    let run = |stop_in: u32| {
        let (subject, stop) =
            (Learned::<Duel<_>, _>::alpha_beta(LearnedFeatures), StopHandle::new());
        let tuning = Tuning::new(Arc::new(subject), Weights::default(), folder.path());
        let tuning = tuning.budget(Budget::new().nodes(1)).test_games(0).stop(stop.clone());
        let mut planned = Vec::new();
        let tuned = tuning.duration(Duration::ZERO).run(|event| match event {
            Event::Planned { generation, games, budget, .. } => {
                planned.push((generation, games, budget));
            }
            Event::SelfPlay(generation, _) if generation == stop_in => stop.stop(),
            _ => {}
        });
        (tuned.is_ok(), planned)
    };
    assert_eq!(run(0), (true, vec![(1, 5_000, None)]));
    let second = vec![(2, 128, Some(Budget::new().nodes(1)))];
    assert_eq!(run(2), (false, second.clone()));
    assert_eq!(run(0), (true, second));
    assert!(!folder.path().join("generation-1/games.jsonl").exists());
}

#[test]
fn a_folder_that_began_without_a_plan_goes_on_without() {
    let folder = tempfile::tempdir().unwrap();
    let tuning = || {
        let quick = tuning(learned(), folder.path()).budget(Budget::new().nodes(1));
        quick.test_games(0).fit(Fit::new().epochs(1))
    };
    tuning().generations(1).run(|_| {}).unwrap();
    tuning().duration(Duration::ZERO).run(|_| {}).unwrap();
    let has = |name| folder.path().join(name).exists();
    assert!(has("generation-2") && !has("plan.json"));
}

#[test]
fn spsa_resumes_from_its_checkpoint() {
    let (whole, cut) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let spsa = |folder: &Path, steps| tuning(named(), folder).test_games(0).spsa(steps);
    let expected = spsa(whole.path(), 6).run(|_| {}).unwrap();
    assert_ne!(expected.weights.selectivity, PlainEvaluator::weights().selectivity);

    spsa(cut.path(), 4).run(|_| {}).unwrap();
    let mut steps = Vec::new();
    let resumed = spsa(cut.path(), 6).run(|event| {
        if let Event::Spsa(done, _) = event {
            steps.push(done);
        }
    });
    assert_eq!((resumed.unwrap().weights, steps), (expected.weights, vec![5, 6]));

    let other = tuning(named(), cut.path()).seed(9).spsa(8).run(|_| {});
    assert!(other.unwrap_err().to_string().contains("its seed is 1, not 9"));
}

#[test]
fn spsa_tunes_the_terms_of_a_player_that_is_not_selective() {
    let (folder, start) = (tempfile::tempdir().unwrap(), PlainEvaluator::weights());
    let tuned =
        tuning(named().unselective(), folder.path()).test_games(0).spsa(4).run(|_| {}).unwrap();
    let names = MobilityTerms.names();
    assert_ne!(tuned.weights.values_of(&names), start.values_of(&names));
    assert_eq!(tuned.weights.selectivity, start.selectivity);
}

#[test]
fn values_that_lose_their_closing_match_are_not_handed_back() {
    let folder = tempfile::tempdir().unwrap();
    let start = Parameters::new().real("luck", 1.0, ..);
    let player = Tunable::new("gambler", start.clone());
    // Any change at all makes it play at random.
    let tuning = Tuning::<Duel<Position>>::of_parameters(player, folder.path(), |values| {
        let spec = if values["luck"].total_cmp(&1.0).is_eq() { "greedy" } else { "random" };
        Ok(Entrant::<Position>::built_in(&spec.parse().unwrap(), &mut drop)?)
    });
    let tuned = tuning.spsa(3).test_games(10).run(|_| {}).unwrap();
    assert!(tuned.is_rejected && tuned.changes.contains("the result is still the start"));
    assert_eq!((&tuned.parameters, &tuned.undecided[..]), (&start, &["luck".to_owned()][..]));
    assert_eq!(fs::read_to_string(tuned.path).unwrap(), "luck = 1.0\n");
}

#[test]
fn a_folder_in_use_is_refused() {
    let (folder, mut second) = (tempfile::tempdir().unwrap(), None);
    let spsa = || tuning(named(), folder.path()).test_games(0).spsa(1);
    spsa().run(|_| second = Some(spsa().run(|_| {}))).unwrap();
    assert!(second.unwrap().unwrap_err().to_string().contains("in use by another run"));
}

#[test]
fn a_wrong_option_is_refused_before_any_game() {
    let folder = tempfile::tempdir().unwrap();
    let tuning = || tuning(learned(), folder.path());
    let refusal = |tuning: Tuning<_>| tuning.run(|_| panic!("it began")).unwrap_err().to_string();
    assert!(refusal(tuning().fit(Fit::new().width(100))).contains("width must be"));
    assert!(refusal(tuning().fit(Fit::new().lambda(1.5))).contains("lambda must be"));
    let planned = || tuning().duration(std::time::Duration::from_secs(1));
    assert!(refusal(planned().random_moves(10.0)).contains("random move is from 0 to 1"));
    assert!(refusal(tuning().earlier_games(["nowhere"])).contains("nowhere"));
}

fn quick(folder: &Path) -> Tuning<Duel<Position>> {
    tuning(named(), folder).budget(Budget::new().depth(1)).fit(Fit::new().epochs(1)).test_games(0)
}

fn remove(folder: &Path, names: &[&str]) {
    for path in names.iter().map(|name| folder.join(name)) {
        fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path)).unwrap();
    }
}

#[test]
fn old_games_can_be_deleted() {
    let (whole, cut) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let expected = quick(whole.path()).window(1).generations(3).run(|_| {}).unwrap().weights;
    let go_on = |generations| quick(cut.path()).window(1).generations(generations).run(|_| {});
    assert_ne!(go_on(2).unwrap().weights, expected);
    remove(cut.path(), &["generation-1", "generation-2"]);
    assert!(go_on(1).unwrap_err().to_string().contains("holds more than 1 generations"));
    assert_eq!(go_on(3).unwrap().weights, expected);
}

#[test]
fn a_folder_with_no_checkpoint_goes_on_from_its_result() {
    let whole = tempfile::tempdir().unwrap();
    let expected = quick(whole.path()).run(|_| {}).unwrap().weights;
    remove(whole.path(), &["checkpoint", "checkpoint.json"]);
    assert_eq!(quick(whole.path()).run(|_| panic!("it played")).unwrap().weights, expected);

    remove(whole.path(), &["checkpoint", "checkpoint.json", "generation-1", "generation-2"]);
    let first = quick(whole.path()).generations(1).run(|_| {}).unwrap().weights;
    assert_ne!(first, expected);
    let fresh = tempfile::tempdir().unwrap();
    let from_result =
        Tuning::new(Arc::new(named()), expected, fresh.path()).games(100).test_games(0);
    let from_result = from_result.budget(Budget::new().depth(1)).fit(Fit::new().epochs(1));
    assert_eq!(from_result.generations(1).concurrency(1).run(|_| {}).unwrap().weights, first);
}

#[test]
fn a_gate_that_ends_on_resume_is_published_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let run_until = |is_time: fn(Event) -> bool| {
        let stop = StopHandle::new();
        let stopped = quick(folder.path()).gate_games(4).stop(stop.clone()).run(|event| {
            if is_time(event) {
                stop.stop();
            }
        });
        assert!(matches!(stopped, Err(Error::Stopped)), "{stopped:?}");
    };
    run_until(|event| matches!(event, Event::Gating(1, _)));
    assert!(!folder.path().join("elo.svg").exists());
    run_until(|event| matches!(event, Event::SelfPlay(2, _)));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let has_passed = read("gate-1/verdict.json").contains("true");
    assert_eq!(read("weights.toml") == read("generation-1/weights.toml"), has_passed);
    assert!(read("elo.svg").contains("generation"));
}

#[test]
fn an_option_may_repeat_its_default() {
    let folder = tempfile::tempdir().unwrap();
    let tuning = || quick(folder.path()).generations(1);
    tuning().run(|_| {}).unwrap();
    let path = folder.path().join("tuning.json");
    let stored = fs::read_to_string(&path).unwrap();
    let is_optional = |line: &str| ["window", "openings"].iter().any(|name| line.contains(name));
    let shorter: String = stored.lines().filter(|line| !is_optional(line)).collect();
    for text in [stored, shorter.replace(",}", "}")] {
        fs::write(&path, text).unwrap();
        tuning().window(6).openings(Openings::random(4)).run(|_| {}).unwrap();
        assert!(tuning().window(5).run(|_| {}).unwrap_err().to_string().contains("is 6, not 5"));
    }
}
