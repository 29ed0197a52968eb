//! The loop beneath matches and self-play: resume, hand games to threads, and store the results.

use std::collections::HashSet;
use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use tilewright::Game;

use crate::folder::Folder;
use crate::openings::Book;
use crate::process::Log;
use crate::referee::{Fixture, Referee};
use crate::schedule::Schedule;
use crate::seeds::Stream;
use crate::settings::Settings;
use crate::{Contest, Entrant, Error, Lines, Progress, RawLine, Run};

/// So many openings are dealt in advance, to report a shortage before any game is played.
const OPENINGS_CHECKED: u64 = 2000;

const CONCURRENCY_LIMIT: usize = 1024;

/// What a kind of run does with its finished games.
pub(crate) trait Ledger: Send {
    type Record;

    /// Reads a stored game, and gives its number too.
    fn parse(&self, line: &RawLine) -> Result<(u64, Self::Record), Error>;

    fn to_json(record: &Self::Record) -> String;

    /// Counts a game, whether stored or new.
    fn add(&mut self, _record: &Self::Record) {}

    /// Tells of a new game, once it is counted and stored.
    fn announce(&mut self, progress: Progress, record: &Self::Record);

    /// Whether no more games are needed.
    fn is_settled(&self) -> bool {
        false
    }
}

pub(crate) struct Runner<'a, C: Contest> {
    pub run: &'a Run,
    pub entrants: &'a [Entrant<C::View>],
    pub schedule: &'a Schedule,
    pub settings: Settings,
    pub openings: Stream,
}

impl<C: Contest> Runner<'_, C> {
    /// Plays what remains of the run. `play` gives `None` for a game that was interrupted.
    pub fn play<L: Ledger>(
        &self,
        ledger: &mut L,
        play: impl Fn(&mut Referee<C>, Fixture<C>) -> Result<Option<L::Record>, Error> + Sync,
    ) -> Result<Progress, Error> {
        let concurrency = self.check()?;
        let book = self.run.openings.book(self.openings.generator(self.run.seed, 0))?;
        book.clone().opening(self.schedule.opening(self.run.games - 1).min(OPENINGS_CHECKED))?;
        let folder = self.run.folder.as_ref().map(|path| Folder::open(path, &self.settings));
        let folder = folder.transpose()?;
        let stored = folder.as_ref().map(|folder| self.resume(folder, ledger)).transpose()?;
        let stored = stored.unwrap_or_default();
        let logs =
            self.entrants.iter().enumerate().map(|(index, entrant)| self.log(index, entrant));
        let logs = logs.collect::<Result<Vec<_>, _>>()?;

        let resumed = stored.len() as u64;
        let total = (0..self.run.games).filter(|&game| self.is_ours(game)).count() as u64;
        let progress = Progress { resumed, done: resumed, total };
        let mut desk = Desk { ledger, folder, book, stored, next: 0, progress, phase: Phase::Open };

        // The games that were under way when the ledger settled can unsettle it again.
        while desk.progress.done < total && !desk.ledger.is_settled() && !self.run.stop.is_stopped()
        {
            desk.phase = Phase::Open;
            let threads = concurrency.min((total - desk.progress.done) as usize);
            let shared = Mutex::new(&mut desk);
            in_parallel(threads, || self.work(&shared, &logs, &play))?;
        }
        Ok(desk.progress)
    }

    /// Checks the run's size, and gives the number of threads.
    fn check(&self) -> Result<usize, Error> {
        let (games, limit) = (self.run.games, Run::GAME_LIMIT);
        if !(1..=limit).contains(&games) {
            return Err(Error::Setting(format!("a run has 1 to {limit} games, not {games}")));
        }
        match self.run.concurrency.map(NonZero::get) {
            None => Ok(thread::available_parallelism().map_or(1, NonZero::get)),
            Some(threads @ ..=CONCURRENCY_LIMIT) => Ok(threads),
            Some(threads) => Err(Error::Setting(format!(
                "a concurrency of {threads} is above the limit of {CONCURRENCY_LIMIT}"
            ))),
        }
    }

    fn is_ours(&self, game: u64) -> bool {
        game < self.run.games && self.run.shard.has_round(self.schedule.round(game))
    }

    /// Counts the folder's games, and gives their numbers.
    fn resume(&self, folder: &Folder, ledger: &mut impl Ledger) -> Result<HashSet<u64>, Error> {
        let mut stored = HashSet::new();
        for line in Lines::open([&folder.games_path])? {
            let line = line?;
            let (number, record) = ledger.parse(&line)?;
            if !self.is_ours(number) {
                return Err(line.error(format!("game {number} is not part of this run")));
            }
            if stored.insert(number) {
                ledger.add(&record);
            }
        }
        Ok(stored)
    }

    fn log<G: Game>(&self, index: usize, entrant: &Entrant<G>) -> Result<Log, Error> {
        match &self.run.folder {
            Some(folder) if entrant.is_program() => {
                Log::append_to(&folder.join(format!("player-{}.log", index + 1)))
            }
            _ => Ok(Log::default()),
        }
    }

    /// One thread's share of the games.
    fn work<L: Ledger>(
        &self,
        desk: &Mutex<&mut Desk<C, L>>,
        logs: &[Log],
        play: impl Fn(&mut Referee<C>, Fixture<C>) -> Result<Option<L::Record>, Error>,
    ) -> Result<(), Error> {
        let lock = || desk.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            let mut referee = Referee::new(self.run, self.entrants, logs)?;
            loop {
                let Some(fixture) = lock().take(self)? else { return Ok(()) };
                let Some(record) = play(&mut referee, fixture)? else { return Ok(()) };
                lock().file(&record)?;
            }
        }));
        if !matches!(outcome, Ok(Ok(()))) {
            lock().phase = Phase::Failed;
        }
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}

/// What the threads share: the games still to play, and the place for finished ones.
struct Desk<'a, C: Contest, L> {
    ledger: &'a mut L,
    folder: Option<Folder>,
    book: Book<C>,
    stored: HashSet<u64>,
    next: u64,
    progress: Progress,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Open,
    /// The ledger has settled, so only the rounds already begun are finished.
    Closing,
    /// A thread has failed, so no game is begun.
    Failed,
}

impl<C: Contest, L: Ledger> Desk<'_, C, L> {
    fn take(&mut self, runner: &Runner<C>) -> Result<Option<Fixture<C>>, Error> {
        let Runner { run, schedule, .. } = runner;
        while self.next < run.games && self.phase != Phase::Failed && !run.stop.is_stopped() {
            let number = self.next;
            if self.phase == Phase::Closing && number.is_multiple_of(schedule.round_length as u64) {
                break;
            }
            self.next += 1;
            if runner.is_ours(number) && !self.stored.contains(&number) {
                let history = self.book.opening(schedule.opening(number))?;
                return Ok(Some(Fixture { number, lineup: schedule.lineup(number), history }));
            }
        }
        Ok(None)
    }

    fn file(&mut self, record: &L::Record) -> Result<(), Error> {
        if let Some(folder) = &mut self.folder
            && let Err(error) = folder.append(L::to_json(record))
        {
            // The write may have left half a line, which must stay the last.
            self.folder = None;
            return Err(error);
        }
        self.progress.done += 1;
        self.ledger.add(record);
        self.ledger.announce(self.progress, record);
        if self.phase == Phase::Open && self.ledger.is_settled() {
            self.phase = Phase::Closing;
        }
        Ok(())
    }
}

/// Runs `work` on so many threads, this one among them.
///
/// They are not rayon's: they block on outside programs, and a player may want that pool itself.
fn in_parallel(threads: usize, work: impl Fn() -> Result<(), Error> + Sync) -> Result<(), Error> {
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(&work)).collect();
        let own = work();
        let joined = others.into_iter().map(thread::ScopedJoinHandle::join);
        joined
            .map(|end| end.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .fold(own, Result::and)
    })
}
