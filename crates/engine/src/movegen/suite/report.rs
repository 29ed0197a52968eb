//! What a check found, in words.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use super::case::{Class, Slip};
use super::diagnosis::Suspect;
use super::examination::Trial;
use super::{AnySuite, Mishap};
use crate::movegen::Fault;
use crate::phrases::{counted, grouped};

/// How a generator did on a suite. `Display` gives the whole report.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Check {
    /// The first thing that it gets wrong, if there is any.
    pub failure: Option<Failure>,
    /// How many positions it got right.
    pub positions: usize,
    /// How many of those are from seeded games, in each [`Phase`](super::Phase).
    pub phases: [usize; 3],
    /// How well they cover each of the game's rules. It is empty after a failure.
    pub rules: Vec<Coverage>,
    /// How many pairs of rules met on some move.
    pub pairs: usize,
    /// What was not checked, and why.
    pub left_out: Vec<String>,
}

/// How well one rule was tested.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// The rule.
    pub rule: &'static str,
    /// How many positions test it at its own depth.
    pub positions: usize,
    /// How many of its kinds they show, or 0 if it has no kinds.
    pub kinds: usize,
}

/// A small position that a generator gets wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The position, on one line.
    pub position: String,
    /// The same in several.
    pub diagram: String,
    /// The depth that it was asked at.
    pub depth: u32,
    /// The move that it gets wrong, if that is one.
    pub mv: Option<String>,
    /// What it does there. It follows the words "your generator".
    pub fault: String,
    /// The rule that is probably broken, if one stands out.
    pub rule: Option<String>,
    /// How many of the moves that rest on that rule were wrong, and how many were tried.
    pub evidence: Option<(usize, usize)>,
}

impl AnySuite {
    pub(super) fn summary(&self, trials: &[Trial], has_points: bool, unfit: &[&str]) -> Check {
        let right = || trials.iter().filter(|trial| trial.slips.is_empty()).map(|it| &it.case);
        let phases =
            super::Phase::ALL.map(|phase| right().filter(|case| case.phase == Some(phase)).count());
        let unfit = unfit.iter().map(|what| {
            format!("{what}, which is optional, and which your generator refuses or gets wrong")
        });
        let mut left_out: Vec<_> = unfit.collect();
        if self.has_scoring() && !has_points {
            left_out.push("points, which your generator does not give".to_owned());
        }
        let positions = right().count();
        Check { failure: None, positions, phases, rules: Vec::new(), pairs: 0, left_out }
    }

    /// Adds what the right answers cover.
    pub(super) fn cover(&self, check: &mut Check, trials: &[Trial]) {
        let untested = |rule: &super::Rule| Coverage { rule: rule.name, positions: 0, kinds: 0 };
        check.rules = self.rules.iter().map(untested).collect();
        let mut shown = BTreeSet::new();
        for trial in trials.iter().filter(|trial| trial.slips.is_empty()) {
            let pairs = self.pairs(&trial.case);
            let rules: BTreeSet<_> = pairs.iter().map(|pair| pair[0].rule).collect();
            for rule in rules {
                check.rules[rule].positions += 1;
            }
            shown.extend(pairs);
        }
        for [first, second] in shown {
            check.pairs += usize::from(first != second);
            check.rules[first.rule].kinds += usize::from(first.kind.is_some());
        }
    }

    pub(super) fn failure(
        &self,
        trial: &Trial,
        suspect: Option<&Suspect>,
        is_repeatable: bool,
    ) -> Failure {
        let Trial { case, slips } = trial;
        let slip = suspect.and_then(|it| self.telling(trial, it)).unwrap_or(&slips[0]);
        let mut fault = describe(trial, slip);
        // A wrong shape is both a move left out and a word that is no move.
        if let Some(other) = slips.iter().find(|it| matches!(it, Slip::Unreadable(_)))
            && slip.mv().is_some()
        {
            fault = format!("{fault}. It also {}", describe(trial, other));
        }
        if !is_repeatable {
            fault += ". Asked again, it was right, so its answers depend on earlier positions or on chance";
        }
        let scoring = self.scoring.as_ref().filter(|_| slip.class() == Class::Points);
        Failure {
            position: case.line(),
            diagram: case.node.drawing(),
            depth: case.depth,
            mv: slip.mv().map(|mv| case.node.word(mv)),
            fault,
            rule: suspect.map(|it| self.sentence(it)).or(scoring.map(|it| it.rule.to_owned())),
            evidence: suspect.map(|suspect| (suspect.wrong, suspect.tried)),
        }
    }
}

fn describe(Trial { case, .. }: &Trial, slip: &Slip) -> String {
    let word = |mv: &u16| case.node.word(*mv);
    match slip {
        Slip::Missing(mv) => Fault::Missing(word(mv)).to_string(),
        Slip::Repeated(mv) => Fault::Repeated(word(mv)).to_string(),
        Slip::Illegal(mv) => {
            let objection = case.node.objection(*mv).unwrap_or_default();
            format!("lists a move that it should not, since {objection}")
        }
        Slip::Unreadable(cause) => format!("lists something that is no move: {cause}"),
        Slip::Misplayed { mv, theirs } => {
            let ours = case.node.child(*mv).line();
            format!("plays {} wrongly. It gets\n{theirs}\nin place of\n{ours}", word(mv))
        }
        Slip::Miscounted { mv, theirs, .. } if case.depth == 1 => {
            format!("counts {theirs} for {}, but at depth 1 each move counts 1", word(mv))
        }
        Slip::Miscounted { mv, ours, theirs } => {
            let child = case.node.child(*mv);
            let cause = if child.paths(1) == 0 {
                "That move ends the game, in this position:"
            } else {
                "It is right when it starts from the position after that move, so it plays that move \
                 wrongly, or has taken back an earlier move of its list wrongly. That position is:"
            };
            let counts = format!("counts {theirs} for {}, but the right count is {ours}", word(mv));
            format!("{counts}. {cause}\n\n{}", child.drawing())
        }
        Slip::Misscored { mv, ours, theirs } => {
            format!("gives {theirs} points for {}, which scores {ours}", word(mv))
        }
        Slip::Mishap(Mishap::Failed(text) | Mishap::Lost(text)) => text.clone(),
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, diagram, depth, fault, .. } = self;
        let stop = if fault.contains('\n') { "" } else { "." };
        write!(f, "{diagram}\n\n{position}\nHere, at depth {depth}, your generator {fault}{stop}")?;
        if let Some(rule) = &self.rule {
            write!(f, "\n\nThe rule that is probably broken: {rule}.")?;
        }
        if let Some((wrong, tried)) = self.evidence {
            let [wrong, tried] = [wrong, tried].map(|count| grouped(count as u64));
            write!(f, "\nOf the moves that test it, {wrong} in {tried} went wrong.")?;
        }
        Ok(())
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(failure) = &self.failure {
            return write!(f, "Your generator differs from ours.\n\n{failure}");
        }
        if !self.rules.is_empty() {
            writeln!(f, "Positions  Rule")?;
            for Coverage { rule, positions, kinds } in &self.rules {
                let kinds = (*kinds > 0).then(|| format!(" ({})", counted(*kinds, "kind")));
                writeln!(f, "{positions:9}  {rule}{}", kinds.unwrap_or_default())?;
            }
            let covered = self.rules.iter().filter(|rule| rule.positions > 0).count();
            let (rules, pairs) = (counted(self.rules.len(), "rule"), counted(self.pairs, "pair"));
            writeln!(f, "\nCovered: {covered} of {rules}, and {pairs} of rules on one move.")?;
        }
        let [early, middle, late] = self.phases;
        writeln!(
            f,
            "From seeded games: {early} early, {middle} middle and {late} late positions."
        )?;
        self.left_out.iter().try_for_each(|what| writeln!(f, "Not checked: {what}."))?;
        write!(f, "Your generator agrees with ours on all {}.", counted(self.positions, "position"))
    }
}
