//! The beam search, on a toy puzzle whose best score is known.

use std::ops::ControlFlow;
use std::time::Duration;

use tilewright::SplitMix;
use tilewright::search::SearcherBuilder;
use tilewright::search::beam::{Beam, Offer, Puzzle, Solution, Team};

/// A random graph with this many states on each level, in which many paths meet.
struct Maze(u64);

/// A level, and a place on it.
type State = (u32, u64);

impl Maze {
    /// Where each move leads, and its points.
    fn children(&self, parent: State) -> Vec<(State, u32)> {
        let mut random = SplitMix::new(key(parent));
        let child = |_| {
            let stride = if random.below(8) == 0 { 25 } else { 3 };
            let level = parent.0.checked_sub(1 + random.below(stride) as u32)?;
            Some(((level, random.next_u64() % self.0), random.below(100) as u32))
        };
        (0..5).filter_map(child).collect()
    }

    /// The best score from the first place of this level, level by level from the bottom.
    fn best(&self, top: u32) -> u32 {
        let mut bests: Vec<Vec<u32>> = Vec::new();
        for level in 0..=top {
            let value = |((level, place), points): (State, u32)| {
                points + bests[level as usize][place as usize]
            };
            let best =
                |place| self.children((level, place)).into_iter().map(value).max().unwrap_or(0);
            bests.push((0..self.0).map(best).collect());
        }
        bests[top as usize][0]
    }

    #[track_caller]
    fn check(&self, top: u32, solution: &Solution<usize>) {
        let (end, score) = solution.moves.iter().fold(((top, 0), 0), |(state, score), &mv| {
            let (child, points) = self.play(&state, mv);
            (child, score + points)
        });
        assert_eq!((self.children(end).len(), score), (0, solution.score));
    }
}

fn key((level, place): State) -> u64 {
    SplitMix::new(u64::from(level) << 32 | place).next_u64()
}

impl Puzzle for Maze {
    type State = State;
    type Move = usize;

    fn level(&self, state: &State) -> u32 {
        state.0
    }

    fn key(&self, &state: &State) -> u64 {
        key(state)
    }

    fn moves(&self, &parent: &State, offers: &mut Vec<Offer<usize>>) {
        for (mv, (child, _)) in self.children(parent).into_iter().enumerate() {
            offers.push(Offer::new(mv, parent.0 - child.0, key(parent) ^ key(child)));
        }
    }

    fn play(&self, &parent: &State, mv: usize) -> (State, u32) {
        self.children(parent)[mv]
    }

    fn estimate(&self, _: &State) -> f32 {
        0.0
    }
}

#[test]
fn with_room_for_every_state_it_is_exact_on_any_crew() {
    let (_, team) = SearcherBuilder::new().threads(3).build_beam().unwrap();
    for (places, top) in [(1, 0), (3, 5), (40, 30), (1500, 40)] {
        let (maze, start) = (Maze(places), (top, 0));
        let shared =
            Beam::new().search_with(&maze, &start, &team, &mut |_| ControlFlow::Continue(()));
        for solution in [Beam::new().search(&maze, &start), shared] {
            maze.check(top, &solution);
            assert_eq!((solution.score, solution.exact), (maze.best(top), true));
        }
    }
}

#[test]
fn any_limit_gives_a_whole_game_and_no_false_claim() {
    let (maze, beam) = (Maze(2000), Beam::new());
    let stopped =
        beam.search_with(&maze, &(60, 0), &Team::default(), &mut |_| ControlFlow::Break(()));
    let limits =
        [beam.width(0), beam.width(9), beam.nodes(0), beam.time(Duration::ZERO), beam.megabytes(0)];
    for solution in limits.map(|beam| beam.search(&maze, &(60, 0))).iter().chain([&stopped]) {
        maze.check(60, solution);
        assert!(!solution.exact && solution.nodes < 20_000);
    }
}

#[test]
fn a_node_limit_is_used_well_and_repeats_exactly() {
    let search = |nodes| Beam::new().nodes(nodes).search(&Maze(100_000), &(100, 0));
    let (narrow, wide) = (search(2_000), search(200_000));
    assert!((160_000..205_000).contains(&wide.nodes), "{}", wide.nodes);
    assert!(wide.score > narrow.score);
    assert_eq!(wide, search(200_000));
}

/// Each rung has the same 40 moves, which score their own numbers.
struct Ladder {
    shares_contexts: bool,
}

impl Puzzle for Ladder {
    type State = State;
    type Move = u32;

    fn level(&self, state: &State) -> u32 {
        state.0
    }

    fn key(&self, &state: &State) -> u64 {
        key(state)
    }

    fn moves(&self, &state: &State, offers: &mut Vec<Offer<u32>>) {
        let around = if self.shares_contexts { 0 } else { key(state) };
        let moves = (0..40).filter(|_| state.0 > 0);
        offers.extend(moves.map(|mv| Offer::new(mv, 1, key((mv, around)))));
    }

    fn play(&self, &state: &State, mv: u32) -> (State, u32) {
        ((state.0 - 1, key((mv, key(state)))), mv)
    }

    fn estimate(&self, state: &State) -> f32 {
        39.0 * state.0 as f32
    }
}

#[test]
fn moves_that_did_badly_in_the_same_context_are_skipped() {
    let search =
        |shares_contexts| Beam::new().width(64).search(&Ladder { shares_contexts }, &(30, 0));
    let (skipping, thorough) = (search(true), search(false));
    assert_eq!((skipping.score, thorough.score), (30 * 39, 30 * 39));
    assert!(skipping.nodes * 4 < thorough.nodes, "{} and {}", skipping.nodes, thorough.nodes);
}
