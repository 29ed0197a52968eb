//! The binary file that holds a learned table: one line of text, and then its numbers.
//!
//! | The line | The numbers |
//! |---|---|
//! | `tilewright-table 1 LAYOUT` | Little-endian floats: a network of width 32, and a linear ranking |
//! | `tilewright-table 2 NETWORK RANKING LAYOUT` | The same for any network, with the lengths of the first two sections |
//! | `tilewright-table 3 NETWORK RANKING HIDDEN INDEX ORIGIN LAYOUT` | Four sections of these lengths, in blocks of 32 |
//!
//! A block is a signed byte, and then 32 integers of 16 bits, which count in that power of two.
//! After -128 they are left out, being zeros. After 127 come floats instead, and floats end a section
//! that is no whole number of blocks. `ORIGIN` is [`Table::origin`], or `-`.

use crate::digest;
use crate::learning::{Block, Form, Table};

const MAGIC: &str = "tilewright-table";
const VERSION: usize = 3;

/// Blocks of zeros take no room, so a small file could ask for any amount of memory.
const MOST_NUMBERS: usize = 1 << 25;

/// In place of a block's exponent: no integers would give these numbers exactly.
const FLOATS: u8 = 127;

const CUT_SHORT: &str = "it is cut short, or its numbers do not fit the shape that it gives";

pub(super) fn encode(table: &Table) -> Vec<u8> {
    let sizes = match table.form {
        Form::Narrow => "1".to_owned(),
        Form::Floats([network, ranking]) => format!("2 {network} {ranking}"),
        Form::Rounded([network, ranking, hidden, index]) => {
            let origin = table.origin.as_deref().unwrap_or("-");
            format!("3 {network} {ranking} {hidden} {index} {origin}")
        }
    };
    let mut bytes = format!("{MAGIC} {sizes} {}\n", table.layout).into_bytes();
    let Form::Rounded(lengths) = table.form else {
        write_floats(&table.numbers, &mut bytes);
        return bytes;
    };
    let mut rest = &table.numbers[..];
    for length in lengths {
        let (blocks, tail) = rest.split_off(..length).unwrap_or_default().as_chunks();
        for numbers in blocks {
            write_block(numbers, &mut bytes);
        }
        write_floats(tail, &mut bytes);
    }
    bytes
}

#[expect(clippy::float_cmp, reason = "a file must give back just what it was given")]
fn write_block(numbers: &[f32; Block::LENGTH], bytes: &mut Vec<u8>) {
    let block = Block::nearest(numbers);
    if block.numbers() != *numbers {
        bytes.push(FLOATS);
        return write_floats(numbers, bytes);
    }
    bytes.push(block.exponent as u8);
    if block != Block::ZEROS {
        bytes.extend(block.integers.iter().flat_map(|integer| integer.to_le_bytes()));
    }
}

fn write_floats(numbers: &[f32], bytes: &mut Vec<u8>) {
    bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
}

pub(super) fn decode(bytes: &[u8]) -> Result<Table, String> {
    let header = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let (form, mut layout) = read_header(str::from_utf8(header).unwrap_or_default())?;
    let (mut rest, mut numbers) = (bytes.get(header.len() + 1..).unwrap_or_default(), Vec::new());
    let mut origin = "-";
    if let Form::Rounded(lengths) = form {
        (origin, layout) =
            layout.split_once(' ').ok_or("its first line lacks an origin or a layout")?;
        for length in lengths {
            read_section(&mut rest, length, &mut numbers).ok_or(CUT_SHORT)?;
        }
    } else {
        let count = rest.len() / size_of::<f32>();
        read_floats(&mut rest, count, &mut numbers);
    }
    let origin = (origin != "-").then(|| origin.to_owned());
    let table = Table { layout: layout.to_owned(), numbers: numbers.into(), form, origin };
    if !rest.is_empty() || table.lengths().is_some_and(|lengths| table.split(lengths).is_none()) {
        return Err(CUT_SHORT.to_owned());
    }
    match table.numbers.iter().position(|number| !number.is_finite()) {
        Some(index) => Err(format!("number {index} is not finite")),
        None => Ok(table),
    }
}

/// The form of the numbers, and the rest of the line.
fn read_header(header: &str) -> Result<(Form, &str), String> {
    let [MAGIC, version, rest] = header.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return Err(format!("it does not begin with {MAGIC}"));
    };
    match version.parse() {
        Ok(1) => Ok((Form::Narrow, rest)),
        Ok(2) => read_lengths(rest).map(|(lengths, layout)| (Form::Floats(lengths), layout)),
        Ok(VERSION) => read_lengths(rest).map(|(lengths, layout)| (Form::Rounded(lengths), layout)),
        _ => Err(format!("its version is {version}, and this program reads 1 to {VERSION}")),
    }
}

fn read_lengths<const N: usize>(mut text: &str) -> Result<([usize; N], &str), String> {
    let mut lengths = [0; N];
    for length in &mut lengths {
        let next =
            text.split_once(' ').and_then(|(word, rest)| Some((word.parse::<u32>().ok()?, rest)));
        let (number, rest) =
            next.ok_or(format!("its first line lacks {N} lengths and a layout"))?;
        (*length, text) = (number as usize, rest);
    }
    if lengths.into_iter().fold(0, usize::saturating_add) > MOST_NUMBERS {
        return Err(format!("its first line gives more numbers than the limit of {MOST_NUMBERS}"));
    }
    Ok((lengths, text))
}

fn read_section(bytes: &mut &[u8], length: usize, numbers: &mut Vec<f32>) -> Option<()> {
    for _ in 0..length / Block::LENGTH {
        let exponent = *bytes.split_off_first()?;
        if exponent == FLOATS {
            read_floats(bytes, Block::LENGTH, numbers)?;
            continue;
        }
        let mut block = Block { exponent: exponent as i8, ..Block::ZEROS };
        if block.exponent != Block::ZEROS.exponent {
            let pairs = bytes.split_off(..size_of_val(&block.integers))?.as_chunks().0;
            block.integers = std::array::from_fn(|place| i16::from_le_bytes(pairs[place]));
        }
        numbers.extend(block.numbers());
    }
    read_floats(bytes, length % Block::LENGTH, numbers)
}

fn read_floats(bytes: &mut &[u8], count: usize, numbers: &mut Vec<f32>) -> Option<()> {
    let floats = bytes.split_off(..count * size_of::<f32>())?.as_chunks().0;
    numbers.extend(floats.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    Some(())
}

/// Ties a weights file to its table, so that a stale or damaged one is noticed.
pub(super) fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", digest(bytes))
}
