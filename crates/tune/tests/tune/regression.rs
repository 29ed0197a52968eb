//! Regressions on simulated games, whose true weights are known.

use std::fmt::Write;
use std::fs;

use tilewright::SplitMix;
use tilewright_tune::{
    Columns, Error, Fitted, Held, Regression, Samples, read_weights, write_weights,
};

/// In logits. The side to move has 0.4 more, and `material` is 2 on average.
const TRUTH: [(&str, f64); 3] = [("material", 0.5), ("mobility", 0.02), ("noise", 0.0)];

/// Each game's terms and result.
fn games(count: usize, seed: u64) -> Vec<([f32; 3], f32)> {
    let mut random = SplitMix::new(seed);
    let mut game = || {
        let terms =
            [(9, 2.0), (101, 50.0), (5, 2.0)].map(|(n, less)| random.below(n) as f32 - less);
        let logit = TRUTH.iter().zip(terms).map(|(it, term)| it.1 * f64::from(term)).sum::<f64>();
        let chance = 1.0 / (1.0 + (-logit - 0.4).exp());
        (terms, f32::from((random.below(10_000) as f64) < 10_000.0 * chance))
    };
    (0..count).map(|_| game()).collect()
}

/// Those games, with each one's position `copies` times.
fn samples(count: usize, seed: u64, copies: usize) -> Samples {
    let mut samples = Samples::new(TRUTH.map(|it| it.0)).unwrap();
    for (number, (terms, result)) in (0..).zip(games(count, seed)) {
        (0..copies).for_each(|_| samples.add(number, &terms, result).unwrap());
    }
    samples
}

fn from(start: [f64; 3]) -> Regression {
    let start = TRUTH.iter().zip(start).map(|(it, weight)| (it.0.to_owned(), weight)).collect();
    Regression { start, ..Regression::default() }
}

fn in_logits() -> Regression {
    Regression { scale: Some(1.0), ..Regression::default() }
}

#[test]
fn the_errors_cover_the_truth_as_often_as_they_claim() {
    let covers = |seed| {
        let fitted = in_logits().run(&samples(300, seed, 1)).unwrap();
        let terms = fitted.terms.into_iter().zip(TRUTH);
        terms.filter(|(term, truth)| (term.fitted - truth.1).abs() < term.error.unwrap()).count()
    };
    let covered: usize = (0..30).map(covers).sum();
    assert!((80..90).contains(&covered), "{covered} of 90");
}

#[test]
fn more_positions_of_the_same_games_narrow_no_error() {
    let error = |copies| in_logits().run(&samples(300, 1, copies)).unwrap().terms[0].error.unwrap();
    assert!((error(6) / error(1) - 1.0).abs() < 0.01);
}

#[test]
fn the_result_keeps_the_scale_of_the_start() {
    let samples = samples(3_000, 2, 1);
    let near = |fitted: &Fitted, wanted: [f64; 3]| {
        let mut terms = fitted.terms.iter().zip(wanted);
        // Of a dozen 95% intervals, one often misses. These are three deviations wide.
        terms.all(|(term, wanted)| (term.fitted - wanted).abs() <= 1.5 * term.error.unwrap_or(0.0))
    };
    // These three evaluations vary alike: by 284 points.
    for start in [[110.0, 0.0, 0.0], [0.0, 0.0, 200.5], [-100.0, -4.0, 0.0]] {
        let fitted = from(start).run(&samples).unwrap();
        assert!(near(&fitted, [100.0, 4.0, 0.0]) && !fitted.is_worse, "{fitted}");
        assert!((fitted.tempo / fitted.scale - 0.4).abs() < 0.1, "{fitted}");
    }
    let freeze = vec!["MATERIAL".to_owned()];
    let fitted = Regression { freeze, ..from([1_000.0, 1.0, 300.0]) }.run(&samples).unwrap();
    assert!(near(&fitted, [1_000.0, 40.0, 0.0]), "{fitted}");
    assert!(fitted.loss < fitted.start_loss, "{fitted}");
}

#[test]
fn a_good_start_is_hardly_moved_by_a_few_games() {
    let miss = |regression: &Regression| -> f64 {
        let fits = (0..8).map(|seed| regression.run(&samples(64, seed, 1)).unwrap());
        fits.map(|fitted| (fitted.terms[0].fitted - 0.5).abs()).sum()
    };
    let informed = Regression { scale: Some(1.0), ..from(TRUTH.map(|it| it.1)) };
    assert!(miss(&informed) < miss(&in_logits()) / 2.0);
}

#[test]
fn terms_that_the_games_cannot_weigh_are_held() {
    let mut samples = Samples::new(["a", "b", "sum", "never", "one", "verdict"]).unwrap();
    for (number, ([a, b, _], result)) in (0..).zip(games(200, 3)) {
        samples.add(number, &[a, b, a + b, 0.0, 1.0, result], result).unwrap();
    }
    let start = vec![("sum".to_owned(), 0.25), ("never".to_owned(), 7.0)];
    let fitted = Regression { start, ..in_logits() }.run(&samples).unwrap();
    let held: Vec<_> = fitted.terms.iter().map(|term| term.held).collect();
    assert_eq!(held, [None, None, Some(Held::Dependent), Some(Held::Absent), None, None]);
    assert_eq!(fitted.weights()[2..4], [("sum".to_owned(), 0.25), ("never".to_owned(), 7.0)]);
    // A term that is never wrong has no best weight, and still gets a finite one.
    assert!((5.0..50.0).contains(&fitted.terms[5].fitted), "{fitted}");
}

/// A header, and then a row for each game, which is given its number, its terms and its result.
fn table(header: &str, row: impl Fn(usize, [f32; 3], usize) -> String) -> String {
    let mut text = format!("{header}\n");
    for (number, (terms, result)) in games(96, 4).into_iter().enumerate() {
        let halves = if number % 5 == 0 { 1 } else { 2 * result as usize };
        writeln!(text, "{}", row(number, terms, halves)).unwrap();
    }
    text
}

fn clean() -> String {
    table("a,b,result", |_, [a, b, _], r| format!("{a},{},{}", b / 2.0, r as f32 / 2.0))
}

fn fit_text(text: &str, columns: &Columns) -> Result<Fitted, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    in_logits().run(&Samples::read_csv([&file], columns, &mut drop)?)
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = fit_text(&clean(), &Columns::default()).unwrap();
    let pandas = table(",Unnamed: 0,a,b,fen,Result", |n, [a, b, _], r| {
        format!("{n},{n},{a:?},{},\"x, y\",{}", b / 2.0, r as i32 - 1)
    });
    let excel = table("\u{FEFF}sep=;\r\n\"a\";\"b\";\"result\";\r", |_, [a, b, _], r| {
        format!("{a};{};\"{}\";\r", b / 2.0, ["0-1", "1/2-1/2", "1-0"][r]).replace('.', ",")
    });
    let tabs = table("My games\n\n# game\tply\toutcome\ta\tb", |n, [a, b, _], r| {
        format!("g{n}\t{n}\t{}\t {a}\t{:e}\n", ["loss", "Draw", "win"][r], b / 2.0)
    });
    for text in [pandas, excel, tabs, clean() + "a,b,result\n,,\n"] {
        assert_eq!(fit_text(&text, &Columns::default()).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_line_and_cause() {
    let first = |row: &str| clean().replacen('\n', &format!("\n{row}\n"), 1);
    for (text, cause) in [
        (first("NaN,1,1"), "line 2: a is \"NaN\", which is not a finite number"),
        (first("1,#REF!,1"), "line 2: b is \"#REF!\""),
        (clean() + "\n\n1,,1", "line 100: b is \"\""),
        (clean() + "1,1e99,1", "line 98: b is \"1e99\""),
        (clean() + "1,1,Jan-00", "line 98: result is \"Jan-00\", which is not a result"),
        (clean() + "1,1,-1", "line 98 has \"-1\", but line 2 has \"0.5\""),
        (clean() + "1,1", "line 98 has 2 cells, but there are 3 columns"),
        (clean() + "\"1,200\",1,1", "use one decimal mark"),
        ("a;result\n400;1\n2,600;0".to_owned(), "line 3: the mark in \"2,600\" may be"),
        ("a;result\n400;1\n2.600;0".to_owned(), "decimals or thousands"),
        (clean().replace("a,b", "a,A"), "two terms are called \"A\""),
        (clean().replace("a,b,result\n", ""), "found no column called result"),
        ("a,result\n1,1\n2,0".to_owned(), "at least 32 different games, and there are 2"),
        ("a,result\n".to_owned(), "it has no rows"),
    ] {
        let message = fit_text(&text, &Columns::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn results_for_one_side_are_noticed_and_can_be_turned() {
    let mut text = "side,a,b,result\n".to_owned();
    for (number, ([a, b, _], result)) in games(600, 5).into_iter().enumerate() {
        let (side, white) = if number % 2 == 0 { ("w", result) } else { ("b", 1.0 - result) };
        writeln!(text, "{side},{a},{b},{white}").unwrap();
    }
    let refusal = fit_text(&text, &Columns::default()).unwrap_err().to_string();
    assert!(refusal.contains("--results-for w"), "{refusal}");
    let columns = Columns { results_for: Some("W".to_owned()), ..Columns::default() };
    assert!((fit_text(&text, &columns).unwrap().terms[0].fitted - 0.5).abs() < 0.12);
}

#[test]
fn search_scores_of_any_scale_narrow_the_errors() {
    let error = |unit: f32| {
        let text = table("a,b,eval,result", |_, [a, b, _], r| {
            format!("{a},{b},{},{}", unit * (a / 2.0 + b / 50.0), r as f32 / 2.0)
        });
        fit_text(&text, &Columns::default()).unwrap().terms[0].error.unwrap()
    };
    assert!(error(1.0) < 0.8 * error(0.0));
    assert!((error(300.0) / error(1.0) - 1.0).abs() < 0.01);
}

#[test]
fn weights_come_back_from_their_file_and_replace_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let weights = vec![("King \"safety\"".to_owned(), 0.1), ("pawn".to_owned(), 100.0)];
    let names: Vec<_> = weights.iter().map(|it| it.0.clone()).collect();
    for name in ["w.toml", "w.json"] {
        let path = folder.path().join(name);
        (0..2).for_each(|_| write_weights(&path, &weights).unwrap());
        assert_eq!(read_weights(&path, &names).unwrap(), weights);
        for other in [clean(), "pawn = 1\n[search]\noverdraft = 200".to_owned()] {
            fs::write(&path, &other).unwrap();
            write_weights(&path, &weights).unwrap_err();
            assert_eq!(fs::read_to_string(&path).unwrap(), other);
        }
    }
}
