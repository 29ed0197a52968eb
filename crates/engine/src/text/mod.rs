//! Reading text files as people really save them, and writing files safely.

mod words;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

pub use tilewright_core::without_comment;
pub use words::{could_be_move, words};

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
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // A temporary file that `tempfile` opened itself could be read only by its owner.
    let create = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new().suffix(".part").make_in(folder, create)?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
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
    // A byte-order mark overrules this guess, which rests on the first character being ASCII.
    let guess = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    // `copy` on Windows appends a Ctrl-Z, which is one byte even in UTF-16.
    let bytes = bytes.strip_suffix(b"\x1A").filter(|rest| rest.len() % 2 == 0).unwrap_or(bytes);
    let mut text = guess.decode(bytes).0.into_owned();
    // Joining files leaves both kinds of mark in the middle too.
    let marks = [("\u{FEFF}", ""), ("\u{1A}", "")];
    // Python's `csv` doubles the return on Windows.
    let line_ends = [("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")];
    for (old, new) in marks.into_iter().chain(line_ends) {
        if text.contains(old) {
            text = text.replace(old, new);
        }
    }
    text
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for saved in ["a é\nb\n", "a é\r\nb\r\n", "a é\r\r\nb\r\r\n", "\u{FEFF}a é\rb\r"] {
            let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes), "a é\nb\n", "{bytes:?}");
                assert_eq!(decode(&[bytes, b"\x1A"].concat()), "a é\nb\n", "{bytes:?}");
            }
        }
    }

    #[test]
    fn a_stray_byte_costs_one_character() {
        assert_eq!(decode(b"# caf\xE9\nr"), "# caf\u{FFFD}\nr");
    }

    #[test]
    fn a_replaced_file_is_an_ordinary_one_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let (ordinary, path) = (folder.path().join("ordinary"), folder.path().join("new/file"));
        fs::write(&ordinary, "").unwrap();
        for content in ["old", "new"] {
            replace(&path, content.as_bytes()).unwrap();
            assert_eq!(read(&path, 10).unwrap(), content);
        }
        let permissions = |path: &Path| path.metadata().unwrap().permissions();
        assert_eq!(permissions(&path), permissions(&ordinary));

        replace(&folder.path().join("new"), b"over a folder").unwrap_err();
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
        assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 1);
    }

    #[test]
    fn errors_name_the_file() {
        let missing = read(Path::new("no-such-file"), 10).unwrap_err().to_string();
        assert!(missing.starts_with("cannot read no-such-file: "), "{missing}");
        let large = read(Path::new("Cargo.toml"), 10).unwrap_err().to_string();
        assert_eq!(large, "Cargo.toml is larger than the limit of 10 bytes");
    }
}
