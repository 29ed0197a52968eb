//! Random openings, no two alike.

use ahash::HashSet;
use tilewright_engine::SplitMix;
use tilewright_engine::search::StopHandle;

use super::{Openings, Source};
use crate::Error;
use crate::any_contest::AnyContest;
use crate::balance::OpeningJudge;
use crate::history::History;

/// After this many random openings in a row that are old or finished, there are taken to be no
/// more.
const MISS_LIMIT: usize = 20_000;

/// After this many lopsided openings in a row, there are taken to be no level ones.
const LOPSIDED_LIMIT: usize = 2_000;

#[derive(Clone)]
pub(crate) struct Dealer {
    plies: u32,
    /// How much longer they have become.
    extra_plies: u32,
    lengthens: bool,
    repeats: bool,
    judge: Option<OpeningJudge>,
    random: SplitMix,
    start: Box<dyn AnyContest>,
    /// Whether the game deals each opening's start.
    deals: bool,
    dealt: u64,
    seen: HashSet<u64>,
    last: History,
}

impl Dealer {
    /// Deals for `openings`, from `start`.
    pub(super) fn new(
        openings: &Openings,
        start: Box<dyn AnyContest>,
        random: SplitMix,
        stop: &StopHandle,
    ) -> Result<Self, Error> {
        Ok(Self {
            plies: openings.plies(start.info()),
            random,
            deals: openings.start.is_none(),
            dealt: 0,
            seen: HashSet::default(),
            judge: openings.balance.as_ref().map(|balance| balance.judge(stop)).transpose()?,
            extra_plies: 0,
            lengthens: openings.is_endless || matches!(openings.source, Source::Usual),
            repeats: openings.is_endless,
            last: History::new(start.clone()),
            start,
        })
    }

    /// The opening with this index, which may never fall.
    pub(super) fn opening(&mut self, index: u64) -> Result<History, Error> {
        while self.dealt <= index {
            self.advance()?;
        }
        Ok(self.last.clone())
    }

    fn advance(&mut self) -> Result<(), Error> {
        let mut is_dealt = self.deal()?;
        if !is_dealt && self.lengthens && self.plies > 0 {
            self.extra_plies += 1;
            is_dealt = self.deal()?;
        }
        if !is_dealt && self.repeats {
            self.seen.clear();
            self.extra_plies = 0;
            is_dealt = self.deal()?;
        }
        is_dealt
            .then_some(())
            .ok_or(Error::TooFewOpenings { found: self.seen.len(), plies: self.plies })
    }

    /// Finds a new opening of the present length, unless there seem to be no more.
    fn deal(&mut self) -> Result<bool, Error> {
        let plies = (self.plies + self.extra_plies) as usize;
        let mut lopsided = 0;
        for _ in 0..MISS_LIMIT {
            let dealt = self.deals.then(|| self.start.deal(self.dealt, &mut self.random));
            self.last = History::new(dealt.unwrap_or_else(|| self.start.clone()));
            while self.last.turns.len() < plies && !self.last.now.is_over() {
                let now = &self.last.now;
                let choose = |seat| now.random_move(seat, &mut self.random);
                let turn = now.movers().into_iter().map(choose).collect();
                self.last.play(turn);
            }
            let now = &self.last.now;
            if now.is_over() || (plies > 0 && !self.seen.insert(now.opening_key())) {
                continue;
            }
            match &self.judge {
                Some(judge) if lopsided == LOPSIDED_LIMIT => {
                    return Err(Error::Setting(format!(
                        "none of {LOPSIDED_LIMIT} openings in a row is {judge}; allow more"
                    )));
                }
                Some(judge) if !judge.is_level(&**now)? => lopsided += 1,
                _ => {
                    self.dealt += 1;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
