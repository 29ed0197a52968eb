//! The built-in games, each behind the cargo feature of its name. Add players to one as to any
//! [`Registration`](crate::Registration).

#[cfg(feature = "blokus")]
mod blokus;
#[cfg(feature = "samegame")]
mod samegame;
#[cfg(feature = "tetress")]
mod tetress;
#[cfg(feature = "tetris2")]
mod tetris2;

use std::sync::LazyLock;

#[cfg(feature = "blokus")]
pub use blokus::{blokus, blokus_duo, blokus_two};
#[cfg(feature = "samegame")]
pub use samegame::samegame;
#[cfg(feature = "tetress")]
pub use tetress::tetress;
#[cfg(feature = "tetris2")]
pub use tetris2::tetris2;

use crate::any::AnyGame;

/// Every built-in game that is on.
#[doc(hidden)]
pub fn all() -> &'static [&'static dyn AnyGame] {
    static ALL: LazyLock<Vec<&dyn AnyGame>> = LazyLock::new(|| {
        vec![
            #[cfg(feature = "tetress")]
            tetress().erase(),
            #[cfg(feature = "blokus")]
            blokus_duo().erase(),
            #[cfg(feature = "blokus")]
            blokus().erase(),
            #[cfg(feature = "blokus")]
            blokus_two().erase(),
            #[cfg(feature = "tetris2")]
            tetris2().erase(),
            #[cfg(feature = "samegame")]
            samegame().erase(),
        ]
    });
    &ALL
}
