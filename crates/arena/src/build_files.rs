//! Telling one build of a player from another, by the files that it is made of.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;
use std::{env, fs};

use tilewright_engine::{Weights, digest};

use crate::entrant::{AnyEntrant, Kind, Launch};

/// A larger file is known by its size alone.
const LARGEST_READ: u64 = 256 << 20;

/// A smaller file is quick to read, and could be written twice within one tick of its clock.
const LEAST_REMEMBERED: u64 = 1 << 20;

/// Programs write such files, so they say nothing of a build.
const OUTPUT_EXTENSIONS: [&str; 5] = ["log", "out", "err", "csv", "jsonl"];

/// Code and weights, which a program does not write to by itself.
const BUILD_EXTENSIONS: [&str; 16] = [
    "exe", "so", "dll", "py", "js", "sh", "rb", "lua", "rs", "class", "jar", "toml", "bin", "npz",
    "pt", "onnx",
];

/// Commands that only prepare the way for another, as in `uv run python bot.py`.
const LAUNCHERS: [&str; 7] = ["env", "nice", "taskset", "uv", "poetry", "pipenv", "conda"];

/// How far below a project's folder its sources are looked for.
const SOURCE_DEPTH: usize = 8;

static HOST: OnceLock<PathBuf> = OnceLock::new();

/// Names the shared library that holds this process's players, by which their build is known. The
/// default is the running program. Call it once, before any run.
pub fn set_host(library: PathBuf) {
    _ = HOST.set(library);
}

/// The files of an outside program, as they were when a match began or resumed.
#[derive(Default)]
pub(crate) struct ProgramFiles(Vec<ProgramFile>);

struct ProgramFile {
    modified: Option<SystemTime>,
    digest: u64,
    path: PathBuf,
}

impl ProgramFiles {
    pub fn of(entrant: &AnyEntrant) -> Self {
        let Kind::Program(launch) = &entrant.kind else { return Self::default() };
        let read = |path: PathBuf| {
            Some(ProgramFile { modified: modified(&path), digest: file_digest(&path)?, path })
        };
        Self(files_of(launch).into_iter().filter_map(read).collect())
    }

    /// A file of code or weights that has changed since.
    pub fn changed(&self) -> Option<&Path> {
        let has_changed = |ProgramFile { modified: then, digest, path }: &&ProgramFile| {
            (path.extension().is_none() || has_extension(path, &BUILD_EXTENSIONS))
                && modified(path) != *then
                && file_digest(path) != Some(*digest)
        };
        self.0.iter().find(has_changed).map(|file| &*file.path)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// A digest of the program that plays for `entrant`, and of the files that it is given.
pub(crate) fn build_digest(entrant: &AnyEntrant, files: &ProgramFiles) -> u64 {
    // It stays as it was loaded, whatever becomes of its file.
    static RUNNING: OnceLock<u64> = OnceLock::new();
    let program = match &entrant.kind {
        Kind::InProcess(_) => *RUNNING.get_or_init(|| {
            let file = HOST.get().cloned().or_else(|| env::current_exe().ok());
            file.as_deref().and_then(file_digest).unwrap_or_default()
        }),
        Kind::Program(_) => files.0.iter().map(|file| file.digest).fold(0, u64::wrapping_add),
    };
    program.wrapping_add(entrant.weights.as_deref().and_then(table_digest).unwrap_or_default())
}

fn file_digest(path: &Path) -> Option<u64> {
    let own = match fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len() {
        size @ LARGEST_READ.. => size,
        size @ LEAST_REMEMBERED..LARGEST_READ => remembered_digest(path, size)?,
        _ => digest(&fs::read(path).ok()?),
    };
    let table = has_extension(path, &["toml"]).then(|| table_digest(path)).flatten();
    Some(own.wrapping_add(table.unwrap_or_default()))
}

/// A tuning starts a match for each step, and reading a program can take longer than the games.
fn remembered_digest(path: &Path, size: u64) -> Option<u64> {
    static KNOWN: Mutex<BTreeMap<(PathBuf, u64, SystemTime), u64>> = Mutex::new(BTreeMap::new());
    let version = (path.to_owned(), size, modified(path)?);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    Some(match known.entry(version) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => *entry.insert(digest(&fs::read(path).ok()?)),
    })
}

/// The text of a weights file with no checksum stays the same when its table changes.
fn table_digest(path: &Path) -> Option<u64> {
    let weights = Weights::load(path, &[], &mut drop).ok().filter(|it| it.table.is_some())?;
    weights.files(path).first().map(|(_, table)| digest(table))
}

fn files_of(launch: &Launch) -> BTreeSet<PathBuf> {
    let words: Vec<_> = [&launch.program].into_iter().chain(&launch.arguments).collect();
    let mut files = Vec::from_iter(which::which(&launch.program).ok());
    files.extend(python_files(&words).unwrap_or_default());
    for (before, &word) in words.iter().zip(&words[1..]) {
        let (option, value) = match word.split_once('=') {
            Some((option, value)) if word.starts_with('-') => (option, value),
            _ => (before.as_str(), word.as_str()),
        };
        match option {
            "-cp" | "-classpath" | "--class-path" => {
                env::split_paths(value).for_each(|it| add_sources(&it, SOURCE_DEPTH, &mut files));
            }
            "-o" | "--out" | "--output" => {}
            _ if option.starts_with('-') && option.contains("log") => {}
            // A name may stand within a word, as in `default:weights=my.toml,hash=8`.
            _ => files.extend(value.split([' ', ',', '=']).chain([value]).map(PathBuf::from)),
        }
    }
    if stem(&launch.program) == "cargo" {
        let manifest = files.iter().find(|file| file.ends_with("Cargo.toml"));
        let project =
            Path::new(".").join(manifest.and_then(|it| it.parent()).unwrap_or("".as_ref()));
        add_sources(&project, SOURCE_DEPTH, &mut files);
    }
    files.retain(|file| !has_extension(file, &OUTPUT_EXTENSIONS));
    files.iter().filter_map(|file| file.canonicalize().ok()).collect()
}

/// The modules of a Python program. Only its own interpreter knows where they are.
fn python_files(words: &[&String]) -> Option<Vec<PathBuf>> {
    let is_python = |word: &&String| {
        let version = |c: char| c.is_ascii_digit() || c == '.';
        ["python", "pypy", "py"].contains(&stem(word).trim_end_matches(version))
    };
    let (mut command, arguments) = if has_extension(words[0].as_ref(), &["py"]) {
        (Command::new("python3"), words)
    } else {
        let reach = if LAUNCHERS.contains(&stem(words[0])) { words.len() } else { 1 };
        let (interpreter, arguments) =
            words.split_at(words[..reach].iter().position(is_python)? + 1);
        let mut command = Command::new(interpreter[0]);
        command.args(&interpreter[1..]);
        (command, arguments)
    };
    command.args(["-c", include_str!("python_files.py")]).args(arguments).stdin(Stdio::null());
    serde_json::from_slice(&command.output().ok()?.stdout).ok()
}

/// Adds the code of a Rust or Java project.
fn add_sources(path: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    if has_extension(path, &["rs", "lock", "class", "jar"]) {
        files.push(path.to_owned());
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if depth > 0 && name != "target" && !name.to_string_lossy().starts_with('.') {
            add_sources(&entry.path(), depth - 1, files);
        }
    }
}

fn stem(word: &str) -> &str {
    Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
