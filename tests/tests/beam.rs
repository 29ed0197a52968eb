//! The beam search, on a toy puzzle whose best score is known.

use std::ops::ControlFlow;
use std::time::Duration;

use tilewright::SplitMix;
use tilewright::search::SearcherBuilder;
use tilewright::search::beam::{Alone, Beam, Child, Puzzle, Solution};

/// A random graph with this many states on each level, in which many paths meet.
struct Maze(u64);

/// A level, and a place on it.
type State = (u32, u64);

impl Maze {
    fn moves(&self, state: State) -> Vec<Child<State, usize>> {
        let mut children = Vec::new();
        self.children(&state, &mut children);
        children
    }

    /// The best score from the first place of this level, level by level from the bottom.
    fn best(&self, top: u32) -> u32 {
        let mut bests: Vec<Vec<u32>> = Vec::new();
        for level in 0..=top {
            let value = |child: Child<State, _>| {
                child.points + bests[child.state.0 as usize][child.state.1 as usize]
            };
            let best = |place| self.moves((level, place)).into_iter().map(value).max().unwrap_or(0);
            bests.push((0..self.0).map(best).collect());
        }
        bests[top as usize][0]
    }

    #[track_caller]
    fn check(&self, top: u32, solution: &Solution<usize>) {
        let (end, score) = solution.moves.iter().fold(((top, 0), 0), |(state, score), &mv| {
            let child = self.moves(state)[mv];
            (child.state, score + child.points)
        });
        assert_eq!((self.moves(end).len(), score), (0, solution.score));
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

    fn children(&self, &parent: &State, children: &mut Vec<Child<State, usize>>) {
        let mut random = SplitMix::new(key(parent));
        for _ in 0..5 {
            let stride = if random.below(8) == 0 { 25 } else { 3 };
            let Some(level) = parent.0.checked_sub(1 + random.below(stride) as u32) else {
                continue;
            };
            let state = (level, random.next_u64() % self.0);
            let points = random.below(100) as u32;
            children.push(Child { state, key: key(state), mv: children.len(), points });
        }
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
    let stopped = beam.search_with(&maze, &(60, 0), &Alone, &mut |_| ControlFlow::Break(()));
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
