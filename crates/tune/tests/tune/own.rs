//! A user's own terms and features: what is fitted is what is played.

use tilewright::learning::{Features, Network, NetworkEvaluator, Table};
use tilewright::search::tree::Guide;
use tilewright::search::{Children, Evaluator, Limits, SearcherBuilder};
use tilewright::tetress::{self, LearnedEvaluator, LearnedFeatures, MobilityTerms, Position};
use tilewright::{Formulas, Game, Linear, PlayerResult, Roster, Seats, Terms, Weights};
use tilewright_arena::Duel;
use tilewright_tune::{Learned, Named, Subject};

fn empty_cells() -> impl Terms<Position> {
    Formulas::new(["empty"], |position: &Position| [position.empty_cells().count() as f32])
}

fn small() -> SearcherBuilder {
    SearcherBuilder::new().table_megabytes(0)
}

fn search_of(player: PlayerResult<Position>) -> impl PartialEq + std::fmt::Debug {
    let report = player.unwrap().choose(&tetress::bench_positions()[4], &Limits::new().depth(2));
    report.map(|report| (report.nodes, report.lines)).unwrap()
}

#[track_caller]
fn assert_plays_its_weighted_sum(terms: &impl Terms<Position>) {
    let mut weights = terms.start();
    weights.terms[0].1 *= 0.5;
    weights.terms.push(("empty".to_owned(), 3.0));
    let (mut fast, mut slow) = (terms.evaluator(&weights), Linear::new(terms.clone(), &weights));
    for position in tetress::bench_positions() {
        let (fast, slow) = (fast.score(&position).value(), slow.score(&position).value());
        assert!((fast - slow).abs() <= 2, "{fast} is not {slow} in {position}");
    }
}

#[test]
fn composed_terms_are_played_as_they_are_measured() {
    assert_plays_its_weighted_sum(&MobilityTerms.and(empty_cells()));
    assert_plays_its_weighted_sum(&tetress::learned_term().and(empty_cells()));
}

#[test]
fn terms_that_weigh_nothing_leave_our_search_as_it_is() {
    let subject = Named::new(tetress::learned_term().and(empty_cells()));
    let ours = Position::players().build_with(
        "default",
        &Position::players().weights("default").unwrap(),
        small(),
    );
    assert_eq!(search_of(ours), search_of(subject.player(&subject.start(), small())));
}

#[test]
fn weights_that_would_be_ignored_are_refused() {
    let refusal = |subject: &dyn Subject<Duel<Position>>, weights: Weights| {
        subject.player(&weights, small()).err().unwrap().to_string()
    };
    let (own, table) = (Named::new(empty_cells()), Position::players().weights("default").unwrap());
    assert!(refusal(&own, table.clone()).contains("a learned table"));
    assert!(refusal(&own, Weights::new([("emtpy", 1.0)])).contains("\"emtpy\""));
    let twice = Named::played_by(empty_cells().and(empty_cells()), |_, _| unreachable!());
    assert!(refusal(&twice, Weights::default()).contains("two terms called \"empty\""));
    let ours = Named::played_by(MobilityTerms.and(empty_cells()), |weights, search| {
        Position::players().build_with("default", weights, search)
    });
    assert!(refusal(&ours, Weights::new([("empty", 1.0)])).contains("\"empty\""));
    assert!(refusal(&Learned::alpha_beta(Lead), table).contains("layout lead-1"));
}

#[derive(Clone)]
struct Lead;

impl Features<Position> for Lead {
    const LAYOUT: &'static str = "lead-1";
    const POSITION_INPUTS: usize = 2;

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        add(0, 0, 20.0);
        add(0, 1, position.lead().into());
    }
}

#[test]
fn a_table_over_own_features_is_played_by_every_kind_of_subject() {
    let subjects: [Learned<Duel<Position>, _>; 3] = [
        Learned::new(Lead, Named::new(empty_cells())),
        Learned::alpha_beta(Lead),
        Learned::tree(Lead, Seats::default()),
    ];
    for subject in subjects {
        let [one, other] = [1, 2].map(|seed| {
            let mut weights = Weights::default();
            weights.table = Some(Table::new::<_, Lead>(&Network::random_parameters(2, seed), &[]));
            let mut player = subject.player(&weights, small()).unwrap();
            let score = |position| player.choose(position, &Limits::new().depth(1)).unwrap().score;
            tetress::bench_positions().iter().map(score).collect::<Vec<_>>()
        });
        assert_ne!(one, other);
    }
}

#[test]
fn an_own_evaluator_plays_the_table() {
    let weights = LearnedEvaluator::weights();
    let subject = Learned::<Duel<Position>, _>::alpha_beta(LearnedFeatures)
        .played_by(|weights, search| Ok(Box::new(search.build(LearnedEvaluator::new(weights)?)?)));
    let ours = Position::players().build_with("default", &weights, small());
    assert_eq!(search_of(subject.player(&weights, small())), search_of(ours));
}

#[test]
fn the_generic_evaluator_and_guide_agree_with_the_fast_one() {
    let weights = Position::players().weights("default").unwrap();
    let mut generic = NetworkEvaluator::new(LearnedFeatures, &weights).unwrap();
    let (mut fast, mut guide) =
        (LearnedEvaluator::default(), generic.clone().guide(Seats::default()));
    for position in tetress::bench_positions() {
        let score = fast.evaluate(&position).value();
        // They round the inputs differently.
        assert!((generic.evaluate(&position).value() - score).abs() <= 8, "{position}");
        let share = guide.estimate(&position)[guide.seat(&position)];
        assert!((share - 1.0 / (1.0 + (-score as f32 / 400.0).exp())).abs() < 0.01, "{position}");

        let (mut found, mut expected) = (Children::default(), Children::default());
        generic.score_children(&position, &mut found);
        fast.score_children(&position, &mut expected);
        assert_eq!(found.iter().len(), position.count_moves());
        for (mv, score) in expected.iter() {
            let (_, own) = found.iter().find(|&(other, _)| other == mv).unwrap();
            // The generic one rounds what each of 60 inputs adds to each hidden unit.
            let allowed = 40 + score.value().abs() / 100;
            assert!((own.value() - score.value()).abs() <= allowed, "{mv} in {position}");
        }
    }
}
