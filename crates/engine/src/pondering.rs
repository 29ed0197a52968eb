//! A player that goes on thinking while its opponent does.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tilewright_core::Stopwatch;

use crate::search::{GameOver, Limits, PonderHandle, Report, StopHandle};
use crate::{Game, Player};

/// How often the wait after a hit looks at the caller's stop handle.
const POLL: Duration = Duration::from_millis(2);

/// Has any player think on its opponent's time, on a thread of its own.
///
/// After each move it searches the position that it expects to be asked about next. If it is asked
/// about that one, within like limits, the search goes on and the time so far counts. Otherwise a
/// new search begins, with all that the table has learned. With no reply to expect, it searches the
/// opponent's position instead. So does a tree search, which keeps the subtree of any reply.
///
/// ```
/// use tilewright::search::Limits;
/// use tilewright::{Player, Pondering, tetress};
///
/// let mut bot = Pondering::new(tetress::bot());
/// let (mut position, limits) = (tetress::Position::default(), Limits::new().depth(2));
/// position.play(bot.choose(&position, &limits)?.best_move);
/// // The bot thinks while we wait for the opponent.
/// position.play("6-3,7-2,7-3,7-4".parse().unwrap());
/// assert_eq!(bot.choose(&position, &limits)?.depth, 2);
/// # Ok::<(), tilewright::search::GameOver>(())
/// ```
pub struct Pondering<G: Game> {
    player: Arc<Mutex<Box<dyn Player<G>>>>,
    search: Option<Background<G::Move>>,
    /// Whether any move of this game has come with a reply to expect.
    has_guessed: bool,
}

/// A search on the opponent's time.
struct Background<M> {
    key: u64,
    limits: Limits,
    hit: PonderHandle,
    stop: StopHandle,
    progress: Receiver<Report<M>>,
    thread: JoinHandle<Result<Report<M>, GameOver>>,
}

impl<G: Game> Pondering<G> {
    /// `player`, which from its first move on ponders until it is
    /// [told to stop](Player::stop_pondering), given a new game or dropped.
    pub fn new(player: Box<dyn Player<G>>) -> Self {
        Self { player: Arc::new(Mutex::new(player)), search: None, has_guessed: false }
    }

    /// Starts on what follows the move in `report`. Where no thread can be had, nothing happens.
    fn ponder(&mut self, position: &G, limits: &Limits, report: &Report<G::Move>, spent: Duration) {
        let (mut root, mut passed) = (position.after(report.best_move), vec![position.key()]);
        let reply = report.expected_reply().filter(|_| report.visits.is_empty());
        if let Some(reply) = reply.filter(|&reply| root.is_legal(reply)) {
            passed.push(root.key());
            (root, self.has_guessed) = (root.after(reply), true);
        }
        let (key, hit, stop) = (root.key(), PonderHandle::new(), StopHandle::new());
        let limits = limits.clone().next_turn(spent, &passed);
        let held = self.paced(&limits).ponder(hit.clone()).stop(stop.clone());
        let (player, (sender, progress)) = (Arc::clone(&self.player), mpsc::channel());
        let think =
            move || lock(&player).think(&root, &held, &mut |found| _ = sender.send(found.clone()));
        let thread = thread::Builder::new().name("ponder".to_owned()).spawn(think);
        self.search =
            thread.ok().map(|thread| Background { key, limits, hit, stop, progress, thread });
    }

    fn paced(&self, limits: &Limits) -> Limits {
        if self.has_guessed { limits.clone().expecting_hits() } else { limits.clone() }
    }
}

impl<M> Background<M> {
    /// Lets the search run to its end, as if it had been started with `limits`.
    fn finish(
        self,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<M>),
    ) -> Result<Report<M>, GameOver> {
        self.hit.hit();
        loop {
            if limits.is_stopped() {
                self.stop.stop();
            }
            match self.progress.recv_timeout(POLL) {
                Ok(report) => progress(&report),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl<G: Game> Player<G> for Pondering<G> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        let began = Stopwatch::start();
        let is_hit = |search: &mut Background<_>| {
            search.key == position.key() && search.limits.resembles(limits)
        };
        let report = if let Some(search) = self.search.take_if(is_hit) {
            search.finish(limits, progress)?
        } else {
            self.stop_pondering();
            lock(&self.player).think(position, &self.paced(limits), progress)?
        };
        if position.is_legal(report.best_move) {
            self.ponder(position, limits, &report, began.elapsed());
        }
        Ok(report)
    }

    fn new_game(&mut self, seed: u64) {
        self.stop_pondering();
        self.has_guessed = false;
        lock(&self.player).new_game(seed);
    }

    fn stop_pondering(&mut self) {
        let Some(search) = self.search.take() else { return };
        search.stop.stop();
        if let Err(panic) = search.thread.join()
            && !thread::panicking()
        {
            resume_unwind(panic);
        }
    }
}

impl<G: Game> Drop for Pondering<G> {
    fn drop(&mut self) {
        self.stop_pondering();
    }
}

/// A panic in the player has reached the caller before the lock is taken again.
fn lock<T>(player: &Mutex<T>) -> MutexGuard<'_, T> {
    player.lock().unwrap_or_else(PoisonError::into_inner)
}
