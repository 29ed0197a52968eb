//! The promises of [`Game`] about moves.

use ahash::{HashMap, HashSet};

use super::Case;
use super::violation::{Contract, Failure, Printer, require};
use crate::Game;

/// Every move that has an index.
pub(super) fn indexed_moves<G: Game>(printer: &Printer<G>) -> Result<Vec<G::Move>, Failure> {
    let mut moves = Vec::new();
    for index in 0..=u16::MAX {
        let Some(mv) = G::move_at(index) else { continue };
        check_index(mv, printer)?;
        let own = G::move_index(mv);
        require!(
            own == index,
            MoveIndices,
            "move_at({index}) gives {}, whose index is {own}",
            (printer.mv)(mv)
        );
        moves.push(mv);
    }
    Ok(moves)
}

pub(super) fn check<G: Game>(case: &Case<G>) -> Result<(), Failure> {
    let legal = check_generator(case)?;
    check_counts(case)?;
    for &mv in case.candidates {
        let (said, listed) = (case.position.is_legal(mv), legal.contains_key(&G::move_index(mv)));
        require!(said == listed, LegalMoves, "is_legal gives {said} for {}", (case.printer.mv)(mv));
    }
    Ok(())
}

fn check_index<G: Game>(mv: G::Move, printer: &Printer<G>) -> Result<(), Failure> {
    let (index, limit, word) = (G::move_index(mv), G::MOVE_INDICES, printer.mv);
    require!(
        usize::from(index) < limit,
        MoveIndices,
        "the move {} has the index {index}, and MOVE_INDICES is {limit}",
        word(mv)
    );
    let detail = match G::move_at(index) {
        Some(same) if same == mv => return Ok(()),
        Some(other) if G::move_index(other) == index => {
            format!("the moves {} and {} share the index {index}", word(other), word(mv))
        }
        _ => format!("move_at({index}) does not give {}, which has that index", word(mv)),
    };
    Err(Failure(Contract::MoveIndices, detail))
}

/// Returns the legal moves, by index.
fn check_generator<G: Game>(case: &Case<G>) -> Result<HashMap<u16, G::Move>, Failure> {
    let mut by_index = HashMap::default();
    for &mv in case.legal {
        check_index(mv, case.printer)?;
        let is_new = by_index.insert(G::move_index(mv), mv).is_none();
        require!(is_new, LegalMoves, "for_each_move gives {} twice", (case.printer.mv)(mv));
    }
    let is_repeated = case.position.move_list() == case.legal;
    require!(is_repeated, LegalMoves, "move_list gives other moves, or another order");
    Ok(by_index)
}

fn check_counts<G: Game>(&Case { position, legal, .. }: &Case<G>) -> Result<(), Failure> {
    let (said, listed) = (position.count_moves(), legal.len());
    require!(said == listed, LegalMoves, "count_moves gives {said} for {listed} moves");
    let replies: u64 = legal.iter().map(|&mv| position.after(mv).count_moves() as u64).sum();
    let said = position.count_replies();
    require!(said == replies, LegalMoves, "count_replies gives {said} for {replies} replies");
    // The work grows with the cube of the moves.
    if replies <= 200 {
        let paths: u64 = legal.iter().map(|&mv| position.after(mv).count_replies()).sum();
        let said = position.count_three_plies();
        require!(said == paths, LegalMoves, "count_three_plies gives {said} for {paths} paths");
    }
    Ok(())
}

pub(super) fn check_distinct_moves<G: Game>(case: &Case<G>) -> Result<(), Failure> {
    let mut left_out: HashMap<_, _> =
        case.legal.iter().map(|&mv| (G::move_index(mv), mv)).collect();
    let (distinct, word) = (case.position.distinct_moves(), case.printer.mv);
    for &mv in &distinct {
        let is_new = left_out.remove(&G::move_index(mv)) == Some(mv);
        require!(is_new, DistinctMoves, "{} is illegal, or is listed twice", word(mv));
    }
    if left_out.is_empty() {
        return Ok(());
    }
    let image = |&mv: &G::Move| case.position.after(mv).canonical_key();
    let reached: HashSet<u64> = distinct.iter().map(image).collect();
    for mv in case.legal {
        require!(
            reached.contains(&image(mv)),
            DistinctMoves,
            "none of them leads to the same canonical_key as {}",
            word(*mv)
        );
    }
    Ok(())
}
