//! Any number of examples in a temporary file, to be read in a new order each time.
//!
//! A pool of records is shuffled before it is written as small blocks. A pass fills each pool with
//! blocks from all over the file, and shuffles it again. So a batch draws on all the data, and
//! memory holds one pool.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use bytemuck::{cast_slice, cast_slice_mut};
use tilewright::SplitMix;

use super::records::Records;
use crate::Error;
use crate::fit::shuffle;

const POOL_WORDS: usize = 4 << 20;
const BLOCK_WORDS: usize = 16 << 10;

pub(super) struct Store {
    file: File,
    /// Where each block begins, and its length, in words.
    blocks: Vec<(u64, u32)>,
    pool: Records,
    random: SplitMix,
    pub examples: usize,
}

fn failure(cause: impl Display) -> Error {
    let cause =
        format!("cannot keep the training examples here: {cause}; set TMPDIR to another folder");
    Error::file(std::env::temp_dir(), cause)
}

impl Store {
    pub fn new(seed: u64) -> Result<Self, Error> {
        let (file, random) = (tempfile::tempfile().map_err(failure)?, SplitMix::new(seed));
        Ok(Self { file, blocks: Vec::new(), pool: Records::default(), random, examples: 0 })
    }

    pub fn add(&mut self, records: &Records) -> Result<(), Error> {
        records.iter().for_each(|record| self.pool.push_whole(record));
        self.examples += records.starts.len();
        if self.pool.words.len() >= POOL_WORDS { self.flush() } else { Ok(()) }
    }

    /// Writes what is waiting. Call it after the last records are added.
    pub fn flush(&mut self) -> Result<(), Error> {
        shuffle(&mut self.pool.starts, &mut self.random);
        let mut out = BufWriter::with_capacity(16 * BLOCK_WORDS, &self.file);
        for record in self.pool.iter() {
            out.write_all(cast_slice(record.0)).map_err(failure)?;
            let (start, length) = self.blocks.last().copied().unwrap_or_default();
            match self.blocks.last_mut() {
                Some(block) if (length as usize) < BLOCK_WORDS => block.1 += record.0.len() as u32,
                _ => self.blocks.push((start + u64::from(length), record.0.len() as u32)),
            }
        }
        self.pool.clear();
        out.flush().map_err(failure)
    }

    /// Calls `visit` with one shuffled pool after another, for as long as it says to go on.
    pub fn pass(&mut self, visit: &mut dyn FnMut(&Records) -> bool) -> Result<(), Error> {
        shuffle(&mut self.blocks, &mut self.random);
        let words: usize = self.blocks.iter().map(|&(_, length)| length as usize).sum();
        let blocks_in_pool = self.blocks.len().div_ceil(words.div_ceil(POOL_WORDS).max(1));
        for blocks in self.blocks.chunks(blocks_in_pool.max(1)) {
            let mut filled = 0;
            for &(start, length) in blocks {
                let end = filled + length as usize;
                self.pool.words.resize(end.max(self.pool.words.len()), 0);
                self.file.seek(SeekFrom::Start(4 * start)).map_err(failure)?;
                self.file
                    .read_exact(cast_slice_mut(&mut self.pool.words[filled..end]))
                    .map_err(failure)?;
                filled = end;
            }
            self.pool.index(filled);
            shuffle(&mut self.pool.starts, &mut self.random);
            if !visit(&self.pool) {
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn a_pass_gives_each_example_once_and_mixes_the_whole_file() {
    use tilewright::learning::Row;

    let (mut store, mut records) = (Store::new(1).unwrap(), Records::default());
    for number in 0..12_000_u16 {
        records.clear();
        let row = Row { ones: &[number; 3], cells: &[7; 2001], ..Row::default() };
        records.push([([number.into(), 0.5], row)].into_iter());
        store.add(&records).unwrap();
    }
    store.flush().unwrap();
    let mut seen = Vec::new();
    let mut visit = |pool: &Records| {
        for ([number, _], row) in pool.iter().flat_map(super::records::Record::rows) {
            assert_eq!((row.ones, row.cells.len()), (&[number as u16; 3][..], 2001));
            seen.push(number as u16);
        }
        true
    };
    store.pass(&mut visit).unwrap();
    let late = seen[..300].iter().filter(|&&number| number >= 6_000).count();
    assert!((100..200).contains(&late), "{late}");
    seen.sort_unstable();
    assert!(seen.into_iter().eq(0..12_000));
}
