//! A user's own perft, as an outside program.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tilewright_arena::any::split_command;
use tilewright_catalogue::PerftTree;
use tilewright_engine::phrases::excerpt;
use tilewright_engine::text;

/// Many times the longest list of moves.
const OUTPUT_LIMIT_BYTES: u64 = 16 << 20;

/// What one run printed.
pub struct Divided {
    /// Each move, with its count.
    pub branches: Vec<(String, u64)>,
    /// How long the counting took, if the program said.
    pub time: Option<Duration>,
}

/// Runs `command` with the depth and the position as two more arguments.
pub fn divide(command: &str, tree: &PerftTree, depth: u32) -> Result<Divided> {
    let words = split_command(command).context("a quotation mark is not closed")?;
    let (program, arguments) = words.split_first().context("the command is empty")?;
    let (position, _) = tree.texts();
    let mut child = Command::new(program)
        .args(arguments)
        .args([&depth.to_string(), &position])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start `{program}`"))?;
    let mut bytes = Vec::new();
    let output = child.stdout.take().context("the program has no output")?;
    let is_flood =
        output.take(OUTPUT_LIMIT_BYTES).read_to_end(&mut bytes)? as u64 == OUTPUT_LIMIT_BYTES;
    if is_flood {
        child.kill()?;
    }
    let status = child.wait()?;
    let printed = if is_flood {
        Err(anyhow::anyhow!("it printed more than 16 MiB"))
    } else if status.success() {
        read(&text::decode(&bytes), tree)
    } else {
        Err(anyhow::anyhow!("it failed ({status})"))
    };
    printed.with_context(|| format!("`{program}` at depth {depth} from {position:?}"))
}

/// Reads lines of `MOVE COUNT`, and perhaps `seconds S` and the total.
fn read(output: &str, tree: &PerftTree) -> Result<Divided> {
    let (mut divided, mut total) = (Divided { branches: Vec::new(), time: None }, None);
    for (number, line) in (1..).zip(output.lines().map(str::trim)) {
        let (label, value) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
        let label = label.trim_end().trim_end_matches(':');
        let seconds = || Duration::try_from_secs_f64(value.parse().ok()?).ok();
        let word = tree.canonical_word(label);
        match (label.to_ascii_lowercase().as_str(), value.parse::<u64>(), word) {
            _ if line.is_empty() || line.starts_with('#') => {}
            ("seconds", ..) if seconds().is_some() => divided.time = seconds(),
            ("" | "total" | "nodes" | "nodes searched", Ok(paths), _) => total = Some(paths),
            (_, Ok(paths), Some(mv)) => divided.branches.push((mv, paths)),
            _ => bail!("line {number}: {:?} is not a move and its count", excerpt(line)),
        }
    }
    let sum = divided.branches.iter().fold(0, |sum: u64, (_, paths)| sum.saturating_add(*paths));
    if let Some(total) = total {
        ensure!(
            total == sum,
            "its total is {total}, but its lines of a move and a count add up to {sum}"
        );
    }
    Ok(divided)
}
