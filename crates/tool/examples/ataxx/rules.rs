//! The rules of Ataxx, with positions and moves written as in the Universal Ataxx Interface.
//!
//! A set of cells is a `u64` in which bit `7 * rank + file` is a cell, from a1 at 0 to g7 at 48.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use tilewright::{
    Game, Notation, Outcome, Side, SplitMix, TwoPlayer, square_cell_image, square_set_image,
};

/// The number of files, and of ranks.
pub const SIZE: usize = 7;

const CELLS: usize = SIZE * SIZE;

/// Every cell.
pub const BOARD: u64 = (1 << CELLS) - 1;
/// The cells on the left edge.
pub const FILE_A: u64 = 0x0408_1020_4081;
/// The cells on the right edge.
pub const FILE_G: u64 = FILE_A << 6;

/// This many plies without a new stone draw the game.
const DRAWING_PLIES: u8 = 100;

/// For each cell, those that are two steps away.
const JUMPS: [u64; CELLS] = {
    let (mut jumps, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        let near = grown(1 << cell);
        jumps[cell] = grown(near) & !near;
        cell += 1;
    }
    jumps
};

/// These cells and their neighbours.
#[inline]
pub const fn grown(cells: u64) -> u64 {
    let row = cells | (cells & !FILE_G) << 1 | (cells & !FILE_A) >> 1;
    (row | row << SIZE | row >> SIZE) & BOARD
}

/// The numbers of a set's cells.
#[inline]
pub fn cells_of(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then_some(set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// A new stone beside one's own (`b2`), a jump of two steps (`a1c3`), or a pass (`0000`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The same as `to`, unless it is a jump.
    from: u8,
    to: u8,
}

impl Move {
    /// The only move of a side that can reach no empty cell.
    pub const PASS: Self = Self { from: CELLS as u8, to: 0 };

    /// The cell that it fills, unless it is the pass.
    #[inline]
    pub fn target(self) -> Option<u8> {
        (self != Self::PASS).then_some(self.to)
    }

    /// The cell that it leaves, if it is a jump.
    #[inline]
    pub fn origin(self) -> Option<u8> {
        (self != Self::PASS && self.from != self.to).then_some(self.from)
    }
}

/// A board, whose turn it is, and the two counters of a FEN.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    /// The stones of the side to move.
    own: u64,
    other: u64,
    /// The cells that no stone may enter.
    gaps: u64,
    to_move: Side,
    /// The plies since the last new stone.
    halfmoves: u8,
    fullmoves: u16,
}

impl Position {
    /// The cells that hold this side's stones.
    #[inline]
    pub fn stones(&self, side: Side) -> u64 {
        if side == self.to_move { self.own } else { self.other }
    }

    /// The cells that a stone can enter.
    #[inline]
    pub fn empty(&self) -> u64 {
        BOARD & !(self.own | self.other | self.gaps)
    }

    /// How many more stones the side to move has.
    #[inline]
    pub fn lead(&self) -> i32 {
        self.own.count_ones() as i32 - self.other.count_ones() as i32
    }

    /// A cell's sign in a FEN: `x`, `o`, `-` for a gap, or `None` if it is empty.
    pub fn sign_at(&self, file: usize, rank: usize) -> Option<char> {
        let sets =
            [(self.stones(Side::First), 'x'), (self.stones(Side::Second), 'o'), (self.gaps, '-')];
        sets.into_iter().find(|(set, _)| set >> (SIZE * rank + file) & 1 == 1).map(|(_, sign)| sign)
    }

    #[inline]
    fn can_move(&self, stones: u64) -> bool {
        grown(grown(stones)) & self.empty() != 0
    }

    /// Whether the stones are to be counted.
    #[inline]
    fn is_played_out(&self) -> bool {
        self.own == 0 || self.other == 0 || !self.can_move(self.own | self.other)
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.is_played_out() || self.halfmoves >= DRAWING_PLIES
    }
}

impl Game for Position {
    type Move = Move;

    const MOVE_INDICES: usize = CELLS * CELLS + 1;
    const SYMMETRIES: usize = 8;

    #[inline]
    fn move_index(mv: Move) -> u16 {
        CELLS as u16 * u16::from(mv.from) + u16::from(mv.to)
    }

    #[inline]
    fn move_at(index: u16) -> Option<Move> {
        let (from, to) = (usize::from(index) / CELLS, usize::from(index) % CELLS);
        let exists = JUMPS.get(from).map_or(usize::from(index) == CELLS * CELLS, |jumps| {
            from == to || jumps >> to & 1 == 1
        });
        exists.then_some(Move { from: from as u8, to: to as u8 })
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        if self.is_over() {
            return;
        }
        if !self.can_move(self.own) {
            return visit(Move::PASS);
        }
        let (near, empty) = (grown(self.own), self.empty());
        cells_of(near & empty).for_each(|to| visit(Move { from: to, to }));
        for to in cells_of(grown(near) & empty) {
            cells_of(JUMPS[usize::from(to)] & self.own).for_each(|from| visit(Move { from, to }));
        }
    }

    #[inline]
    fn count_moves(&self) -> usize {
        if self.is_over() {
            return 0;
        }
        let empty = self.empty();
        // A jump joins a stone and an empty cell, so it can be counted from the fewer.
        let (few, many) = if self.own.count_ones() < empty.count_ones() {
            (self.own, empty)
        } else {
            (empty, self.own)
        };
        let jumps = cells_of(few).map(|cell| (JUMPS[usize::from(cell)] & many).count_ones());
        (jumps.sum::<u32>() + (grown(self.own) & empty).count_ones()).max(1) as usize
    }

    #[inline]
    fn after(&self, mv: Move) -> Self {
        let moved = if mv == Move::PASS { 0 } else { 1 << mv.from | 1 << mv.to };
        let captured = grown(moved & 1 << mv.to) & self.other;
        Self {
            own: self.other ^ captured,
            other: self.own ^ moved ^ captured,
            gaps: self.gaps,
            to_move: !self.to_move,
            halfmoves: if mv.from == mv.to { 0 } else { self.halfmoves + 1 },
            fullmoves: self.fullmoves.saturating_add(self.to_move.index() as u16),
        }
    }

    /// The counters are left out, so that the search knows a board however it came about.
    #[inline]
    fn key(&self) -> u64 {
        let mix = |bits| SplitMix::new(bits).next_u64();
        mix(mix(self.own | (self.to_move.index() as u64) << CELLS) ^ self.other)
            ^ mix(self.gaps | 1 << 63)
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        let is_possible = match (mv.origin(), mv.target()) {
            (Some(from), Some(to)) => self.own >> from & self.empty() >> to & 1 == 1,
            (None, Some(to)) => (grown(self.own) & self.empty()) >> to & 1 == 1,
            (_, None) => !self.can_move(self.own),
        };
        is_possible && !self.is_over()
    }

    fn image(&self, symmetry: usize) -> Self {
        let [own, other, gaps] =
            [self.own, self.other, self.gaps].map(|set| square_set_image(set, 7, symmetry));
        Self { own, other, gaps, ..*self }
    }

    fn move_image(mv: Move, symmetry: usize) -> Move {
        let image = |cell| square_cell_image(cell, 7, symmetry);
        if mv == Move::PASS { mv } else { Move { from: image(mv.from), to: image(mv.to) } }
    }

    #[inline]
    fn plies_to_draw(&self) -> Option<u32> {
        Some(DRAWING_PLIES.saturating_sub(self.halfmoves).into())
    }
}

impl TwoPlayer for Position {
    #[inline]
    fn side_to_move(&self) -> Side {
        self.to_move
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if !self.is_played_out() {
            return (self.halfmoves >= DRAWING_PLIES).then_some(Outcome::Draw);
        }
        Some(match self.lead().cmp(&0) {
            Ordering::Greater => Outcome::Win(self.to_move),
            Ordering::Less => Outcome::Win(!self.to_move),
            Ordering::Equal => Outcome::Draw,
        })
    }
}

/// Why a move or a position cannot be read or played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names no move.
    #[error("{0:?} is not a cell such as b2, a jump of two steps such as a1c3, or the pass 0000")]
    NoMove(String),
    /// The move breaks this rule.
    #[error("{0}")]
    Illegal(&'static str),
    /// This part of a FEN is not what it should be.
    #[error("{0:?} is not {1}")]
    Fen(String, &'static str),
}

impl Notation for Position {
    type IllegalMove = Error;

    const NAME: &'static str = "ataxx";
    const SIDES: &'static [&'static str] = &["black", "white"];

    fn try_after(&self, mv: Move) -> Result<Self, Error> {
        Err(Error::Illegal(match (mv.origin(), mv.target()) {
            _ if self.is_legal(mv) => return Ok(self.after(mv)),
            _ if self.is_over() => "the game is over",
            (_, None) => "only a side that cannot move may pass",
            (_, Some(to)) if self.empty() >> to & 1 == 0 => "the cell is not empty",
            (None, _) => "a new stone must touch one of the mover's",
            (Some(_), _) => "the mover has no stone there to jump with",
        }))
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.is_over().then(|| match (self.own.min(self.other), self.is_played_out()) {
            (0, _) => "no stones left",
            (_, true) => "no moves left",
            (_, false) => "fifty moves",
        })
    }

    fn diagram(&self) -> String {
        let mut text = String::new();
        for rank in (0..SIZE).rev() {
            text.push(char::from(b'1' + rank as u8));
            text.extend((0..SIZE).flat_map(|file| [' ', self.sign_at(file, rank).unwrap_or('.')]));
            text.push('\n');
        }
        text + "  a b c d e f g"
    }
}

impl Default for Position {
    fn default() -> Self {
        let (own, other) = (1 << 42 | 1 << 6, 1 << 48 | 1);
        Self { own, other, gaps: 0, to_move: Side::First, halfmoves: 0, fullmoves: 1 }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |cell: u8| [b'a' + cell % 7, b'1' + cell / 7].map(char::from);
        let word: String = self.origin().into_iter().chain(self.target()).flat_map(name).collect();
        f.pad(if *self == Self::PASS { "0000" } else { &word })
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let cell = |name: &[u8]| match *name {
            [file @ b'a'..=b'g', rank @ b'1'..=b'7'] => Some(7 * (rank - b'1') + file - b'a'),
            _ => None,
        };
        let read = |word: &[u8]| match word.split_at_checked(2)? {
            (b"00", b"00") => Some(Self::PASS),
            (to, []) => cell(to).map(|to| Self { from: to, to }),
            (from, to) => {
                let (from, to) = (cell(from)?, cell(to)?);
                // Some programs also name the stone that a new one grows from.
                let is_step = from != to && grown(1 << from) >> to & 1 == 1;
                let is_jump = JUMPS[usize::from(from)] >> to & 1 == 1;
                (is_step || is_jump).then_some(Self { from: if is_step { to } else { from }, to })
            }
        };
        read(text.to_ascii_lowercase().as_bytes()).ok_or_else(|| Error::NoMove(text.to_owned()))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |rank| (0..SIZE).map(|file| self.sign_at(file, rank).unwrap_or('1')).collect();
        let mut board = (0..SIZE).rev().map(row).collect::<Vec<String>>().join("/");
        for run in (2..=SIZE).rev() {
            board = board.replace(&"1".repeat(run), &run.to_string());
        }
        let side = ["x", "o"][self.to_move.index()];
        write!(f, "{board} {side} {} {}", self.halfmoves, self.fullmoves)
    }
}

/// The cells of `x`, of `o` and of the gaps.
fn read_board(board: &str) -> Result<[u64; 3], Error> {
    if board.split('/').count() != SIZE {
        return Err(Error::Fen(board.to_owned(), "seven ranks with / between them"));
    }
    let mut sets = [0; 3];
    for (rank, row) in board.rsplit('/').enumerate() {
        let bad_rank = || Error::Fen(row.to_owned(), "a rank of seven cells: x, o, - or a number");
        let mut file = 0;
        for sign in row.chars() {
            match ("xo-".find(sign.to_ascii_lowercase()), sign.to_digit(8)) {
                (Some(set), _) if file < SIZE => {
                    sets[set] |= 1 << (SIZE * rank + file);
                    file += 1;
                }
                (_, Some(run @ 1..)) => file += run as usize,
                _ => return Err(bad_rank()),
            }
        }
        if file != SIZE {
            return Err(bad_rank());
        }
    }
    Ok(sets)
}

/// A FEN, such as `x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1`. The two counters may be left out.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bad = |part: &str, expected| Error::Fen(part.to_owned(), expected);
        let mut fields = text.split_whitespace();
        let mut next = |default| fields.next().unwrap_or(default);
        let (board, side, halfmoves, fullmoves) = (next(""), next(""), next("0"), next("1"));
        if let Some(extra) = fields.next() {
            return Err(bad(extra, "part of a FEN, which has four fields"));
        }
        let [black, white, gaps] = read_board(board)?;
        let (own, other, to_move) = match side {
            "x" | "X" => (black, white, Side::First),
            "o" | "O" => (white, black, Side::Second),
            _ => return Err(bad(side, "the side to move, x or o")),
        };
        let halfmoves = halfmoves.parse().map_err(|_| bad(halfmoves, "a count of half-moves"))?;
        let fullmoves = fullmoves.parse().map_err(|_| bad(fullmoves, "a move's number"))?;
        Ok(Self { own, other, gaps, to_move, halfmoves, fullmoves })
    }
}
