//! What there is to see of a position, in terms that fit every game.

/// One or more boards, side by side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The boards, all of one size.
    pub grids: Vec<Grid>,
    /// How the tiles of each colour look. With `n` seats, colour `c` belongs to seat `c % n`.
    pub paints: &'static [Paint],
    /// Whether opposite edges meet.
    pub wraps: bool,
    /// Whether a piece in hand is dropped, and so lands below where it is held. It cannot be flipped.
    pub drops: bool,
}

impl Scene {
    /// These boards, whose edges don't meet.
    pub fn new(grids: impl Into<Vec<Grid>>, paints: &'static [Paint]) -> Self {
        Self { grids: grids.into(), paints, wraps: false, drops: false }
    }

    /// The cells that are filled anew in `next`, and those that are emptied.
    pub(crate) fn changes(&self, next: &Self) -> Marks {
        let mut marks = Marks::default();
        for (board, (old, new)) in (0..).zip(self.grids.iter().zip(&next.grids)) {
            for (index, (before, now)) in old.tiles.iter().zip(&new.tiles).enumerate() {
                let changed = if *now == 0 { &mut marks.cleared } else { &mut marks.placed };
                changed.extend((before != now).then(|| Spot { board, ..new.spot(index) }));
            }
        }
        marks
    }
}

/// One board.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Grid {
    /// A line to go above it.
    pub title: String,
    /// What each column is called, from the left.
    pub columns: Vec<String>,
    /// What each row is called, from the top.
    pub rows: Vec<String>,
    /// Row by row: 0 for an empty cell, and otherwise one more than the tile's colour.
    pub tiles: Vec<u8>,
    /// The cells where first pieces go.
    pub starts: Vec<Spot>,
}

impl Grid {
    /// A board with these labels, and the colours that `colour_at` gives for a row and a column.
    /// Both count from 0, from the top left. A colour is an index into the scene's paints.
    pub fn new(
        rows: impl IntoIterator<Item: ToString>,
        columns: impl IntoIterator<Item: ToString>,
        colour_at: impl Fn(u8, u8) -> Option<u8>,
    ) -> Self {
        let rows: Vec<_> = rows.into_iter().map(|label| label.to_string()).collect();
        let columns: Vec<_> = columns.into_iter().map(|label| label.to_string()).collect();
        let (height, width) = (rows.len() as u8, columns.len() as u8);
        let cells = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        let tiles =
            cells.map(|(row, column)| colour_at(row, column).map_or(0, |colour| colour + 1));
        Self { columns, rows, tiles: tiles.collect(), ..Self::default() }
    }

    /// The cell with this index in the tiles.
    pub(crate) fn spot(&self, index: usize) -> Spot {
        let width = self.columns.len().max(1);
        Spot::at((index / width) as u8, (index % width) as u8)
    }
}

/// A cell of a scene, counted from the top left of its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Spot {
    pub board: u8,
    pub row: u8,
    pub column: u8,
}

impl Spot {
    /// A cell of the first board.
    pub fn at(row: u8, column: u8) -> Self {
        Self { board: 0, row, column }
    }
}

/// What the last turn did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Marks {
    /// Where its pieces went.
    pub placed: Vec<Spot>,
    /// The cells that it emptied.
    pub cleared: Vec<Spot>,
}

impl Marks {
    /// A turn that filled and emptied these cells.
    pub fn new(placed: Vec<Spot>, cleared: Vec<Spot>) -> Self {
        Self { placed, cleared }
    }
}

/// A piece in hand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HandPiece {
    /// What it is called.
    pub name: String,
    /// Its cells in one of its orientations, anywhere.
    pub cells: Vec<Spot>,
    /// Its colour's index in the scene's paints.
    pub colour: usize,
}

impl HandPiece {
    /// A piece with this name, these cells and this colour.
    pub fn new(name: impl Into<String>, cells: Vec<Spot>, colour: usize) -> Self {
        Self { name: name.into(), cells, colour }
    }
}

/// A choice among pieces that is part of every move, such as the opponent's next piece.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Menu {
    /// What choosing does, as it would come before an entry's name: `give blue`.
    pub action: String,
    /// All the entries, whether they are allowed now or not. The keys 1 to 9 choose the first nine.
    pub entries: Vec<HandPiece>,
    /// The rule that can forbid an entry, as a clause.
    pub rule: Option<String>,
}

impl Menu {
    /// A menu with this action and these entries.
    pub fn new(action: impl Into<String>, entries: Vec<HandPiece>) -> Self {
        Self { action: action.into(), entries, rule: None }
    }
}

/// How one colour's tiles look. Each has an emblem too, for those who can't tell colours apart.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    /// The tile's colour, as in CSS.
    pub fill: &'static str,
    pub(crate) ink: &'static str,
    /// An SVG path, relative to the middle of a cell of ten units.
    pub(crate) emblem: &'static str,
}

const DISC: &str = "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0";
const DIAMOND: &str = "m0-2.6l2.6 2.6-2.6 2.6-2.6-2.6z";
const TRIANGLE: &str = "m0-2.4l2.5 4.4h-5z";
const CROSS: &str = "m-.8-2.6h1.6v1.8h1.8v1.6h-1.8v1.8h-1.6v-1.8h-1.8v-1.6h1.8z";
const BAR: &str = "m-2.6-.9h5.2v1.8h-5.2z";
const POST: &str = "m-.9-2.6h1.8v5.2h-1.8z";
const SQUARE: &str = "m-1.8-1.8h3.6v3.6h-3.6z";
const BOW: &str = "m-2.2-2.2h4.4l-4.4 4.4h4.4z";

#[expect(missing_docs, reason = "the names say it")]
impl Paint {
    pub const RED: Self = Self { fill: "#d1403a", ink: "#fff", emblem: DISC };
    pub const BLUE: Self = Self { fill: "#2a68c0", ink: "#fff", emblem: DIAMOND };
    pub const YELLOW: Self = Self { fill: "#efbd2c", ink: "#4a3800", emblem: TRIANGLE };
    pub const GREEN: Self = Self { fill: "#2b9160", ink: "#fff", emblem: CROSS };
    pub const PURPLE: Self = Self { fill: "#8556b8", ink: "#fff", emblem: BAR };
    pub const ORANGE: Self = Self { fill: "#f08a33", ink: "#4a2300", emblem: POST };
    pub const BLACK: Self = Self { fill: "#30323a", ink: "#fff", emblem: SQUARE };
    pub const WHITE: Self = Self { fill: "#ffffff", ink: "#555", emblem: BOW };
}
