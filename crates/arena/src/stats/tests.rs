//! The reference values are from the tests of Disservin/fastchess.

use tilewright_engine::SplitMix;

use super::{Counts, Meetings, Model, Sprt, Verdict};

fn counts(text: &str) -> Counts {
    text.parse().unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn ratios_match_the_reference() {
    for (results, model, bounds, llr, tolerance) in [
        ("365,16618,36229,16974,390", Model::Normalised, "0,2", 2.2504, 1e-4),
        ("127,4883,10712,5150,104", Model::Normalised, "-1.75,0.25", 3.0102, 1e-4),
        ("0,0,0,0,5550", Model::Normalised, "0,5", 111.80, 1e-2),
        ("223,9863,21279,10037,246", Model::Logistic, "0.5,2.5", -3.0741, 1e-4),
        ("871,26175,55983,26678,821", Model::Logistic, "0,2", -4.9787, 1e-4),
        ("36027,68692,36433", Model::Normalised, "0,2", 0.9233, 1e-4),
        ("21184,40708,21404", Model::Logistic, "0.5,2.5", -1.5719, 1e-4),
    ] {
        let sprt = bounds.parse::<Sprt>().unwrap().with_model(model);
        assert_near(sprt.llr(&counts(results)), llr, tolerance);
    }
}

#[test]
fn estimates_match_the_reference() {
    for (results, elo, normalised, superiority) in [
        ("34,54,63,64,75", "+55.58 ± 27.65", "+57.94 ± 28.28", 1.0),
        ("332,433,498,333,334", "-8.64 ± 10.33", "-9.17 ± 10.96", 0.0505),
        ("96,111,136", "+40.70 ± 30.43", "+49.77 ± 36.77", 0.9960),
    ] {
        let counts = counts(results);
        assert_eq!(counts.elo().unwrap().to_string(), elo);
        assert_eq!(counts.normalised_elo().unwrap().to_string(), normalised);
        assert_near(counts.superiority().unwrap(), superiority, 5e-5);
    }
}

#[test]
fn verdicts_fall_at_the_threshold() {
    let sprt = Sprt::new(0.0, 2.0).unwrap();
    assert_near(sprt.threshold(), 2.944, 5e-4);
    assert_eq!(sprt.verdict(&counts("0,0,0,0,0")), None);
    assert_eq!(sprt.verdict(&counts("365,16618,36229,16974,390")), None);
    assert_eq!(sprt.verdict(&counts("0,0,0,0,5550")), Some(Verdict::H1));
    assert_eq!(sprt.verdict(&counts("5550,0,0,0,0")), Some(Verdict::H0));
}

#[test]
fn one_sided_results_stay_finite() {
    assert_eq!(counts("0,0,0").elo(), None);
    assert_eq!(counts("0,0,0,0,25").elo().unwrap().to_string(), "+798.25 ± ?");
    assert_eq!(counts("0,7,0").elo().unwrap().to_string(), "+0.00 ± ?");
    assert_eq!(counts("0,0,9").normalised_elo(), None);
    assert!(counts("0,0,1,0,24").elo().unwrap().margin.unwrap().is_finite());
}

#[test]
fn wide_bounds_favour_the_nearer_hypothesis() {
    for model in [Model::Normalised, Model::Logistic] {
        for elo in [300.0, 1000.0] {
            let llr = |text| Sprt::new(0.0, elo).unwrap().with_model(model).llr(&counts(text));
            for ahead in ["0,0,0,0,50", "0,0,1,0,99", "1,0,99"] {
                assert!((3.0..1e3).contains(&llr(ahead)), "{model} {elo} {ahead}");
            }
            for level in ["20,0,40,0,20", "0,0,50,0,0", "50,0,0"] {
                assert!((-1e4..-3.0).contains(&llr(level)), "{model} {elo} {level}");
            }
        }
    }
}

#[test]
fn nonsense_is_refused() {
    for text in ["", "1,2", "1,2,3,4", "1,-2,3", "1,x,3", "1,2,99999999999"] {
        assert!(text.parse::<Counts>().is_err(), "{text}");
    }
    for text in ["5", "5,0", "1,1", "nan,1", "0,inf", "0,5000"] {
        assert!(text.parse::<Sprt>().is_err(), "{text}");
    }
}

/// Pairs of games between players of these strengths. An opening may favour one colour, and suit
/// one player more than another, so its games are far from independent.
fn simulated(elo: &[f64], pairings: &[(usize, usize)], openings: u64, seed: u64) -> Meetings {
    let (mut meetings, mut random) = (Meetings::new(elo.len()), SplitMix::new(seed));
    // The difference of two Gumbel variates is logistic, so the Elo model holds exactly.
    let mut luck = || -(-((random.below(1 << 30) as f64 + 0.5) / 2f64.powi(30)).ln()).ln();
    for opening in 0..openings {
        let form: Vec<_> = elo.iter().map(|elo| elo / 173.7178 + luck()).collect();
        let is_decided = opening % 4 == 0 && elo.iter().all(|&elo| elo == 0.0);
        for &(player, rival) in pairings {
            let points = f32::from(form[player] > form[rival]);
            meetings.add((0, opening), player, rival, points);
            meetings.add(
                (0, opening),
                player,
                rival,
                if is_decided { 1.0 - points } else { points },
            );
        }
    }
    meetings
}

#[test]
fn ratings_cover_the_truth_as_often_as_they_say() {
    let round_robin = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let (gauntlet, chain) = (&round_robin[..3], [(0, 1), (1, 2), (2, 3)]);
    for elo in [[150.0, 50.0, -50.0, -150.0], [0.0; 4]] {
        for pairings in [&round_robin[..], gauntlet, &chain] {
            let ratings = (0..150).flat_map(|seed| simulated(&elo, pairings, 40, seed).ratings());
            let covered = ratings.zip(elo.iter().cycle()).filter(|(rating, truth)| {
                rating.margin.is_some_and(|margin| (rating.value - **truth).abs() < margin)
            });
            assert_near(covered.count() as f64 / 600.0, 0.955, 0.03);
        }
    }
}

#[test]
fn a_sweep_has_no_error_and_leaves_the_others_theirs() {
    let mut meetings = simulated(&[50.0, -50.0, 0.0, 0.0, 0.0], &[(0, 1), (3, 4)], 100, 1);
    let before = meetings.ratings();
    (0..100).for_each(|opening| meetings.add((0, opening), 1, 2, 1.0));
    let after = meetings.ratings();
    assert_eq!(meetings.groups(), [vec![0, 1, 2], vec![3, 4]]);
    assert_near(after[1].value - after[2].value, 400.0 * 401f64.log10(), 0.01);
    assert_near(after[0].value - after[1].value, before[0].value - before[1].value, 0.01);
    assert_near(after[0].margin.unwrap(), before[0].margin.unwrap(), 0.01);
    assert_near(after[3].value + after[4].value, 0.0, 0.01);
    assert_eq!(after[2].margin, None);
}
