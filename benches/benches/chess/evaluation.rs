//! Two evaluations of chess, in hundredths of a pawn for the side to move.

use cozy_chess::{Color, Piece};

use super::rules::{Chess, VALUES};

/// What each kind of piece adds to the phase, which is [`OPENING`] at the start and 0 without pieces.
const PHASES: [i32; Piece::NUM] = [0, 1, 1, 2, 4, 0];
const OPENING: i32 = 24;

/// What a white piece is worth on each square: in the opening, and in the ending.
static TABLES: [[[i16; 2]; 64]; Piece::NUM] = {
    let (mut tables, mut index) = ([[[0; 2]; 64]; Piece::NUM], 0);
    while index < 64 * Piece::NUM {
        let (piece, square) = (index / 64, index % 64);
        let [opening, ending] = bonus(Piece::ALL[piece], square as i16 % 8, square as i16 / 8);
        tables[piece][square] = [VALUES[piece] + opening, VALUES[piece] + ending];
        index += 1;
    }
    tables
};

const fn bonus(piece: Piece, file: i16, rank: i16) -> [i16; 2] {
    // From 0 at the edge to 3 in the middle.
    let (inward, upward) = (3 - (2 * file - 7).abs() / 2, 3 - (2 * rank - 7).abs() / 2);
    let (central, is_home) = (inward + upward, (rank == 0) as i16);
    let advance = rank - 1;
    match piece {
        Piece::Pawn => [advance * advance + 4 * (inward - 1) * upward, 10 + 4 * advance * advance],
        Piece::Knight => [11 * central - 35 + 2 * rank, 9 * central - 30],
        Piece::Bishop => [5 * central - 8 - 12 * is_home, 5 * central - 12],
        Piece::Rook => [4 * inward - 6 + 20 * (rank == 6) as i16, 20 + 2 * rank],
        Piece::Queen => [2 * central - 6, 6 * central],
        Piece::King => [30 * (inward < 3) as i16 * is_home - 8 * inward - 22 * rank, 12 * central],
    }
}

/// The pieces' values alone.
#[inline]
pub fn material(Chess(board): &Chess) -> i32 {
    let mover = board.side_to_move();
    let count = |color, piece| board.colored_pieces(color, piece).len() as i32;
    let lead = |piece| count(mover, piece) - count(!mover, piece);
    Piece::ALL.into_iter().map(|piece| i32::from(VALUES[piece as usize]) * lead(piece)).sum()
}

/// Each piece's value on its square, going over from the opening's to the ending's.
#[inline]
pub fn piece_squares(Chess(board): &Chess) -> i32 {
    let (mut opening, mut ending, mut phase) = (0, 0, 0);
    for (color, sign) in [(Color::White, 1), (Color::Black, -1)] {
        for piece in Piece::ALL {
            for square in board.colored_pieces(color, piece) {
                let [early, late] = TABLES[piece as usize][square.relative_to(color) as usize];
                opening += sign * i32::from(early);
                ending += sign * i32::from(late);
                phase += PHASES[piece as usize];
            }
        }
    }
    let phase = phase.min(OPENING);
    let for_white = (opening * phase + ending * (OPENING - phase)) / OPENING;
    if board.side_to_move() == Color::White { for_white } else { -for_white }
}
