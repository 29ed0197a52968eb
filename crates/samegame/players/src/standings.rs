//! The games that a search has found, and which of them to work on.
//!
//! Revisions raise a game by some hundreds of points, and then find no more. So a game gets them for
//! as long as it may still pass the best, and otherwise a new one is begun.

use tilewright_samegame::Move;
use tilewright_search::beam::Solution;

use super::schedule::Schedule;
use super::sweep::SweepPlan;

/// The share of the limits that goes to whole games, before any is revised.
const FIRST_GAMES: f64 = 0.2;

/// By how much a game must hope to pass the best. It falls to nothing as the limits are spent.
const FIRST_MARGIN: f64 = 200.0;

/// What revisions may add to a lucky game, and how many must fail to halve that.
const ROOM: f64 = 900.0;
const PATIENCE: f64 = 6.0;

/// A revision is kept even if it is this much worse, so that a game can drift to a better place.
const SLACK: u32 = 20;

/// A game that is being revised.
struct Contender {
    moves: Vec<Move>,
    /// The most that it has scored. Its moves may score up to the [`SLACK`] less.
    record: u32,
    /// How many revisions it has had since it reached that.
    failures: u32,
}

impl Contender {
    /// What it may yet score, with luck.
    fn hope(&self) -> f64 {
        f64::from(self.record) + ROOM / (1.0 + f64::from(self.failures) / PATIENCE)
    }
}

#[derive(Default)]
pub(crate) struct Standings {
    /// The best game, with the counts of all the sweeps.
    pub(crate) best: Option<Solution<Move>>,
    contenders: Vec<Contender>,
}

impl Standings {
    pub(crate) fn nodes(&self) -> u64 {
        self.best.as_ref().map_or(0, |best| best.nodes)
    }

    /// The sweep to make once this share of the limits is spent, and the contender that it is for.
    pub(crate) fn next_sweep(
        &mut self,
        schedule: &mut Schedule,
        spent: f64,
    ) -> (SweepPlan, Option<usize>) {
        let contenders = self.contenders.iter_mut().enumerate();
        let likeliest = contenders.max_by(|(_, a), (_, b)| a.hope().total_cmp(&b.hope()));
        let (Some((index, contender)), Some(best)) = (likeliest, &self.best) else {
            return (schedule.whole_game(), None);
        };
        if spent < FIRST_GAMES {
            return (schedule.whole_game(), None);
        }
        if contender.hope() > f64::from(best.score) + FIRST_MARGIN * (1.0 - spent) {
            contender.failures += 1;
            (schedule.revision(&contender.moves), Some(index))
        } else {
            (schedule.new_game(&best.moves), None)
        }
    }

    /// Takes in the result of a sweep, which was for a `contender` or makes a new one.
    pub(crate) fn enter(&mut self, mut found: Solution<Move>, contender: Option<usize>) {
        let newcomer = Contender { moves: found.moves.clone(), record: found.score, failures: 0 };
        // A game with the same score is most likely the same game.
        let is_known = self.contenders.iter().any(|other| other.record == found.score);
        match contender.map(|index| &mut self.contenders[index]) {
            None if !is_known => self.contenders.push(newcomer),
            Some(old) if found.score > old.record => *old = newcomer,
            Some(old) if found.score + SLACK >= old.record => old.moves = newcomer.moves,
            _ => {}
        }
        if let Some(best) = self.best.take() {
            let counts = (best.nodes + found.nodes, best.positions + found.positions);
            if best.score >= found.score && !found.exact {
                found = best;
            }
            (found.nodes, found.positions) = counts;
        }
        self.best = Some(found);
    }
}
