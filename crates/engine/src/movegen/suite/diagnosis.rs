//! Which rule a generator probably breaks: the one that its wrong moves rest on and its right ones
//! do not. Topics are ranked by Ochiai's coefficient, as lines of code are in fault localisation.

use std::collections::{BTreeMap, BTreeSet};

use super::AnySuite;
use super::case::{Class, Slip};
use super::examination::Trial;
use super::node::Node;
use super::selection::{Pair, Topic};

/// Below this coefficient, no rule stands out.
const LEAST_FIT: f64 = 0.2;

/// How many of the best topics are tried in pairs.
const PAIRED: usize = 8;

/// A kind is named before its whole rule, and two topics before one, only if they fit better by
/// these factors.
const KIND_HANDICAP: f64 = 1.05;
const PAIR_HANDICAP: f64 = 1.2;

/// What the wrong moves share.
pub(super) struct Suspect {
    pair: Pair,
    /// How many of the moves that rest on it were wrong, and how many there were.
    pub wrong: usize,
    pub tried: usize,
}

/// A move that was put to the generator.
struct Sample {
    topics: Vec<Topic>,
    is_wrong: bool,
}

impl Topic {
    fn includes(self, other: Self) -> bool {
        self.rule == other.rule && (self.kind.is_none() || self.kind == other.kind)
    }
}

impl Suspect {
    fn of(pair: Pair, samples: &[Sample]) -> Self {
        let rests_on = |sample: &&Sample| {
            pair.iter().all(|topic| sample.topics.iter().any(|&other| topic.includes(other)))
        };
        let tried = samples.iter().filter(rests_on);
        let wrong = tried.clone().filter(|sample| sample.is_wrong).count();
        Self { pair, wrong, tried: tried.count() }
    }

    fn fit(&self, all_wrong: usize) -> f64 {
        let handicap = match self.pair {
            [first, second] if first != second => PAIR_HANDICAP,
            [Topic { kind: Some(_), .. }, _] => KIND_HANDICAP,
            _ => 1.0,
        };
        self.wrong as f64 / (all_wrong as f64 * self.tried.max(1) as f64).sqrt() / handicap
    }
}

impl AnySuite {
    /// What best tells the moves that went wrong as in `failed` from those that went right.
    pub(super) fn suspect(&self, failed: &Trial, trials: &[Trial]) -> Option<Suspect> {
        let samples = self.samples(failed, trials)?;
        let all_wrong = samples.iter().filter(|sample| sample.is_wrong).count();
        let mut tallies: BTreeMap<Topic, Suspect> = BTreeMap::new();
        for sample in &samples {
            let whole = sample.topics.iter().map(|&topic| Topic { kind: None, ..topic });
            let mut topics: Vec<_> = whole.chain(sample.topics.iter().copied()).collect();
            topics.sort_unstable();
            topics.dedup();
            for topic in topics {
                let tally = tallies.entry(topic).or_insert(Suspect {
                    pair: [topic; 2],
                    wrong: 0,
                    tried: 0,
                });
                tally.wrong += usize::from(sample.is_wrong);
                tally.tried += 1;
            }
        }
        let rank = |suspects: &mut Vec<Suspect>| {
            suspects.sort_by(|one, other| other.fit(all_wrong).total_cmp(&one.fit(all_wrong)));
        };
        let mut suspects: Vec<_> = tallies.into_values().filter(|tally| tally.wrong > 0).collect();
        rank(&mut suspects);
        suspects.truncate(PAIRED);
        for second in 0..suspects.len() {
            for first in 0..second {
                let pair = [suspects[first].pair[0], suspects[second].pair[0]];
                // Among hundreds of kinds, some pair always fits by chance.
                if pair.iter().all(|topic| topic.kind.is_none()) {
                    suspects.push(Suspect::of(pair, &samples));
                }
            }
        }
        rank(&mut suspects);
        suspects.into_iter().next().filter(|best| best.fit(all_wrong) >= LEAST_FIT)
    }

    /// The moves that rest on all of a suspect, in order.
    pub(super) fn moves_of(&self, suspect: &Suspect, node: &Node) -> Vec<u16> {
        let moves = |topic: Topic| -> BTreeSet<u16> {
            let found = (self.rules[topic.rule].find)(node).into_iter();
            let of_kind = found.filter(|&(_, kind)| topic.kind.is_none_or(|own| own == kind));
            of_kind.map(|(mv, _)| mv).collect()
        };
        match suspect.pair {
            [first, second] if first == second => moves(first).into_iter().collect(),
            [first, second] => moves(first).intersection(&moves(second)).copied().collect(),
        }
    }

    /// The first slip on a move that rests on a suspect.
    pub(super) fn telling<'a>(&self, trial: &'a Trial, suspect: &Suspect) -> Option<&'a Slip> {
        let moves = self.moves_of(suspect, &trial.case.node);
        trial.slips.iter().find(|slip| slip.mv().is_some_and(|mv| moves.binary_search(&mv).is_ok()))
    }

    /// A suspect, in the game's words.
    pub(super) fn sentence(&self, Suspect { pair: [first, second], .. }: &Suspect) -> String {
        let words = |topic: &Topic| {
            let rule = &self.rules[topic.rule];
            match rule.label.zip(topic.kind) {
                Some((label, kind)) => format!("{} ({})", rule.name, label(kind)),
                None => rule.name.to_owned(),
            }
        };
        if first == second {
            words(first)
        } else {
            format!("{}. The wrong moves also rest on this: {}", words(first), words(second))
        }
    }

    fn samples(&self, failed: &Trial, trials: &[Trial]) -> Option<Vec<Sample>> {
        let (class, depth) = (failed.class()?, failed.case.depth);
        let depths = match class {
            Class::List => 1..=1,
            Class::Count if depth > 1 => 2..=depth,
            Class::Position => 2..=u32::MAX,
            _ => return None,
        };
        let mut seen = BTreeSet::new();
        let mut samples = Vec::new();
        for trial in trials.iter().filter(|trial| trial.case.depth == depth) {
            if trial.class().is_some_and(|own| own != class) || !seen.insert(trial.case.line()) {
                continue;
            }
            let mut wrong: BTreeSet<u16> = trial.slips.iter().filter_map(Slip::mv).collect();
            let topics = self.topics(&trial.case.node, &depths);
            for of_move in topics.chunk_by(|one, other| one.0 == other.0) {
                let topics = of_move.iter().map(|&(_, topic)| topic).collect();
                samples.push(Sample { topics, is_wrong: wrong.remove(&of_move[0].0) });
            }
            samples.extend(wrong.iter().map(|_| Sample { topics: Vec::new(), is_wrong: true }));
        }
        Some(samples)
    }
}
