//! Any number of examples in temporary files, to be read in a new order each time.
//!
//! A pool of records is shuffled before it is written as small blocks. A pass fills each pool with
//! blocks from all over the files, and shuffles it again. So a batch draws on all the data, and
//! memory holds one pool.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use tilewright_engine::SplitMix;

use super::records::Records;
use crate::error::Error;
use crate::fit::shuffle;

const POOL_WORDS: usize = 4 << 20;
const BLOCK_WORDS: usize = 16 << 10;

/// The examples are shared among this many files, so that threads can read and write at once.
const SHARDS: usize = 4;

/// Where a block begins, and its length, in words.
type Block = (u64, u32);

struct Shard {
    file: File,
    blocks: Vec<Block>,
}

impl Shard {
    fn append(&mut self, pool: &Records, starts: &[u32]) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(16 * BLOCK_WORDS, &self.file);
        for &start in starts {
            let words = pool.at(start).0;
            out.write_all(cast_slice(words))?;
            let (start, length) = self.blocks.last().copied().unwrap_or_default();
            match self.blocks.last_mut() {
                Some(block) if (length as usize) < BLOCK_WORDS => block.1 += words.len() as u32,
                _ => self.blocks.push((start + u64::from(length), words.len() as u32)),
            }
        }
        out.flush()
    }

    /// Its blocks for one of so many pools.
    fn blocks_for(&self, pool: usize, pools: usize) -> &[Block] {
        &self.blocks[self.blocks.len() * pool / pools..self.blocks.len() * (pool + 1) / pools]
    }
}

fn words_in(blocks: &[Block]) -> usize {
    blocks.iter().map(|&(_, length)| length as usize).sum()
}

fn read(mut file: &File, blocks: &[Block], mut words: &mut [u32]) -> io::Result<()> {
    for &(start, length) in blocks {
        file.seek(SeekFrom::Start(4 * start))?;
        file.read_exact(cast_slice_mut(
            words.split_off_mut(..length as usize).unwrap_or_default(),
        ))?;
    }
    Ok(())
}

pub(super) struct Store {
    shards: Vec<Shard>,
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
        let shard = |_| Ok(Shard { file: tempfile::tempfile()?, blocks: Vec::new() });
        let shards = (0..SHARDS).map(shard).collect::<io::Result<_>>().map_err(failure)?;
        Ok(Self { shards, pool: Records::default(), random: SplitMix::new(seed), examples: 0 })
    }

    pub fn add(&mut self, records: &Records) -> Result<(), Error> {
        records.iter().for_each(|record| self.pool.push_whole(record));
        self.examples += records.starts.len();
        if self.pool.words.len() >= POOL_WORDS { self.flush() } else { Ok(()) }
    }

    /// Writes what is waiting. Call it after the last records are added.
    pub fn flush(&mut self) -> Result<(), Error> {
        shuffle(&mut self.pool.starts, &mut self.random);
        let shares = self.pool.starts.par_chunks(self.pool.starts.len().div_ceil(SHARDS).max(1));
        let append = |(shard, starts): (&mut Shard, _)| shard.append(&self.pool, starts);
        self.shards.par_iter_mut().zip(shares).try_for_each(append).map_err(failure)?;
        self.pool.clear();
        Ok(())
    }

    /// Puts the blocks in a new order, and says how many pools they fill.
    pub fn reshuffle(&mut self) -> usize {
        self.shards.iter_mut().for_each(|shard| shuffle(&mut shard.blocks, &mut self.random));
        let words: usize = self.shards.iter().map(|shard| words_in(&shard.blocks)).sum();
        words.div_ceil(POOL_WORDS)
    }

    /// One of those pools, shuffled.
    pub fn read_pool(&mut self, pool: usize, pools: usize) -> Result<&Records, Error> {
        let parts = self.shards.iter().map(|shard| (&shard.file, shard.blocks_for(pool, pools)));
        let filled: usize = parts.clone().map(|(_, blocks)| words_in(blocks)).sum();
        self.pool.words.resize(filled.max(self.pool.words.len()), 0);
        let mut rest = &mut self.pool.words[..];
        let mut room_for = |blocks| rest.split_off_mut(..words_in(blocks)).unwrap_or_default();
        let reads: Vec<_> = parts.map(|(file, blocks)| (file, blocks, room_for(blocks))).collect();
        let reads =
            reads.into_par_iter().try_for_each(|(file, blocks, room)| read(file, blocks, room));
        reads.map_err(failure)?;
        self.pool.index(filled);
        shuffle(&mut self.pool.starts, &mut self.random);
        Ok(&self.pool)
    }
}

#[cfg(test)]
#[test]
fn a_pass_gives_each_example_once_and_mixes_the_whole_file() {
    use tilewright_engine::learning::Row;

    let (mut store, mut records) = (Store::new(1).unwrap(), Records::default());
    for number in 0..12_000_u16 {
        records.clear();
        let row = Row { ones: &[number; 3], cells: &[7; 2001], ..Row::default() };
        records.push([([number.into(), 0.5], row)].into_iter());
        store.add(&records).unwrap();
    }
    store.flush().unwrap();
    let (mut seen, pools) = (Vec::new(), store.reshuffle());
    for number in 0..pools {
        let pool = store.read_pool(number, pools).unwrap();
        for ([number, _], row) in pool.iter().flat_map(super::records::Record::rows) {
            assert_eq!((row.ones, row.cells.len()), (&[number as u16; 3][..], 2001));
            seen.push(number as u16);
        }
    }
    let late = seen[..300].iter().filter(|&&number| number >= 6_000).count();
    assert!((100..200).contains(&late), "{late}");
    seen.sort_unstable();
    assert!(seen.into_iter().eq(0..12_000));
}
