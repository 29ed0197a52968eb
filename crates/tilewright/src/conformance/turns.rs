//! The promises of [`TwoPlayer`].

use super::Case;
use super::violation::{Contract, Failure, require};
use crate::TwoPlayer;

pub(super) fn check<G: TwoPlayer>(case: &Case<G>) -> Result<(), Failure> {
    let Case { position, legal, printer, .. } = *case;
    let (outcome, count) = (position.outcome(), legal.len());
    require!(
        outcome.is_some() == legal.is_empty(),
        Ending,
        "outcome gives {outcome:?} with {count} legal moves"
    );

    let (side, bound) = (position.side_to_move(), position.plies_left());
    for &mv in legal {
        let child = position.after(mv);
        require!(
            child.side_to_move() != side,
            Turns,
            "{side:?} is to move both before and after {}",
            (printer.mv)(mv)
        );
        let Some(bound) = bound else { continue };
        let next = child.plies_left();
        require!(
            next.is_some_and(|next| next < bound),
            PliesLeft,
            "it goes from Some({bound}) to {next:?} with {}",
            (printer.mv)(mv)
        );
    }
    Ok(())
}
