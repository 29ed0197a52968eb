//! The built-in games, each behind the cargo feature of its name. Add players to one as to any
//! [`Registration`](crate::Registration).

use std::sync::LazyLock;

#[cfg(feature = "blokus")]
pub use tilewright_blokus_players::registration::{blokus, blokus_duo, blokus_two};
#[cfg(feature = "samegame")]
pub use tilewright_samegame_players::registration::samegame;
#[cfg(feature = "tetress")]
pub use tilewright_tetress_players::registration::tetress;
#[cfg(feature = "tetris2")]
pub use tilewright_tetris2_players::registration::tetris2;

use tilewright_catalogue::any::AnyGame;
use tilewright_catalogue::arrays::Bindings;

/// Every built-in game that is on, with its type hidden.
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

/// Declares the same games to Python.
#[allow(unused_variables, reason = "every game may be off")]
pub fn bind_all(bindings: &mut impl Bindings) {
    #[cfg(feature = "blokus")]
    tilewright_blokus_players::registration::bind(bindings);
    #[cfg(feature = "samegame")]
    tilewright_samegame_players::registration::bind(bindings);
    #[cfg(feature = "tetress")]
    tilewright_tetress_players::registration::bind(bindings);
    #[cfg(feature = "tetris2")]
    tilewright_tetris2_players::registration::bind(bindings);
}
