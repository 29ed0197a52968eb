//! Reading commands from bytes that may be anything.

use std::io::{self, BufRead, Read};

use super::command::Command;

/// The longest line, in bytes. A whole game of Tetress takes under 3,000.
const LONGEST_LINE: u64 = 1 << 20;

/// The command on the next line that isn't blank.
pub(super) fn next_command(input: &mut impl BufRead) -> io::Result<Command> {
    loop {
        let mut bytes = Vec::new();
        let length = input.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(Command::EndOfInput);
        }
        if length as u64 > LONGEST_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Command::Bad(format!("the line is longer than {LONGEST_LINE} bytes")));
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{FEFF}').trim();
        if !line.is_empty() {
            return Ok(Command::parse(line));
        }
    }
}
