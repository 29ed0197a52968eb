//! Keeping a bounded part of a program's standard error.

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::Error;

/// The size at which a log stops growing.
const LOG_LIMIT: u64 = 1 << 20;

/// How many of its last bytes are remembered, to quote when the program fails.
const TAIL_LIMIT: usize = 600;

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

    /// Reads `source` to its end, so that its writer never blocks, and gives its last words.
    pub(super) fn drain(&self, mut source: impl Read) -> String {
        let mut buffer = vec![0; 1 << 16];
        let mut tail = Vec::new();
        while let Ok(length @ 1..) = source.read(&mut buffer) {
            self.write(&buffer[..length]);
            tail.extend(&buffer[length.saturating_sub(TAIL_LIMIT)..length]);
            tail.drain(..tail.len().saturating_sub(TAIL_LIMIT));
        }
        last_words(&String::from_utf8_lossy(&tail))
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

/// The last line. If it ends a Python traceback, the innermost frame comes first.
fn last_words(tail: &str) -> String {
    let lines: Vec<_> = tail.trim_end().lines().collect();
    let Some((last, before)) = lines.split_last() else { return String::new() };
    let frame = before.iter().rposition(|line| line.starts_with("  File \""));
    let rest = frame.map_or(&[][..], |start| &before[start..]);
    let is_marker = |line: &&str| line.chars().all(|symbol| "^~".contains(symbol));
    let words = rest.iter().chain([last]).map(|line| line.trim()).filter(|line| !is_marker(line));
    words.collect::<Vec<_>>().join(" | ").replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traceback_keeps_its_last_frame() {
        let traceback = "  File \"a.py\", line 1\n    f()\n  File \"b.py\", line 2\n    1 / x\n    \
                         ~~^~~\nZeroDivisionError\n";
        assert_eq!(last_words(traceback), "File \"b.py\", line 2 | 1 / x | ZeroDivisionError");
        assert_eq!(last_words("thinking\nout of cheese\n\n"), "out of cheese");
    }
}
