//! The traits that a rule set implements.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{GameValue, Outcome, Side};

/// A position in a game, with the rules that lead on from it.
///
/// Positions are values: a move makes a new one, and nothing is undone. A game is over exactly
/// when it has no legal move, so a forced pass is a move like any other.
pub trait Game: Clone + Debug + Send + Sync + 'static {
    /// One player's action.
    type Move: Copy + Eq + Debug + Send + Sync + 'static;

    /// How many move indices there are; at most 65,535.
    const MOVE_INDICES: usize;

    /// How many symmetries the rules have, such as 8 for a square board. Number 0 is the identity,
    /// and any two together must make one of them. Give [`image`](Self::image) and
    /// [`move_image`](Self::move_image) too.
    ///
    /// Training then sees each position in many images, a search tries only one of the moves that
    /// are alike at its root, and openings and books count a position's images as one.
    const SYMMETRIES: usize = 1;

    /// A number below [`MOVE_INDICES`](Self::MOVE_INDICES) that no other move has. Tables and
    /// training data store moves by it.
    fn move_index(mv: Self::Move) -> u16;

    /// The move with this index, if there is one. It need not be legal anywhere.
    fn move_at(index: u16) -> Option<Self::Move>;

    /// Calls `visit` once with each legal move, always in the same order.
    fn for_each_move(&self, visit: impl FnMut(Self::Move));

    /// The position after a legal move. An illegal one gives a meaningless position.
    #[must_use]
    fn after(&self, mv: Self::Move) -> Self;

    /// A hash of everything that bears on the rest of the game, well mixed in all 64 bits.
    fn key(&self) -> u64;

    /// The legal moves, in the order of [`for_each_move`](Self::for_each_move).
    fn move_list(&self) -> Vec<Self::Move> {
        let mut moves = Vec::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// The number of legal moves.
    fn count_moves(&self) -> usize {
        let mut count = 0;
        self.for_each_move(|_| count += 1);
        count
    }

    /// The number of legal replies, summed over all legal moves: perft 2.
    fn count_replies(&self) -> u64 {
        let mut count = 0;
        self.for_each_move(|mv| count += self.after(mv).count_moves() as u64);
        count
    }

    /// The sum of that over all legal moves: perft 3.
    fn count_three_plies(&self) -> u64 {
        let mut count = 0;
        self.for_each_move(|mv| count += self.after(mv).count_replies());
        count
    }

    /// Whether `mv` may be played here.
    fn is_legal(&self, mv: Self::Move) -> bool {
        let mut found = false;
        self.for_each_move(|legal| found |= legal == mv);
        found
    }

    /// Whether one of the [`SYMMETRIES`](Self::SYMMETRIES) holds from here on. One that would move
    /// a start square, say, holds only once that square has been used.
    fn allows_symmetry(&self, symmetry: usize) -> bool {
        let _ = symmetry;
        true
    }

    /// This position under a symmetry that it allows, with the same side to move.
    #[doc(alias("transformed", "mirror", "flip", "rotate"))]
    #[must_use]
    fn image(&self, symmetry: usize) -> Self {
        let _ = symmetry;
        self.clone()
    }

    /// The move that does in a position's [`image`](Self::image) what `mv` does in the position.
    fn move_image(mv: Self::Move, symmetry: usize) -> Self::Move {
        let _ = symmetry;
        mv
    }

    /// One move from each set of legal moves that the position's symmetries make alike. Override it
    /// only for speed, or for moves that are alike in another way.
    fn distinct_moves(&self) -> Vec<Self::Move> {
        let mut moves = self.move_list();
        for symmetry in 1..Self::SYMMETRIES {
            if self.allows_symmetry(symmetry) && self.image(symmetry).key() == self.key() {
                moves.retain(|&mv| {
                    Self::move_index(mv) <= Self::move_index(Self::move_image(mv, symmetry))
                });
            }
        }
        moves
    }

    /// A key that all [images](Self::image) of the position share. It may be slow.
    fn canonical_key(&self) -> u64 {
        let allowed = (1..Self::SYMMETRIES).filter(|&symmetry| self.allows_symmetry(symmetry));
        allowed.map(|symmetry| self.image(symmetry).key()).fold(self.key(), u64::min)
    }

    /// In a game with a counter such as the fifty-move rule, the plies until that draws the game
    /// unless a move sets it back. At 0 the game is over. Give it for every position or for none.
    ///
    /// Such a counter may be left out of the [`key`](Self::key), and the search is stronger if it is.
    #[doc(alias("halfmove_clock", "fifty"))]
    fn plies_to_draw(&self) -> Option<u32> {
        None
    }
}

/// A game of two sides, in which one's win is the other's loss.
///
/// Only [`side_to_move`](Self::side_to_move) and [`outcome`](Self::outcome) are required. The rest
/// describes other kinds of game or speeds up the search, and costs nothing if it is left out.
pub trait TwoPlayer: Game {
    /// Whether a side may move again at once, as in Kalah. Otherwise the turn must pass with every
    /// move, the last one too.
    const MAY_MOVE_TWICE: bool = false;

    /// Whether a position can come back, with play that goes round for ever being a draw. The
    /// position need not remember the past: the arena counts repeated keys, and tells the search of
    /// them through `Limits::history`.
    const REPETITION_DRAWS: bool = false;

    /// How many plies past its horizon the search follows [noisy moves](Self::for_each_noisy_move).
    #[doc(alias("quiescence", "qsearch"))]
    const NOISY_PLIES: u8 = 0;

    /// Whether a random opening is left out if an [image](Game::image) of it has been dealt. A game
    /// that declares its symmetries only after it has stored matches or self-play can keep their
    /// openings with `false`.
    const MERGES_SYMMETRIC_OPENINGS: bool = true;

    /// Whose turn it is, or would be if the game were not over.
    fn side_to_move(&self) -> Side;

    /// How the game ended, or `None` while there is a legal move.
    fn outcome(&self) -> Option<Outcome>;

    /// The most moves, of both sides together, that the game can still last, if the rules say.
    fn plies_left(&self) -> Option<u32> {
        None
    }

    /// In a game for points, how far the side to move is ahead now, within ±30,000. Give it for
    /// every position or for none. At the end it is the result, and its sign is the outcome's.
    fn margin(&self) -> Option<i32> {
        None
    }

    /// The least and the most that an unfinished position can be worth to the side to move, with
    /// best play. The search takes them as proven.
    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        GameValue::LossIn(0)..=GameValue::WinIn(0)
    }

    /// In a game for points, a quick answer to the solver's question: with best play, does the side
    /// to move end at least `target` ahead? Say yes with a margin from `target` up that it is sure
    /// of, and no with one below `target` that it cannot beat. The game may be over already.
    ///
    /// Knowing the target, a game can leave out a dear bound that would not settle it, or play out
    /// the last few moves in a way of its own. The solver takes the answer as proven.
    fn margin_bound(&self, target: i32) -> Option<i32> {
        let _ = target;
        None
    }

    /// Whether the search need not try this legal move. At least one best move must be left: one
    /// that wins soonest, loses latest, or gets the best margin.
    fn can_skip(&self, mv: Self::Move) -> bool {
        let _ = mv;
        false
    }

    /// A legal move's place in a fixed order: the higher, the sooner it is tried, whatever the
    /// evaluation or the history heuristic say. Give it for every move or for none. In the last few
    /// plies the solver may not ask, and take the moves as they come.
    fn move_priority(&self, mv: Self::Move) -> Option<i16> {
        let _ = mv;
        None
    }

    /// Calls `visit` with each legal move that an evaluation cannot foresee, such as a capture.
    /// At the horizon, the mover has the choice between these and the evaluation as it stands.
    /// It needs [`NOISY_PLIES`](Self::NOISY_PLIES).
    fn for_each_noisy_move(&self, visit: impl FnMut(Self::Move)) {
        let _ = visit;
    }

    /// Whether the mover must answer a threat, as in check. The search then does not take the
    /// evaluation for what the mover can have, and among noisy moves it tries every answer.
    #[doc(alias = "in_check")]
    fn is_threatened(&self) -> bool {
        false
    }

    /// The same position with the other side to move, if it is safe to assume that some legal move
    /// is better than doing nothing. A selective search spends little on a position that is good
    /// enough even so.
    fn after_null_move(&self) -> Option<Self> {
        None
    }

    /// A key that only positions of the same value share, such as mirror images. The solver asks
    /// for it at every node, so unlike [`canonical_key`](Game::canonical_key) it must be cheap.
    /// It may leave out a [counter](Game::plies_to_draw).
    fn symmetric_key(&self) -> u64 {
        self.key()
    }
}

/// A game that people can read and write.
///
/// `Display` and `FromStr` give a position as one line and a move as one word. `Default` is the
/// starting position.
pub trait Notation:
    Game<Move: Display + FromStr<Err: Error + Send + Sync + 'static>>
    + Default
    + Display
    + FromStr<Err: Error + Send + Sync + 'static>
{
    /// Why a move may not be played.
    type IllegalMove: Error + Send + Sync + 'static;

    /// Whether the message of an [`IllegalMove`](Self::IllegalMove) names the move. If not, reports
    /// put the move before it.
    const ERRORS_NAME_THE_MOVE: bool = false;

    /// The game's name on the command line and in files.
    const NAME: &'static str;

    /// The sides' names in lower case, in the order in which they first move.
    const SIDES: &'static [&'static str];

    /// The position after `mv`.
    ///
    /// # Errors
    ///
    /// Names the rule that an illegal move breaks.
    fn try_after(&self, mv: Self::Move) -> Result<Self, Self::IllegalMove>;

    /// A few fixed words for the rule that ended the game, or `None` while it goes on.
    fn ending_name(&self) -> Option<&'static str>;

    /// The board, drawn in several lines of text.
    fn diagram(&self) -> String;
}
