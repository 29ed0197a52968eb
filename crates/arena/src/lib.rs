//! Matches, match statistics and self-play, for any game.
//!
//! A [`Run`] says how many games to play, under which limits and into which folder. A [`Match`]
//! plays them between [`Entrant`]s and gives [`Standings`]; [`SelfPlay`] has one entrant play both
//! sides and gives [`TrainingGame`]s.
//!
//! ```
//! use tilewright::tetress::Position;
//! use tilewright_arena::{Duel, Entrant, Match, Run};
//!
//! let greedy = Entrant::built_in(&"greedy".parse()?, &mut drop)?;
//! let random = Entrant::built_in(&"random".parse()?, &mut drop)?;
//! let contest = Match::<Duel<Position>>::new([greedy, random], Run::games(10));
//! let standings = contest.play(|progress, _, _| eprintln!("{} games", progress.done))?;
//! assert_eq!(standings.games(), 10);
//! println!("{standings}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_contest;
mod balance;
mod build_files;
mod builds;
mod competitor;
mod entrant;
mod error;
mod folder;
mod history;
mod lines;
mod matches;
mod merge;
mod openings;
mod origin;
mod process;
mod record;
mod referee;
pub mod report;
mod run;
mod runner;
mod schedule;
mod seeds;
mod selfplay;
mod settings;
mod standings;
pub mod stats;
mod training;

pub use build_files::set_host;
pub use entrant::Entrant;
pub use error::Error;
pub use lines::{Lines, RawLine};
pub use matches::Match;
pub use merge::{merge, merge_same_builds};
pub use openings::Openings;
pub use record::{Effort, Forfeit, MatchRecord, MoveSearch, Offence};
pub use run::{Progress, Run, Shard};
pub use selfplay::SelfPlay;
pub use standings::{Standing, Standings};
pub use tilewright_engine::{Contest, Duel, MoveOf};
pub use training::{Step, TrainingGame};

/// The same for a game that is chosen at run time, as in the tool and in Python. It is for programs
/// that serve many games, and may change in any release.
pub mod any {
    pub use crate::any_contest::{
        AnyContest, AnyPlayer, GameInfo, InPlay, Listener, erase, erase_player, move_at,
    };
    pub use crate::entrant::{AnyEntrant, split_command};
    pub use crate::folder::lock;
    pub use crate::matches::AnyMatch;
    pub use crate::merge::{match_folders, merged_games};
    pub use crate::process::{End, Finished, run_once};
    pub use crate::runner::all_cores;
    pub use crate::selfplay::AnySelfPlay;
    pub use crate::training::{AnyTrainingGame, Ply};
}
