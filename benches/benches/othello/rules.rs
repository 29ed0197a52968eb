//! Othello, as a user would write it: the rules on bitboards, and two evaluations.
//!
//! A set of cells is a `u64`, in which bit `8 * row + column` is a cell and bit 0 is a1.

use std::fmt;
use std::str::FromStr;

use tilewright::{
    Game, Notation, Outcome, Side, SplitMix, TwoPlayer, square_cell_image, square_set_image,
};

const CORNERS: u64 = 0x8100_0000_0000_0081;

/// The cells that are diagonally next to a corner.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;

const INNER_COLUMNS: u64 = 0x7E7E_7E7E_7E7E_7E7E;
const QUARTERS: [u64; 4] = [0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, 0xF0F0_F0F0 << 32];

/// The shift along each line, and the cells in which a disc can be flipped along it.
const LINES: [(u32, u64); 4] =
    [(1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, u64::MAX), (9, INNER_COLUMNS)];

/// A cell, such as `d3`, or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u8);

impl Move {
    /// The only move of a side that can flip nothing.
    pub const PASS: Self = Self(64);

    #[inline]
    fn cell(self) -> u64 {
        1_u64.unbounded_shl(self.0.into())
    }
}

/// A board. Its text is 64 cells from a1 to h8, each `X`, `O` or `-`, and then the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The discs of the side to move.
    own: u64,
    other: u64,
    side: Side,
}

/// The unbroken runs of `discs` that begin next to `from`, in the direction of `shift`.
#[inline]
fn runs(from: u64, discs: u64, step: u32, shift: impl Fn(u64, u32) -> u64) -> u64 {
    let pairs = discs & shift(discs, step);
    let mut run = discs & shift(from, step);
    run |= discs & shift(run, step);
    run |= pairs & shift(run, 2 * step);
    run | pairs & shift(run, 2 * step)
}

/// The cells in which `own` can play.
#[inline]
fn playable(own: u64, other: u64) -> u64 {
    let mut cells = 0;
    for (step, inner) in LINES {
        cells |= runs(own, other & inner, step, |set, by| set << by) << step;
        cells |= runs(own, other & inner, step, |set, by| set >> by) >> step;
    }
    cells & !(own | other)
}

/// The discs that `own` flips by playing in `cell`.
#[inline]
fn flips(own: u64, other: u64, cell: u64) -> u64 {
    let mut flipped = 0;
    for (step, inner) in LINES {
        let up = runs(cell, other & inner, step, |set, by| set << by);
        let down = runs(cell, other & inner, step, |set, by| set >> by);
        flipped |= if up << step & own == 0 { 0 } else { up };
        flipped |= if down >> step & own == 0 { 0 } else { down };
    }
    flipped
}

#[inline]
fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

/// The mover's discs less the other side's.
#[inline]
pub fn disc_count(position: &Position) -> i32 {
    count(position.own) - count(position.other)
}

/// The mover's lead in moves and in corners, less its discs that open a corner.
#[inline]
pub fn mobility_and_corners(position: &Position) -> i32 {
    let open = CORNERS & position.empty();
    let risky = X_SQUARES & (open << 9 | open << 7 | open >> 7 | open >> 9);
    let worth = |own, other| {
        20 * count(playable(own, other)) + 200 * count(own & CORNERS) - 80 * count(own & risky)
    };
    worth(position.own, position.other) - worth(position.other, position.own)
}

impl Position {
    /// The cells with no disc.
    #[inline]
    pub fn empty(&self) -> u64 {
        !(self.own | self.other)
    }

    fn letter_at(&self, cell: usize) -> char {
        let holds = |discs: u64| discs >> cell & 1 == 1;
        let side = if holds(self.own) { self.side } else { !self.side };
        if holds(self.empty()) { '-' } else { ['X', 'O'][side.index()] }
    }
}

/// What a finished game is worth to `own`. The empty cells go to the winner.
#[inline]
fn final_margin(own: u64, other: u64) -> i32 {
    let lead = count(own) - count(other);
    lead + lead.signum() * count(!(own | other))
}

/// Whether `own` ends at least `target` ahead, as a bound. It tries the empty cells without listing
/// the moves, first those of quarters with an odd number, where it may get the last move.
fn play_out(own: u64, other: u64, target: i32, has_passed: bool) -> i32 {
    let empty = !(own | other);
    let odd: u64 = QUARTERS.iter().filter(|&quarter| count(empty & quarter) % 2 == 1).sum();
    let mut best = None;
    for mut cells in [empty & odd, empty & !odd] {
        while cells != 0 {
            let cell = cells & cells.wrapping_neg();
            cells ^= cell;
            let flipped = flips(own, other, cell);
            if flipped != 0 {
                let (own, other, rest) = (other ^ flipped, own | flipped | cell, empty ^ cell);
                let margin = if rest & rest.wrapping_sub(1) == 0 {
                    -last_move(own, other, rest)
                } else {
                    -play_out(own, other, 1 - target, false)
                };
                if margin >= target {
                    return margin;
                }
                best = best.max(Some(margin));
            }
        }
    }
    match best {
        Some(margin) => margin,
        None if has_passed => final_margin(own, other),
        None => -play_out(other, own, 1 - target, true),
    }
}

/// The margin for `own` when at most one cell is empty.
#[inline]
fn last_move(own: u64, other: u64, cell: u64) -> i32 {
    match flips(own, other, cell) {
        0 => match flips(other, own, cell) {
            0 => final_margin(own, other),
            lost => 2 * count(own ^ lost) - 64,
        },
        won => 2 * count(own | won | cell) - 64,
    }
}

impl Default for Position {
    fn default() -> Self {
        Self { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36, side: Side::First }
    }
}

impl Game for Position {
    type Move = Move;

    const MOVE_INDICES: usize = 65;
    const SYMMETRIES: usize = 8;

    fn move_index(mv: Move) -> u16 {
        mv.0.into()
    }

    fn move_at(index: u16) -> Option<Move> {
        (usize::from(index) < Self::MOVE_INDICES).then_some(Move(index as u8))
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let mut cells = playable(self.own, self.other);
        if cells == 0 && playable(self.other, self.own) != 0 {
            visit(Move::PASS);
        }
        while cells != 0 {
            visit(Move(cells.trailing_zeros() as u8));
            cells &= cells - 1;
        }
    }

    #[inline]
    fn after(&self, mv: Move) -> Self {
        let flipped = flips(self.own, self.other, mv.cell());
        Self { own: self.other ^ flipped, other: self.own | flipped | mv.cell(), side: !self.side }
    }

    #[inline]
    fn key(&self) -> u64 {
        let own = SplitMix::new(self.own).next_u64().wrapping_add(self.side.index() as u64);
        SplitMix::new(own ^ self.other).next_u64()
    }

    fn image(&self, symmetry: usize) -> Self {
        let [own, other] = [self.own, self.other].map(|set| square_set_image(set, 8, symmetry));
        Self { own, other, ..*self }
    }

    fn move_image(mv: Move, symmetry: usize) -> Move {
        if mv == Move::PASS { mv } else { Move(square_cell_image(mv.0, 8, symmetry)) }
    }
}

impl TwoPlayer for Position {
    #[inline]
    fn side_to_move(&self) -> Side {
        self.side
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if playable(self.own, self.other) != 0 || playable(self.other, self.own) != 0 {
            return None;
        }
        Some(match disc_count(self) {
            0 => Outcome::Draw,
            1.. => Outcome::Win(self.side),
            _ => Outcome::Win(!self.side),
        })
    }

    #[inline]
    fn margin(&self) -> Option<i32> {
        Some(final_margin(self.own, self.other))
    }

    #[inline]
    fn margin_bound(&self, target: i32) -> Option<i32> {
        (count(self.empty()) <= 4).then(|| play_out(self.own, self.other, target, false))
    }

    /// The fewer replies a move leaves, above all in corners, the sooner it is tried.
    #[inline]
    fn move_priority(&self, mv: Move) -> Option<i16> {
        let child = self.after(mv);
        let replies = playable(child.own, child.other);
        let place = count(mv.cell() & CORNERS) - count(mv.cell() & X_SQUARES);
        Some((place - 2 * (count(replies) + count(replies & CORNERS))) as i16)
    }
}

/// Why a move or a position cannot be read or played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names no move.
    #[error("{0:?} is neither a cell from a1 to h8 nor \"pass\"")]
    NoMove(String),
    /// The text is no board.
    #[error("{0:?} is not 64 of X, O and -, a space, and X or O")]
    NoPosition(String),
    /// The move breaks the rule.
    #[error("a move must flip a disc from an empty cell, and a side passes only if it has none")]
    Illegal,
}

impl Notation for Position {
    type IllegalMove = Error;

    const NAME: &'static str = "othello";
    const SIDES: &'static [&'static str] = &["black", "white"];

    fn try_after(&self, mv: Move) -> Result<Self, Error> {
        self.is_legal(mv).then(|| self.after(mv)).ok_or(Error::Illegal)
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| "no moves")
    }

    fn diagram(&self) -> String {
        let row = |row: usize| (0..8).map(|column| self.letter_at(8 * row + column)).collect();
        (0..8).map(row).collect::<Vec<String>>().join("\n")
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PASS => f.write_str("pass"),
            Self(cell) => write!(f, "{}{}", char::from(b'a' + cell % 8), cell / 8 + 1),
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_bytes() {
            b"pass" => Ok(Self::PASS),
            [column @ b'a'..=b'h', row @ b'1'..=b'8'] => Ok(Self(8 * (row - b'1') + column - b'a')),
            _ => Err(Error::NoMove(text.to_owned())),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells: String = (0..64).map(|cell| self.letter_at(cell)).collect();
        write!(f, "{cells} {}", ['X', 'O'][self.side.index()])
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (cells, letter) = text.trim().split_once(' ').unwrap_or_default();
        let is_board = cells.len() == 64 && cells.chars().all(|cell| "XO-".contains(cell));
        let discs = |letter| cells.match_indices(letter).map(|(cell, _)| 1 << cell).sum();
        match letter {
            "X" if is_board => Ok(Self { own: discs('X'), other: discs('O'), side: Side::First }),
            "O" if is_board => Ok(Self { own: discs('O'), other: discs('X'), side: Side::Second }),
            _ => Err(Error::NoPosition(text.to_owned())),
        }
    }
}
