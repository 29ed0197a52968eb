//! Which positions a suite holds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use ahash::{AHashMap, AHashSet, RandomState};
use rand::SeedableRng;

use super::node::Node;
use super::{AnySuite, Case, Random};

/// The most that one case may [cost](Case::cost).
const COST_LIMIT: u64 = 160;

/// The same for a position from a seeded game, which is counted as deep as this allows.
const SEEDED_COST_LIMIT: u64 = 80;
const DEEPEST_SEEDED: u32 = 8;

/// How many seeded games offer their positions to rules that are offered no others.
const GAMES_FOR_RULES: usize = 50;

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// After a fifth of its moves.
    Early,
    /// After half of them.
    Middle,
    /// After four fifths.
    Late,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: [Self; 3] = [Self::Early, Self::Middle, Self::Late];

    fn of(self, game: &[Node]) -> Option<&Node> {
        game.get(game.len() * [2, 5, 8][self as usize] / 10)
    }
}

impl Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["early", "middle", "late"][*self as usize])
    }
}

/// A rule, by its index, or one kind of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Topic {
    pub rule: usize,
    pub kind: Option<usize>,
}

/// Two topics that meet on one move. A topic alone is paired with itself.
pub(super) type Pair = [Topic; 2];

impl AnySuite {
    /// Every case, the shallowest first. Those of one depth are ordered by what they add.
    pub fn cases(&self) -> &[Case] {
        self.cases.get_or_init(|| {
            let mut depths: Vec<u32> = self.rules.iter().map(|rule| rule.depth).collect();
            depths.sort_unstable();
            depths.dedup();
            let mut cases: Vec<_> = depths.into_iter().flat_map(|at| self.select(at)).collect();
            cases.extend(self.seeded_cases());
            cases.sort_by_key(|case| case.depth);
            let mut seen = AHashSet::with_hasher(RandomState::new());
            cases.retain(|case| seen.insert((case.line(), case.depth)));
            cases
        })
    }

    /// One position in this phase from each of `count` seeded games.
    pub fn phase(&self, phase: Phase, count: usize, depth: u32) -> Vec<Case> {
        let case = |game: Vec<Node>| Some(self.case(phase.of(&game)?, depth));
        (0..count).filter_map(|number| case(self.game(number))).collect()
    }

    /// The rules that a case tests.
    pub fn rules_of(&self, case: &Case) -> Vec<&'static str> {
        let rules = self.rules.iter().filter(|rule| rule.depth <= case.depth);
        rules.filter(|rule| !(rule.find)(&case.node).is_empty()).map(|rule| rule.name).collect()
    }

    /// Each move that rests on a rule of these depths, with that topic; sorted, so by move.
    pub(super) fn topics(&self, node: &Node, depths: &RangeInclusive<u32>) -> Vec<(u16, Topic)> {
        let mut topics = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            if depths.contains(&rule.depth) {
                let topic = |kind| Topic { rule: index, kind: rule.label.map(|_| kind) };
                topics.extend((rule.find)(node).into_iter().map(|(mv, kind)| (mv, topic(kind))));
            }
        }
        // Each rule's moves come in long runs, which this sort merges.
        topics.sort_by_key(|&(mv, _)| mv);
        topics
    }

    /// What a case shows of the rules of its own depth: each kind, each rule without kinds, and
    /// each two of those.
    pub(super) fn pairs(&self, case: &Case) -> Vec<Pair> {
        let topics = self.topics(&case.node, &(case.depth..=case.depth));
        let (mut pairs, count) = (Vec::new(), self.rules.len());
        let mut is_met = vec![false; count * count];
        for of_move in topics.chunk_by(|one, other| one.0 == other.0) {
            for (place, &(_, first)) in of_move.iter().enumerate() {
                if first.kind.is_some() {
                    pairs.push([first; 2]);
                    continue;
                }
                for &(_, second) in of_move[place..].iter().filter(|(_, it)| it.kind.is_none()) {
                    if !std::mem::replace(&mut is_met[first.rule * count + second.rule], true) {
                        pairs.push([first, second]);
                    }
                }
            }
        }
        pairs.sort_unstable_by_key(|[first, second]| (first.rule, first.kind, second.rule));
        pairs.dedup();
        pairs
    }

    /// The positions of a seeded game that have a move.
    fn game(&self, number: usize) -> Vec<Node> {
        let mut game = (self.play)(&mut Random::seed_from_u64(number as u64));
        game.retain(|node| node.paths(1) > 0);
        game
    }

    /// The first game's start, and from each game its phases and the position before its end.
    fn seeded_cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for number in 0..self.games {
            let game = self.game(number);
            let start = (Phase::Early, game.first().filter(|_| number == 0));
            let picks = Phase::ALL.map(|phase| (phase, phase.of(&game)));
            for (phase, node) in [start, (Phase::Late, game.last())].into_iter().chain(picks) {
                cases.extend(node.map(|node| Case { phase: Some(phase), ..self.deepest(node) }));
            }
        }
        cases
    }

    fn deepest(&self, node: &Node) -> Case {
        let is_worth = |case: &Case| {
            case.cost(SEEDED_COST_LIMIT).is_some() && case.node.paths(case.depth - 1) > 0
        };
        let deeper = (2..=DEEPEST_SEEDED).map(|depth| self.case(node, depth)).take_while(is_worth);
        deeper.last().unwrap_or_else(|| self.case(node, 1))
    }

    fn candidates(&self, depth: u32) -> Vec<Node> {
        let random = &mut Random::seed_from_u64(u64::from(depth) << 32);
        let pools: Vec<_> = self.pools.iter().filter(|pool| pool.0 == depth).collect();
        if pools.is_empty() {
            return (0..GAMES_FOR_RULES).flat_map(|number| self.game(number)).collect();
        }
        pools.into_iter().flat_map(|(_, build)| build(random)).collect()
    }

    /// Greedy set cover: it takes the candidate that adds most for its cost, until none adds any.
    fn select(&self, depth: u32) -> Vec<Case> {
        let limit = if depth == 1 { u64::MAX } else { COST_LIMIT };
        let priced = |node: Node| {
            let case = self.case(&node, depth);
            case.cost(limit).map(|cost| (self.pairs(&case), cost, case))
        };
        let mut offers: Vec<_> = self.candidates(depth).into_iter().filter_map(priced).collect();
        let mut queue: BinaryHeap<_> =
            (0..offers.len()).map(|at| (u64::MAX, Reverse(at))).collect();
        let mut shown = AHashMap::with_hasher(RandomState::new());
        let mut cases = Vec::new();
        // An offer's yield only falls, so one that is still what the queue says is the best.
        while let Some((promised, Reverse(index))) = queue.pop() {
            let (pairs, cost, case) = &mut offers[index];
            pairs.retain(|pair| shown.get(pair).is_none_or(|&times| times < wanted(pair, depth)));
            match ((pairs.len() as u64) << 16).div_ceil(*cost) {
                0 => {}
                now if now < promised => queue.push((now, Reverse(index))),
                _ => {
                    pairs.drain(..).for_each(|pair| *shown.entry(pair).or_insert(0) += 1);
                    cases.push(case.clone());
                }
            }
        }
        cases
    }
}

/// How many cases should show a pair. A list shows every mistake in it, but a count may be right by
/// chance, and a rule can be broken in ways that nobody has declared.
fn wanted(pair: &Pair, depth: u32) -> u32 {
    match pair {
        [Topic { kind: None, .. }, second] if pair[0] == *second => 3,
        _ => depth.min(2),
    }
}
