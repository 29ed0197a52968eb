//! Putting a suite to a generator, and following a wrong answer down to a small board.

use std::ops::Range;

use rand::SeedableRng;

use super::case::{Class, Slip};
use super::diagnosis::Suspect;
use super::{Answer, AnySuite, Case, Check, Failure, Mishap, Random};

/// The most that one question about a smaller board may [cost](Case::cost), and all of them.
const SHRUNK_COST_LIMIT: u64 = 1600;
const SHRINKING_BUDGET: u64 = 4000;

/// A case that was asked, and what was wrong with its answer.
#[derive(Clone)]
pub(super) struct Trial {
    pub case: Case,
    pub slips: Vec<Slip>,
}

struct Examination<'a> {
    suite: &'a AnySuite,
    generator: &'a mut dyn FnMut(&[Case]) -> Vec<Answer>,
    trials: Vec<Trial>,
    has_points: bool,
    is_lost: bool,
    shrinking_budget: u64,
}

impl Trial {
    pub fn class(&self) -> Option<Class> {
        self.slips.first().map(Slip::class)
    }
}

impl AnySuite {
    /// Checks a generator that may answer several cases at once. It is given those that are next,
    /// and answers as many of the first as it likes, but at least one.
    pub fn check_batches(&self, generator: &mut dyn FnMut(&[Case]) -> Vec<Answer>) -> Check {
        let mut examination = Examination {
            suite: self,
            generator,
            trials: Vec::new(),
            has_points: false,
            is_lost: false,
            shrinking_budget: SHRINKING_BUDGET,
        };
        let mut wrong = examination.first_wrong(self.cases());
        let mut left_out = Vec::new();
        for (what, build) in &self.options {
            if wrong.is_some() {
                break;
            }
            let built = build(&mut Random::seed_from_u64(0));
            let cases: Vec<_> = built.iter().map(|(node, depth)| self.case(node, *depth)).collect();
            let Some((first, rest)) = cases.split_first() else { continue };
            match examination.ask(first) {
                None => wrong = examination.first_wrong(rest),
                Some(trial) if examination.is_lost => wrong = Some(trial),
                Some(_) => {
                    examination.trials.pop();
                    left_out.push(*what);
                }
            }
        }
        let mut check = self.summary(&examination.trials, examination.has_points, &left_out);
        match wrong {
            Some(trial) => check.failure = Some(examination.explain(trial)),
            None => self.cover(&mut check, &examination.trials),
        }
        check
    }
}

impl Examination<'_> {
    /// Asks about the first of `cases`, and perhaps more.
    fn ask_some(&mut self, cases: &[Case]) -> &[Trial] {
        let before = self.trials.len();
        let answers = (self.generator)(cases);
        assert!(!answers.is_empty(), "a generator answers at least one case");
        for (case, answer) in cases.iter().zip(answers) {
            self.has_points |= answer.iter().flatten().any(|branch| branch.points.is_some());
            self.is_lost |= matches!(answer, Err(Mishap::Lost(_)));
            self.trials.push(Trial { case: case.clone(), slips: self.suite.judge(case, answer) });
        }
        &self.trials[before..]
    }

    /// The trial of one case, if it goes wrong.
    fn ask(&mut self, case: &Case) -> Option<Trial> {
        if self.is_lost {
            return None;
        }
        let trials = self.ask_some(std::slice::from_ref(case));
        trials.first().filter(|trial| trial.class().is_some()).cloned()
    }

    /// The most telling of the shallowest wrong answers. The rest of that depth is asked too, since
    /// the more wrong moves there are, the plainer it is what they share.
    fn first_wrong(&mut self, cases: &[Case]) -> Option<Trial> {
        let before = self.trials.len();
        cases.chunk_by(|one, other| one.depth == other.depth).find_map(|mut rest| {
            while !rest.is_empty() {
                let trials = self.ask_some(rest);
                rest = &rest[trials.len()..];
                if trials.iter().any(|trial| trial.class() == Some(Class::Mishap)) {
                    break;
                }
            }
            let wrong = self.trials[before..].iter().filter(|trial| trial.class().is_some());
            wrong.min_by_key(|trial| trial.class()).cloned()
        })
    }

    fn explain(&mut self, mut trial: Trial) -> Failure {
        let is_repeatable = self.is_lost || self.ask(&trial.case).is_some();
        while let Some(shallower) = self.shallower(&trial) {
            trial = shallower;
        }
        let suspect = self.suite.suspect(&trial, &self.trials);
        if is_repeatable {
            let shows = |other: &&Trial| {
                (other.class(), other.case.depth) == (trial.class(), trial.case.depth)
                    && suspect.as_ref().is_some_and(|it| self.suite.telling(other, it).is_some())
            };
            trial = self.trials.iter().find(shows).cloned().unwrap_or(trial);
            self.shrink(&mut trial, suspect.as_ref(), 0..self.suite.parts);
        }
        self.suite.failure(&trial, suspect.as_ref(), is_repeatable)
    }

    /// A wrong answer at a lesser depth: here, or after a move that is miscounted.
    fn shallower(&mut self, Trial { case, slips }: &Trial) -> Option<Trial> {
        let mut cases: Vec<_> =
            (1..case.depth).map(|depth| self.suite.case(&case.node, depth)).collect();
        if let (Slip::Miscounted { mv, .. }, 2..) = (&slips[0], case.depth) {
            cases.extend(Some(case.after(*mv)).filter(|child| child.node.paths(1) > 0));
        }
        cases.iter().find_map(|case| self.ask(case))
    }

    /// Takes away all of these parts that the suspect rule does not need. If the answer is then
    /// right, it tries each half of them instead. So most parts go without a question of their own.
    fn shrink(&mut self, trial: &mut Trial, suspect: Option<&Suspect>, parts: Range<usize>) {
        let mut smaller: Option<Case> = None;
        for part in parts.clone() {
            let case = smaller.as_ref().unwrap_or(&trial.case);
            let Some(node) = (self.suite.without)(&case.node, part) else { continue };
            let is_suspect = |suspect: &Suspect| !self.suite.moves_of(suspect, &node).is_empty();
            if node.paths(1) > 0 && suspect.is_none_or(is_suspect) {
                smaller = Some(Case { node, ..*case });
            }
        }
        let Some(smaller) = smaller else { return };
        if let Some(cost) = smaller.cost(SHRUNK_COST_LIMIT.min(self.shrinking_budget)) {
            self.shrinking_budget -= cost;
            if let Some(wrong) = self.ask(&smaller).filter(|it| it.class() == trial.class()) {
                *trial = wrong;
                return;
            }
        }
        if parts.len() > 1 {
            let middle = parts.start.midpoint(parts.end);
            self.shrink(trial, suspect, parts.start..middle);
            self.shrink(trial, suspect, middle..parts.end);
        }
    }
}
