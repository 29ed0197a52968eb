//! Positions that share a key must behave alike. They need not be written alike.

use ahash::HashMap;

use super::Case;
use super::violation::{Contract, Failure};
use crate::Game;

/// Siblings differ least, so they are the likeliest to share a key by mistake. This many of each
/// position's children are remembered.
const SIBLINGS: usize = 16;

/// What to say if two positions disagree, and whether they agree.
pub(super) type Property<G> = (&'static str, fn(&G, &G) -> bool);

/// The first position that was met with each key.
pub(super) struct KeyLog<'a, G> {
    first: HashMap<u64, G>,
    properties: &'a [Property<G>],
}

impl<'a, G: Game> KeyLog<'a, G> {
    pub(super) fn new(properties: &'a [Property<G>]) -> Self {
        Self { first: HashMap::default(), properties }
    }

    pub(super) fn check(&mut self, case: &Case<G>) -> Result<(), Failure> {
        let children = case.legal.iter().take(SIBLINGS).map(|&mv| Some(mv));
        for step in std::iter::once(None).chain(children) {
            let position = step.map_or_else(|| case.position.clone(), |mv| case.position.after(mv));
            // Its key is that of positions in which the game goes on.
            if position.plies_to_draw() == Some(0) {
                continue;
            }
            let Some(earlier) = self.first.get(&position.key()) else {
                self.first.insert(position.key(), position);
                continue;
            };
            if let Some(difference) = self.difference(earlier, &position) {
                let after = step.map(|mv| format!(" after {}", (case.printer.mv)(mv)));
                let (after, earlier) =
                    (after.unwrap_or_default(), (case.printer.position)(earlier));
                let detail = format!(
                    "the position{after} has the key of another, and {difference}\n\
                     the other position: {earlier}"
                );
                return Err(Failure(Contract::Keys, detail));
            }
        }
        Ok(())
    }

    fn difference(&self, one: &G, other: &G) -> Option<&'static str> {
        if let Some(&(difference, _)) = self.properties.iter().find(|(_, same)| !same(one, other)) {
            return Some(difference);
        }
        let [moves, other_moves] = [one, other].map(|position| {
            let mut moves = position.move_list();
            moves.sort_unstable_by_key(|&mv| G::move_index(mv));
            moves
        });
        if moves != other_moves {
            return Some("the legal moves differ");
        }
        let leads_apart = |&mv: &G::Move| one.after(mv).key() != other.after(mv).key();
        moves.iter().any(leads_apart).then_some("one move leads from them to different keys")
    }
}
