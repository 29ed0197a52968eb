//! The search against plain minimax, on Tetress and on random trees.

use std::collections::HashMap;

use tilewright::learning::{BatchEvaluator, BatchModel};
use tilewright::search::{Evaluator, Limits, Score, Searcher, SearcherBuilder, Selectivity};
use tilewright::tetress::{MobilityEvaluator, PlainEvaluator, Position};
use tilewright::{Game, Outcome, Side, SplitMix, TwoPlayer};

type Known = HashMap<(u64, u32), Score>;

fn minimax<G: TwoPlayer>(
    position: &G,
    depth: u32,
    evaluator: &mut impl Evaluator<G>,
    known: &mut Known,
) -> Score {
    if let Some(outcome) = position.outcome() {
        return Score::of_outcome(outcome, position.side_to_move());
    }
    if depth == 0 {
        return evaluator.evaluate(position);
    }
    if let Some(&score) = known.get(&(position.key(), depth)) {
        return score;
    }
    let value = |mv| minimax(&position.after(mv), depth - 1, evaluator, known).for_parent();
    let best = position.move_list().into_iter().map(value).max().unwrap();
    known.insert((position.key(), depth), best);
    best
}

/// A random game in layers, narrow enough that many paths meet.
#[derive(Clone, Debug)]
struct Tree {
    seed: u64,
    ply: u32,
    place: u64,
    length: u32,
}

impl Tree {
    fn new(seed: u64, length: u32) -> Self {
        Self { seed, ply: 0, place: 0, length }
    }

    fn draw(&self, purpose: u64) -> u64 {
        SplitMix::new(self.key() ^ purpose).next_u64()
    }

    fn noise(&self) -> i32 {
        (self.draw(99) % 601) as i32 - 300
    }
}

impl Game for Tree {
    type Move = u16;
    const MOVE_INDICES: usize = 12;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 12).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        let ends = self.ply == self.length || (self.ply > 2 && self.draw(20).is_multiple_of(16));
        (0..if ends { 0 } else { 1 + (self.draw(21) % 12) as u16 }).for_each(visit);
    }

    fn after(&self, mv: u16) -> Self {
        Self { ply: self.ply + 1, place: self.draw(mv.into()) % 900, ..*self }
    }

    fn key(&self) -> u64 {
        SplitMix::new(self.seed << 32 | u64::from(self.ply) << 16 | self.place).next_u64()
    }
}

impl TwoPlayer for Tree {
    fn side_to_move(&self) -> Side {
        [Side::First, Side::Second][self.ply as usize % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let outcomes = [Outcome::Win(Side::First), Outcome::Win(Side::Second), Outcome::Draw];
        (self.count_moves() == 0).then(|| outcomes[(self.draw(22) % 3) as usize])
    }

    fn plies_left(&self) -> Option<u32> {
        self.seed.is_multiple_of(2).then_some(self.length - self.ply)
    }
}

/// One thread and several, each with a roomy table and with a tiny one.
fn setups() -> impl Iterator<Item = SearcherBuilder> {
    let setup = |(threads, size)| SearcherBuilder::new().threads(threads).table_megabytes(size);
    [(1, 1), (1, 0), (3, 1), (3, 0)].into_iter().map(setup)
}

fn assert_best_lines_match<G: TwoPlayer, E: Evaluator<G>>(evaluator: &E, cases: &[(G, u32)]) {
    let mut searchers: Vec<Searcher<G, E>> =
        setups().map(|setup| setup.build(evaluator.clone()).unwrap()).collect();
    for (root, depth) in cases {
        let mut known = Known::new();
        let mut value = |mv| {
            minimax(&root.after(mv), depth - 1, &mut evaluator.clone(), &mut known).for_parent()
        };
        let mut values: Vec<_> = root.distinct_moves().into_iter().map(&mut value).collect();
        values.sort_by(|a, b| b.cmp(a));

        for (searcher, lines) in searchers.iter_mut().zip([1, 3, 1, 2]) {
            searcher.clear();
            let report = searcher.search(root, &Limits::new().depth(*depth).lines(lines)).unwrap();
            let scores: Vec<_> = report.lines.iter().map(|line| line.score).collect();
            assert_eq!(scores, values[..lines.min(values.len())], "{root:?} to depth {depth}");
            for line in &report.lines {
                assert_eq!(value(line.moves[0]), line.score, "{root:?} to depth {depth}");
                line.moves.iter().fold(root.clone(), |position, &mv| {
                    assert!(position.is_legal(mv));
                    position.after(mv)
                });
            }
        }
    }
}

/// Positions of random games that have at most `most_moves` moves, some of them moved on to just
/// before the action limit.
fn tight_positions(count: usize, most_moves: usize) -> Vec<Position> {
    use tilewright::tetress::Colour::{Blue, Red};
    let mut random = SplitMix::new(11);
    let mut positions = Vec::new();
    let mut position = Position::default();
    while positions.len() < count {
        let moves = position.move_list();
        if moves.is_empty() {
            position = Position::default();
            continue;
        }
        if moves.len() <= most_moves && position.mobility().either <= 2 * most_moves as u16 {
            let late = 146 + 2 * random.below(2) as u32 + position.actions() % 2;
            let actions = if random.below(3) == 0 { late } else { position.actions() };
            positions
                .push(Position::new(position.tokens(Red), position.tokens(Blue), actions).unwrap());
        }
        position.play(moves[random.below(moves.len())]);
    }
    positions
}

#[test]
fn full_width_search_equals_minimax_on_random_trees() {
    let cases: Vec<_> = (0..120).map(|seed| (Tree::new(seed, 9), 1 + seed as u32 % 11)).collect();
    assert_best_lines_match(&Tree::noise, &cases);
}

#[test]
fn full_width_search_equals_minimax_on_tetress() {
    let mut cases: Vec<_> = tight_positions(30, 20).into_iter().zip([3, 4, 3].repeat(10)).collect();
    cases.push((Position::default(), 2));
    assert_best_lines_match(&PlainEvaluator::default(), &cases);
    assert_best_lines_match(&MobilityEvaluator::default(), &cases[..12]);
}

/// Plays a game on from `root` with the table kept, and holds every proof against the truth.
fn count_true_proofs<G: TwoPlayer, E: Evaluator<G>>(
    searcher: &mut Searcher<G, E>,
    root: &G,
    limits: &Limits,
) -> usize {
    let mut known = Known::new();
    let mut truth = |position: &G| minimax(position, 20, &mut |_: &G| 0, &mut known);
    let (mut position, mut proofs) = (root.clone(), 0);
    while let Ok(report) = searcher.search(&position, limits) {
        let next = position.after(report.best_move);
        assert!(report.proven || report.score.plies_to_end().is_none());
        if report.proven {
            let (claimed, actual) = (report.score, truth(&position));
            assert_eq!(claimed.value().signum(), actual.value().signum(), "{position:?}");
            assert!(claimed.value().abs() <= actual.value().abs(), "{position:?}");
            assert_eq!(truth(&next).value().signum(), -claimed.value().signum(), "{position:?}");
            assert!(report.winner_only || claimed == actual, "{position:?}");
            proofs += 1;
        }
        position = next;
    }
    proofs
}

#[test]
fn no_limit_table_or_selectivity_makes_a_false_proof() {
    let mut random = SplitMix::new(5);
    let mut proofs = 0;
    for seed in 0..40 {
        let mut draw = |p: &tilewright::search::Parameter| {
            p.min + random.below((p.max - p.min + 1) as usize) as i32
        };
        let selectivity = Selectivity::from_values(Selectivity::PARAMETERS.iter().map(&mut draw));
        for setup in setups() {
            let setup = if seed % 4 == 0 { setup } else { setup.selectivity(selectivity.clone()) };
            let limits = Limits::new().nodes(1 << random.below(15));
            let mut searcher = setup.build(Tree::noise).unwrap();
            proofs += count_true_proofs(&mut searcher, &Tree::new(seed, 8), &limits);
        }
    }
    assert!(proofs > 300, "only {proofs} proofs were checked");
}

#[test]
fn a_warm_table_leaves_a_full_width_distance_exact() {
    let mut distances = 0;
    for (seed, setup) in (0..160).zip(std::iter::repeat_with(setups).flatten()) {
        let (mut searcher, mut known) = (setup.build(Tree::noise).unwrap(), Known::new());
        let mut position = Tree::new(seed, 10);
        while let Ok(warming) = searcher.search(&position, &Limits::new().nodes(2_000)) {
            position = position.after(warming.best_move);
            let Some(&reply) = position.move_list().last() else { break };
            position = position.after(reply);
            let Ok(report) = searcher.search(&position, &Limits::new()) else { break };
            let truth = minimax(&position, 20, &mut Tree::noise, &mut known);
            assert_eq!((report.score, report.proven, report.winner_only), (truth, true, false));
            distances += usize::from(truth.plies_to_end().is_some());
        }
    }
    assert!(distances > 100, "only {distances} distances were checked");
}

#[test]
fn a_selective_search_solves_the_last_actions_exactly() {
    let setup = SearcherBuilder::new().selectivity(Selectivity::default());
    let mut searcher = setup.build(MobilityEvaluator::default()).unwrap();
    for root in tight_positions(40, 20).iter().filter(|root| root.actions() > 145) {
        assert!(searcher.search(root, &Limits::new()).unwrap().proven, "{root}");
        assert!(count_true_proofs(&mut searcher, root, &Limits::new()) > 0);
    }
}

/// Follows the search's steps, and checks that it is where the search says.
#[derive(Clone, Default)]
struct Follower(Vec<u64>);

impl Evaluator<Tree> for Follower {
    fn evaluate(&mut self, position: &Tree) -> Score {
        assert_eq!(self.0.last(), Some(&position.key()));
        Score::from_value(position.noise())
    }

    fn reset(&mut self, root: &Tree) {
        self.0 = vec![root.key()];
    }

    fn enter(&mut self, parent: &Tree, mv: u16, child: &Tree) {
        assert_eq!((self.0.last(), parent.after(mv).key()), (Some(&parent.key()), child.key()));
        self.0.push(child.key());
    }

    fn leave(&mut self) {
        self.0.pop();
    }
}

#[test]
fn an_incremental_evaluator_is_kept_in_step() {
    let cases: Vec<_> = (0..10).map(|seed| Tree::new(seed, 12)).collect();
    for (root, setup) in cases.iter().flat_map(|root| setups().map(move |setup| (root, setup))) {
        let limits = Limits::new().depth(8);
        let followed = setup.build(Follower::default()).unwrap().search(root, &limits).unwrap();
        assert_eq!(followed.score, minimax(root, 8, &mut Tree::noise, &mut Known::new()));
    }
}

fn noise(position: &Position) -> i32 {
    (position.key() % 601) as i32 - 300
}

#[derive(Clone)]
struct Noise {
    has_priors: bool,
}

impl BatchModel<Position> for Noise {
    fn evaluate(&mut self, positions: &[Position], logits: &mut Vec<f32>) {
        assert!(positions.iter().all(|position| position.outcome().is_none()));
        logits.extend(positions.iter().map(|position| noise(position) as f32 / 400.0));
    }

    fn rank(&mut self, positions: &[Position], logits: &mut Vec<f32>) {
        for position in positions.iter().filter(|_| self.has_priors) {
            position.for_each_move(|mv| logits.push(f32::from(Position::move_index(mv) % 7)));
        }
    }
}

#[test]
fn batches_change_no_value() {
    let positions = tilewright::tetress::bench_positions();
    for (position, has_priors) in positions.iter().zip([false, true].into_iter().cycle()) {
        let depth = if position.count_moves() < 40 { 3 } else { 2 };
        let mut searcher = Searcher::new(BatchEvaluator::new(Noise { has_priors }));
        let report = searcher.search(position, &Limits::new().depth(depth)).unwrap();
        assert_eq!(report.score, minimax(position, depth, &mut noise, &mut Known::new()));
    }
}
