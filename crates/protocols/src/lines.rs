//! Reading lines from bytes that may be anything.

use std::io::{self, BufRead, Read};

/// The longest line, in bytes. A whole game takes a few thousand.
const LONGEST_LINE: u64 = 1 << 20;

/// A line that was skipped for its length.
#[derive(Debug, thiserror::Error)]
#[error("the line is longer than {LONGEST_LINE} bytes")]
pub struct TooLong;

/// The next line that isn't blank, trimmed, or `None` at the end of the input.
///
/// # Errors
///
/// Reading failed.
pub fn next(input: &mut dyn BufRead) -> io::Result<Option<Result<String, TooLong>>> {
    loop {
        let mut bytes = Vec::new();
        let length = input.take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        if length as u64 > LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(Err(TooLong)));
        }
        // UTF-16, as PowerShell saves a script, is ASCII with zeros between.
        bytes.retain(|byte| !matches!(byte, 0 | 0xFE | 0xFF));
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{FEFF}').trim();
        if !line.is_empty() {
            return Ok(Some(Ok(line.to_owned())));
        }
    }
}
