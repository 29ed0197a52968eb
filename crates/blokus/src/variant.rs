//! The three games, and what sets them apart.

use std::fmt::Debug;
use std::hash::Hash;

use crate::grid::{Grid, Large, Small};
use crate::{Position, replies};

/// A game of the Blokus family. Only this crate implements it.
pub trait Variant: Storage + Copy + Debug + Default + Ord + Hash + Send + Sync + 'static {
    /// The game's name on the command line.
    const NAME: &'static str;

    /// Its name in a `.blksgf` file.
    const SGF_NAME: &'static str;

    /// The number of rows, and of columns.
    const SIZE: u8 = Self::Grid::SIZE;

    /// The colours' symbols, in the order of play.
    const COLOURS: &'static [char];

    /// The players' names, in the order of play.
    const SIDES: &'static [&'static str];

    /// The column and row of each colour's start square.
    const STARTS: &'static [(u8, u8)];
}

/// A game for two players, who take the colours alternately.
pub trait TwoSided: Variant {}

/// How a game's boards are held. It cannot be named outside the crate, which seals [`Variant`].
pub trait Storage {
    /// One set of cells.
    type Grid: Grid;

    /// A set of cells for each colour.
    type Grids: Copy + Default + Eq + Hash + Send + Sync + AsRef<[Self::Grid]> + AsMut<[Self::Grid]>;

    /// Perft 2. Not being generic, it is compiled once and not in every caller's crate.
    fn count_replies(position: &Position<Self>) -> u64
    where
        Self: Variant;
}

/// Blokus Duo: two colours on 14×14 cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duo;

/// Blokus for four players on 20×20 cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Classic;

/// Blokus for two players on 20×20 cells: colours 1 and 3 against 2 and 4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassicTwo;

impl Variant for Duo {
    const NAME: &'static str = "blokus-duo";
    const SGF_NAME: &'static str = "Blokus Duo";
    const COLOURS: &'static [char] = &['b', 'w'];
    const SIDES: &'static [&'static str] = &["black", "white"];
    const STARTS: &'static [(u8, u8)] = &[(4, 9), (9, 4)];
}

impl Variant for Classic {
    const NAME: &'static str = "blokus";
    const SGF_NAME: &'static str = "Blokus";
    const COLOURS: &'static [char] = &['1', '2', '3', '4'];
    const SIDES: &'static [&'static str] = &["blue", "yellow", "red", "green"];
    const STARTS: &'static [(u8, u8)] = &[(0, 19), (19, 19), (19, 0), (0, 0)];
}

impl Variant for ClassicTwo {
    const NAME: &'static str = "blokus-two";
    const SGF_NAME: &'static str = "Blokus Two-Player";
    const COLOURS: &'static [char] = Classic::COLOURS;
    const SIDES: &'static [&'static str] = &["blue-red", "yellow-green"];
    const STARTS: &'static [(u8, u8)] = Classic::STARTS;
}

impl TwoSided for Duo {}

impl TwoSided for ClassicTwo {}

impl Storage for Duo {
    type Grid = Small;
    type Grids = [Small; 2];

    fn count_replies(position: &Position<Self>) -> u64 {
        replies::count(position)
    }
}

impl Storage for Classic {
    type Grid = Large;
    type Grids = [Large; 4];

    fn count_replies(position: &Position<Self>) -> u64 {
        replies::count(position)
    }
}

impl Storage for ClassicTwo {
    type Grid = Large;
    type Grids = [Large; 4];

    fn count_replies(position: &Position<Self>) -> u64 {
        replies::count(position)
    }
}

/// Where a colour's first piece may go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StartRule {
    /// On the colour's own start square, as in Pentobi.
    #[default]
    Fixed,
    /// On any start square that is free: a corner of the large board, or e10 or j5 in Duo.
    AnyCorner,
}

impl StartRule {
    /// What positions and records call [`AnyCorner`](Self::AnyCorner).
    pub(crate) const ANY_CORNER: &'static str = "any-corner";
}
