//! Reading a board in any form, and settling whose turn it is.

use std::fmt;

use super::grid::{self, Tokens};
use super::position::{assemble, mover_after};
use super::{ParsePositionError, console};
use crate::{Colour, Position, SIZE};

/// Reads a one-line position, the referee's printed board, the course's CSV or our diagram.
///
/// Only the first of these says who moves and how many actions were played. For the others, what
/// the reader is not told it assumes, and it returns the [`Assumption`].
///
/// ```
/// use tilewright_tetress::{BoardReader, Colour};
///
/// let csv = format!("r,r,r,r,,,,,,,\nb,b,b,b,,,,,,,\n{}", ",,,,,,,,,,\n".repeat(9));
/// let (position, assumed) = BoardReader::new().to_move(Colour::Red).read(&csv)?;
/// assert_eq!(position.actions(), 2);
/// assert_eq!(assumed.unwrap().to_string(), "assuming 2 actions played");
/// # Ok::<(), tilewright_tetress::ParsePositionError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct BoardReader {
    to_move: Option<Colour>,
    actions: Option<u32>,
}

/// What a [`BoardReader`] took to be so about a bare board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumption {
    /// The mover, unless it was given: Blue if Red is exactly one whole piece ahead, else Red.
    pub to_move: Option<Colour>,
    /// The action count: the fewest that could have placed the tokens and left that mover.
    pub actions: u32,
    /// How many rows a CSV lacks. They are taken to be empty, and at the bottom.
    pub missing_rows: usize,
}

impl BoardReader {
    /// A reader that knows neither the mover nor the action count.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says who is to move.
    pub fn to_move(self, colour: Colour) -> Self {
        Self { to_move: Some(colour), ..self }
    }

    /// Says how many actions were played, which also settles who is to move.
    pub fn actions(self, actions: u32) -> Self {
        Self { actions: Some(actions), ..self }
    }

    /// The position in `text`, with whatever had to be assumed.
    ///
    /// # Errors
    ///
    /// Names the line and cell at fault, or the facts that disagree.
    pub fn read(self, text: &str) -> Result<(Position, Option<Assumption>), ParsePositionError> {
        let lines: Vec<(usize, String)> = console::plain_lines(text).collect();
        let joined: Vec<_> = lines.iter().filter(|(_, line)| has_joined_rows(line)).collect();
        match joined[..] {
            [] => {
                let (tokens, rows) = grid::read_lines(&lines)?;
                self.complete(tokens, usize::from(SIZE) - rows)
            }
            [(1, line)] => self.read_line(line),
            [(number, line)] => self.read_line(line).map_err(|fault| fault.on_line(*number)),
            _ => Err(ParsePositionError::SeveralBoards(joined.len())),
        }
    }

    fn read_line(self, line: &str) -> Result<(Position, Option<Assumption>), ParsePositionError> {
        let line = line.trim().trim_matches('"');
        if !line.contains(char::is_whitespace) {
            return self.complete(grid::read_joined(line)?, 0);
        }
        let position: Position = line.parse()?;
        let (mover, actions) = (position.to_move(), position.actions());
        if self.to_move.is_some_and(|given| given != mover)
            || self.actions.is_some_and(|given| given != actions)
        {
            return Err(ParsePositionError::Contradicted { mover, actions });
        }
        Ok((position, None))
    }

    fn complete(
        self,
        tokens: Tokens,
        missing_rows: usize,
    ) -> Result<(Position, Option<Assumption>), ParsePositionError> {
        if let Some(actions) = self.actions {
            let mover = self.to_move.unwrap_or(mover_after(actions));
            let assumption = Assumption { to_move: None, actions, missing_rows };
            return Ok((
                assemble(tokens, mover, actions)?,
                (missing_rows > 0).then_some(assumption),
            ));
        }
        let (red, blue) = (tokens.red.count(), tokens.blue.count());
        let red_is_a_piece_ahead = red.is_multiple_of(4) && red == blue + 4;
        let mover =
            self.to_move.unwrap_or(if red_is_a_piece_ahead { Colour::Blue } else { Colour::Red });
        let fewest = fewest_actions(red, blue);
        let actions = fewest + u32::from(mover_after(fewest) != mover);
        let assumption =
            Assumption { to_move: self.to_move.is_none().then_some(mover), actions, missing_rows };
        Ok((assemble(tokens, mover, actions)?, Some(assumption)))
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("assuming ")?;
        if let Some(colour) = self.to_move {
            write!(f, "{colour} to move and ")?;
        }
        let plural = if self.actions == 1 { "" } else { "s" };
        write!(f, "{} action{plural} played", self.actions)?;
        if self.missing_rows > 0 {
            let rows = usize::from(SIZE) - self.missing_rows;
            write!(f, ", and empty rows below these, as there are only {rows} of {SIZE}")?;
        }
        Ok(())
    }
}

/// Whether the line is meant as rows joined by `/`, as a date or a path in a title is not.
fn has_joined_rows(line: &str) -> bool {
    let cells = line.chars().filter(|symbol| "rRbB.".contains(*symbol)).count();
    !grid::is_comment(line) && line.contains('/') && cells > line.trim().len() / 2
}

/// The fewest actions after which the colours can have this many tokens.
fn fewest_actions(red: u32, blue: u32) -> u32 {
    match (red, blue) {
        (0, 0) => 0,
        (4, 0) => 1,
        _ => (2 * red.div_ceil(4)).saturating_sub(1).max(2 * blue.div_ceil(4)).max(2),
    }
}
