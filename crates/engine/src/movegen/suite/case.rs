//! One question to a generator, its answer, and what is wrong with that.

use std::any::Any;

use ahash::{AHashMap, RandomState};

use super::node::Node;
use super::{AnySuite, Phase};
use crate::Game;

/// Starting a program costs about as much as listing the moves of this many positions.
const RUN_COST: u64 = 10;

/// Playing this many last moves costs about as much as listing one position's.
const LEAVES_PER_COST: u64 = 50;

/// A position of a suite, and the depth to count it to.
#[derive(Clone)]
pub struct Case {
    pub(super) node: Node,
    pub(super) depth: u32,
    /// The phase of the seeded game that it is from, unless it was built for some rule.
    pub(super) phase: Option<Phase>,
}

/// What a generator says of a [`Case`]: a branch for each move.
pub type Answer = Result<Vec<Branch>, Mishap>;

/// What a generator says of one move.
#[derive(Clone, Debug)]
pub struct Branch {
    /// Its index, or why its word is no move.
    pub(super) mv: Result<u16, String>,
    /// The number of sequences that begin with it.
    pub paths: u64,
    /// What it scores, if the generator says.
    pub points: Option<i64>,
    /// The line of the position that it leads to, if the generator says.
    pub after: Option<String>,
}

/// Why a generator gave no answer. Each text follows the words "your generator".
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mishap {
    /// It crashed or talked nonsense. It is asked again, to find a smaller board.
    Failed(String),
    /// It hung or was stopped, and is asked no more.
    Lost(String),
}

/// One thing that is wrong with an answer.
#[derive(Clone, Debug)]
pub(super) enum Slip {
    Missing(u16),
    Illegal(u16),
    Unreadable(String),
    Repeated(u16),
    Misplayed { mv: u16, theirs: String },
    Miscounted { mv: u16, ours: u64, theirs: u64 },
    Misscored { mv: u16, ours: i64, theirs: i64 },
    Mishap(Mishap),
}

/// The kinds of slip, with the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    List,
    Position,
    Count,
    Points,
    Mishap,
}

impl Branch {
    pub(super) fn new(mv: Result<u16, String>, paths: u64) -> Self {
        Self { mv, paths, points: None, after: None }
    }
}

impl Slip {
    pub fn class(&self) -> Class {
        match self {
            Self::Misplayed { .. } => Class::Position,
            Self::Miscounted { .. } => Class::Count,
            Self::Misscored { .. } => Class::Points,
            Self::Mishap(_) => Class::Mishap,
            _ => Class::List,
        }
    }

    pub fn mv(&self) -> Option<u16> {
        match *self {
            Self::Missing(mv)
            | Self::Illegal(mv)
            | Self::Repeated(mv)
            | Self::Misplayed { mv, .. }
            | Self::Miscounted { mv, .. }
            | Self::Misscored { mv, .. } => Some(mv),
            Self::Unreadable(_) | Self::Mishap(_) => None,
        }
    }
}

impl Case {
    /// The position, on one line.
    pub fn line(&self) -> String {
        self.node.line()
    }

    /// The position itself, if the suite is of the game `G`.
    pub fn position<G: Game>(&self) -> Option<&G> {
        (&*self.node as &dyn Any).downcast_ref()
    }

    /// The number of moves in each sequence, from 1 up.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The number of sequences of each length, from 1 up to the depth.
    pub fn counts(&self) -> Vec<u64> {
        (1..=self.depth).map(|depth| self.node.paths(depth)).collect()
    }

    /// Each legal move's word, with the number of sequences that begin with it.
    pub fn divide(&self) -> Vec<(String, u64)> {
        self.branches().into_iter().map(|(mv, paths)| (self.node.word(mv), paths)).collect()
    }

    /// A generator's claim that `paths` sequences begin with the move `word`.
    pub fn branch(&self, word: &str, paths: u64) -> Branch {
        Branch::new(self.node.read_move(word), paths)
    }

    /// The word of a branch's move, if that is legal.
    pub fn legal_word(&self, branch: &Branch) -> Option<String> {
        let mv = *branch.mv.as_ref().ok()?;
        self.node.objection(mv).is_none().then(|| self.node.word(mv))
    }

    /// The answer of a generator that only lists moves, which are then played by our rules. `list`
    /// gets a case of depth 1.
    ///
    /// # Errors
    ///
    /// Those of `list`.
    pub fn answer_by_lists(&self, list: &mut dyn FnMut(&Self) -> Answer) -> Answer {
        let mut branches = list(&Self { depth: 1, ..self.clone() })?;
        if self.depth > 1 {
            let legal = self.node.moves();
            for branch in &mut branches {
                // An illegal move is not played. Its one path is enough to be noticed.
                if let Some(&mv) = branch.mv.as_ref().ok().filter(|mv| legal.contains(mv)) {
                    let replies = self.after(mv).answer_by_lists(list)?;
                    branch.paths = replies.iter().map(|reply| reply.paths).sum();
                }
            }
        }
        Ok(branches)
    }

    pub(super) fn after(&self, mv: u16) -> Self {
        Self { node: self.node.child(mv), depth: self.depth - 1, phase: None }
    }

    /// What it costs a plain generator, in lists of moves, unless that is over `limit`. A position
    /// with no move has no cost either, since no generator is asked about one.
    pub(super) fn cost(&self, limit: u64) -> Option<u64> {
        let mut cost = RUN_COST;
        for depth in 1..=self.depth {
            let paths = self.node.paths(depth);
            cost += if depth < self.depth { paths } else { paths / LEAVES_PER_COST };
            if cost > limit || (depth == 1 && paths == 0) {
                return None;
            }
        }
        Some(cost)
    }

    pub(super) fn branches(&self) -> Vec<(u16, u64)> {
        let paths = |mv| if self.depth > 1 { self.node.child(mv).paths(self.depth - 1) } else { 1 };
        self.node.moves().into_iter().map(|mv| (mv, paths(mv))).collect()
    }
}

impl AnySuite {
    /// The answer's slips of the most telling class.
    pub(super) fn judge(&self, case: &Case, answer: Answer) -> Vec<Slip> {
        let branches = match answer {
            Ok(branches) => branches,
            Err(mishap) => return vec![Slip::Mishap(mishap)],
        };
        let legal = case.branches();
        let mut unseen = AHashMap::with_hasher(RandomState::new());
        unseen.extend(legal.iter().map(|&(mv, paths)| (mv, Some(paths))));
        let mut slips = Vec::new();
        for branch in branches {
            match branch.mv {
                Err(reason) => slips.push(Slip::Unreadable(reason)),
                Ok(mv) => match unseen.get_mut(&mv).map(Option::take) {
                    None => slips.push(Slip::Illegal(mv)),
                    Some(None) => slips.push(Slip::Repeated(mv)),
                    Some(Some(paths)) => slips.extend(self.judge_move(case, mv, paths, &branch)),
                },
            }
        }
        // Many generators say nothing of a move that no path of the full length begins with.
        let missing = legal.iter().filter(|(mv, _)| unseen[mv].is_some_and(|paths| paths > 0));
        slips.splice(..0, missing.map(|&(mv, _)| Slip::Missing(mv)));
        let class = slips.iter().map(Slip::class).min();
        slips.retain(|slip| Some(slip.class()) == class);
        slips
    }

    fn judge_move(&self, case: &Case, mv: u16, paths: u64, branch: &Branch) -> Option<Slip> {
        if let Some(theirs) = &branch.after {
            let ours = case.node.child(mv).line();
            if *theirs != ours && case.node.rewrite(theirs) != Some(ours) {
                return Some(Slip::Misplayed { mv, theirs: theirs.clone() });
            }
        }
        if branch.paths != paths {
            return Some(Slip::Miscounted { mv, ours: paths, theirs: branch.paths });
        }
        let (theirs, scoring) = branch.points.zip(self.scoring.as_ref())?;
        let ours = (scoring.points)(&case.node, mv);
        (ours != theirs).then_some(Slip::Misscored { mv, ours, theirs })
    }
}
