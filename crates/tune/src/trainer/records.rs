//! Examples as words, ready to be trained on where they lie.
//!
//! A record is its length and its number of rows. Each row is two targets, the lengths of its four
//! lists of inputs, and those lists. Most rows have two short lists, whose lengths share a word.

use bytemuck::{cast_slice, cast_slice_mut};
use tilewright_engine::learning::Row;

/// In place of two short lengths: all four follow, in a word each.
const LONG: u32 = u32::MAX;

/// Records, one after another.
#[derive(Default)]
pub(super) struct Records {
    pub words: Vec<u32>,
    pub starts: Vec<u32>,
}

/// One example.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(pub &'a [u32]);

impl Records {
    pub fn clear(&mut self) {
        self.words.clear();
        self.starts.clear();
    }

    pub fn push<'a>(&mut self, rows: impl Iterator<Item = ([f32; 2], Row<'a>)>) {
        let start = self.words.len();
        self.words.extend([0, 0]);
        for (targets, Row { ones, valued, cells, owners }) in rows {
            self.words[start + 1] += 1;
            self.words.extend(targets.map(f32::to_bits));
            match [valued.len(), ones.len(), cells.len(), owners.len()].map(|n| n as u32) {
                [valued @ ..0xFFFF, ones @ ..0xFFFF, 0, 0] => self.words.push(valued << 16 | ones),
                lengths => self.words.extend([LONG].iter().chain(&lengths)),
            }
            self.words.extend_from_slice(valued.as_flattened());
            for halves in [ones, cells, owners] {
                let first = self.words.len();
                self.words.resize(first + halves.len().div_ceil(2), 0);
                cast_slice_mut(&mut self.words[first..])[..halves.len()].copy_from_slice(halves);
            }
        }
        self.words[start] = (self.words.len() - start) as u32;
        self.starts.push(start as u32);
    }

    pub fn push_whole(&mut self, record: Record) {
        self.starts.push(self.words.len() as u32);
        self.words.extend_from_slice(record.0);
    }

    /// Finds the records among the first `length` words.
    pub fn index(&mut self, length: usize) {
        self.starts.clear();
        let mut start = 0;
        while start < length {
            self.starts.push(start as u32);
            start += self.words[start] as usize;
        }
    }

    #[inline]
    pub fn at(&self, start: u32) -> Record<'_> {
        let words = &self.words[start as usize..];
        Record(&words[..words[0] as usize])
    }

    /// The records at `starts`. They lie all over the pool, so each is fetched into the cache
    /// while the one before it is in use.
    #[inline]
    pub fn fetch(&self, starts: &[u32]) -> impl Iterator<Item = Record<'_>> {
        starts.iter().enumerate().map(move |(place, &start)| {
            let (record, next) = (self.at(start), starts.get(place + 1).unwrap_or(&start));
            let ahead = self.words[*next as usize..].iter().take(record.0.len()).step_by(16);
            std::hint::black_box(ahead.fold(0, |any, word| any | word));
            record
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        self.starts.iter().map(|&start| self.at(start))
    }
}

impl<'a> Record<'a> {
    #[inline]
    pub fn rows(self) -> impl ExactSizeIterator<Item = ([f32; 2], Row<'a>)> {
        let mut rest = &self.0[2..];
        let mut take = move |words: usize| rest.split_off(..words).unwrap_or_default();
        (0..self.0[1] as usize).map(move |_| {
            let [first, second, short]: [u32; 3] = take(3).try_into().unwrap_or_default();
            let [valued, lengths @ ..]: [u32; 4] = match short {
                LONG => take(4).try_into().unwrap_or_default(),
                _ => [short >> 16, short & 0xFFFF, 0, 0],
            };
            let valued = take(2 * valued as usize).as_chunks().0;
            let [ones, cells, owners] = lengths
                .map(|length| &cast_slice(take(length.div_ceil(2) as usize))[..length as usize]);
            ([first, second].map(f32::from_bits), Row { ones, valued, cells, owners })
        })
    }
}
