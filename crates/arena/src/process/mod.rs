//! A line to an outside program that holds up whatever the program does.
//!
//! Each of its three pipes has a thread, so that the referee only ever waits on a deadline.

mod group;
mod log;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread::Builder;
use std::time::{Duration, Instant};

use tilewright::search::StopHandle;
use tilewright_protocols::client::{Fault, Link};

use group::Group;
pub(crate) use log::Log;

/// The longest line, and the most lines and bytes before an answer, that are not a flood.
const LINE_LIMIT: usize = 1 << 16;
const ANSWER_LINES: usize = 100_000;
const ANSWER_BYTES: usize = 16 << 20;

/// How many lines may wait in each direction.
const QUEUE_LENGTH: usize = 128;

/// How often a wait looks at the stop handle, and at whether the program still runs.
const POLL: Duration = Duration::from_millis(20);

/// How long a program that is ending has to finish by itself.
const GRACE: Duration = Duration::from_millis(250);

pub(crate) struct Process {
    group: Group,
    input: SyncSender<String>,
    output: Receiver<Vec<u8>>,
    last_words: Receiver<String>,
    stop: StopHandle,
    wait: Wait,
}

/// The wait for one answer.
struct Wait {
    began: Instant,
    allowed: Duration,
    lines: usize,
    bytes: usize,
}

impl Wait {
    fn of(allowed: Duration) -> Self {
        Self { began: Instant::now(), allowed, lines: 0, bytes: 0 }
    }
}

impl Process {
    pub fn spawn(command: &mut Command, log: Log, stop: StopHandle) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        let child = &mut group.leader;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three pipes were asked for")
        };
        let (input, unsent) = mpsc::sync_channel::<String>(QUEUE_LENGTH);
        let (unread, output) = mpsc::sync_channel(QUEUE_LENGTH);
        let (epitaph, last_words) = mpsc::channel();
        Builder::new()
            .spawn(move || unsent.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        Builder::new().spawn(move || forward_lines(stdout, &unread))?;
        Builder::new().spawn(move || epitaph.send(log.drain(stderr)))?;
        Ok(Self { group, input, output, last_words, stop, wait: Wait::of(Duration::ZERO) })
    }

    /// Begins the wait for an answer, which may take this long.
    pub fn allow(&mut self, time: Duration) -> &mut Self {
        self.wait = Wait::of(time);
        self
    }

    /// Kills a program that has failed, and tells what is known of the failure.
    pub fn post_mortem(mut self, fault: &Fault) -> String {
        let story = match (fault, self.group.kill()) {
            (Fault::Closed, Ok(status)) => format!("{fault} ({status})"),
            (Fault::Silent, _) => format!("{fault} within {:.1?}", self.wait.allowed),
            _ => fault.to_string(),
        };
        match self.last_words.recv_timeout(GRACE) {
            Ok(words) if !words.is_empty() => format!("{story}; its standard error ends: {words}"),
            _ => story,
        }
    }

    /// Gives a program that was asked to quit a moment to do so, and then kills it.
    pub fn finish(self) {
        let Self { group, input, last_words, .. } = self;
        drop(input);
        let _ = last_words.recv_timeout(GRACE);
        drop(group);
    }

    fn accept(&mut self, line: &[u8]) -> Result<String, Fault> {
        let wait = &mut self.wait;
        wait.lines += 1;
        wait.bytes += line.len();
        if line.len() > LINE_LIMIT || wait.lines > ANSWER_LINES || wait.bytes > ANSWER_BYTES {
            return Err(Fault::Flood);
        }
        Ok(String::from_utf8_lossy(line).trim_end().to_owned())
    }
}

impl Link for Process {
    fn send(&mut self, line: &str) -> Result<(), Fault> {
        match self.input.try_send(format!("{line}\n")) {
            Ok(()) => Ok(()),
            Err(TrySendError::Full(_)) => Err(Fault::Deaf),
            Err(TrySendError::Disconnected(_)) => Err(Fault::Closed),
        }
    }

    fn receive(&mut self) -> Result<String, Fault> {
        let mut gone_since: Option<Instant> = None;
        while !self.stop.is_stopped() {
            let left = self.wait.allowed.checked_sub(self.wait.began.elapsed());
            match self.output.recv_timeout(left.ok_or(Fault::Silent)?.min(POLL)) {
                Ok(line) => return self.accept(&line),
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Closed),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // A descendant can hold the pipe open after the program itself has gone.
            if matches!(self.group.leader.try_wait(), Ok(Some(_)))
                && gone_since.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                return Err(Fault::Closed);
            }
        }
        Err(Fault::Interrupted)
    }
}

/// Passes on lines, cutting any that is too long, until either end is closed.
fn forward_lines(source: impl Read, lines: &SyncSender<Vec<u8>>) {
    let mut reader = BufReader::new(source);
    loop {
        let mut line = Vec::new();
        let read = reader.by_ref().take(LINE_LIMIT as u64 + 1).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
            return;
        }
    }
}
