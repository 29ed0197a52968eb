//! Fuzzes the reader that the variable `READER` names, beginning with its samples.
#![no_main]

#[path = "../crates/cli/tests/readers/list.rs"]
mod list;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use list::{READERS, Reader};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = env::var("READER").unwrap_or_default();
    let names: Vec<_> = READERS.iter().map(|reader| reader.name).collect();
    let reader = READERS.iter().find(|reader| reader.name == name);
    reader.unwrap_or_else(|| panic!("set READER to one of {}", names.join(", ")))
});

fn seed_corpus() {
    let Some(corpus) = env::args().skip(1).find(|word| Path::new(word).is_dir()) else { return };
    for (number, sample) in (READER.samples)().iter().enumerate() {
        fs::write(format!("{corpus}/{}-{number}", READER.name), sample).expect("a writable corpus");
    }
}

libfuzzer_sys::fuzz_target!(init: seed_corpus(), |bytes: &[u8]| {
    (READER.read)(&tilewright::text::decode(bytes));
});
