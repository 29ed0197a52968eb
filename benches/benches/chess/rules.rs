//! Chess, on the rules of the `cozy-chess` crate. Positions are FENs, and moves are as in UCI.

use std::fmt;
use std::str::FromStr;

use cozy_chess::{
    BitBoard, Board, Color, FenParseError, File, Move, Piece, PieceMoves, Rank, Square,
    get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use tilewright::{Game, Notation, Outcome, Side, TwoPlayer};

/// What each kind of piece is worth, from the pawn to the king.
pub const VALUES: [i16; Piece::NUM] = [100, 320, 330, 500, 950, 0];

/// The indices of promotions begin here, after those of all pairs of squares.
const PROMOTIONS: usize = Square::NUM * Square::NUM;

/// This many plies without a capture or a pawn's move draw the game.
const DRAWING_PLIES: u8 = 100;

/// A position of standard chess.
#[derive(Clone, Debug, Default)]
pub struct Chess(pub Board);

impl Chess {
    /// Whether the game is drawn even if there is a move.
    #[inline]
    fn is_drawn(&self) -> bool {
        let minors = self.0.pieces(Piece::Knight) | self.0.pieces(Piece::Bishop);
        let others = self.0.occupied() ^ self.0.pieces(Piece::King);
        self.0.halfmove_clock() >= DRAWING_PLIES || (others == minors && minors.len() < 2)
    }

    /// Visits each piece's legal moves.
    #[inline]
    fn for_each_piece(&self, mut visit: impl FnMut(PieceMoves)) {
        if !self.is_drawn() {
            self.0.generate_moves(|moves| {
                visit(moves);
                false
            });
        }
    }

    /// The board's form of a move, in which a king castles by taking its own rook.
    #[inline]
    fn board_move(&self, mv: Move) -> Move {
        let rook = match (mv.from.file(), mv.to.file()) {
            (File::E, File::G) => File::H,
            (File::E, File::C) => File::A,
            _ => return mv,
        };
        let is_king = self.0.pieces(Piece::King).has(mv.from);
        if is_king { Move { to: Square::new(rook, mv.to.rank()), ..mv } } else { mv }
    }

    /// The material that a move takes, or gains by making a queen.
    #[inline]
    fn gain(&self, mv: Move) -> i16 {
        let taken = if self.0.occupied().has(mv.to) {
            self.0.piece_on(mv.to)
        } else {
            let is_pawn = self.0.pieces(Piece::Pawn).has(mv.from);
            (is_pawn && mv.from.file() != mv.to.file()).then_some(Piece::Pawn)
        };
        let made = mv.promotion.filter(|&piece| piece == Piece::Queen);
        taken.map_or(0, value) + made.map_or(0, |queen| value(queen) - value(Piece::Pawn))
    }

    /// The most that `color` gains by taking a piece of this `worth` on `square`, if each side
    /// takes with its cheapest piece for as long as that pays.
    fn exchange(&self, square: Square, worth: i16, color: Color, occupied: BitBoard) -> i16 {
        let own = self.0.colors(color) & occupied;
        let (diagonal, straight) =
            (get_bishop_moves(square, occupied), get_rook_moves(square, occupied));
        let reaches = [
            get_pawn_attacks(square, !color),
            get_knight_moves(square),
            diagonal,
            straight,
            diagonal | straight,
            get_king_moves(square),
        ];
        for (piece, reach) in Piece::ALL.into_iter().zip(reaches) {
            if let Some(from) = (reach & own & self.0.pieces(piece)).next_square() {
                let risked = if piece == Piece::King { 10_000 } else { value(piece) };
                let answer = self.exchange(square, risked, !color, occupied ^ from.bitboard());
                return (worth - answer).max(0);
            }
        }
        0
    }

    /// Captures that lose nothing are above 0, the dearest victim and the cheapest attacker first.
    /// Quiet moves are at 0, and other captures below.
    #[inline]
    fn priority(&self, mv: Move) -> i16 {
        let gain = self.gain(mv);
        if gain == 0 {
            return -i16::from(mv.promotion.is_some());
        }
        let risked = mv.promotion.or(self.0.piece_on(mv.from)).map_or(0, value);
        let (others, occupied) = (!self.0.side_to_move(), self.0.occupied() ^ mv.from.bitboard());
        let is_safe = risked <= gain || self.exchange(mv.to, risked, others, occupied) <= gain;
        if is_safe { gain - risked / 100 } else { -1 }
    }
}

#[inline]
fn value(piece: Piece) -> i16 {
    VALUES[piece as usize]
}

impl Game for Chess {
    type Move = Move;

    const MOVE_INDICES: usize = PROMOTIONS + 4 * 2 * 64;

    #[inline]
    fn move_index(Move { from, to, promotion }: Move) -> u16 {
        let Some(piece) = promotion else { return 64 * from as u16 + to as u16 };
        let kind = 2 * (piece as usize - 1) + usize::from(to.rank() == Rank::Eighth);
        (PROMOTIONS + 64 * kind + 8 * from.file() as usize + to.file() as usize) as u16
    }

    #[inline]
    fn move_at(index: u16) -> Option<Move> {
        let index = usize::from(index);
        let Some(rest) = index.checked_sub(PROMOTIONS) else {
            let (from, to) = (Square::index(index / 64), Square::index(index % 64));
            return Some(Move { from, to, promotion: None });
        };
        let color = if rest / 64 % 2 == 1 { Color::White } else { Color::Black };
        let square = |file, rank: Rank| Square::new(File::index(file % 8), rank.relative_to(color));
        let (from, to) = (square(rest / 8, Rank::Seventh), square(rest, Rank::Eighth));
        (index < Self::MOVE_INDICES).then(|| Move {
            from,
            to,
            promotion: Some(Piece::index(1 + rest / 128)),
        })
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let own = self.0.colors(self.0.side_to_move());
        self.for_each_piece(|moves| {
            for mut mv in moves {
                if own.has(mv.to) {
                    let file = if mv.to > mv.from { File::G } else { File::C };
                    mv.to = Square::new(file, mv.to.rank());
                }
                visit(mv);
            }
        });
    }

    #[inline]
    fn count_moves(&self) -> usize {
        let mut count = 0;
        self.for_each_piece(|moves| count += moves.len());
        count
    }

    #[inline]
    fn after(&self, mv: Move) -> Self {
        let mut board = self.0.clone();
        board.play_unchecked(self.board_move(mv));
        Self(board)
    }

    #[inline]
    fn key(&self) -> u64 {
        self.0.hash()
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        !self.0.colors(self.0.side_to_move()).has(mv.to)
            && self.0.is_legal(self.board_move(mv))
            && !self.is_drawn()
    }

    #[inline]
    fn plies_to_draw(&self) -> Option<u32> {
        Some(DRAWING_PLIES.saturating_sub(self.0.halfmove_clock()).into())
    }
}

impl TwoPlayer for Chess {
    const REPETITION_DRAWS: bool = true;
    const NOISY_PLIES: u8 = 16;

    #[inline]
    fn side_to_move(&self) -> Side {
        if self.0.side_to_move() == Color::White { Side::First } else { Side::Second }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        match self.0.generate_moves(|_| true) {
            true => self.is_drawn().then_some(Outcome::Draw),
            false if self.is_threatened() => Some(Outcome::Win(!self.side_to_move())),
            false => Some(Outcome::Draw),
        }
    }

    #[inline]
    fn move_priority(&self, mv: Move) -> Option<i16> {
        Some(self.priority(mv))
    }

    #[inline]
    fn for_each_noisy_move(&self, mut visit: impl FnMut(Move)) {
        let victims = self.0.colors(!self.0.side_to_move());
        let last_ranks = Rank::First.bitboard() | Rank::Eighth.bitboard();
        self.for_each_piece(|mut moves| {
            moves.to &= if moves.piece == Piece::Pawn { victims | last_ranks } else { victims };
            moves.into_iter().filter(|&mv| self.priority(mv) > 0).for_each(&mut visit);
        });
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        !self.0.checkers().is_empty()
    }

    /// With only pawns, having to move is often what loses.
    #[inline]
    fn after_null_move(&self) -> Option<Self> {
        let own = self.0.colors(self.0.side_to_move());
        let pieces = own - self.0.pieces(Piece::Pawn) - self.0.pieces(Piece::King);
        if pieces.is_empty() { None } else { self.0.null_move().map(Self) }
    }
}

/// A move that the rules do not allow.
#[derive(Debug, thiserror::Error)]
#[error("the rules of chess do not allow it here")]
pub struct IllegalMove;

impl Notation for Chess {
    type IllegalMove = IllegalMove;

    const NAME: &'static str = "chess";
    const SIDES: &'static [&'static str] = &["white", "black"];

    fn try_after(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.after(mv)) } else { Err(IllegalMove) }
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|outcome| match outcome {
            Outcome::Win(_) => "checkmate",
            Outcome::Draw if !self.is_drawn() => "stalemate",
            Outcome::Draw if self.plies_to_draw() == Some(0) => "fifty moves",
            Outcome::Draw => "too few pieces",
        })
    }

    fn diagram(&self) -> String {
        let sign = |square| match (self.0.piece_on(square), self.0.color_on(square)) {
            (Some(piece), Some(Color::White)) => char::from(piece).to_ascii_uppercase(),
            (piece, _) => piece.map_or('.', char::from),
        };
        let mut text = String::new();
        for rank in Rank::ALL.into_iter().rev() {
            text.push(rank.into());
            text.extend(rank.bitboard().into_iter().flat_map(|square| [' ', sign(square)]));
            text.push('\n');
        }
        text + "  a b c d e f g h"
    }
}

impl fmt::Display for Chess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl FromStr for Chess {
    type Err = FenParseError;

    fn from_str(text: &str) -> Result<Self, FenParseError> {
        Board::from_fen(text.trim(), false).map(Self)
    }
}
