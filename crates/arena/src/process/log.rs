//! Keeping a bounded part of a program's standard error.

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::Error;

/// The size at which a log stops growing.
const LOG_LIMIT: u64 = 1 << 20;

/// How many of its last bytes are remembered, to quote when the program fails.
const TAIL_LIMIT: usize = 300;

/// One entrant's log file, shared by all its processes. The default one keeps nothing.
#[derive(Clone, Default)]
pub(crate) struct Log(Option<Arc<Mutex<(File, u64)>>>);

impl Log {
    pub fn append_to(path: &Path) -> Result<Self, Error> {
        let file = OpenOptions::new().create(true).append(true).open(path);
        let file = file.map_err(Error::io(path))?;
        let room = LOG_LIMIT.saturating_sub(file.metadata().map_err(Error::io(path))?.len());
        Ok(Self(Some(Arc::new(Mutex::new((file, room))))))
    }

    /// Reads `source` to its end, so that its writer never blocks, and gives its last line.
    pub(super) fn drain(&self, mut source: impl Read) -> String {
        let mut buffer = vec![0; 1 << 16];
        let mut tail = Vec::new();
        while let Ok(length @ 1..) = source.read(&mut buffer) {
            self.write(&buffer[..length]);
            tail.extend(&buffer[length.saturating_sub(TAIL_LIMIT)..length]);
            tail.drain(..tail.len().saturating_sub(TAIL_LIMIT));
        }
        let tail = String::from_utf8_lossy(&tail);
        tail.trim().lines().last().unwrap_or_default().replace(char::is_control, " ")
    }

    fn write(&self, bytes: &[u8]) {
        let Some(Ok(mut log)) = self.0.as_ref().map(|log| log.lock()) else { return };
        let (file, room) = &mut *log;
        let kept = &bytes[..bytes.len().min(*room as usize)];
        *room -= kept.len() as u64;
        // A log that can't be written is no reason to stop a match.
        let _ = file.write_all(kept);
    }
}
