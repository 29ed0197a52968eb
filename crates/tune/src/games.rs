//! The games of a fit, a window at a time, so that memory stays flat.

use std::path::PathBuf;

use ahash::HashSet;
use rayon::prelude::*;
use tilewright_arena::{Lines, RawLine};
use tilewright_engine::search::StopHandle;

use crate::error::Error;

/// One game in this many is held out.
pub(crate) const HELD_OUT: u64 = 16;

/// One of the two parts of a fit's games. Its content puts a game in the same part in every epoch
/// and every file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// The games that are learned from.
    Training,
    /// The one game in 16 that only tests what was learned.
    HeldOut,
}

impl Split {
    pub(crate) fn of(digest: u64) -> Self {
        if digest.is_multiple_of(HELD_OUT) { Self::HeldOut } else { Self::Training }
    }
}

pub(crate) fn digest(game: &RawLine) -> u64 {
    tilewright_engine::digest(game.text().as_bytes())
}

/// Reads the distinct games of one part, or of both.
pub struct Games {
    lines: Lines,
    split: Option<Split>,
    seen: HashSet<u64>,
    stop: StopHandle,
}

impl Games {
    pub(crate) fn open(
        data: &[PathBuf],
        split: Option<Split>,
        stop: StopHandle,
    ) -> Result<Self, Error> {
        if data.iter().any(|path| path.as_os_str() == "-") {
            return Err(Error::Data("the data may be read in every epoch, so it cannot be a pipe"));
        }
        Ok(Self { lines: Lines::open(data)?, split, seen: HashSet::default(), stop })
    }

    /// The next `count` games, or as many as are left, if any are.
    ///
    /// # Errors
    ///
    /// The data cannot be read, or the fit was stopped.
    pub fn next_window(&mut self, count: usize) -> Result<Option<Vec<RawLine>>, Error> {
        if self.stop.is_stopped() {
            return Err(Error::Stopped);
        }
        let mut window = Vec::new();
        while window.len() < count {
            let Some(game) = self.lines.next().transpose()? else { break };
            let digest = digest(&game);
            if self.split.is_none_or(|split| split == Split::of(digest)) && self.seen.insert(digest)
            {
                window.push(game);
            }
        }
        Ok((!window.is_empty()).then_some(window))
    }
}

/// Adds each slice of `games` to one of `outputs`, over the threads of the current rayon pool.
pub(crate) fn convert<T: Send>(
    games: &[RawLine],
    slice: usize,
    outputs: &mut [T],
    add: &(dyn Fn(&RawLine, &mut T) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let fill = |(games, out): (&[RawLine], &mut T)| games.iter().try_for_each(|it| add(it, out));
    // Collected first, so that the error is that of the earliest bad line.
    let results: Vec<_> = games.par_chunks(slice).zip(outputs).map(fill).collect();
    results.into_iter().collect()
}
