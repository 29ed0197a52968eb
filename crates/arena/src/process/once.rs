//! Running a program to its end.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use super::group::Group;
use super::{ANSWER_BYTES, GRACE, Log};

/// How often a program that has closed its output is asked whether it has ended.
const EXIT_POLL: Duration = Duration::from_micros(100);

/// What one run of a program came to.
pub struct Finished {
    /// How it ended.
    pub end: End,
    /// Its standard output.
    pub output: Vec<u8>,
    /// The end of its standard error, if that was piped.
    pub last_words: String,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// By itself.
    Exited(ExitStatus),
    /// It was killed when its time was up.
    TimedOut,
    /// It was killed for printing 16 MiB.
    Flooded,
}

/// Runs a program on some input, for at most `limit`. Nothing that it starts outlives it.
///
/// # Errors
///
/// It cannot be started.
pub fn run_once(command: &mut Command, input: String, limit: Duration) -> io::Result<Finished> {
    let began = Instant::now();
    let mut group = Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
    let child = &mut group.leader;
    let ((printed, output), (epitaph, last_words)) = (mpsc::channel(), mpsc::channel());
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    if let Some(stdout) = child.stdout.take() {
        Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.take(ANSWER_BYTES as u64).read_to_end(&mut bytes);
            printed.send(bytes)
        })?;
    }
    let stderr = child.stderr.take();
    Builder::new().spawn(move || epitaph.send(stderr.map(|it| Log::default().drain(it))))?;

    let closed = output.recv_timeout(limit).ok();
    let end = loop {
        match child.try_wait()? {
            _ if closed.as_ref().is_some_and(|all| all.len() == ANSWER_BYTES) => {
                break End::Flooded;
            }
            Some(status) => break End::Exited(status),
            None if began.elapsed() >= limit => break End::TimedOut,
            None => sleep(EXIT_POLL),
        }
    };
    drop(group);
    let output = closed.or_else(|| output.recv_timeout(GRACE).ok()).unwrap_or_default();
    let last_words = last_words.recv_timeout(GRACE).ok().flatten().unwrap_or_default();
    Ok(Finished { end, output, last_words })
}
