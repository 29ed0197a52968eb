//! The promises of the core traits, checked on seeded random games. Every function panics at
//! the first promise that is broken.
#![expect(clippy::missing_panics_doc, reason = "panicking is what these checks are for")]

use std::collections::{BTreeSet, HashMap};

use tilewright::{Game, Notation, TwoPlayer};

use crate::random_game;

/// Checks [`Game`] and [`Notation`] at every position of this many games from `start`.
pub fn check<G: Notation>(start: &G, games: u64) {
    let all_moves = check_move_indices::<G>();
    let mut keys = HashMap::new();
    for position in positions(start, games) {
        let moves = check_generator(&position);
        check_legality(&position, &moves, &all_moves);
        check_replies(&position, &moves);
        check_distinct_moves(&position, &moves);
        check_notation(&position);
        // Siblings differ least, so they are the likeliest to share a key by mistake.
        let children = moves.iter().take(16).map(|&mv| position.after(mv));
        for seen in children.chain([position.clone()]) {
            let text = seen.to_string();
            assert_eq!(keys.entry(seen.key()).or_insert_with(|| text.clone()), &text, "equal keys");
        }
    }
}

/// Checks [`TwoPlayer`] at every position of this many games from `start`.
pub fn check_two_player<G: TwoPlayer>(start: &G, games: u64) {
    for seed in 0..games {
        let game: Vec<G> = random_game(start.clone(), seed).collect();
        for (plies_to_come, position) in (0..).zip(game.iter().rev()) {
            assert_eq!(position.outcome().is_some(), plies_to_come == 0, "outcome of {position:?}");
            let bound = position.plies_left();
            assert!(bound.is_none_or(|bound| bound >= plies_to_come), "plies_left of {position:?}");
        }
        for (before, after) in game.iter().zip(&game[1..]) {
            assert_eq!(after.side_to_move(), !before.side_to_move(), "turn after {before:?}");
            if let Some(bound) = before.plies_left() {
                let shrinks = after.plies_left().is_some_and(|next| next < bound);
                assert!(shrinks, "plies_left after {before:?}");
            }
        }
    }
}

fn positions<G: Game>(start: &G, games: u64) -> impl Iterator<Item = G> {
    (0..games).flat_map(|seed| random_game(start.clone(), seed))
}

/// Returns every move that has an index.
fn check_move_indices<G: Notation>() -> Vec<G::Move> {
    let mut moves = Vec::new();
    for index in 0..=u16::MAX {
        let Some(mv) = G::move_at(index) else { continue };
        assert!(usize::from(index) < G::MOVE_INDICES, "index {index} is out of range");
        assert_eq!(G::move_index(mv), index);
        let word = mv.to_string();
        assert!(!word.is_empty() && !word.contains(char::is_whitespace), "{word:?} is not a word");
        assert_eq!(word.parse::<G::Move>().ok(), Some(mv), "reading {word}");
        moves.push(mv);
    }
    moves
}

/// Returns the legal moves.
fn check_generator<G: Notation>(position: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    position.for_each_move(|mv| moves.push(mv));
    assert_eq!(position.move_list(), moves, "move_list of {position}");
    assert_eq!(position.count_moves(), moves.len(), "count_moves of {position}");
    assert_eq!(indices::<G>(&moves).len(), moves.len(), "a move is repeated in {position}");
    assert_eq!(position.ending_name().is_some(), moves.is_empty(), "ending_name of {position}");
    for &mv in &moves {
        assert_eq!(G::move_at(G::move_index(mv)), Some(mv), "index of {mv}");
    }
    moves
}

fn check_legality<G: Notation>(position: &G, moves: &[G::Move], all_moves: &[G::Move]) {
    let generated = indices::<G>(moves);
    for &mv in all_moves {
        let legal = generated.contains(&G::move_index(mv));
        assert_eq!(position.is_legal(mv), legal, "is_legal of {mv} in {position}");
        let tried = position.try_after(mv).ok().map(|next| next.key());
        assert_eq!(
            tried,
            legal.then(|| position.after(mv).key()),
            "try_after of {mv} in {position}"
        );
    }
}

fn check_replies<G: Notation>(position: &G, moves: &[G::Move]) {
    let replies: usize = moves.iter().map(|&mv| position.after(mv).count_moves()).sum();
    assert_eq!(position.count_replies(), replies as u64, "count_replies of {position}");
}

/// The distinct moves are legal, and lead to all that the legal moves do, up to symmetry.
fn check_distinct_moves<G: Notation>(position: &G, moves: &[G::Move]) {
    let distinct = position.distinct_moves();
    assert_eq!(
        indices::<G>(&distinct).len(),
        distinct.len(),
        "a distinct move is repeated in {position}"
    );
    assert!(
        indices::<G>(&distinct).is_subset(&indices::<G>(moves)),
        "distinct_moves of {position}"
    );
    if distinct.len() < moves.len() {
        let reached = |moves: &[G::Move]| -> BTreeSet<u64> {
            moves.iter().map(|&mv| position.after(mv).canonical_key()).collect()
        };
        assert_eq!(reached(&distinct), reached(moves), "distinct_moves of {position}");
    }
}

/// A position that is read back has its key computed afresh, not move by move.
fn check_notation<G: Notation>(position: &G) {
    let text = position.to_string();
    assert!(!text.contains('\n'), "{text:?} is not one line");
    let read: G = text.parse().unwrap_or_else(|error| panic!("reading {text}: {error}"));
    assert_eq!(read.to_string(), text);
    assert_eq!(read.key(), position.key(), "key of {text}");
    assert_eq!(read.move_list(), position.move_list(), "moves of {text}");
    assert_eq!(read.diagram(), position.diagram());
}

fn indices<G: Game>(moves: &[G::Move]) -> BTreeSet<u16> {
    moves.iter().map(|&mv| G::move_index(mv)).collect()
}
