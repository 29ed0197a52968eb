//! Game records in Pentobi's `.blksgf` format, with setup and variations.
//!
//! ```
//! use tilewright_blokus::sgf::{self, Record};
//! use tilewright_blokus::{Duo, Variant};
//!
//! let text = "(;GM[Blokus Duo];B[e10,f10](;W[j5])(;W[j4,j5]C[wider]))";
//! assert_eq!(sgf::game_name(text)?, Duo::NAME);
//!
//! let (start, moves) = text.parse::<Record<Duo>>()?.game()?;
//! let mut copy = Record::new(&start, moves)?;
//! copy.set_info("PB", "Ada")?;
//! assert_eq!(copy.to_string(), "(\n;GM[Blokus Duo]CA[UTF-8]PB[Ada]\n;B[e10,f10]\n;W[j5]\n)\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod record;
mod semantics;
mod syntax;

pub use error::{MAX_BYTES, MAX_DEPTH, MAX_NODES, ReadError, ReservedName};
pub use record::{Node, Record};

use std::cmp::Ordering;

use crate::notation::excerpt;
use crate::{Classic, ClassicTwo, Duo, Position, Variant};

/// The [`Variant::NAME`] of the game that a file's first record is of, to choose a [`Record`]'s type by.
///
/// # Errors
///
/// The text is not SGF, or is of a game that this crate lacks.
pub fn game_name(text: &str) -> Result<&'static str, ReadError> {
    let trees = syntax::parse_all(text)?;
    let game = semantics::game(&trees[0][0])?;
    let known = [
        (Duo::SGF_NAME, Duo::NAME),
        (Classic::SGF_NAME, Classic::NAME),
        (ClassicTwo::SGF_NAME, ClassicTwo::NAME),
    ];
    let found = known.into_iter().find_map(|(sgf_name, name)| game.is(sgf_name).then_some(name));
    found.ok_or_else(|| game.place.error(error::Fault::UnknownGame(excerpt(&game.text))))
}

/// The scores as Pentobi writes them: `B+4`, `W+7` or `0` for two players, and else each one's.
pub fn result<V: Variant>(position: &Position<V>) -> String {
    let points: Vec<u32> = (0..V::SIDES.len()).map(|seat| position.seat_score(seat)).collect();
    let [first, second] = points[..] else {
        return points.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    };
    match first.cmp(&second) {
        Ordering::Greater => format!("B+{}", first - second),
        Ordering::Less => format!("W+{}", second - first),
        Ordering::Equal => "0".to_owned(),
    }
}
