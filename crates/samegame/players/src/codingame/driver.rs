//! The referee's side of `CodinGame`'s protocol for `SameGame`.

use std::time::Duration;

use tilewright_engine::Notation;
use tilewright_engine::phrases::excerpt;
use tilewright_protocols::client::{Driver, Fault, Link, Reply, Request};

use super::server::{FIRST_TURN, LATER_TURN, SIDE};
use crate::{IllegalMove, Move, Position};

/// Drives a `SameGame` bot as `CodinGame` does: started for each game, and shown the whole board on
/// each turn. It has that site's time, unless the request gives more.
#[derive(Clone, Debug, Default)]
pub struct CodinGameDriver {
    has_moved: bool,
}

impl Driver for CodinGameDriver {
    fn greet(&mut self, _link: &mut dyn Link, options: &[(&str, String)]) -> Result<(), Fault> {
        options.first().map_or(Ok(()), |(name, _)| Err(Fault::NoSuchOption((*name).to_owned())))
    }

    fn new_game(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        if std::mem::take(&mut self.has_moved) { link.restart() } else { Ok(()) }
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        let position =
            position_of(request).ok_or(Fault::Unsupported("a board that is not 15×15"))?;
        let cell = |column, row| {
            position.colour_at(Move { column, row }).map_or(-1, i16::from).to_string()
        };
        let row =
            |row| (0..SIDE as u8).map(|column| cell(column, row)).collect::<Vec<_>>().join(" ");
        link.send(&(0..SIDE as u8).rev().map(row).collect::<Vec<_>>().join("\n"))?;
        self.has_moved = true;

        let answer = link.receive()?;
        let numbers = answer.split_whitespace().take(2).collect::<Vec<_>>().join(",");
        let garbled =
            |_| Fault::Garbled(format!("{:?} is not a column and a row", excerpt(&answer)));
        let mv = numbers.parse().map_err(garbled)?;
        let name = match position.try_after(mv) {
            Err(IllegalMove::Alias(_, name)) => name,
            _ => mv,
        };
        Ok(Reply::new(name.to_string()))
    }

    fn fair_time(&self, request: &Request) -> Option<Duration> {
        let allowed = if self.has_moved { LATER_TURN } else { FIRST_TURN };
        request.budget.time.map(|time| time.max(allowed))
    }

    fn quit(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.close_input();
        Ok(())
    }
}

fn position_of(request: &Request) -> Option<Position> {
    let mut position =
        request.position.as_deref().map_or(Ok(Position::default()), str::parse).ok()?;
    for word in &request.moves {
        position.try_play(word.parse().ok()?).ok()?;
    }
    (position.columns() == SIDE && position.rows() == SIDE).then_some(position)
}
