//! The commands, run as a user runs them.

mod analyse;
mod blokus;
mod botzone;
mod cases;
mod engine;
mod fit;
mod formats;
mod gtp;
mod league;
mod own;
mod parameters;
mod peers;
mod perft;
mod play;
mod replay;
mod review;
mod samegame;
mod solve;
#[cfg(unix)]
mod suite;
mod tetris2;
mod timing;
mod tournament;
mod usage;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// Red's second piece fills row 6, and so takes all of Blue's tokens.
const SHORTEST_GAME: &str = "6-0,6-1,6-2,6-3 6-4,6-5,6-6,6-7 5-10,6-8,6-9,6-10";
/// That game before its last move: Red wins at once.
const WIN_IN_ONE: &str = "6-0,6-1,6-2,6-3 6-4,6-5,6-6,6-7";
const OPENING: &str = "6-3,7-2,7-3,7-4 2-7,2-8,3-7,3-8";
const MIDDLE_GAME: &str = ".....r.b.../...rrr.bb../...rrr...../....rr...../...rrr...../....rr...../\
                           ......bbb../.....rbbb../.....rbbb../bb...rrbbbb/b....rrb... r 10";

/// The tool, with these arguments split as a shell would.
fn tool(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    command.args(words(arguments));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The verbs that time their work do it only once, unless a test says otherwise.
fn words(arguments: &str) -> Vec<String> {
    let is_timed = arguments.starts_with("perft ") || arguments.starts_with("bench ");
    let once = if is_timed && !arguments.contains("--repeat-for") { "--repeat-for 0" } else { "" };
    shlex::split(&format!("{arguments} {once}")).unwrap()
}

/// The tool's own `engine`, as a quoted SPEC with these options in brackets.
fn engine(options: &str, arguments: &str) -> String {
    format!("\"cmd[{options}]:'{}' engine {arguments}\"", env!("CARGO_BIN_EXE_tilewright"))
}

/// A path as one word of a command line.
fn quoted(path: &Path) -> String {
    format!("'{}'", path.display())
}

/// A file of the reference data that a rules crate keeps, as one word.
fn data(game: &str, file: &str) -> String {
    quoted(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{game}/tests/data/{file}")))
}

fn run(arguments: &str) -> Run {
    run_with(arguments, "")
}

fn run_with(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = tool(arguments).spawn().unwrap();
    // The tool may refuse its arguments before it reads anything.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    Run::of(child)
}

/// How a run ended.
#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    fn text(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        &self.stdout
    }

    /// The only line of output, as JSON.
    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.text().lines().count(), 1, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Each line of output, as JSON.
    #[track_caller]
    fn json_lines(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The report of a match in which nobody may have forfeited.
    #[track_caller]
    fn clean_match(&self) -> Value {
        let report = self.json();
        let mut players = report["players"].as_array().unwrap().iter();
        assert!(players.all(|player| player["forfeits"] == 0), "{self:?}");
        report
    }

    #[track_caller]
    fn assert_refused(&self, cause: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{self:?}");
        assert!(self.stderr.contains(cause), "{:?} doesn't say {cause:?}", self.stderr);
    }
}
