//! The promises of [`TwoPlayer`].

use super::Case;
use super::violation::{Contract, Failure, require};
use crate::TwoPlayer;
use crate::search::Score;

pub(super) fn check<G: TwoPlayer>(case: &Case<G>) -> Result<(), Failure> {
    let Case { position, legal, printer, .. } = *case;
    let (outcome, count) = (position.outcome(), legal.len());
    require!(
        outcome.is_some() == legal.is_empty(),
        Ending,
        "outcome gives {outcome:?} with {count} legal moves"
    );

    let (side, bound) = (position.side_to_move(), position.plies_left());
    if let Some(margin) = position.margin() {
        require!(margin.unsigned_abs() <= Score::MAX_ESTIMATE as u32, Margin, "it is {margin}");
        let sign = outcome.map(|outcome| outcome.points(side).total_cmp(&0.5));
        require!(
            sign.is_none_or(|sign| sign == margin.cmp(&0)),
            Margin,
            "it is {margin} for {side:?}, and the outcome is {outcome:?}"
        );
    }
    let counter = position.plies_to_draw();
    require!(counter != Some(0) || count == 0, Ending, "plies_to_draw is 0, and there are moves");
    for &mv in legal {
        let child = position.after(mv);
        let next = child.plies_to_draw();
        require!(
            next.is_some() == counter.is_some() && next.map(|plies| plies + 1) >= counter,
            Ending,
            "plies_to_draw goes from {counter:?} to {next:?} with {}",
            (printer.mv)(mv)
        );
        require!(
            G::MAY_MOVE_TWICE || child.side_to_move() != side,
            Turns,
            "{side:?} is to move both before and after {}",
            (printer.mv)(mv)
        );
        require!(
            child.margin().is_some() == position.margin().is_some(),
            Margin,
            "only one side of {} has a margin",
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
