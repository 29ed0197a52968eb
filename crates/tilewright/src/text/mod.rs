//! Reading text files as people really save them, and writing files safely.

mod words;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

pub use words::words;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The system refused.
    #[error("cannot read {name}: {cause}")]
    Io {
        /// The file, as [`name`] gives it.
        name: String,
        /// The system's error.
        cause: io::Error,
    },
    /// The file is longer than the caller allows.
    #[error("{name} is larger than the limit of {limit_bytes} bytes")]
    TooLarge {
        /// The file, as [`name`] gives it.
        name: String,
        /// The limit that it passes.
        limit_bytes: u64,
    },
}

/// Reads a whole file, or standard input if the path is `-`, and [`decode`]s it.
///
/// # Errors
///
/// Names a file that can't be read or that holds more than `limit_bytes`.
pub fn read(path: &Path, limit_bytes: u64) -> Result<String, TextError> {
    let enough = limit_bytes.saturating_add(1);
    let mut bytes = Vec::new();
    let outcome = if is_standard_input(path) {
        io::stdin().take(enough).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(enough).read_to_end(&mut bytes))
    };
    match outcome {
        Ok(length) if length as u64 <= limit_bytes => Ok(decode(&bytes)),
        Ok(_) => Err(TextError::TooLarge { name: name(path), limit_bytes }),
        Err(cause) => Err(TextError::Io { name: name(path), cause }),
    }
}

/// Writes a file, and any folders above it, so that a crash leaves the old content or the new.
///
/// # Errors
///
/// The system refused.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut draft_path = path.as_os_str().to_owned();
    draft_path.push(".part");
    let mut draft = File::create(&draft_path)?;
    draft.write_all(content)?;
    draft.sync_all()?;
    fs::rename(&draft_path, path).inspect_err(|_| _ = fs::remove_file(&draft_path))
}

/// What to call a file in a message: its path, or `standard input` for `-`.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Turns UTF-8 or UTF-16 into text with `\n` line ends and no byte-order marks.
///
/// Bytes that aren't valid become U+FFFD. Our formats are ASCII, so an accent in a comment does
/// no harm, and one anywhere else is reported by the parser, which can say where it is.
///
/// ```
/// assert_eq!(tilewright::text::decode(b"\xFF\xFEr\0\r\0\n\0b\0"), "r\nb");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let mut text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    // Joining files leaves marks in the middle too, and `copy` on Windows appends a Ctrl-Z.
    for (old, new) in [("\u{FEFF}", ""), ("\u{1A}", ""), ("\r\n", "\n"), ("\r", "\n")] {
        if text.contains(old) {
            text = text.replace(old, new);
        }
    }
    text
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for saved in ["a é\nb\n", "a é\r\nb\r\n", "\u{FEFF}a é\rb\r"] {
            let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes), "a é\nb\n", "{bytes:?}");
            }
        }
    }

    #[test]
    fn a_stray_byte_costs_one_character() {
        assert_eq!(decode(b"# caf\xE9\nr"), "# caf\u{FFFD}\nr");
    }

    #[test]
    fn errors_name_the_file() {
        let missing = read(Path::new("no-such-file"), 10).unwrap_err().to_string();
        assert!(missing.starts_with("cannot read no-such-file: "), "{missing}");
        let large = read(Path::new("Cargo.toml"), 10).unwrap_err().to_string();
        assert_eq!(large, "Cargo.toml is larger than the limit of 10 bytes");
    }
}
