//! Checking and timing a move generator against ours.
//!
//! A game's [`Suite`] looks for any bug. [`compare_moves`] and [`compare`] look at one position, to
//! any depth, and time both generators there.
//!
//! ```
//! use tilewright::movegen::{Fault, compare_moves};
//! use tilewright::{Game, tetress::Position};
//!
//! // This generator forgets the last move once two pieces are on the board.
//! let forgetful = |position: &Position| {
//!     let mut moves = position.move_list();
//!     moves.truncate(moves.len() - usize::from(position.actions() == 2));
//!     moves
//! };
//! let start = Position::default().after("6-3,7-2,7-3,7-4".parse()?);
//! let difference = compare_moves(&start, 2, forgetful).difference.unwrap();
//! assert_eq!(difference.path.len(), 1);
//! assert!(matches!(difference.fault, Fault::Missing(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod phases;
mod suite;

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::hint::black_box;
use std::time::Duration;

pub use phases::PhaseTiming;
pub use suite::{
    Answer, AnySuite, Branch, Case, Check, Coverage, Failure, Mishap, Phase, Random, Suite, kinds,
};
use tilewright_core::Stopwatch;

use crate::timing::{by_turns, repeat};
use crate::{Game, perft};

/// A comparison repeats its counts for this many times what they first took, up to a limit.
const REPEATS: u32 = 8;
const LONGEST_REPEATS: Duration = Duration::from_millis(500);

/// How the last moves of a perft are found. Rates are comparable only for the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Counting {
    /// Each last move is listed, as most generators do.
    List,
    /// The last moves are counted together, without being listed.
    OnePly,
    /// The last two plies are counted together, as [`perft`] does.
    #[default]
    TwoPly,
}

impl Counting {
    /// The number of move sequences of exactly `depth` moves.
    pub fn perft<G: Game>(self, position: &G, depth: u32) -> u64 {
        let mut paths = 0;
        match (self, depth) {
            (Self::TwoPly, _) | (_, 0) | (Self::OnePly, 1) => paths = perft(position, depth),
            (Self::List, 1) => position.for_each_move(|mv| {
                black_box(mv);
                paths += 1;
            }),
            _ => position.for_each_move(|mv| paths += self.perft(&position.after(mv), depth - 1)),
        }
        paths
    }

    /// Each move, with the paths of `depth` moves that it begins.
    fn divide<G: Game>(self, position: &G, depth: u32) -> Vec<(G::Move, u64)> {
        let branch =
            |mv| (mv, if depth > 1 { self.perft(&position.after(mv), depth - 1) } else { 1 });
        position.move_list().into_iter().map(branch).collect()
    }
}

impl Display for Counting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::List => "every move listed",
            Self::OnePly => "the last ply counted in bulk",
            Self::TwoPly => "the last two plies counted in bulk",
        })
    }
}

/// How another generator did beside ours, over positions `P` and moves `M`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison<P, M> {
    /// Our count of paths.
    pub paths: u64,
    /// How long that took. If the generators agree, both times are medians of runs taken by turns.
    pub our_time: Duration,
    /// How long the other generator took for its own count.
    pub their_time: Duration,
    /// Where the two first disagree, if they do.
    pub difference: Option<Difference<P, M>>,
}

impl<P, M> Comparison<P, M> {
    fn time_by_turns(&mut self, ours: &mut dyn FnMut(), theirs: &mut dyn FnMut()) {
        let budget = (REPEATS * (self.our_time + self.their_time)).min(LONGEST_REPEATS);
        let mut ours = |runs| Ok::<_, Infallible>(repeat(runs, &mut *ours));
        let mut theirs = |runs| Ok(repeat(runs, &mut *theirs));
        let Ok(timings) = by_turns(&mut [&mut ours, &mut theirs], budget);
        (self.our_time, self.their_time) = (timings[0].duration(), timings[1].duration());
    }
}

/// The place where two generators disagree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference<P, M> {
    /// The moves that lead there from the start.
    pub path: Vec<M>,
    /// The position after them.
    pub position: P,
    /// What the other generator does there.
    pub fault: Fault<M>,
}

/// What a generator gets wrong about one move. It reads as the end of a sentence about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault<M> {
    /// It leaves out this legal move.
    Missing(M),
    /// It lists this illegal move.
    Illegal(M),
    /// It lists this move more than once.
    Repeated(M),
    /// It miscounts the paths after this move, though it is right when it is given the position
    /// that the move leads to. So it plays that move wrongly, or keeps a wrong state from it.
    Misplayed(M),
}

impl<M: Display> Display for Fault<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(mv) => write!(f, "leaves out the legal move {mv}"),
            Self::Illegal(mv) => write!(f, "lists the illegal move {mv}"),
            Self::Repeated(mv) => write!(f, "lists the move {mv} more than once"),
            Self::Misplayed(mv) => write!(
                f,
                "miscounts after playing {mv}, though it is right when it starts from the \
                 position after that move"
            ),
        }
    }
}

/// Compares a generator that lists a position's moves with ours, over all paths of `depth` moves.
/// The moves are played by our rules, and the lists are compared as well as the counts. Our time is
/// that of the same walk with [`Game::move_list`].
pub fn compare_moves<G: Game>(
    start: &G,
    depth: u32,
    mut moves: impl FnMut(&G) -> Vec<G::Move>,
) -> Comparison<G, G::Move> {
    fn paths<G: Game>(position: &G, depth: u32, moves: &mut impl FnMut(&G) -> Vec<G::Move>) -> u64 {
        match depth {
            0 => 1,
            1 => moves(position).len() as u64,
            _ => moves(position).into_iter().map(|mv| branch(position, mv, depth, moves)).sum(),
        }
    }
    /// An illegal move is not played. It counts as one path, which is enough to be noticed.
    fn branch<G: Game>(
        position: &G,
        mv: G::Move,
        depth: u32,
        moves: &mut impl FnMut(&G) -> Vec<G::Move>,
    ) -> u64 {
        if position.is_legal(mv) { paths(&position.after(mv), depth - 1, moves) } else { 1 }
    }
    let mut comparison = check(start, depth, Counting::List, &mut |position, depth| {
        let listed = moves(position).into_iter();
        listed.map(|mv| (mv, branch(position, mv, depth, &mut moves))).collect()
    });
    if comparison.difference.is_none() {
        // A wrong move in place of a right one leaves the counts as they should be.
        comparison.difference = first_wrong_list(start, depth, &mut moves);
    }
    if comparison.difference.is_none() {
        let walk = |moves: &mut dyn FnMut(&G) -> _| walk(black_box(start), depth, moves);
        comparison.time_by_turns(&mut || walk(&mut G::move_list), &mut || walk(&mut moves));
    }
    comparison
}

/// Lists the moves of every position that is fewer than `depth` moves on, and trusts them.
fn walk<G: Game>(position: &G, depth: u32, moves: &mut dyn FnMut(&G) -> Vec<G::Move>) {
    let listed = black_box(moves(position));
    if depth > 1 {
        for mv in listed {
            walk(&position.after(mv), depth - 1, moves);
        }
    }
}

/// The first position, fewer than `depth` moves on, at which `moves` are not the legal ones.
fn first_wrong_list<G: Game>(
    position: &G,
    depth: u32,
    moves: &mut impl FnMut(&G) -> Vec<G::Move>,
) -> Option<Difference<G, G::Move>> {
    let [expected, found] = [position.move_list(), moves(position)].map(|mut list| {
        list.sort_unstable_by_key(|&mv| G::move_index(mv));
        list.into_iter().map(|mv| (mv, 1)).collect::<Vec<_>>()
    });
    if expected != found {
        let fault = first_fault(&expected, &found)?;
        return Some(Difference { path: Vec::new(), position: position.clone(), fault });
    }
    expected.into_iter().filter(|_| depth > 1).find_map(|(mv, _)| {
        let mut difference = first_wrong_list(&position.after(mv), depth - 1, moves)?;
        difference.path.insert(0, mv);
        Some(difference)
    })
}

/// Compares a whole perft of your own with ours. `divide` gets a position and a depth from 1 up,
/// and gives each first move with the number of paths that begin with it. If it leaves out a move
/// that begins none, it is also asked for lesser depths. A depth of 0 is checked as 1 is.
pub fn compare<G: Game>(
    start: &G,
    depth: u32,
    counting: Counting,
    mut divide: impl FnMut(&G, u32) -> Vec<(G::Move, u64)>,
) -> Comparison<G, G::Move> {
    let mut comparison = check(start, depth, counting, &mut divide);
    let is_short = comparison.our_time + comparison.their_time < LONGEST_REPEATS;
    if comparison.difference.is_none() && is_short {
        comparison.time_by_turns(
            &mut || drop(black_box(counting.divide(black_box(start), depth.max(1)))),
            &mut || drop(black_box(divide(black_box(start), depth.max(1)))),
        );
    }
    comparison
}

fn check<G: Game>(
    start: &G,
    depth: u32,
    counting: Counting,
    divide: &mut impl FnMut(&G, u32) -> Vec<(G::Move, u64)>,
) -> Comparison<G, G::Move> {
    let mut ours = |position: &G, depth| Ok(counting.divide(position, depth));
    let mut theirs = |position: &G, depth| Ok::<_, Infallible>(divide(position, depth));
    let Ok(found) =
        bisect(start.clone(), depth, &mut ours, &mut theirs, &|from, &mv| from.after(mv));
    found
}

/// Counts the paths of some depth from a position, by their first move.
pub type Divide<'a, P, M, E> = &'a mut dyn FnMut(&P, u32) -> Result<Vec<(M, u64)>, E>;

/// Times one run of each count, and then follows the first move whose counts differ down to its cause.
///
/// It is [`compare`] for positions and moves of any kind, such as those of another program.
///
/// # Errors
///
/// Those of `ours` and `theirs`.
pub fn bisect<P, M: Clone + Eq, E>(
    start: P,
    depth: u32,
    ours: Divide<P, M, E>,
    theirs: Divide<P, M, E>,
    after: &dyn Fn(&P, &M) -> P,
) -> Result<Comparison<P, M>, E> {
    let timed = |divide: Divide<P, M, E>| {
        let began = Stopwatch::start();
        let branches = divide(&start, depth.max(1))?;
        Ok((branches, began.elapsed()))
    };
    let ((mut found, their_time), (mut expected, our_time)) = (timed(theirs)?, timed(ours)?);
    let paths = if depth == 0 { 1 } else { expected.iter().map(|(_, paths)| paths).sum() };

    let (mut path, mut position, mut depth) = (Vec::new(), start, depth);
    let mut fault = first_fault(&expected, &found);
    // Silence about a move that begins no path is no fault, but it is no check of that move either.
    while fault.is_none() && depth > 1 && found.len() < expected.len() {
        depth -= 1;
        (expected, found) = (ours(&position, depth)?, theirs(&position, depth)?);
        fault = first_fault(&expected, &found);
    }
    while let (Some(Fault::Misplayed(mv)), 2..) = (&fault, depth) {
        let child = after(&position, mv);
        (expected, found) = (ours(&child, depth - 1)?, theirs(&child, depth - 1)?);
        let Some(deeper) = first_fault(&expected, &found) else { break };
        path.push(mv.clone());
        (position, depth, fault) = (child, depth - 1, Some(deeper));
    }
    let difference = fault.map(|fault| Difference { path, position, fault });
    Ok(Comparison { paths, our_time, their_time, difference })
}

/// A wrong list of moves comes before a wrong count under one of them.
fn first_fault<M: Clone + Eq>(expected: &[(M, u64)], found: &[(M, u64)]) -> Option<Fault<M>> {
    let times = |list: &[(M, u64)], mv: &M| list.iter().filter(|(other, _)| other == mv).count();
    let wrongly_listed = |(mv, paths): &(M, u64)| match times(found, mv) {
        // Many generators say nothing of a move that no path of the full length begins with.
        0 if *paths > 0 => Some(Fault::Missing(mv.clone())),
        0 | 1 => None,
        _ => Some(Fault::Repeated(mv.clone())),
    };
    let illegal = || found.iter().find(|(mv, _)| times(expected, mv) == 0);
    let miscounted = || found.iter().find(|branch| !expected.contains(branch));
    (expected.iter().find_map(wrongly_listed))
        .or_else(|| illegal().map(|(mv, _)| Fault::Illegal(mv.clone())))
        .or_else(|| miscounted().map(|(mv, _)| Fault::Misplayed(mv.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance::tests::Discs;

    #[test]
    fn a_generator_that_lists_nothing_never_agrees() {
        // Every game from here is over after two moves.
        let start: Discs = "0012".parse().unwrap();
        for depth in [0, 1, 2, 5] {
            let difference = compare(&start, depth, Counting::List, |_, _| Vec::new()).difference;
            assert!(matches!(difference.unwrap().fault, Fault::Missing(_)), "{depth}");
            assert!(compare_moves(&start, depth, Discs::move_list).difference.is_none());
        }
    }

    #[test]
    fn the_right_number_of_wrong_moves_does_not_agree() {
        let start: Discs = "0011".parse().unwrap();
        let astray = |position: &Discs| {
            let stray = |mv| if position.key() == start.key() { mv } else { 0 };
            position.move_list().into_iter().map(stray).collect()
        };
        let difference = compare_moves(&start, 2, astray).difference.unwrap();
        assert_eq!((difference.path, difference.fault), (vec![2], Fault::Missing(2)));
    }
}
