//! One board as a game for two: one side places the pieces, and the other picks the worst.

use tilewright_engine::{Game, Outcome, Side, SplitMix, TwoPlayer};

use crate::terms::earlier_supply;
use crate::{Board, Piece, Pose, Rows, Rules, Supply};

/// Gifts in the order in which they tend to hurt.
const GIFTS: [Piece; 7] = [Piece::S, Piece::Z, Piece::O, Piece::L, Piece::J, Piece::I, Piece::T];

/// The rows that are expected to arrive on this turn and the next.
pub(crate) type Forecast = [Rows; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardMove {
    Place(Pose),
    Give(Piece),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The giver names the next piece before the one in hand is placed.
    Promise,
    Place,
    Give,
    /// The board has overflowed. It is the giver's turn.
    Overflowed,
}

/// The placer is the first side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SingleBoard {
    pub(crate) board: Board,
    /// The supply as it was at the last placement. Boards are judged by it, so that the choice of
    /// a piece counts only once the piece has been placed.
    pub(crate) supply: Supply,
    /// How many pieces have been placed, and how many rows sent.
    pub(crate) turn: u8,
    pub(crate) sent: u8,
    /// Whether the first placement would lose to rows that may come, though none are forecast.
    pub(crate) is_risky: bool,
    pub(crate) rules: Rules,
    stage: Stage,
    promised: Option<Piece>,
    pub(crate) rival: Rival,
}

/// What the other board means to this one. It stays the same throughout a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rival {
    pub(crate) board: Board,
    pub(crate) forecast: Forecast,
    /// The most that it can send on this turn.
    pub(crate) threat: Rows,
    /// Keeps this search's table entries apart from those of the others.
    pub(crate) salt: u64,
}

impl SingleBoard {
    /// The placer moves first.
    pub(crate) fn placing(board: Board, rules: Rules, rival: Rival) -> Self {
        let (supply, stage) = (earlier_supply(&board), Stage::Place);
        let (turn, sent, is_risky, promised) = (0, 0, false, None);
        Self { board, supply, turn, sent, is_risky, rules, stage, promised, rival }
    }

    /// The giver moves first, as on a real turn, without seeing where the piece in hand goes.
    pub(crate) fn giving(board: Board, rules: Rules, rival: Rival) -> Self {
        Self { stage: Stage::Promise, ..Self::placing(board, rules, rival) }
    }

    pub(crate) fn is_placing(&self) -> bool {
        self.stage == Stage::Place
    }

    /// The rows that arrive after the coming placement.
    pub(crate) fn arriving(&self) -> Rows {
        self.rival.forecast.get(usize::from(self.turn)).copied().unwrap_or_default()
    }

    /// Whether the coming placement, which leaves `placed`, is or follows a risky one.
    #[inline(always)]
    pub(crate) fn is_risky_after(&self, placed: &Board) -> bool {
        let can_be_blocked =
            |raised: Board| raised.supply().allowed().iter().any(|p| raised.field().is_blocked(p));
        self.is_risky
            || self.turn == 0 && placed.receive(self.rival.threat).is_none_or(can_be_blocked)
    }

    /// The rows that the placer sends on the first two turns of `line`.
    pub(crate) fn rows_sent(&self, line: &[BoardMove]) -> Forecast {
        let (mut game, mut sent) = (*self, Forecast::default());
        for &mv in line {
            if let (BoardMove::Place(pose), Some(rows)) = (mv, sent.get_mut(usize::from(game.turn)))
            {
                (_, *rows) = game.board.place(pose, self.rules);
            }
            game = game.after(mv);
        }
        sent
    }

    fn may_give(&self, piece: Piece) -> bool {
        match (self.stage, self.promised) {
            (Stage::Place | Stage::Overflowed, _) => false,
            (_, Some(promised)) => piece == promised,
            (_, None) => self.board.supply().allowed().contains(piece),
        }
    }
}

impl Game for SingleBoard {
    type Move = BoardMove;

    const MOVE_INDICES: usize = Pose::INDICES + Piece::ALL.len();

    #[inline]
    fn move_index(mv: BoardMove) -> u16 {
        match mv {
            BoardMove::Place(pose) => pose.index(),
            BoardMove::Give(piece) => Pose::INDICES as u16 + piece as u16,
        }
    }

    #[inline]
    fn move_at(index: u16) -> Option<BoardMove> {
        match index.checked_sub(Pose::INDICES as u16) {
            Some(number) => Piece::ALL.get(usize::from(number)).copied().map(BoardMove::Give),
            None => Pose::from_index(index).map(BoardMove::Place),
        }
    }

    #[inline]
    fn for_each_move(&self, visit: impl FnMut(BoardMove)) {
        if self.is_placing() {
            let poses = self.board.field().distinct_placements(self.board.piece());
            poses.into_iter().map(BoardMove::Place).for_each(visit);
        } else {
            GIFTS
                .into_iter()
                .filter(|&piece| self.may_give(piece))
                .map(BoardMove::Give)
                .for_each(visit);
        }
    }

    #[inline]
    fn after(&self, mv: BoardMove) -> Self {
        let mut next = *self;
        match mv {
            BoardMove::Give(piece) if self.stage == Stage::Promise => {
                (next.promised, next.stage) = (Some(piece), Stage::Place);
            }
            BoardMove::Give(piece) => {
                (next.board, next.promised, next.stage) =
                    (self.board.give(piece), None, Stage::Place);
            }
            BoardMove::Place(pose) => {
                let (placed, rows) = self.board.place(pose, self.rules);
                (next.board, next.stage) = match placed.receive(self.arriving()) {
                    Some(raised) => (raised, Stage::Give),
                    None => (placed, Stage::Overflowed),
                };
                (next.supply, next.is_risky) = (placed.supply(), self.is_risky_after(&placed));
                (next.turn, next.sent) =
                    (self.turn + 1, self.sent.saturating_add(rows.len() as u8));
            }
        }
        next
    }

    #[inline]
    fn key(&self) -> u64 {
        let promised = self.promised.map_or(u8::MAX, |piece| piece as u8);
        let (stage, risky) = (self.stage as u8, self.is_risky.into());
        let progress = u64::from_le_bytes([self.turn, self.sent, risky, stage, promised, 0, 0, 0]);
        self.board.key() ^ SplitMix::new(self.rival.salt ^ progress).next_u64()
    }

    #[inline]
    fn is_legal(&self, mv: BoardMove) -> bool {
        match mv {
            BoardMove::Give(piece) => self.may_give(piece),
            BoardMove::Place(pose) => {
                self.is_placing()
                    && self.board.field().distinct_placements(self.board.piece()).contains(pose)
            }
        }
    }
}

impl TwoPlayer for SingleBoard {
    #[inline]
    fn side_to_move(&self) -> Side {
        if self.is_placing() { Side::First } else { Side::Second }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Place => self.board.is_blocked().then_some(Outcome::Win(Side::Second)),
            Stage::Overflowed => Some(Outcome::Win(Side::Second)),
            Stage::Give => self.board.supply().allowed().is_empty().then_some(Outcome::Draw),
            Stage::Promise => None,
        }
    }
}
