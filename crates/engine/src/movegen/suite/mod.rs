//! A game's suite: the positions on which a move generator is checked.
//!
//! A game declares its rules, each as a test of which moves rest on it, and builds many positions.
//! `selection` picks a cheap few of those that show all that the many do. `examination` puts them to
//! a generator, `diagnosis` names the rule that its wrong moves share, and the board is then shrunk.

mod case;
mod diagnosis;
mod examination;
mod node;
mod report;
mod selection;

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

pub use case::{Answer, Branch, Case, Mishap};
use node::{Node, erased, typed, typed_move};
pub use report::{Check, Coverage, Failure};
pub use selection::Phase;

use crate::{Game, Notation, random_move};

/// The legal moves that have a kind, each with its number, for [`Suite::rule_of_kinds`].
pub fn kinds<G: Game>(
    position: &G,
    kind: impl Fn(G::Move) -> Option<usize>,
) -> Vec<(G::Move, usize)> {
    position.move_list().into_iter().filter_map(|mv| Some((mv, kind(mv)?))).collect()
}

/// The seeded generator that a suite's positions are built with. It is the same on every machine.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// A seeded game that has not ended by then is cut short.
const LONGEST_GAME: usize = 400;

type Build<T> = Box<dyn Fn(&mut Random) -> Vec<T> + Send + Sync>;
type OfNode<A, T> = Box<dyn Fn(&Node, A) -> T + Send + Sync>;
type Find = Box<dyn Fn(&Node) -> Vec<(u16, usize)> + Send + Sync>;

/// The positions on which a move generator for `G` is checked, and the rules that they test.
///
/// Each built-in game has one, as `suite()`. [`new`](Self::new) makes one for any other.
///
/// ```
/// use tilewright::{Game, tetress};
///
/// // This generator knows nothing of pieces that wrap round the top and the bottom.
/// let check = tetress::suite().check_moves(|position| {
///     let mut moves = position.move_list();
///     moves.retain(|mv| mv.cells()[3].row() - mv.cells()[0].row() < 4);
///     moves
/// });
/// let rule = check.failure.unwrap().rule.unwrap();
/// assert_eq!(rule, "A piece may wrap round the top and bottom edges");
/// ```
#[must_use]
pub struct Suite<G> {
    any: AnySuite,
    game: PhantomData<fn() -> G>,
}

/// A [`Suite`] whose positions are lines of text and whose moves are words.
pub struct AnySuite {
    play: Build<Node>,
    games: usize,
    rules: Vec<Rule>,
    /// The candidates for each depth.
    pools: Vec<(u32, Build<Node>)>,
    options: Vec<(&'static str, Build<(Node, u32)>)>,
    parts: usize,
    without: OfNode<usize, Option<Node>>,
    trim: OfNode<u32, Node>,
    scoring: Option<Scoring>,
    cases: OnceLock<Vec<Case>>,
}

struct Rule {
    name: &'static str,
    depth: u32,
    /// The moves that rest on it, each with its kind.
    find: Find,
    /// The name of each kind, if it has several.
    label: Option<fn(usize) -> String>,
}

struct Scoring {
    rule: &'static str,
    points: OfNode<u16, i64>,
}

/// Declaring a suite.
impl<G: Notation> Suite<G> {
    /// A suite of positions from 24 random games that begin at `start`.
    pub fn new(start: G) -> Self {
        Self::dealt(move |_| start.clone())
    }

    /// The same for a game whose start is dealt.
    pub fn dealt(deal: impl Fn(&mut Random) -> G + Send + Sync + 'static) -> Self {
        Self::of_games(move |random| {
            let start = deal(random);
            let next = |position: &G| random_move(position, random).map(|mv| position.after(mv));
            std::iter::successors(Some(start), next).take(LONGEST_GAME).collect()
        })
    }

    /// The same with games that `play` gives, each as its positions from first to last.
    pub fn of_games(play: impl Fn(&mut Random) -> Vec<G> + Send + Sync + 'static) -> Self {
        let any = AnySuite {
            play: Box::new(move |random| play(random).into_iter().map(erased).collect()),
            games: 24,
            rules: Vec::new(),
            pools: Vec::new(),
            options: Vec::new(),
            parts: 0,
            without: Box::new(|_, _| None),
            trim: Box::new(|node, _| node.clone()),
            scoring: None,
            cases: OnceLock::new(),
        };
        Self { any, game: PhantomData }
    }

    /// Sets how many seeded games there are. Each gives four positions.
    pub fn games(mut self, count: usize) -> Self {
        self.any.games = count;
        self.changed()
    }

    /// Declares a rule, by a sentence and a test of whether a legal move rests on it.
    ///
    /// `depth` is that of the count in which a mistake shows: 1 for a rule about which moves there
    /// are, 2 for one about what a move does to the replies, and so on.
    pub fn rule(
        self,
        name: &'static str,
        depth: u32,
        rests_on: impl Fn(&G, G::Move) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.rule_of_moves(name, depth, move |position| {
            let mut moves = position.move_list();
            moves.retain(|&mv| rests_on(position, mv));
            moves
        })
    }

    /// The same by a list of the moves that rest on it. Those may be moves that it forbids.
    pub fn rule_of_moves(
        self,
        name: &'static str,
        depth: u32,
        moves: impl Fn(&G) -> Vec<G::Move> + Send + Sync + 'static,
    ) -> Self {
        let indexed = |mv| (G::move_index(mv), 0);
        let find = move |node: &Node| moves(typed(node)).into_iter().map(indexed).collect();
        self.with_rule(Rule { name, depth, find: Box::new(find), label: None })
    }

    /// The same for a rule with many kinds, such as shapes or lines, of which each is to be tested.
    /// `moves` gives each move with the number of its kind, and `label` names a number.
    pub fn rule_of_kinds(
        self,
        name: &'static str,
        depth: u32,
        moves: impl Fn(&G) -> Vec<(G::Move, usize)> + Send + Sync + 'static,
        label: fn(usize) -> String,
    ) -> Self {
        let indexed = |(mv, kind)| (G::move_index(mv), kind);
        let find = move |node: &Node| moves(typed(node)).into_iter().map(indexed).collect();
        self.with_rule(Rule { name, depth, find: Box::new(find), label: Some(label) })
    }

    /// Offers positions for the rules of this depth. The suite takes the fewest and cheapest that
    /// show each rule, each kind, and each pair of rules on one move. A depth that is offered none
    /// chooses among positions from seeded games.
    pub fn positions(
        mut self,
        depth: u32,
        build: impl Fn(&mut Random) -> Vec<G> + Send + Sync + 'static,
    ) -> Self {
        let build = move |random: &mut Random| build(random).into_iter().map(erased).collect();
        self.any.pools.push((depth, Box::new(build)));
        self.changed()
    }

    /// Adds positions, with their depths, that a right generator need not take, such as boards of
    /// other sizes. If it gets the first one wrong, the report only says that `what` was left out.
    pub fn optional(
        mut self,
        what: &'static str,
        build: impl Fn(&mut Random) -> Vec<(G, u32)> + Send + Sync + 'static,
    ) -> Self {
        let erase = |(position, depth)| (erased(position), depth);
        let build = move |random: &mut Random| build(random).into_iter().map(erase).collect();
        self.any.options.push((what, Box::new(build)));
        self
    }

    /// Says how to shrink a board: `without` takes away or simplifies the part with some number
    /// below `parts`, such as a cell's token, or gives `None` if it cannot. They are tried in order.
    pub fn shrinking(mut self, parts: usize, without: fn(&G, usize) -> Option<G>) -> Self {
        self.any.parts = parts;
        self.any.without = Box::new(move |node, part| without(typed(node), part).map(erased));
        self
    }

    /// Says how to cut a position down to what a count of some depth needs, if it holds more.
    pub fn trimming(mut self, trim: fn(&G, u32) -> G) -> Self {
        self.any.trim = Box::new(move |node, depth| erased(trim(typed(node), depth)));
        self.changed()
    }

    /// Says what a legal move scores, and by which rule.
    pub fn scoring(mut self, rule: &'static str, points: fn(&G, G::Move) -> i64) -> Self {
        let points = Box::new(move |node: &Node, mv| points(typed(node), typed_move::<G>(mv)));
        self.any.scoring = Some(Scoring { rule, points });
        self
    }

    fn with_rule(mut self, rule: Rule) -> Self {
        self.any.rules.push(rule);
        self.changed()
    }

    fn changed(mut self) -> Self {
        self.any.cases.take();
        self
    }
}

/// Using a suite. A function that panics is reported like one that is wrong.
impl<G: Notation> Suite<G> {
    /// Checks a function that lists a position's moves. They are played by our rules.
    pub fn check_moves(&self, mut moves: impl FnMut(&G) -> Vec<G::Move>) -> Check {
        let branch = |mv| Branch::new(Ok(G::move_index(mv)), 1);
        self.check_each(&mut |case| {
            case.answer_by_lists(&mut |case| {
                Ok(moves(typed(&case.node)).into_iter().map(branch).collect())
            })
        })
    }

    /// Checks a whole perft, and so how it plays moves too. `divide` gets a position and a depth
    /// from 1 up, and gives each first move with the number of sequences that begin with it.
    pub fn check(&self, mut divide: impl FnMut(&G, u32) -> Vec<(G::Move, u64)>) -> Check {
        let branch = |(mv, paths)| Branch::new(Ok(G::move_index(mv)), paths);
        self.check_each(&mut |case| {
            Ok(divide(typed(&case.node), case.depth).into_iter().map(branch).collect())
        })
    }

    /// Checks a function that plays a legal move, and gives the next position's line.
    pub fn check_play(&self, mut play: impl FnMut(&G, G::Move) -> String) -> Check {
        self.check_legal(&mut |position, mv, branch| branch.after = Some(play(position, mv)))
    }

    /// Checks a function that says what a legal move scores.
    ///
    /// # Panics
    ///
    /// If the suite has no [`scoring`](Self::scoring).
    pub fn check_points(&self, mut points: impl FnMut(&G, G::Move) -> i64) -> Check {
        assert!(self.has_scoring(), "a move of {} scores no points", G::NAME);
        self.check_legal(&mut |position, mv, branch| branch.points = Some(points(position, mv)))
    }

    /// One position in this phase from each of `count` seeded games, for a count of `depth` moves.
    pub fn phase(&self, phase: Phase, count: usize, depth: u32) -> Vec<G> {
        let cases = self.any.phase(phase, count, depth);
        cases.iter().map(|case| typed::<G>(&case.node).clone()).collect()
    }

    /// Hides the game's type.
    pub fn erase(self) -> AnySuite {
        self.any
    }

    fn check_legal(&self, claim: &mut dyn FnMut(&G, G::Move, &mut Branch)) -> Check {
        self.check_each(&mut |case| {
            let branch = |(mv, paths)| {
                let mut branch = Branch::new(Ok(mv), paths);
                claim(typed(&case.node), typed_move::<G>(mv), &mut branch);
                branch
            };
            Ok(case.branches().into_iter().map(branch).collect())
        })
    }
}

impl<G> Deref for Suite<G> {
    type Target = AnySuite;

    fn deref(&self) -> &AnySuite {
        &self.any
    }
}

impl AnySuite {
    /// Whether it knows what a move scores.
    pub fn has_scoring(&self) -> bool {
        self.scoring.is_some()
    }

    /// Checks a generator that answers one case at a time.
    pub fn check_each(&self, generator: &mut dyn FnMut(&Case) -> Answer) -> Check {
        self.check_batches(&mut |cases| {
            let answer = catch_unwind(AssertUnwindSafe(|| generator(&cases[0])));
            vec![answer.unwrap_or_else(|cause| Err(panicked(&*cause)))]
        })
    }

    fn case(&self, node: &Node, depth: u32) -> Case {
        Case { node: (self.trim)(node, depth), depth, phase: None }
    }
}

fn panicked(cause: &dyn Any) -> Mishap {
    let text = cause.downcast_ref::<String>().map(String::as_str);
    let text = text.or(cause.downcast_ref().copied()).unwrap_or("no message");
    Mishap::Failed(format!("panics: {text}"))
}
