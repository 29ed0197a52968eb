//! The moves of a game: reading, checking, choosing and keeping them.

use tilewright::{Game, Notation, SplitMix};

use crate::Contest;
use crate::contest::MoveOf;

/// A position, with the turns that led to it.
#[derive(Clone)]
pub(crate) struct History<C: Contest> {
    pub start: C,
    pub turns: Vec<Vec<MoveOf<C>>>,
    pub now: C,
}

impl<C: Contest> History<C> {
    pub fn new(start: C) -> Self {
        Self { now: start.clone(), start, turns: Vec::new() }
    }

    pub fn play(&mut self, turn: Vec<MoveOf<C>>) {
        self.now.play(&turn);
        self.turns.push(turn);
    }

    pub fn is_over(&self) -> bool {
        self.now.movers().is_empty()
    }

    /// The first position, unless it is the usual one.
    pub fn start_text(&self) -> Option<String> {
        Some(self.start.to_text()).filter(|text| *text != C::default().to_text())
    }

    /// A word for each turn.
    pub fn words(&self) -> Vec<String> {
        let words = |turn: &Vec<_>| turn.iter().map(MoveOf::<C>::to_string).collect::<Vec<_>>();
        self.turns.iter().map(|turn| words(turn).join(":")).collect()
    }
}

/// Reads a move, quoting no more than the start of a word that is none.
pub(crate) fn parse_move<G: Notation>(word: &str) -> Result<G::Move, String> {
    let word: String = word.chars().take(200).collect();
    word.parse::<G::Move>().map_err(|cause| cause.to_string())
}

pub(crate) fn check_move<G: Notation>(position: &G, mv: G::Move) -> Result<G::Move, String> {
    position.try_after(mv).map(|_| mv).map_err(|cause| format!("`{mv}` is illegal: {cause}"))
}

/// Any legal move of an unfinished position, each as likely as the next.
pub(crate) fn random_move<G: Game>(position: &G, random: &mut SplitMix) -> G::Move {
    let moves = position.move_list();
    moves[random.below(moves.len())]
}
