//! The binary file that holds a learned table.
//!
//! One line of text, `tilewright-table VERSION LAYOUT`, then little-endian 32-bit floats.

use crate::digest;
use crate::learning::Table;

const MAGIC: &str = "tilewright-table";
const VERSION: u32 = 1;

pub(super) fn encode(table: &Table) -> Vec<u8> {
    let header = format!("{MAGIC} {VERSION} {}\n", table.layout);
    header.bytes().chain(table.numbers.iter().flat_map(|number| number.to_le_bytes())).collect()
}

pub(super) fn decode(bytes: &[u8]) -> Result<Table, String> {
    let header = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let words: Vec<_> = str::from_utf8(header).unwrap_or_default().splitn(3, ' ').collect();
    let [MAGIC, version, layout] = words[..] else {
        return Err(format!("it does not begin with {MAGIC}"));
    };
    if version.parse() != Ok(VERSION) {
        return Err(format!("its version is {version}, and this program reads {VERSION}"));
    }
    let (numbers, []) = bytes.get(header.len() + 1..).unwrap_or_default().as_chunks() else {
        return Err("it is cut short".to_owned());
    };
    let numbers = numbers.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let table = Table { layout: layout.to_owned(), numbers: numbers.collect() };
    match table.numbers.iter().position(|number| !number.is_finite()) {
        Some(index) => Err(format!("number {index} is not finite")),
        None => Ok(table),
    }
}

/// Ties a weights file to its table, so that a stale or damaged one is noticed.
pub(super) fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", digest(bytes))
}
