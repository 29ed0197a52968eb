//! Engine protocols for Tilewright's players.
//!
//! | Protocol | Feature | Engine's side | Referee's side |
//! |---|---|---|---|
//! | UGI | | [`UgiServer`] | [`client::UgiDriver`] |
//! | Pentobi's GTP | `blokus` | `GtpServer` | `client::GtpDriver` |
//! | `BlokusHacker`'s files | `blokus` | `BlokusHackerServer` | |
//! | Botzone | `tetris2` | `BotzoneServer` | `client::BotzoneDriver` |
//! | `CodinGame` | `samegame` | `CodinGameServer` | `client::CodinGameDriver` |

#[cfg(feature = "tetris2")]
mod botzone;
pub mod client;
mod server;

#[cfg(feature = "tetris2")]
pub use server::botzone::{BotzoneHistory, BotzoneServer};
#[cfg(feature = "samegame")]
pub use server::codingame::CodinGameServer;
pub use server::error::ServeError;
pub use server::ugi::UgiServer;
#[cfg(feature = "blokus")]
pub use server::{blokus_hacker::BlokusHackerServer, gtp::GtpServer};
