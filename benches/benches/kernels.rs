//! Move generation on each vector path, against the scalar baseline.

use tilewright::tetress::{Detail, Lookahead, Position, Symmetry};
use tilewright::{Game, VectorPath, perft};
use tilewright_benches::{Comparison, baseline, stages, timed};

fn children_mobility(lookahead: &mut Lookahead, position: &Position) -> [u32; 2] {
    let (_, tallies) = lookahead.children_in(position, Detail::Sides);
    tallies.iter().fold([0; 2], |[mover, opponent], tally| {
        [mover + u32::from(tally.mobility.mover), opponent + u32::from(tally.mobility.opponent)]
    })
}

/// Times `ours` on every path against `theirs`, having checked that they agree.
fn compare<T: PartialEq + std::fmt::Debug>(
    comparison: &mut Comparison,
    group: &str,
    positions: &[Position],
    theirs: impl Fn(&Position) -> T,
    mut ours: impl FnMut(&Position) -> T,
) {
    let expected: Vec<_> = positions.iter().map(&theirs).collect();
    let baseline = || timed(|| positions.iter().map(&theirs).collect::<Vec<_>>());
    for path in VectorPath::available() {
        path.activate();
        let mut run = || positions.iter().map(&mut ours).collect::<Vec<_>>();
        assert_eq!(run(), expected);
        comparison.compare(group, &path.to_string(), baseline, || timed(&mut run));
    }
}

fn main() {
    let mut comparison = Comparison::default();
    let mut lookahead = Lookahead::new();
    for (stage, roots) in stages() {
        // Hundreds of different nodes, as in a search, so that their branches cannot be learned.
        let after_each = |root: &Position| {
            root.move_list().into_iter().map(|mv| root.after(mv)).collect::<Vec<_>>()
        };
        let nodes: Vec<_> = roots.iter().flat_map(after_each).collect();
        let mut ours = |node: &Position| children_mobility(&mut lookahead, node);
        let group = format!("children's mobility/{stage}");
        compare(&mut comparison, &group, &nodes, baseline::children_mobility, &mut ours);

        // Each is turned or moved in its own way, so that none can use the work on another.
        let symmetries: Vec<_> = Symmetry::all().collect();
        let scattered = nodes.iter().zip(symmetries.iter().cycle().step_by(37));
        let nodes: Vec<_> = scattered.map(|(node, &symmetry)| node.transformed(symmetry)).collect();
        let group = format!("unrelated nodes' mobility/{stage}");
        compare(&mut comparison, &group, &nodes, baseline::children_mobility, ours);

        let group = format!("perft 3/{stage}");
        compare(&mut comparison, &group, &roots, baseline::perft_3, |root| perft(root, 3));
    }
    comparison.finish();
}
