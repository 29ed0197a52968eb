//! The binary file that holds a learned table.
//!
//! One line of text, then little-endian 32-bit floats. The line is `tilewright-table 1 LAYOUT` for
//! a network of width 32 with a linear ranking. For any other it is `tilewright-table 2 NETWORK
//! RANKING LAYOUT`, which gives the lengths of the first two sections.

use crate::digest;
use crate::learning::Table;

const MAGIC: &str = "tilewright-table";
const VERSION: u32 = 2;

pub(super) fn encode(table: &Table) -> Vec<u8> {
    let header = match table.lengths {
        Some([network, ranking]) => format!("{MAGIC} 2 {network} {ranking} {}\n", table.layout),
        None => format!("{MAGIC} 1 {}\n", table.layout),
    };
    header.bytes().chain(table.numbers.iter().flat_map(|number| number.to_le_bytes())).collect()
}

pub(super) fn decode(bytes: &[u8]) -> Result<Table, String> {
    let header = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let words: Vec<_> = str::from_utf8(header).unwrap_or_default().splitn(3, ' ').collect();
    let [MAGIC, version, rest] = words[..] else {
        return Err(format!("it does not begin with {MAGIC}"));
    };
    let (lengths, layout) = match (version.parse(), &rest.splitn(3, ' ').collect::<Vec<_>>()[..]) {
        (Ok(1), _) => (None, rest),
        (Ok(VERSION), &[network, ranking, layout])
            if [network, ranking].iter().all(|length| length.parse::<u32>().is_ok()) =>
        {
            (Some([network, ranking].map(|length| length.parse().unwrap_or_default())), layout)
        }
        (Ok(VERSION), _) => return Err("its first line lacks two lengths and a layout".to_owned()),
        _ => {
            return Err(format!(
                "its version is {version}, and this program reads 1 and {VERSION}"
            ));
        }
    };
    let (numbers, []) = bytes.get(header.len() + 1..).unwrap_or_default().as_chunks() else {
        return Err("it is cut short".to_owned());
    };
    let numbers = numbers.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let table = Table { layout: layout.to_owned(), numbers: numbers.collect(), lengths };
    if lengths.is_some_and(|lengths| table.split(lengths).is_none()) {
        return Err("it is cut short, or its numbers do not fit the shape that it gives".to_owned());
    }
    match table.numbers.iter().position(|number| !number.is_finite()) {
        Some(index) => Err(format!("number {index} is not finite")),
        None => Ok(table),
    }
}

/// Ties a weights file to its table, so that a stale or damaged one is noticed.
pub(super) fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", digest(bytes))
}
