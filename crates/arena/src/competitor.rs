//! An entrant come to life on one thread: a player in this process, or a running program.

use std::mem;
use std::process::Command;
use std::time::Duration;

use tilewright_engine::Parameters;
use tilewright_engine::search::StopHandle;
use tilewright_protocols::client::{Driver, Fault, Link, Reply, Request};

use crate::any_contest::{AnyContest, AnyPlayer};
use crate::build_files::ProgramFiles;
use crate::builds::ADVICE;
use crate::entrant::{AnyEntrant, Kind, Launch};
use crate::process::{Log, Process};
use crate::{Error, Offence, Run};

/// The least time that a program is given to start.
const START_TIMEOUT: Duration = Duration::from_secs(10);

/// Why a game can't go on.
pub(crate) enum Failure {
    Foul(Offence, String),
    Fatal(Error),
    Interrupted,
}

pub(crate) enum Competitor<'a> {
    InProcess(Box<dyn AnyPlayer>, &'a Run),
    Program(Box<Program<'a>>),
}

impl<'a> Competitor<'a> {
    pub fn new(
        entrant: &'a AnyEntrant,
        log: Log,
        files: &'a ProgramFiles,
        run: &'a Run,
    ) -> Result<Self, Error> {
        let name = &entrant.name;
        Ok(match &entrant.kind {
            Kind::InProcess(factory) => {
                let player =
                    factory(&mut drop).map_err(|cause| Error::Player { name: name.clone(), cause });
                Self::InProcess(player?, run)
            }
            Kind::Program(launch) => {
                Self::Program(Box::new(Program { name, launch, log, files, run, live: None }))
            }
        })
    }

    /// Starts a program that isn't running: before its first game, and after a forfeit.
    pub fn start(&mut self) -> Result<(), Failure> {
        match self {
            Self::Program(program) if program.live.is_none() => program.start(),
            _ => Ok(()),
        }
    }

    /// Ends a program whose state can no longer be trusted.
    pub fn dismiss(&mut self) {
        if let Self::Program(program) = self {
            program.live = None;
        }
    }

    pub fn new_game(&mut self, seed: u64) -> Result<(), Failure> {
        match self {
            Self::InProcess(player, _) => player.new_game(seed),
            Self::Program(program) => program.ask(None, |driver, link| driver.new_game(link))?,
        }
        Ok(())
    }

    /// Has a program think about the request that it expects. A player in this process needs no
    /// telling.
    pub fn ponder(&mut self, request: &Request) -> Result<(), Failure> {
        let Self::Program(program) = self else { return Ok(()) };
        program.ask(None, |driver, link| driver.ponder(link, request))
    }

    /// Frees its core after a game. A program that fails now is only started afresh for the next.
    pub fn stop_pondering(&mut self) {
        match self {
            Self::InProcess(player, _) => player.stop_pondering(),
            Self::Program(program) if program.live.is_some() => {
                _ = program.ask(None, |driver, link| driver.stop_pondering(link));
            }
            Self::Program(_) => {}
        }
    }

    /// How long a move may fairly take. A program that can't be told of a limit isn't held to it.
    pub fn fair_time(&self, request: &Request) -> Option<Duration> {
        match self {
            Self::Program(program) => program.live.as_ref()?.0.fair_time(request),
            Self::InProcess(..) => request.budget.time,
        }
    }

    /// The CPU time of a program's last answer, if the system tells.
    pub fn cpu_time(&mut self) -> Option<Duration> {
        match self {
            Self::Program(program) => program.live.as_mut()?.1.cpu_time(),
            Self::InProcess(..) => None,
        }
    }

    /// Whether its clock runs by that time, and not by the wall.
    pub fn counts_cpu_time(&self) -> bool {
        matches!(self, Self::Program(program)
            if program.live.as_ref().is_some_and(|(driver, _)| driver.counts_cpu_time()))
    }

    /// Asks for a move. A program is waited for until the time limit, if there is one.
    pub fn choose(
        &mut self,
        contest: &dyn AnyContest,
        request: &Request,
        time_limit: Option<Duration>,
    ) -> Result<Reply, Failure> {
        match self {
            Self::InProcess(player, run) => {
                let limits = request.budget.limits().stop(run.stop.clone());
                let report = player.think(contest, request.seat, &limits, None);
                let report = report.map_err(|why| Failure::Foul(Offence::IllegalMove, why))?;
                let mut reply = Reply::default();
                reply.score = (report.depth > 0).then(|| report.score.value());
                reply.positions = Some(report.positions);
                let tried = report.visits.iter().zip(report.mean_scores).filter(|(it, _)| it.1 > 0);
                reply.move_scores = tried.map(|(&(mv, _), mean)| (mv, mean.value())).collect();
                (reply.best_move, reply.depth, reply.nodes, reply.visits) =
                    (report.best_move, report.depth, report.nodes, report.visits);
                Ok(reply)
            }
            Self::Program(program) => {
                program.ask(time_limit, |driver, link| driver.choose(link, request))
            }
        }
    }
}

impl AnyEntrant {
    /// Starts the entrant, asks it for one legal move in `contest`, and ends it.
    ///
    /// # Errors
    ///
    /// It can't be started, breaks the rules of a match, or is stopped before it answers.
    pub fn consult(
        &self,
        contest: &dyn AnyContest,
        request: &Request,
        stop: &StopHandle,
    ) -> Result<Reply, Error> {
        let run = Run::games(1).stop(stop.clone());
        let files = ProgramFiles::default();
        let mut competitor = Competitor::new(self, Log::default(), &files, &run)?;
        let answer = competitor.start().and_then(|()| competitor.new_game(0)).and_then(|()| {
            // Nobody is waiting on a clock, so only a program that hangs is cut off.
            let patience = request.budget.time.map(|time| time.saturating_add(run.hang_timeout));
            let reply = competitor.choose(contest, request, patience)?;
            let legal = contest.legal_move(request.seat, &reply.best_move);
            legal.map(|_| reply).map_err(|why| Failure::Foul(Offence::IllegalMove, why))
        });
        answer.map_err(|failure| self.blame(failure))
    }

    /// Starts a program, asks it for its numeric options with their defaults, and ends it. Any
    /// other entrant gives none.
    ///
    /// # Errors
    ///
    /// It can't be started, or does not answer.
    pub fn offered_parameters(&self, stop: &StopHandle) -> Result<Parameters, Error> {
        let (run, files) = (Run::games(1).stop(stop.clone()), ProgramFiles::default());
        let Competitor::Program(mut program) = Competitor::new(self, Log::default(), &files, &run)?
        else {
            return Ok(Parameters::new());
        };
        let answer = program
            .start()
            .and_then(|()| program.ask(None, |driver, link| driver.parameters(link)));
        answer.map_err(|failure| self.blame(failure))
    }

    fn blame(&self, failure: Failure) -> Error {
        let blamed = |cause| Error::Player { name: self.name.clone(), cause };
        match failure {
            Failure::Fatal(error) => error,
            Failure::Foul(offence, detail) => blamed(format!("{}: {detail}", offence.name())),
            Failure::Interrupted => blamed("it was stopped before it answered".to_owned()),
        }
    }
}

pub(crate) struct Program<'a> {
    name: &'a str,
    launch: &'a Launch,
    log: Log,
    files: &'a ProgramFiles,
    run: &'a Run,
    live: Option<(Box<dyn Driver>, Process)>,
}

impl Program<'_> {
    fn start(&mut self) -> Result<(), Failure> {
        let Launch { program, arguments, options, driver } = self.launch;
        let fatal = |cause: String| {
            let cause = format!("cannot start `{program}`: {cause}");
            Failure::Fatal(Error::Player { name: self.name.to_owned(), cause })
        };
        let mut command = Command::new(program);
        command.args(arguments);
        let process = Process::spawn(command, self.log.clone(), self.run.stop.clone());
        let mut driver = driver();
        let words = [program].into_iter().chain(arguments);
        driver.set_command(&words.map(String::as_str).collect::<Vec<_>>());
        self.live = Some((driver, process.map_err(|cause| fatal(cause.to_string()))?));
        let options: Vec<_> =
            options.iter().map(|(name, value)| (&**name, value.clone())).collect();
        let timeout = self.run.hang_timeout.max(START_TIMEOUT);
        match self.ask(Some(timeout), |driver, link| driver.greet(link, &options)) {
            Err(Failure::Foul(_, detail)) => Err(fatal(format!("when greeted, it {detail}"))),
            other => other,
        }
    }

    /// Has one exchange with the program, and kills the program if that fails.
    fn ask<T>(
        &mut self,
        time_limit: Option<Duration>,
        exchange: impl FnOnce(&mut dyn Driver, &mut dyn Link) -> Result<T, Fault>,
    ) -> Result<T, Failure> {
        let (mut driver, mut process) = self.live.take().expect("programs start before a game");
        process.allow(time_limit.unwrap_or(self.run.hang_timeout));
        if time_limit.is_none() || driver.counts_cpu_time() {
            process.allow_cpu_time(time_limit.unwrap_or(self.run.thinking_timeout));
        }
        let outcome = exchange(&mut *driver, &mut process);
        // Only a program that starts takes in a change, so one that runs on may be rebuilt.
        if mem::take(&mut process.is_fresh)
            && !self.run.same_builds
            && let Some(file) = self.files.changed()
        {
            let cause = format!(
                "{} changed during the match, so the game under way is dropped; {ADVICE}",
                file.display()
            );
            return Err(Failure::Fatal(Error::Player { name: self.name.to_owned(), cause }));
        }
        let fault = match outcome {
            Ok(answer) => {
                self.live = Some((driver, process));
                return Ok(answer);
            }
            Err(fault) => fault,
        };
        let offence = match fault {
            Fault::Interrupted => return Err(Failure::Interrupted),
            Fault::Unsupported(_) => {
                let (name, cause) = (self.name.to_owned(), format!("it {fault}"));
                return Err(Failure::Fatal(Error::Player { name, cause }));
            }
            Fault::Silent if time_limit.is_some() => Offence::Timeout,
            Fault::Silent | Fault::Deaf => Offence::Hang,
            Fault::Flood => Offence::Flood,
            Fault::Garbled(_) => Offence::IllegalMove,
            Fault::Refused { .. } => Offence::Refusal,
            Fault::Resigned => Offence::Resignation,
            _ => Offence::Crash,
        };
        Err(Failure::Foul(offence, process.post_mortem(&fault)))
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        if let Some((mut driver, mut process)) = self.live.take()
            && driver.quit(process.allow(Duration::ZERO)).is_ok()
        {
            process.finish();
        }
    }
}
