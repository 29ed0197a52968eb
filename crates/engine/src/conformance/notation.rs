//! The promises of [`Notation`].

use super::Case;
use super::violation::{Contract, Failure, require};
use crate::Notation;

pub(super) fn check<G: Notation>(case: &Case<G>) -> Result<(), Failure> {
    let Case { position, legal, candidates, .. } = *case;
    let (name, count) = (position.ending_name(), legal.len());
    require!(
        name.is_some() == legal.is_empty(),
        Ending,
        "ending_name gives {name:?} with {count} legal moves"
    );
    // Every move's word is the same everywhere, so the illegal ones are read only at an end.
    let words = if legal.is_empty() { candidates } else { legal };
    words.iter().try_for_each(|&mv| check_word::<G>(mv))?;
    check_try_after(case)?;
    check_line(position, legal)
}

fn check_word<G: Notation>(mv: G::Move) -> Result<(), Failure> {
    let word = mv.to_string();
    let is_word = !word.is_empty() && !word.contains(char::is_whitespace);
    require!(is_word, Text, "the move {word:?} is not one word");
    let read: G::Move = word.parse().map_err(|cause| refused(&word, &cause))?;
    require!(read == mv, Text, "the move {word:?} is read as {read:?}, not as {mv:?}");
    Ok(())
}

fn check_try_after<G: Notation>(case: &Case<G>) -> Result<(), Failure> {
    let position = case.position;
    for &mv in case.legal {
        let next = position.try_after(mv).map_err(|cause| {
            Failure(Contract::LegalMoves, format!("try_after refuses the legal move {mv}: {cause}"))
        })?;
        let agree = next.key() == position.after(mv).key();
        require!(agree, LegalMoves, "try_after and after give different keys for {mv}");
    }
    for &mv in case.candidates {
        let is_strict = position.try_after(mv).is_err() || position.is_legal(mv);
        require!(is_strict, LegalMoves, "try_after allows the illegal move {mv}");
    }
    Ok(())
}

/// A position that is read back usually has its key computed afresh, not move by move.
fn check_line<G: Notation>(position: &G, legal: &[G::Move]) -> Result<(), Failure> {
    let text = position.to_string();
    require!(!text.contains('\n'), Text, "{text:?} is not one line");
    let read: G = text.parse().map_err(|cause| refused(&text, &cause))?;
    let differences = [
        ("text", read.to_string() != text),
        ("diagram", read.diagram() != position.diagram()),
        ("list of moves", read.move_list() != legal),
        ("key", read.key() != position.key()),
    ];
    for (what, differs) in differences {
        require!(!differs, Text, "{text:?} is read as a position with another {what}");
    }
    Ok(())
}

fn refused(text: &str, cause: &dyn std::error::Error) -> Failure {
    Failure(Contract::Text, format!("{text:?} is refused: {cause}"))
}
