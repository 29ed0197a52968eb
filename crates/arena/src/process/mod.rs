//! A line to an outside program that holds up whatever the program does.
//!
//! Each of its three pipes has a thread, so that the referee only ever waits on a deadline.

mod cpu;
mod group;
mod log;
mod once;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use cpu::Meter;
use group::Group;
pub(crate) use log::Log;
pub use once::{End, Finished, run_once};
use tilewright_engine::search::StopHandle;
use tilewright_protocols::client::{Fault, Link};

/// The longest line, and the most lines and bytes before an answer, that are not a flood.
const LINE_LIMIT: usize = 1 << 20;
const ANSWER_LINES: usize = 100_000;
const ANSWER_BYTES: usize = 16 << 20;

/// How many lines may wait in each direction.
const QUEUE_LENGTH: usize = 128;

/// How often a wait looks at the stop handle, and at whether the program still runs.
const POLL: Duration = Duration::from_millis(20);

/// How long a program that is ending has to finish by itself.
const GRACE: Duration = Duration::from_millis(250);

/// How long a program that has closed its output has to exit. An interpreter closes it early.
const EXIT_GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Process {
    command: Command,
    log: Log,
    running: Running,
    stop: StopHandle,
    wait: Wait,
    meter: Meter,
    /// Whether the program has been started since this was last cleared.
    pub is_fresh: bool,
}

/// One life of the program.
struct Running {
    group: Group,
    input: Option<SyncSender<String>>,
    output: Receiver<Vec<u8>>,
    last_words: Receiver<String>,
}

/// The wait for one answer.
struct Wait {
    began: Instant,
    allowed: Duration,
    /// What has been added to that, because the machine is busy.
    extension: Duration,
    /// The CPU time up to which it is extended, if that is what counts.
    cpu_allowed: Option<Duration>,
    /// The CPU time spent by the last extension.
    cpu_spent: Duration,
    lines: usize,
    bytes: usize,
}

impl Wait {
    fn of(allowed: Duration) -> Self {
        let (began, extension, cpu_spent) = (Instant::now(), Duration::ZERO, Duration::ZERO);
        Self { began, allowed, extension, cpu_allowed: None, cpu_spent, lines: 0, bytes: 0 }
    }

    /// The time left. It is extended while the program works and has CPU time to spare.
    fn left(&mut self, cpu_time: impl FnOnce() -> Option<Duration>) -> Option<Duration> {
        let elapsed = self.began.elapsed();
        if let Some(left) = self.allowed.saturating_add(self.extension).checked_sub(elapsed) {
            return Some(left);
        }
        let (limit, last, now) = (self.cpu_allowed?, self.cpu_spent, cpu_time()?);
        (self.cpu_spent, self.extension) = (now, elapsed.saturating_sub(self.allowed) + GRACE);
        (now > last && now < limit).then_some(GRACE)
    }
}

impl Running {
    fn spawn(command: &mut Command, log: Log) -> io::Result<Self> {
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
        Ok(Self { group, input: Some(input), output, last_words })
    }
}

impl Process {
    pub fn spawn(mut command: Command, log: Log, stop: StopHandle) -> io::Result<Self> {
        let running = Running::spawn(&mut command, log.clone())?;
        Ok(Self {
            command,
            log,
            running,
            stop,
            wait: Wait::of(Duration::ZERO),
            meter: Meter::default(),
            is_fresh: true,
        })
    }

    /// Begins the wait for an answer, which may take this long.
    pub fn allow(&mut self, time: Duration) -> &mut Self {
        self.meter = Meter::starting_now(self.running.group.leader.id());
        self.wait = Wait::of(time);
        self
    }

    /// Holds the program to this time on the processor, for as long as it keeps working.
    pub fn allow_cpu_time(&mut self, time: Duration) {
        self.wait.cpu_allowed = Some(time);
    }

    /// The CPU time that the program has spent since the wait began, if the system tells.
    pub fn cpu_time(&mut self) -> Option<Duration> {
        self.meter.read(self.running.group.leader.id())
    }

    /// Kills a program that has failed, and tells what is known of the failure.
    pub fn post_mortem(mut self, fault: &Fault) -> String {
        let story = match fault {
            Fault::Closed => match self.own_exit() {
                Some(status) => format!("{fault} ({status})"),
                None => "closed its input or output, but did not exit".to_owned(),
            },
            Fault::Silent => format!("{fault} within {:.1?}", self.wait.allowed),
            _ => fault.to_string(),
        };
        let _ = self.running.group.kill();
        match self.running.last_words.recv_timeout(GRACE) {
            Ok(words) if !words.is_empty() => format!("{story}; its standard error ends: {words}"),
            _ => story,
        }
    }

    /// Gives a program that was asked to quit a moment to do so, and then kills it.
    pub fn finish(self) {
        let Running { group, input, last_words, .. } = self.running;
        drop(input);
        let _ = last_words.recv_timeout(GRACE);
        drop(group);
    }

    /// How the program ends, if it soon does so by itself.
    fn own_exit(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            let status = self.running.group.leader.try_wait().ok()?;
            if status.is_some() || began.elapsed() > EXIT_GRACE || self.stop.is_stopped() {
                return status;
            }
            sleep(POLL / 4);
        }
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
        match self.running.input.as_ref().ok_or(Fault::Deaf)?.try_send(format!("{line}\n")) {
            Ok(()) => Ok(()),
            Err(TrySendError::Full(_)) => Err(Fault::Deaf),
            Err(TrySendError::Disconnected(_)) => Err(Fault::Closed),
        }
    }

    fn receive(&mut self) -> Result<String, Fault> {
        let mut gone_since: Option<Instant> = None;
        while !self.stop.is_stopped() {
            let left = self.wait.left(|| self.meter.read(self.running.group.leader.id()));
            match self.running.output.recv_timeout(left.ok_or(Fault::Silent)?.min(POLL)) {
                Ok(line) => return self.accept(&line),
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Closed),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // Once the program has been waited for, its CPU time can no longer be read.
            self.cpu_time();
            // A descendant can hold the pipe open after the program itself has gone.
            if matches!(self.running.group.leader.try_wait(), Ok(Some(_)))
                && gone_since.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                return Err(Fault::Closed);
            }
        }
        Err(Fault::Interrupted)
    }

    fn close_input(&mut self) {
        self.running.input = None;
    }

    fn restart(&mut self) -> Result<(), Fault> {
        self.meter.retire(self.running.group.leader.id());
        let _ = self.running.group.kill();
        let running = Running::spawn(&mut self.command, self.log.clone());
        self.running = running.map_err(|_| Fault::Closed)?;
        self.is_fresh = true;
        Ok(())
    }

    fn renew_deadline(&mut self) {
        let cpu_allowed = self.wait.cpu_allowed;
        self.allow(self.wait.allowed).wait.cpu_allowed = cpu_allowed;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a short wait, long past, that allows a second of CPU time outlasts these readings.
    fn outlasts(readings: &[Option<u64>]) -> bool {
        let mut wait = Wait { cpu_allowed: Some(Duration::from_secs(1)), ..Wait::of(GRACE) };
        readings.iter().all(|millis| {
            wait.began = wait.began.checked_sub(Duration::from_secs(2)).unwrap();
            wait.left(|| millis.map(Duration::from_millis)).is_some()
        })
    }

    #[test]
    fn a_wait_is_extended_only_for_a_program_that_works_within_its_cpu_time() {
        assert!(outlasts(&[Some(300), Some(310), Some(990)]));
        assert!(!outlasts(&[Some(300), Some(1000)]), "it has had its time");
        assert!(!outlasts(&[Some(300), Some(300)]), "it is idle");
        assert!(!outlasts(&[None]), "the system doesn't tell");
    }
}
