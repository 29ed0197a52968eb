use super::*;
use crate::learning::{Form, Shape};

fn parse(text: &str) -> Result<Weights, WeightsError> {
    Weights::parse(text, &["lead".to_owned(), "odd \"name\"".to_owned()], &mut |_| {})
}

fn learned(numbers: &[f32]) -> Weights {
    let table = LearnedTable {
        layout: "toy-1".to_owned(),
        numbers: numbers.into(),
        form: Form::Narrow,
        origin: None,
    };
    Weights { table: Some(table), ..Weights::default() }
}

#[test]
fn written_weights_read_back_exactly() {
    let mut weights = Weights::new([("lead", 1.0e-7), ("odd \"name\"", -3.0)]);
    weights.selectivity = Selectivity::from_values([77, 3]);
    weights.tree = TreeParameters::from_values([123]);
    let [(_, toml)] = &weights.files(Path::new("w.toml"))[..] else { panic!() };
    assert_eq!(parse(str::from_utf8(toml).unwrap()).unwrap(), weights);
}

#[test]
fn a_table_reads_back_exactly_or_is_refused() {
    let weights = learned(&[0.5, -2.0]);
    let [(_, bytes), (_, toml)] = &weights.files(Path::new("w.toml"))[..] else { panic!() };
    let read = |bytes: &[u8]| {
        Weights::from_toml(str::from_utf8(toml).unwrap(), None, &[], &mut drop, |name| {
            assert_eq!(name, "w.bin");
            Ok(bytes.to_vec())
        })
    };
    assert_eq!(read(bytes), Ok(weights));
    for length in 0..bytes.len() {
        assert!(read(&bytes[..length]).unwrap_err().starts_with("table w.bin: "));
    }
    assert!(read(b"tilewright-table 4 toy-1\n").unwrap_err().contains("version is 4"));
}

#[test]
fn a_rounded_table_is_small_and_reads_back_exactly() {
    let mut layers = Layers::new(Shape::narrow(3).random_parameters(1));
    layers.ranking = [[0.0; 32], [1e-35; 32], [32_767.9; 32]].as_flattened().to_vec();
    layers.ranking.push(0.1);
    let mut table = LearnedTable::rounded_as("toy 1", layers.clone());
    for (exact, rounded) in layers.network.iter().zip(&*table.numbers) {
        assert!((exact - rounded).abs() < 1e-5, "{exact} and {rounded}");
    }
    let bytes = table_file::encode(&table);
    assert!(bytes.len() < 2 * table.numbers.len(), "{}", bytes.len());
    assert_eq!(table_file::decode(&bytes).as_ref(), Ok(&table));
    assert!((0..bytes.len()).all(|length| table_file::decode(&bytes[..length]).is_err()));
    assert!(table_file::decode(&[&bytes[..], &[0]].concat()).is_err());
    let huge = table_file::decode(b"tilewright-table 3 4000000000 0 0 0 - toy-1\n");
    assert!(huge.unwrap_err().contains("limit"));

    std::sync::Arc::make_mut(&mut table.numbers)[0] = 1e-9;
    assert_eq!(table_file::decode(&table_file::encode(&table)), Ok(table));
}

#[test]
fn a_rounded_table_has_the_digest_of_its_origin() {
    let (floats, mut rounded) = (learned(&[0.5]), learned(&[0.25]));
    let [(_, bytes), (_, toml)] = &floats.files(Path::new("weights.toml"))[..] else { panic!() };
    assert_eq!(floats.digest(), crate::digest(toml));
    assert_ne!(floats.digest(), rounded.digest());
    rounded.table.as_mut().unwrap().origin = Some(table_file::checksum(bytes));
    assert_eq!(floats.digest(), rounded.digest());
}

#[test]
fn names_are_quoted_as_stored_digests_expect() {
    let weights = Weights::new([("a-b_1", 1.0), ("it's é", 2.0), ("", 3.0)]);
    let text = String::from_utf8(weights.files(Path::new("w.toml")).remove(0).1).unwrap();
    assert!(text.contains("\na-b_1 = 1.0\n\"it's é\" = 2.0\n\"\" = 3.0\n"), "{text}");
}

#[test]
fn what_is_saved_can_be_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/w.toml");
    for weights in [Weights::new([("lead", 2.0)]), learned(&[0.5])] {
        weights.save(&path).unwrap();
        assert_eq!(Weights::load(&path, &["lead".to_owned()], &mut drop).unwrap(), weights);
    }
    for (weights, path, named) in [
        (learned(&[1.0]), path.with_extension("bin"), "w.bin: that is the table's name"),
        (learned(&[f32::NAN]), path.clone(), "number 0 of the table"),
        (Weights::new([("lead", f32::INFINITY)]), path.clone(), "\"lead\" must be a finite"),
        (Weights::default(), path.join("w.toml"), "cannot write "),
    ] {
        let message = weights.save(path).unwrap_err().to_string();
        assert!(message.contains(named), "{message}");
    }
    assert_eq!(Weights::load(&path, &[], &mut drop).unwrap(), learned(&[0.5]));
}

#[test]
fn headings_and_letter_case_are_optional() {
    assert_eq!(parse("LEAD = 2").unwrap(), parse("version = 1\n[Terms]\nlead = 2.0").unwrap());
}

#[test]
fn an_error_names_what_is_wrong() {
    for (text, named) in [
        ("[terms]\nlaed = 1", "unknown term \"laed\""),
        ("[terms]\nlead = nan", "\"lead\" must be a finite"),
        ("[terms]\nlead = 1e300", "\"lead\" must be a finite"),
        ("[terms]\nlead = \"1\"", "\"lead\" must be a finite"),
        ("lead = 1\n[terms]\nlead = 2", "given twice"),
        ("version = 2\nwhatever = 1", "version 2 is newer"),
        ("[search]\nspeed = 1", "\"speed\""),
        ("[search]\nbase_cost = -5", "\"base_cost\" must be"),
        ("[search]\nGrain = 1.5", "\"grain\" must be a whole number, 1 to 40"),
        ("[Tree]\nwidth = 1", "unknown tree parameter \"width\""),
        ("\nlead = 1,5", "line 2"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(named), "{message}");
    }
}

#[test]
fn a_huge_line_is_refused_in_few_words() {
    for (text, named) in [
        (format!("a = [{}", "1,".repeat(7_000_000)), "about a million"),
        (format!("\nlead = 1 {}", "x".repeat(100_000)), "line 2, column"),
        (format!("{} = 1", "x".repeat(100_000)), "unknown term"),
    ] {
        let message = parse(&text).unwrap_err().to_string();
        assert!(message.contains(named) && message.len() < 300, "{message:.300}");
    }
}

#[test]
fn what_a_file_leaves_out_stays_as_the_player_has_it() {
    let mut own = Weights::new([("lead", 7.0)]);
    own.selectivity = Selectivity::from_values([77, 3]);
    own.tree = TreeParameters::from_values([123]);
    let read = |text: &str| {
        let (names, mut warn) = (["lead".to_owned()], |odd| panic!("{odd}"));
        Weights::from_toml(text, Some(&own), &names, &mut warn, |_| unreachable!()).unwrap()
    };
    assert_eq!(read("version = 1\n[terms]"), own);

    let mut expected = own.clone();
    expected.selectivity.set("grain", 2).unwrap();
    assert_eq!(read("[search]\ngrain = 2"), expected);

    let mut expected = Weights { terms: vec![("lead".to_owned(), 1.0)], ..own.clone() };
    assert_eq!(read("lead = 1"), expected);
    expected.selectivity = Selectivity::BASELINE;
    expected.selectivity.set("grain", 2).unwrap();
    assert_eq!(read("lead = 1\n[search]\ngrain = 2"), expected);

    let saved = Weights::new([("lead", 1.0)]);
    assert_eq!(read(str::from_utf8(&saved.files(Path::new("w.toml"))[0].1).unwrap()), saved);
}
