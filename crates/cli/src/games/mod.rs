//! The games that the tool knows, and the step from a game's name to its type.

mod blokus;
mod perft;
mod samegame;
mod state;
mod tetress;
mod tetris2;
mod tool_game;

use anyhow::Result;
use clap::ValueEnum;
pub use state::{State, result_phrase};
use tilewright::blokus::{Classic, ClassicTwo, Duo};
use tilewright_arena::{BlokusTable, Duel, SameGameTable, Tetris2Table};
pub use tool_game::{Export, ToolGame};

/// Declares [`GameName`] from a list of names and [`ToolGame`]s.
macro_rules! games {
    ($($name:ident => $game:ty,)+) => {
        /// The GAME argument.
        #[derive(Clone, Copy, Debug, ValueEnum)]
        pub enum GameName {
            $($name,)+
        }

        impl GameName {
            /// Runs `command` for this game.
            pub fn run(self, command: impl GameCommand) -> Result<()> {
                match self {
                    $(Self::$name => command.run::<$game>(),)+
                }
            }
        }
    };
}

games! {
    Tetress => Duel<tilewright::tetress::Position>,
    BlokusDuo => BlokusTable<Duo>,
    Blokus => BlokusTable<Classic>,
    BlokusTwo => BlokusTable<ClassicTwo>,
    Tetris2 => Tetris2Table,
    Samegame => SameGameTable,
}

/// A command that is written once for all games.
///
/// It is compiled once for each, so it leaves what it can to code that takes a [`State`].
pub trait GameCommand {
    /// Runs the command for the game `G`.
    fn run<G: ToolGame>(self) -> Result<()>;
}
