//! The step from a game's name to its type, and what the tool alone needs of each game.

mod blokus;
mod samegame;
mod tetress;
mod tetris2;
mod tool_game;

use anyhow::Result;
use clap::ValueEnum;
use tilewright_catalogue::AnyGame;
pub use tool_game::{Export, ToolGame};

macro_rules! declare_names {
    ($($name:ident => $game:ty,)+) => {
        /// The GAME argument.
        #[derive(Clone, Copy, Debug, ValueEnum)]
        pub enum GameName {
            $($name,)+
        }

        impl GameName {
            /// The game, for commands that don't depend on its type.
            pub fn any(self) -> &'static dyn AnyGame {
                match self {
                    $(Self::$name => <$game>::any(),)+
                }
            }

            /// Runs `command` for this game.
            pub fn run(self, command: impl GameCommand) -> Result<()> {
                match self {
                    $(Self::$name => command.run::<$game>(),)+
                }
            }
        }
    };
}

tilewright_catalogue::with_games!(declare_names);

/// A command that reads a game's own files or speaks its protocols.
///
/// It is compiled once for each game, so it leaves what it can to code that takes a `State`.
pub trait GameCommand {
    /// Runs the command for the game `G`.
    fn run<G: ToolGame>(self) -> Result<()>;
}
