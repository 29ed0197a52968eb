//! Telling level openings from lopsided ones.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use tilewright_engine::Budget;
use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::StopHandle;

use crate::Error;
use crate::any_contest::{AnyContest, AnyPlayer};
use crate::entrant::{AnyEntrant, Kind};

/// What a judge with no limit of its own may spend on an opening.
const DEFAULT_NODES: u64 = 2_000;

/// Who judges openings, and how far from level they may be.
pub(crate) struct Balance {
    judge: AnyEntrant,
    tolerance: u32,
}

/// A [`Balance`] at work.
#[derive(Clone)]
pub(crate) struct OpeningJudge {
    balance: Arc<Balance>,
    player: Arc<Mutex<Box<dyn AnyPlayer>>>,
    stop: StopHandle,
}

impl Balance {
    pub fn new(judge: AnyEntrant, tolerance: u32) -> Self {
        Self { judge, tolerance }
    }

    fn budget(&self) -> Budget {
        self.judge.budget.or(Budget::new().nodes(DEFAULT_NODES))
    }

    fn refusal(&self, cause: &str) -> Error {
        Error::Player {
            name: self.judge.name.clone(),
            cause: format!("it cannot judge openings: {cause}"),
        }
    }

    /// Builds the judge. Every shard and every resumed run must get the same openings from it.
    pub fn judge(self: &Arc<Self>, stop: &StopHandle) -> Result<OpeningJudge, Error> {
        let Kind::InProcess(factory) = &self.judge.kind else {
            return Err(self.refusal("it is an outside program"));
        };
        if self.budget().time.is_some() || self.budget().clock.is_some() {
            return Err(
                self.refusal("a search by time is not repeatable; give it nodes or a depth")
            );
        }
        let player = factory(&mut drop).map_err(|cause| self.refusal(&cause))?;
        Ok(OpeningJudge {
            balance: Arc::clone(self),
            player: Arc::new(Mutex::new(player)),
            stop: stop.clone(),
        })
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level within {} by {} at {}", self.tolerance, self.judge.name, self.budget())?;
        self.judge.fingerprint.iter().try_for_each(|fingerprint| write!(f, " with {fingerprint}"))
    }
}

impl fmt::Debug for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl OpeningJudge {
    /// Whether the mover's chances in an unfinished position are about those of every seat.
    pub fn is_level(&self, position: &dyn AnyContest) -> Result<bool, Error> {
        let (balance, rivals) = (&self.balance, position.info().sides.len() - 1);
        if rivals == 0 {
            return Err(balance.refusal("the game has only one player"));
        }
        let mut player = self.player.lock().unwrap_or_else(PoisonError::into_inner);
        player.new_game(0);
        let limits = balance.budget().limits().stop(self.stop.clone());
        let report = player.think(position, position.next_seat(), &limits, None);
        if self.stop.is_stopped() {
            return Err(balance.refusal("it was stopped"));
        }
        let report = report.map_err(|cause| balance.refusal(&cause))?;
        if report.depth == 0 && report.nodes == 0 && !report.proven {
            return Err(balance.refusal("it does not search"));
        }
        // A score is the mover's odds against all its rivals together.
        let level = -(SCORE_PER_LOGIT * (rivals as f32).ln()).round() as i32;
        Ok(report.score.value().abs_diff(level) <= balance.tolerance)
    }
}

impl fmt::Display for OpeningJudge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.balance.fmt(f)
    }
}
