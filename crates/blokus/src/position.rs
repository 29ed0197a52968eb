//! A position, and the rules that lead on from it.

use tilewright_core::Side;

use crate::{
    Bitboard, BrokenRule, Cell, Colour, Frontier, IllegalMove, Move, Piece, Pieces, StartRule,
    TwoSided, Variant, zobrist,
};

/// The pieces on the board, and whose turn it is.
///
/// Its legal moves come from [`Game`](tilewright_core::Game), and any colour's placements from
/// [`frontier`](Self::frontier).
///
/// ```
/// use tilewright_blokus::{Classic, Colour, Position, StartRule};
///
/// let mut position = Position::<Classic>::new(StartRule::AnyCorner);
/// position.play("s1,t1,t2".parse()?);
/// assert_eq!(position.score(Colour::FIRST), 3);
/// assert_eq!(position.frontier(position.to_move()).corners.count(), 3);
/// # Ok::<(), tilewright_blokus::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<V: Variant> {
    cells: V::Grids,
    pieces: [Pieces; 4],
    monomino_last: [bool; 4],
    mover: Colour<V>,
    start_rule: StartRule,
    /// The key of everything but the mover.
    board_key: u64,
}

impl<V: Variant> Default for Position<V> {
    fn default() -> Self {
        Self::new(StartRule::default())
    }
}

/// Looking at a position.
impl<V: Variant> Position<V> {
    /// The empty board.
    pub fn new(start_rule: StartRule) -> Self {
        Self {
            cells: V::Grids::default(),
            pieces: [Pieces::ALL; 4],
            monomino_last: [false; 4],
            mover: Colour::FIRST,
            start_rule,
            board_key: zobrist::start_rule(start_rule),
        }
    }

    /// Whose turn it is, even if that colour must pass or the game is over.
    #[inline]
    pub fn to_move(&self) -> Colour<V> {
        self.mover
    }

    /// Where first pieces may go.
    #[inline]
    pub fn start_rule(&self) -> StartRule {
        self.start_rule
    }

    /// The cells that a colour covers.
    #[inline(always)]
    pub fn cells(&self, colour: Colour<V>) -> Bitboard<V> {
        Bitboard(self.cells.as_ref()[colour.index()])
    }

    /// The cells that any colour covers.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard<V> {
        self.cells.as_ref().iter().fold(Bitboard::EMPTY, |all, &cells| all | Bitboard(cells))
    }

    /// The colour that covers a cell.
    pub fn colour_at(&self, cell: Cell<V>) -> Option<Colour<V>> {
        Colour::all().find(|&colour| self.cells(colour).contains(cell))
    }

    /// The pieces that a colour has not placed.
    #[inline(always)]
    pub fn pieces_left(&self, colour: Colour<V>) -> Pieces {
        self.pieces[colour.index()]
    }

    /// The pieces that a colour has placed, by their lowest cells.
    pub fn placed(&self, colour: Colour<V>) -> impl Iterator<Item = Move<V>> + use<V> {
        // Pieces of one colour never share an edge, so each region is a piece.
        self.cells(colour).regions().filter_map(Move::from_cells)
    }

    /// The cells that a colour can never cover: the occupied ones, and those beside its own.
    #[inline(always)]
    pub fn forbidden(&self, colour: Colour<V>) -> Bitboard<V> {
        self.occupied() | self.cells(colour).neighbours()
    }

    /// A colour's free cells, live corners and pieces left, whether or not it is to move.
    #[inline(always)]
    pub fn frontier(&self, colour: Colour<V>) -> Frontier<V> {
        let free = !self.forbidden(colour);
        let contacts = match self.starts(colour) {
            Some(starts) => starts,
            None => self.cells(colour).diagonals(),
        };
        Frontier { free, corners: contacts & free, pieces: self.pieces_left(colour) }
    }

    /// Whether a colour can place a piece. Once it cannot, it never can again.
    #[inline]
    pub fn can_place(&self, colour: Colour<V>) -> bool {
        self.frontier(colour).is_open()
    }

    /// Whether no colour can place a piece.
    #[inline]
    pub fn is_over(&self) -> bool {
        !self.can_place(self.mover) && !self.another_can_place()
    }

    /// A colour's squares on the board, plus its bonus.
    #[inline]
    pub fn score(&self, colour: Colour<V>) -> u32 {
        self.cells(colour).count() + self.bonus(colour)
    }

    /// The scores of a player's colours, added up.
    #[inline]
    pub fn seat_score(&self, seat: usize) -> u32 {
        Colour::all().filter(|colour| colour.seat() == seat).map(|colour| self.score(colour)).sum()
    }

    /// 15 if a colour has placed every piece, 20 if the monomino came last, and otherwise 0.
    #[inline]
    pub fn bonus(&self, colour: Colour<V>) -> u32 {
        match (self.pieces_left(colour).is_empty(), self.ended_with_monomino(colour)) {
            (false, _) => 0,
            (true, false) => Piece::X5.bonus_if_last(),
            (true, true) => Piece::I1.bonus_if_last(),
        }
    }

    /// At least as many points as a colour can still add to its score.
    #[inline]
    pub(crate) fn most_gain(&self, colour: Colour<V>) -> u32 {
        let frontier = self.frontier(colour);
        match (frontier.pieces.squares(), frontier.free.count()) {
            _ if !frontier.is_open() => 0,
            (squares, free) if squares <= free => squares + Piece::I1.bonus_if_last(),
            (_, free) => free,
        }
    }

    pub(crate) fn another_can_place(&self) -> bool {
        self.mover.round().skip(1).any(|colour| self.can_place(colour))
    }

    #[inline]
    pub(crate) fn ended_with_monomino(&self, colour: Colour<V>) -> bool {
        self.monomino_last[colour.index()]
    }

    /// The squares that a colour may start on, free or not, or `None` once it has started.
    #[inline(always)]
    pub(crate) fn starts(&self, colour: Colour<V>) -> Option<Bitboard<V>> {
        (self.pieces_left(colour) == Pieces::ALL).then(|| match self.start_rule {
            StartRule::Fixed => colour.start().into(),
            StartRule::AnyCorner => Colour::all().map(Colour::start).collect(),
        })
    }

    #[inline]
    pub(crate) fn full_key(&self) -> u64 {
        self.board_key ^ zobrist::mover(self.mover)
    }
}

impl<V: TwoSided> Position<V> {
    /// The scores of a player's colours, less those of the opponent's.
    #[inline]
    pub fn lead(&self, side: Side) -> i32 {
        let sign = |colour: Colour<V>| if colour.side() == side { 1 } else { -1 };
        Colour::all().map(|colour| sign(colour) * self.score(colour) as i32).sum()
    }
}

/// Playing moves.
impl<V: Variant> Position<V> {
    /// Plays a move.
    ///
    /// # Panics
    ///
    /// If the move is illegal.
    pub fn play(&mut self, mv: Move<V>) {
        self.try_play(mv).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Plays a move if it is legal.
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks. The position is then unchanged.
    pub fn try_play(&mut self, mv: Move<V>) -> Result<(), IllegalMove<V>> {
        if !self.allows(mv) {
            return Err(IllegalMove { mv, colour: self.mover, rule: self.rule_against(mv) });
        }
        self.play_unchecked(mv);
        Ok(())
    }

    /// Plays a move that is known to be legal. An illegal one leaves a meaningless position.
    #[inline(always)]
    pub fn play_unchecked(&mut self, mv: Move<V>) {
        if let Some(piece) = mv.piece() {
            self.toggle(self.mover, mv, piece);
            if self.pieces_left(self.mover).is_empty() && piece == Piece::I1 {
                self.set_monomino_last(self.mover, true);
            }
        }
        self.mover = self.mover.next();
    }

    #[inline]
    pub(crate) fn allows(&self, mv: Move<V>) -> bool {
        if mv == Move::PASS {
            !self.can_place(self.mover) && self.another_can_place()
        } else {
            self.frontier(self.mover).allows(mv)
        }
    }

    /// Why an illegal move is so.
    fn rule_against(&self, mv: Move<V>) -> BrokenRule<V> {
        if self.is_over() {
            return BrokenRule::GameOver;
        }
        let Some(piece) = mv.piece() else { return BrokenRule::NeedlessPass };
        self.clash(self.mover, mv, piece).unwrap_or_else(|| {
            self.starts(self.mover).map_or(BrokenRule::MissesCorner, BrokenRule::MissesStart)
        })
    }

    /// The rule that a placement breaks, of those that bind a setup too.
    fn clash(&self, colour: Colour<V>, mv: Move<V>, piece: Piece) -> Option<BrokenRule<V>> {
        if !self.pieces_left(colour).contains(piece) {
            return Some(BrokenRule::PiecePlayed(piece));
        }
        let first_in = |cells: Bitboard<V>| mv.cells().find(|&cell| cells.contains(cell));
        let occupied = first_in(self.occupied()).map(BrokenRule::Occupied);
        occupied.or_else(|| first_in(self.forbidden(colour)).map(BrokenRule::SharesEdge))
    }

    /// Puts a piece on the board, or takes it off if it is there.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, colour: Colour<V>, mv: Move<V>, piece: Piece) {
        self.cells.as_mut()[colour.index()] = (self.cells(colour) ^ mv.mask()).0;
        self.pieces[colour.index()] = self.pieces_left(colour).toggled(piece);
        self.board_key ^= zobrist::placement(colour, mv);
    }
}

/// Setting up a position.
impl<V: Variant> Position<V> {
    /// Gives a colour the turn, whoever had it.
    #[inline]
    pub fn set_to_move(&mut self, colour: Colour<V>) {
        self.mover = colour;
    }

    /// Puts a piece on the board, without changing the turn. It need touch no corner.
    ///
    /// # Errors
    ///
    /// It is a pass, is already on the board, overlaps a piece, or shares an edge with its colour.
    pub fn add_piece(&mut self, colour: Colour<V>, mv: Move<V>) -> Result<(), IllegalMove<V>> {
        let refusal = |rule| IllegalMove { mv, colour, rule };
        let piece = mv.piece().ok_or(refusal(BrokenRule::PassInSetup))?;
        if let Some(rule) = self.clash(colour, mv, piece) {
            return Err(refusal(rule));
        }
        self.toggle(colour, mv, piece);
        Ok(())
    }

    /// Takes the piece on exactly these cells back into its colour's hand, and returns that
    /// colour. If there is no such piece, nothing changes.
    pub fn remove_piece(&mut self, mv: Move<V>) -> Option<Colour<V>> {
        let anchor = mv.cells().next()?;
        let colour = self.colour_at(anchor)?;
        if Bitboard::from(anchor).flood(self.cells(colour)) != mv.mask() {
            return None;
        }
        self.toggle(colour, mv, mv.piece()?);
        self.set_monomino_last(colour, false);
        Some(colour)
    }

    /// Records the order of a colour's pieces, which must all be placed if `last` is true.
    #[inline]
    pub(crate) fn set_monomino_last(&mut self, colour: Colour<V>, last: bool) {
        if std::mem::replace(&mut self.monomino_last[colour.index()], last) != last {
            self.board_key ^= zobrist::monomino_last(colour);
        }
    }
}
