//! Streaming JSON Lines from files and folders, with each line's place kept for errors.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tilewright_engine::text;

use crate::Error;

/// The longest line that is read.
pub(crate) const LINE_LIMIT: u64 = 1 << 20;

/// UTF-16 and bare CR line ends are decoded in memory, so they have a limit that a stream has not.
const DECODE_LIMIT: u64 = 1 << 28;

/// A kind of file, and the newest version of it that we know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    /// Parses a JSON object that names this format.
    pub fn parse<T: DeserializeOwned>(self, json: &str) -> Result<T, String> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }

        // The label goes first, because a newer version need not fit our fields at all.
        let Self { name, version: known } = self;
        let malformed = |cause: serde_json::Error| {
            format!("not in the format {name}: {cause}").replace(" at line 1 column", " at column")
        };
        let Label { format, version } = serde_json::from_str(json).map_err(malformed)?;
        if format != name {
            return Err(format!("the format is {format}, not {name}"));
        }
        if version > known.into() {
            return Err(format!(
                "version {version} of {name} is newer than this program, which reads up to {known}"
            ));
        }
        serde_json::from_str(json).map_err(malformed)
    }
}

/// One line that has been read but not parsed. It can be sent to another thread.
#[derive(Clone, Debug)]
pub struct RawLine {
    file: Arc<str>,
    number: u64,
    text: String,
}

impl RawLine {
    /// The line, without the space around it.
    pub fn text(&self) -> &str {
        self.text.trim_matches(is_padding)
    }

    /// An error that names this line and its file.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::Line { file: self.file.to_string(), line: self.number, cause: cause.to_string() }
    }
}

/// The lines of JSON Lines files, one at a time.
///
/// Blank lines are skipped, and so is a last line that a crash cut short. The first error is the
/// last item.
pub struct Lines {
    current: Option<Source>,
    waiting: std::vec::IntoIter<PathBuf>,
}

impl Lines {
    /// Reads these files in turn. A folder stands for the `.jsonl` files in it and in the folders
    /// just below it, in the order of their names, and `-` for standard input.
    ///
    /// # Errors
    ///
    /// Names a path that doesn't exist, or a folder with no such file.
    pub fn open(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(files_at(path.as_ref())?);
        }
        Ok(Self { current: None, waiting: files.into_iter() })
    }

    /// Reads text that is already in memory. Errors call it `name`.
    pub fn of_text(name: &str, text: impl Into<String>) -> Self {
        let source = Source::new(name, Box::new(Cursor::new(text.into())));
        Self { current: Some(source), waiting: Vec::new().into_iter() }
    }

    fn read(&mut self) -> Result<Option<RawLine>, Error> {
        loop {
            if let Some(source) = &mut self.current
                && let Some(line) = source.read()?
            {
                return Ok(Some(line));
            }
            let Some(path) = self.waiting.next() else { return Ok(None) };
            self.current = Some(Source::open(&path).map_err(Error::io(&path))?);
        }
    }
}

impl Iterator for Lines {
    type Item = Result<RawLine, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| *self = Self::of_text("", "")).transpose()
    }
}

struct Source {
    name: Arc<str>,
    reader: Box<dyn BufRead + Send>,
    lines_read: u64,
}

impl Source {
    fn new(name: &str, reader: Box<dyn BufRead + Send>) -> Self {
        Self { name: name.into(), reader, lines_read: 0 }
    }

    fn open(path: &Path) -> io::Result<Self> {
        let mut reader: Box<dyn BufRead + Send> = if path == Path::new("-") {
            Box::new(BufReader::new(io::stdin()))
        } else {
            Box::new(BufReader::with_capacity(1 << 16, File::open(path)?))
        };
        let start = reader.fill_buf()?;
        if is_utf16(start) || has_bare_cr(start) {
            let mut bytes = Vec::new();
            if reader.take(DECODE_LIMIT + 1).read_to_end(&mut bytes)? as u64 > DECODE_LIMIT {
                return Err(io::Error::other("too large to convert; save it as UTF-8 with LF"));
            }
            reader = Box::new(Cursor::new(text::decode(&bytes)));
        }
        Ok(Self::new(&text::name(path), reader))
    }

    fn read(&mut self) -> Result<Option<RawLine>, Error> {
        loop {
            let mut bytes = Vec::new();
            let read = self.reader.by_ref().take(LINE_LIMIT + 1).read_until(b'\n', &mut bytes);
            self.lines_read += 1;
            let text = String::from_utf8(bytes)
                .unwrap_or_else(|damaged| String::from_utf8_lossy(damaged.as_bytes()).into_owned());
            let line = RawLine { file: Arc::clone(&self.name), number: self.lines_read, text };
            if read.map_err(|cause| line.error(cause))? as u64 > LINE_LIMIT {
                return Err(line.error(format!("longer than the limit of {LINE_LIMIT} bytes")));
            }
            if !line.text.ends_with('\n') && is_torn(&line.text) {
                return Ok(None);
            }
            if !line.text().is_empty() {
                return Ok(Some(line));
            }
        }
    }
}

/// Whether the text after a file's last line end is the beginning of a record, or nothing.
pub(crate) fn is_torn(tail: &str) -> bool {
    let tail = tail.trim_matches(is_padding);
    let begins_one_record = tail.starts_with('{') && !tail.contains('\r');
    tail.is_empty() || begins_one_record && serde_json::from_str::<IgnoredAny>(tail).is_err()
}

pub(crate) fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, ..] | [0, 1..=0x7F, ..])
}

fn has_bare_cr(start: &[u8]) -> bool {
    start.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n')
}

/// Space, a byte-order mark, Ctrl-Z, or the zeros that a power cut can leave.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{1A}' | '\0')
}

pub(crate) fn files_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path == Path::new("-") || !fs::metadata(path).map_err(Error::io(path))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in entries(path)? {
        files.extend(if entry.is_dir() { entries(&entry)? } else { vec![entry] });
    }
    files.retain(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl")));
    if files.is_empty() {
        return Err(Error::Folder { path: path.into(), cause: "holds no .jsonl file".into() });
    }
    files.sort();
    Ok(files)
}

pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(Error::io(folder))
}
