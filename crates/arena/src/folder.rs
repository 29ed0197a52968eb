//! A run's output folder: locking it, checking its settings and appending games.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::Error;
use crate::lines::{LINE_LIMIT, is_torn, is_utf16};
use crate::settings::{SETTINGS_FILE, Settings};

pub(crate) const GAMES_FILE: &str = "games.jsonl";

/// A folder that no other run can open while this lives.
pub(crate) struct Folder {
    games: File,
    pub games_path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path, settings: &Settings) -> Result<Self, Error> {
        let lock = lock(path)?;
        let games_path = path.join(GAMES_FILE);
        let has_games = fs::metadata(&games_path).is_ok_and(|file| file.len() > 0);
        let refuse = |cause: String| Err(Error::Folder { path: path.into(), cause });
        if path.join(SETTINGS_FILE).exists() {
            let found = Settings::read(path)?;
            let may_differ: &[&str] = if settings.games > found.games { &["games"] } else { &[] };
            // A run that failed before its first game leaves nothing to keep to.
            if has_games && let Some(differences) = settings.differences(&found, may_differ) {
                return refuse(format!(
                    "holds games played with other settings ({differences}); \
                     repeat those settings or choose another folder"
                ));
            }
        } else if has_games {
            return refuse(format!("holds {GAMES_FILE} but no {SETTINGS_FILE}"));
        }
        settings.write(path)?;
        let games = open_for_appending(&games_path).map_err(Error::io(&games_path))?;
        Ok(Self { games, games_path, _lock: lock })
    }

    /// Hands a line to the system in one write, so that it outlives this process.
    pub fn append(&mut self, mut line: String) -> Result<(), Error> {
        line.push('\n');
        self.games.write_all(line.as_bytes()).map_err(Error::io(&self.games_path))
    }
}

/// Takes a lock that the system releases when its holder ends, in whatever way.
///
/// # Errors
///
/// Another run holds it, or the folder cannot be written.
pub fn lock(folder: &Path) -> Result<File, Error> {
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let path = folder.join("lock");
    let file = File::create(&path).map_err(Error::io(&path))?;
    // A run that has just been killed may need a moment to let go.
    for _ in 0..20 {
        match file.try_lock() {
            // Some clusters' file systems have no locks, which is no reason to refuse all work.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
        }
    }
    Err(Error::Folder { path: folder.into(), cause: "is in use by another run".into() })
}

/// Opens a file so that what is appended begins a line: a torn last line is cut off.
fn open_for_appending(path: &Path) -> io::Result<File> {
    let mut file =
        OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    let mut bytes = Vec::new();
    (&file).take(2).read_to_end(&mut bytes)?;
    if is_utf16(&bytes) {
        return Err(io::Error::other("cannot add to UTF-16; save the file as UTF-8"));
    }
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(LINE_LIMIT)))?;
    bytes.clear();
    file.read_to_end(&mut bytes)?;
    let tail = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if is_torn(&String::from_utf8_lossy(tail)) {
        file.set_len(length - tail.len() as u64)?;
        file.seek(SeekFrom::End(0))?;
    } else {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
