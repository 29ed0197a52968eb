//! A user's own perft, as an outside program.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tilewright_arena::any::{End, Finished, run_once, split_command};
use tilewright_catalogue::PerftTree;
use tilewright_engine::movegen::{Answer, Case, Mishap};
use tilewright_engine::phrases::excerpt;
use tilewright_engine::text;

use crate::output;

/// The line with which a program ends an answer, if it reads more positions from its input.
const END: &str = "end";

/// How many positions such a program gets in one run. More would delay the report of a bug.
const BATCH: usize = 16;

/// What one run printed.
pub struct Divided {
    /// Each move, with its count.
    pub branches: Vec<(String, u64)>,
    /// How long the counting took, if the program said.
    pub time: Option<Duration>,
}

/// A line of `MOVE COUNT`, perhaps with `points N` and `after POSITION`.
struct MoveLine<'a> {
    number: usize,
    word: &'a str,
    paths: u64,
    points: Option<i64>,
    after: Option<&'a str>,
}

/// A program that is put through a suite.
pub struct Examinee<'a> {
    command: &'a str,
    timeout: Duration,
    /// How many positions it gets in a run, once its first run has told.
    batch: Option<usize>,
    /// How often it has been started.
    pub runs: usize,
}

/// Runs `command` with the depth and the position as two more arguments.
pub fn divide(command: &str, tree: &PerftTree, depth: u32) -> Result<Divided> {
    let (position, _) = tree.texts();
    let (program, mut command) = prepared(command, depth, &position)?;
    let finished = start(&program, &mut command, String::new(), Duration::MAX)?;
    let output = text::decode(&finished.output);
    let branch = |line: MoveLine| match tree.canonical_word(line.word) {
        Some(word) => Ok((word, line.paths)),
        None => Err(unreadable(line.number, &format!("{} {}", line.word, line.paths))),
    };
    let divided = || {
        if let Some(trouble) = trouble(&finished, Duration::MAX) {
            bail!("it {trouble}");
        }
        let (lines, time) = read(&output)?;
        Ok(Divided { branches: lines.into_iter().map(branch).collect::<Result<_>>()?, time })
    };
    divided().with_context(|| format!("`{program}` at depth {depth} from {position:?}"))
}

impl<'a> Examinee<'a> {
    pub fn new(command: &'a str, timeout: Duration) -> Self {
        Self { command, timeout, batch: None, runs: 0 }
    }

    /// Answers some of the first cases. It is an error only if the program cannot be started.
    pub fn answer(&mut self, cases: &[Case]) -> Result<Vec<Answer>> {
        let cases = &cases[..cases.len().min(self.batch.unwrap_or(1))];
        if cases.len() == 1 {
            return Ok(vec![self.answer_one(&cases[0])?]);
        }
        let finished = self.run(cases)?;
        let output = text::decode(&finished.output);
        let answers: Vec<_> =
            cases.iter().zip(ended(&output)).map(|(case, it)| answer(case, &it)).collect();
        if answers.len() == cases.len() {
            return Ok(answers);
        }
        // Alone, the next position shows whether it is the cause.
        let next = self.answer_one(&cases[answers.len()])?;
        if next.is_ok() {
            let trouble = trouble(&finished, self.timeout);
            output::warn(format_args!(
                "given {} positions in one run, your program {}, so it now gets one at a time",
                cases.len(),
                trouble.unwrap_or(format!("printed `{END}` after only {}", answers.len())),
            ));
            self.batch = Some(1);
        }
        Ok(answers.into_iter().chain([next]).collect())
    }

    fn answer_one(&mut self, case: &Case) -> Result<Answer> {
        let finished = self.run(std::slice::from_ref(case))?;
        if let Some(trouble) = trouble(&finished, self.timeout) {
            let is_lost = finished.end == End::TimedOut;
            return Ok(Err(if is_lost { Mishap::Lost(trouble) } else { Mishap::Failed(trouble) }));
        }
        let output = text::decode(&finished.output);
        self.batch.get_or_insert(if ended(&output).is_empty() { 1 } else { BATCH });
        Ok(answer(case, &output))
    }

    /// The first case goes in the arguments, and each other one on a line of the input.
    fn run(&mut self, cases: &[Case]) -> Result<Finished> {
        let (program, mut command) = prepared(self.command, cases[0].depth(), &cases[0].line())?;
        let line = |case: &Case| format!("{} {}\n", case.depth(), case.line());
        self.runs += 1;
        let input = cases[1..].iter().map(line).collect();
        start(&program, command.stderr(Stdio::piped()), input, self.timeout)
    }
}

/// The program's name, and its whole command.
fn prepared(command: &str, depth: u32, position: &str) -> Result<(String, Command)> {
    let words = split_command(command).context("a quotation mark is not closed")?;
    let (program, arguments) = words.split_first().context("the command is empty")?;
    let mut command = Command::new(program);
    command.args(arguments).args([&depth.to_string(), position]);
    Ok((program.clone(), command))
}

fn start(program: &str, command: &mut Command, input: String, limit: Duration) -> Result<Finished> {
    run_once(command, input, limit).with_context(|| format!("cannot start `{program}`"))
}

/// What went wrong with a run, as the end of a sentence about the program.
fn trouble(Finished { end, last_words, .. }: &Finished, timeout: Duration) -> Option<String> {
    let what = match end {
        End::Exited(status) if status.success() => return None,
        End::Exited(status) => format!("failed ({status})"),
        End::TimedOut => format!("had not ended after {timeout:?}, which --timeout sets"),
        End::Flooded => "printed more than 16 MiB".to_owned(),
    };
    Some(if last_words.is_empty() {
        what
    } else {
        format!("{what}. Its standard error ends:\n{last_words}")
    })
}

/// The text before each line `end`.
fn ended(output: &str) -> Vec<String> {
    let lines: Vec<_> = output.lines().collect();
    let mut texts: Vec<_> =
        lines.split(|line| line.trim() == END).map(|it| it.join("\n")).collect();
    texts.pop();
    texts
}

fn answer(case: &Case, output: &str) -> Answer {
    let (lines, _) =
        read(output).map_err(|cause| Mishap::Failed(format!("cannot be understood: {cause}")))?;
    let branch = |line: MoveLine| {
        let mut branch = case.branch(line.word, line.paths);
        (branch.points, branch.after) = (line.points, line.after.map(str::to_owned));
        branch
    };
    Ok(lines.into_iter().map(branch).collect())
}

/// Reads a line for each move, and perhaps `seconds S` and the total.
fn read(output: &str) -> Result<(Vec<MoveLine<'_>>, Option<Duration>)> {
    let (mut lines, mut time, mut total) = (Vec::new(), None, None);
    for (number, line) in (1..).zip(output.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') || line == END {
            continue;
        }
        let (rest, after) = split_off(line, " after ");
        let (rest, points) = split_off(rest, " points ");
        let points = points.map(str::parse).transpose().map_err(|_| unreadable(number, line))?;
        let (word, value) = rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest));
        let word = word.trim_end().trim_end_matches(':');
        let seconds = || Duration::try_from_secs_f64(value.parse().ok()?).ok();
        match (word.to_ascii_lowercase().as_str(), value.parse()) {
            ("seconds", _) if seconds().is_some() => time = seconds(),
            ("" | "total" | "nodes" | "nodes searched", Ok(paths)) => total = Some(paths),
            (_, Ok(paths)) => lines.push(MoveLine { number, word, paths, points, after }),
            _ => return Err(unreadable(number, line)),
        }
    }
    let sum = lines.iter().fold(0, |sum: u64, line| sum.saturating_add(line.paths));
    if let Some(total) = total {
        ensure!(
            total == sum,
            "its total is {total}, but its lines of a move and a count add up to {sum}"
        );
    }
    Ok((lines, time))
}

fn split_off<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(keyword)
        .map_or((text, None), |(rest, value)| (rest.trim_end(), Some(value.trim())))
}

fn unreadable(number: usize, line: &str) -> anyhow::Error {
    anyhow!("line {number}: {:?} is not a move and its count", excerpt(line))
}
