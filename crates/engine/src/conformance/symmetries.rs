//! A symmetry must take a position, with its moves, to one that has the same future.

use super::Case;
use super::violation::{Contract, Failure, require};
use crate::{Game, TwoPlayer};

/// This many of a position's moves are also played in its image.
const PLAYED_MOVES: usize = 8;

/// One symmetry for each position, and the image under it.
fn some_image<G: Game>(case: &Case<G>) -> Option<(usize, G)> {
    if G::SYMMETRIES < 2 || !case.is_thorough {
        return None;
    }
    let symmetry = 1 + (case.position.key() % (G::SYMMETRIES as u64 - 1)) as usize;
    case.position.allows_symmetry(symmetry).then(|| (symmetry, case.position.image(symmetry)))
}

pub(super) fn check<G: Game>(case: &Case<G>) -> Result<(), Failure> {
    let Some((symmetry, image)) = some_image(case) else { return Ok(()) };
    let (&Case { position, legal, printer, .. }, word) = (case, case.printer.mv);
    let is_identity = position.image(0).key() == position.key()
        && legal.iter().all(|&mv| G::move_image(mv, 0) == mv);
    require!(is_identity, Symmetries, "symmetry 0 is not the identity");

    let fault = |detail: String| {
        let image = (printer.position)(&image);
        let detail = format!("under symmetry {symmetry} {detail}\nthe image: {image}");
        Err(Failure(Contract::Symmetries, detail))
    };
    let mut left: ahash::HashSet<_> = image.move_list().into_iter().map(G::move_index).collect();
    for &mv in legal {
        let moved = G::move_image(mv, symmetry);
        if !left.remove(&G::move_index(moved)) {
            let (mv, moved) = (word(mv), word(moved));
            return fault(format!("{mv} becomes {moved}, which is illegal or another's image"));
        }
    }
    if !left.is_empty() {
        return fault("there are more legal moves".to_owned());
    }
    for &mv in legal.iter().step_by(legal.len().div_ceil(PLAYED_MOVES).max(1)) {
        let moved = G::move_image(mv, symmetry);
        if position.after(mv).image(symmetry).key() != image.after(moved).key() {
            let (mv, moved) = (word(mv), word(moved));
            return fault(format!("{moved} does not lead to the image of what {mv} leads to"));
        }
    }
    if image.plies_to_draw() != position.plies_to_draw() {
        return fault("plies_to_draw differs".to_owned());
    }
    if image.canonical_key() != position.canonical_key() {
        return fault("canonical_key differs; any two symmetries must make a third".to_owned());
    }
    Ok(())
}

pub(super) fn check_results<G: TwoPlayer>(case: &Case<G>) -> Result<(), Failure> {
    let Some((symmetry, image)) = some_image(case) else { return Ok(()) };
    let state = |position: &G| (position.side_to_move(), position.outcome(), position.margin());
    let (before, after) = (state(case.position), state(&image));
    require!(
        before == after,
        Symmetries,
        "symmetry {symmetry} changes the turn, the outcome or the margin from {before:?} to {after:?}"
    );
    Ok(())
}
