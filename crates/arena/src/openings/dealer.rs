//! Random openings, no two alike.

use ahash::HashSet;
use tilewright_engine::SplitMix;

use crate::Error;
use crate::any_contest::AnyContest;
use crate::balance::OpeningJudge;
use crate::history::History;

/// After this many random openings in a row that are old or finished, there are taken to be no
/// more.
const MISS_LIMIT: usize = 20_000;

/// After this many lopsided openings in a row, there are taken to be no level ones.
const LOPSIDED_LIMIT: usize = 2_000;

/// Which openings to deal.
#[derive(Clone)]
pub(super) struct Dealing {
    pub plies: u32,
    /// Whether they become longer when they run out.
    pub lengthens: bool,
    /// Whether they repeat when they run out even so.
    pub repeats: bool,
    /// Whether the game deals each opening's start.
    pub deals_starts: bool,
    pub judge: Option<OpeningJudge>,
}

#[derive(Clone)]
pub(crate) struct Dealer {
    dealing: Dealing,
    /// How much longer they have become.
    extra_plies: u32,
    random: SplitMix,
    start: Box<dyn AnyContest>,
    dealt: u64,
    seen: HashSet<u64>,
    last: History,
}

impl Dealer {
    pub(super) fn new(dealing: Dealing, start: Box<dyn AnyContest>, random: SplitMix) -> Self {
        let (seen, last) = (HashSet::default(), History::new(start.clone()));
        Self { dealing, extra_plies: 0, random, start, dealt: 0, seen, last }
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
        if !is_dealt && self.dealing.lengthens && self.dealing.plies > 0 {
            self.extra_plies += 1;
            is_dealt = self.deal()?;
        }
        if !is_dealt && self.dealing.repeats {
            self.seen.clear();
            self.extra_plies = 0;
            is_dealt = self.deal()?;
        }
        is_dealt
            .then_some(())
            .ok_or(Error::TooFewOpenings { found: self.seen.len(), plies: self.dealing.plies })
    }

    /// Finds a new opening of the present length, unless there seem to be no more.
    fn deal(&mut self) -> Result<bool, Error> {
        let plies = (self.dealing.plies + self.extra_plies) as usize;
        let mut lopsided = 0;
        for _ in 0..MISS_LIMIT {
            let dealt =
                self.dealing.deals_starts.then(|| self.start.deal(self.dealt, &mut self.random));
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
            match &self.dealing.judge {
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
