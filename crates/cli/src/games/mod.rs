//! The games that the tool knows, and the step from a game's name to its type.

mod tetress;

use std::sync::Arc;

use anyhow::Result;
use clap::ValueEnum;
use tilewright::{Notation, Outcome, Roster, Side, TwoPlayer, Weights};
use tilewright_tune::Subject;

use crate::records::Record;
use crate::start::BareBoard;

/// Declares [`GameName`] from a list of names and position types.
macro_rules! games {
    ($($name:ident => $position:ty,)+) => {
        /// The GAME argument.
        #[derive(Clone, Copy, Debug, ValueEnum)]
        pub enum GameName {
            $($name,)+
        }

        impl GameName {
            /// Runs `command` for this game.
            pub fn run(self, command: impl GameCommand) -> Result<()> {
                match self {
                    $(Self::$name => command.run::<$position>(),)+
                }
            }
        }
    };
}

games! {
    Tetress => tilewright::tetress::Position,
}

/// A command that is written once for all games.
pub trait GameCommand {
    /// Runs the command for the game `G`.
    fn run<G: ToolGame>(self) -> Result<()>;
}

/// What the tool needs of a game beyond the library's traits.
pub trait ToolGame: Roster + TwoPlayer {
    /// Reads a position or a board in any of the game's forms, and warns of what it assumes.
    fn read_position(text: &str, bare: &BareBoard) -> Result<Self>;

    /// Reads the records that the game's own community keeps. Other text holds none.
    fn read_native_records(text: &str) -> Result<Vec<Record<Self>>>;

    /// What `tune` fits for the player of this name, if it has weights.
    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>>;

    /// The weights of the player of this name, if it has any.
    fn built_in_weights(player: &str) -> Option<Weights>;

    /// What the game counts for a side: tokens or points.
    fn score(&self, side: Side) -> i64;

    /// The default evaluation's terms, by name, for the side to move.
    fn terms(&self) -> Vec<(String, f32)>;
}

/// A side's name in the game `G`.
pub fn side_name<G: Notation>(side: Side) -> &'static str {
    G::SIDES[side.index()]
}

/// The winner's name, or `draw`.
pub fn result_name<G: Notation>(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(side) => side_name::<G>(side),
        Outcome::Draw => "draw",
    }
}

/// A result in words, as in `red wins`.
pub fn result_phrase<G: Notation>(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(side) => format!("{} wins", side_name::<G>(side)),
        Outcome::Draw => "draw".to_owned(),
    }
}

/// Both sides' scores, as in `red 44, blue 40`.
pub fn scores_phrase<G: ToolGame>(position: &G) -> String {
    [Side::First, Side::Second]
        .map(|side| format!("{} {}", side_name::<G>(side), position.score(side)))
        .join(", ")
}
