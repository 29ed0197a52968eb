//! The loop beneath matches and self-play: resume, hand games to threads, and store the results.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use ahash::HashSet;
use tilewright_engine::phrases::counted;

use crate::any_contest::AnyContest;
use crate::build_files::{ProgramFiles, build_digest};
use crate::builds::{BuildDigests, Builds};
use crate::entrant::AnyEntrant;
use crate::folder::Folder;
use crate::history::History;
use crate::openings::Book;
use crate::process::Log;
use crate::referee::{Fixture, Referee};
use crate::schedule::Schedule;
use crate::seeds::Stream;
use crate::settings::Settings;
use crate::{Error, Lines, Progress, RawLine, Run};

/// So many openings are dealt in advance, to report a shortage before any game is played.
const OPENINGS_CHECKED: u64 = 2000;

const CONCURRENCY_LIMIT: usize = 1024;

/// What a kind of run does with its finished games.
pub(crate) trait Recorder: Send {
    type Record;

    /// Reads a stored game, and gives its number too.
    fn parse(&self, line: &RawLine) -> Result<(u64, Self::Record), Error>;

    fn to_json(record: &Self::Record) -> String;

    /// Counts a game, whether stored or new.
    fn add(&mut self, _record: &Self::Record) {}

    /// Tells of a new game, once it is counted and stored.
    fn announce(&mut self, progress: Progress, record: &Self::Record);

    /// Hears, before any game, of what will cast doubt on the results, and whether they can be rated.
    fn set_caveats(&mut self, _caveats: Vec<String>, _is_rated: bool) {}

    /// Whether no more games are needed.
    fn is_settled(&self) -> bool {
        false
    }
}

pub(crate) struct Runner<'a> {
    /// The game's usual start.
    pub game: &'a dyn AnyContest,
    pub run: &'a Run,
    pub entrants: &'a [AnyEntrant],
    pub schedule: &'a Schedule,
    pub settings: Settings,
    pub openings: Stream,
}

impl Runner<'_> {
    /// Plays what remains of the run. `play` gives `None` for a game that was interrupted.
    pub fn play<L: Recorder>(
        &self,
        recorder: &mut L,
        play: impl Fn(&mut Referee, Fixture) -> Result<Option<L::Record>, Error> + Sync,
    ) -> Result<Progress, Error> {
        let concurrency = self.check()?;
        let random = self.openings.generator(self.run.seed, 0);
        let book = self.run.openings.book(self.game, random, &self.run.stop)?;
        let checked = if self.run.openings.are_judged() { 0 } else { OPENINGS_CHECKED };
        self.opening(&mut book.clone(), self.schedule.opening(self.run.games - 1).min(checked))?;
        let folder = self.run.folder.as_ref().map(|path| Folder::open(path, &self.settings));
        let folder = folder.transpose()?;
        let total = (0..self.run.games).filter(|&game| self.is_ours(game)).count() as u64;
        let mut caveats = Vec::from_iter(self.crowding(concurrency.min(total as usize)));
        let files: Vec<_> = self.entrants.iter().map(|it| self.program_files(it)).collect();
        let builds = self.builds(total, &files, &mut caveats)?;
        recorder.set_caveats(caveats, builds.as_ref().is_none_or(Builds::can_be_rated));
        let stored = folder.as_ref().map(|folder| self.resume(folder, builds.as_ref(), recorder));
        let stored = stored.transpose()?.unwrap_or_default();
        let logs =
            self.entrants.iter().enumerate().map(|(index, entrant)| self.log(index, entrant));
        let logs = logs.collect::<Result<Vec<_>, _>>()?;

        let resumed = stored.len() as u64;
        let progress = Progress { resumed, done: resumed, total };
        let mut dispatcher =
            Dispatcher { recorder, folder, book, stored, next: 0, progress, phase: Phase::Open };

        // The games that were under way when the recorder settled can unsettle it again.
        while dispatcher.progress.done < total
            && !dispatcher.recorder.is_settled()
            && !self.run.stop.is_stopped()
            && !self.run.is_out_of_time(dispatcher.progress.done)
        {
            dispatcher.phase = Phase::Open;
            let threads = concurrency.min((total - dispatcher.progress.done) as usize);
            let shared = Mutex::new(&mut dispatcher);
            let fail =
                || shared.lock().unwrap_or_else(PoisonError::into_inner).phase = Phase::Failed;
            in_parallel(threads, || self.work(&shared, &logs, &files, &play), fail)?;
        }
        Ok(dispatcher.progress)
    }

    /// Checks the run's size, and gives the number of threads.
    fn check(&self) -> Result<usize, Error> {
        let (games, limit) = (self.run.games, Run::GAME_LIMIT);
        if !(1..=limit).contains(&games) {
            return Err(Error::Setting(format!("a run has 1 to {limit} games, not {games}")));
        }
        match self.run.concurrency.map(NonZero::get) {
            None => Ok((all_cores() / self.cores_per_game()).max(1)),
            Some(threads @ ..=CONCURRENCY_LIMIT) => Ok(threads),
            Some(threads) => Err(Error::Setting(format!(
                "a concurrency of {threads} is above the limit of {CONCURRENCY_LIMIT}"
            ))),
        }
    }

    /// A player that ponders works while another does.
    fn cores_per_game(&self) -> usize {
        let pondering = self.entrants.iter().any(|entrant| entrant.ponders);
        if pondering { self.game.info().sides.len() } else { 1 }
    }

    /// A caveat, if timed games have to share cores.
    fn crowding(&self, games_at_once: usize) -> Option<String> {
        let cores = all_cores();
        let pondering = if self.cores_per_game() > 1 { " with pondering" } else { "" };
        let mut budgets = self.entrants.iter().map(|entrant| self.run.budget_of(entrant));
        (games_at_once * self.cores_per_game() > cores
            && budgets.any(|budget| budget.time.is_some() || budget.clock.is_some()))
        .then(|| {
            format!(
                "with {}{pondering} at once on {}, players think less and may lose on time",
                counted(games_at_once, "timed game"),
                counted(cores, "core")
            )
        })
    }

    fn is_ours(&self, game: u64) -> bool {
        game < self.run.games && self.run.shard.has_round(self.schedule.round(game))
    }

    /// An opening, unless the run is stopped while its judge looks for one.
    fn opening(&self, book: &mut Book, index: u64) -> Result<Option<History>, Error> {
        match book.opening(index) {
            Err(_) if self.run.stop.is_stopped() => Ok(None),
            dealt => dealt.map(Some),
        }
    }

    /// Self-play has no rating for a change of build to spoil.
    fn is_match(&self) -> bool {
        self.settings.command == "match"
    }

    fn program_files(&self, entrant: &AnyEntrant) -> ProgramFiles {
        // Finding them can take as long as a short match does.
        let is_needed = self.is_match() && (self.run.folder.is_some() || !self.run.same_builds);
        if is_needed { ProgramFiles::of(entrant) } else { ProgramFiles::default() }
    }

    /// Notes the players' builds in a match's folder.
    fn builds(
        &self,
        total: u64,
        files: &[ProgramFiles],
        caveats: &mut Vec<String>,
    ) -> Result<Option<Builds>, Error> {
        let Some(folder) = self.run.folder.as_ref().filter(|_| self.is_match()) else {
            return Ok(None);
        };
        let names = &self.settings.players;
        let mut builds = Builds::read(folder, names)?;
        let players = self.entrants.iter().zip(files);
        let present = BuildDigests::new(players.map(|(it, files)| build_digest(it, files)));
        if (builds.games as u64) < total || self.run.same_builds {
            builds.begin(present);
            if self.run.same_builds {
                builds.unite();
            }
            builds.write()?;
        } else if let Some(name) = builds.latest().and_then(|it| it.changed(&present, names)) {
            caveats
                .push(format!("no game is left to play, and `{name}` has changed since the last"));
        }
        caveats.extend(builds.caveat());
        Ok(Some(builds))
    }

    /// Gives the numbers of the folder's games, and counts those of the latest builds.
    fn resume(
        &self,
        folder: &Folder,
        builds: Option<&Builds>,
        recorder: &mut impl Recorder,
    ) -> Result<HashSet<u64>, Error> {
        let mut stored = HashSet::default();
        for (index, line) in Lines::open([&folder.games_path])?.enumerate() {
            let line = line?;
            let (number, record) = recorder.parse(&line)?;
            if !self.is_ours(number) {
                return Err(line.error(format!("game {number} is not part of this run")));
            }
            if stored.insert(number) && builds.is_none_or(|builds| builds.counts(index)) {
                recorder.add(&record);
            }
        }
        Ok(stored)
    }

    fn log(&self, index: usize, entrant: &AnyEntrant) -> Result<Log, Error> {
        match &self.run.folder {
            Some(folder) if entrant.is_program() => {
                Log::append_to(&folder.join(format!("player-{}.log", index + 1)))
            }
            _ => Ok(Log::default()),
        }
    }

    /// One thread's share of the games.
    fn work<L: Recorder>(
        &self,
        dispatcher: &Mutex<&mut Dispatcher<L>>,
        logs: &[Log],
        files: &[ProgramFiles],
        play: impl Fn(&mut Referee, Fixture) -> Result<Option<L::Record>, Error>,
    ) -> Result<(), Error> {
        let lock = || dispatcher.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            let mut referee = Referee::new(self.run, self.entrants, logs, files)?;
            loop {
                let Some(fixture) = lock().take(self)? else { return Ok(()) };
                let Some(record) = play(&mut referee, fixture)? else { return Ok(()) };
                lock().store(&record)?;
            }
        }));
        if !matches!(outcome, Ok(Ok(()))) {
            lock().phase = Phase::Failed;
        }
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}

/// What the threads share: the games still to play, and the place for finished ones.
struct Dispatcher<'a, L> {
    recorder: &'a mut L,
    folder: Option<Folder>,
    book: Book,
    stored: HashSet<u64>,
    next: u64,
    progress: Progress,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Open,
    /// The recorder has settled, so only the rounds already begun are finished.
    Closing,
    /// A thread has failed, so no game is begun.
    Failed,
}

impl<L: Recorder> Dispatcher<'_, L> {
    fn take(&mut self, runner: &Runner) -> Result<Option<Fixture>, Error> {
        let Runner { run, schedule, .. } = runner;
        while self.next < run.games && self.phase != Phase::Failed && !run.stop.is_stopped() {
            let number = self.next;
            let is_closing = self.phase == Phase::Closing || run.is_out_of_time(self.progress.done);
            if is_closing && number.is_multiple_of(schedule.round_length as u64) {
                break;
            }
            self.next += 1;
            if runner.is_ours(number) && !self.stored.contains(&number) {
                let history = runner.opening(&mut self.book, schedule.opening(number))?;
                let lineup = schedule.lineup(number);
                return Ok(history.map(|history| Fixture { number, lineup, history }));
            }
        }
        Ok(None)
    }

    fn store(&mut self, record: &L::Record) -> Result<(), Error> {
        if let Some(folder) = &mut self.folder
            && let Err(error) = folder.append(L::to_json(record))
        {
            // The write may have left half a line, which must stay the last.
            self.folder = None;
            return Err(error);
        }
        self.progress.done += 1;
        self.recorder.add(record);
        self.recorder.announce(self.progress, record);
        if self.phase == Phase::Open && self.recorder.is_settled() {
            self.phase = Phase::Closing;
        }
        Ok(())
    }
}

/// Runs `work` on so many threads, this one among them. If one cannot start, `fail` tells the others.
///
/// They are not rayon's: they block on outside programs, and a player may want that pool itself.
fn in_parallel(
    threads: usize,
    work: impl Fn() -> Result<(), Error> + Sync,
    fail: impl Fn(),
) -> Result<(), Error> {
    thread::scope(|scope| {
        let mut others = Vec::new();
        let started = (1..threads).try_for_each(|_| {
            thread::Builder::new().spawn_scoped(scope, &work).map(|thread| others.push(thread))
        });
        let own = started.map_err(|cause| {
            fail();
            Error::Setting(format!("cannot start threads for {threads} games at once: {cause}"))
        });
        let own = own.and_then(|()| work());
        let joined = others.into_iter().map(thread::ScopedJoinHandle::join);
        joined
            .map(|end| end.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .fold(own, Result::and)
    })
}

/// The number of cores that this process may use.
pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
