//! Weights files and learned tables.

use std::fs;
use std::path::Path;

use tilewright::learning::{Network, Table};
use tilewright::{Terms, Weights, WeightsError};

use crate::nim::{Nim, Parity};

#[test]
fn terms_read_and_write() {
    let mut warnings = Vec::new();
    let weights = Weights::parse("lost = -2.5", &Parity.names(), &mut |odd| warnings.push(odd));
    let weights = weights.unwrap();
    assert_eq!(weights, Weights::new([("won", 0.0), ("lost", -2.5)]));
    assert!(warnings[0].contains("won"));
    let (_, text) = &weights.files(Path::new("w.toml"))[0];
    assert!(text.starts_with(b"version = 1\n\n[terms]\nwon = 0.0\nlost = -2.5\n\n[search]\n"));

    let unknown = Weights::parse("drawn = 1", &Parity.names(), &mut drop);
    assert!(matches!(unknown, Err(WeightsError::Invalid { cause, .. }) if cause.contains("drawn")));
    let missing = Weights::load(Path::new("no-such-file"), &[], &mut drop);
    assert!(matches!(missing, Err(WeightsError::Unreadable(_))));
}

#[test]
fn a_table_reads_back() {
    let (folder, parameters) = (tempfile::tempdir().unwrap(), Network::random_parameters(2, 1));
    assert_eq!(parameters.len(), Network::parameter_count(2));
    let mut weights = Weights::default();
    weights.table = Some(Table::new::<Nim, Parity>(&parameters, &[0.5]));
    let path = folder.path().join("w.toml");
    for (path, content) in weights.files(&path) {
        fs::write(path, content).unwrap();
    }

    let table = Weights::load(&path, &[], &mut drop).unwrap().table.unwrap();
    let (network, ranking) = table.parts::<Nim, Parity>().unwrap();
    assert_eq!((network, ranking), (&parameters[..], &[0.5][..]));
    assert!(Network::new(network).predict(&[(1, 1.0)]).0.is_finite());
}
