//! A position whose type is hidden, so that the checker is compiled once for all games.

use std::any::Any;
use std::sync::Arc;

use crate::phrases::refusal;
use crate::{Game, Notation, perft};

/// A position of any game. Its moves go by their indices.
pub(super) type Node = Arc<dyn AnyPosition>;

pub(super) trait AnyPosition: Any + Send + Sync {
    fn line(&self) -> String;
    fn drawing(&self) -> String;
    fn moves(&self) -> Vec<u16>;
    fn child(&self, mv: u16) -> Node;
    fn paths(&self, depth: u32) -> u64;
    fn word(&self, mv: u16) -> String;
    fn read_move(&self, word: &str) -> Result<u16, String>;
    /// Another position's line, as we write it.
    fn rewrite(&self, line: &str) -> Option<String>;
    /// Says that a move is illegal, and why.
    fn objection(&self, mv: u16) -> Option<String>;
}

impl<G: Notation> AnyPosition for G {
    fn line(&self) -> String {
        self.to_string()
    }

    fn drawing(&self) -> String {
        self.diagram()
    }

    fn moves(&self) -> Vec<u16> {
        self.move_list().into_iter().map(G::move_index).collect()
    }

    fn child(&self, mv: u16) -> Node {
        Arc::new(self.after(typed_move::<G>(mv)))
    }

    fn paths(&self, depth: u32) -> u64 {
        perft(self, depth)
    }

    fn word(&self, mv: u16) -> String {
        typed_move::<G>(mv).to_string()
    }

    fn read_move(&self, word: &str) -> Result<u16, String> {
        word.parse().map(G::move_index).map_err(|cause| cause.to_string())
    }

    fn rewrite(&self, line: &str) -> Option<String> {
        line.parse::<G>().ok().map(|position| position.to_string())
    }

    fn objection(&self, mv: u16) -> Option<String> {
        let mv = typed_move::<G>(mv);
        self.try_after(mv).err().map(|rule| refusal::<G>(mv, &rule))
    }
}

pub(super) fn erased<G: Notation>(position: G) -> Node {
    Arc::new(position)
}

pub(super) fn typed<G: Game>(node: &Node) -> &G {
    (&**node as &dyn Any).downcast_ref().expect("a suite holds the positions of one game")
}

pub(super) fn typed_move<G: Game>(mv: u16) -> G::Move {
    G::move_at(mv).expect("an index comes from a move")
}
