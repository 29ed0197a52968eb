//! King and rook against king, on a board of 6×6.

use tilewright_core::{Game, Outcome, Side, SplitMix, TwoPlayer};

const SIZE: u16 = 6;
const CELLS: u16 = SIZE * SIZE;

#[derive(Clone, Copy, Debug)]
pub struct RookEnding {
    king: u16,
    /// Once it is captured, it is under the lone king.
    rook: u16,
    lone_king: u16,
    to_move: Side,
}

fn distance(a: u16, b: u16) -> u16 {
    (a / SIZE).abs_diff(b / SIZE).max((a % SIZE).abs_diff(b % SIZE))
}

fn neighbours(cell: u16) -> impl Iterator<Item = u16> {
    let near = |line: u16| line.saturating_sub(1)..SIZE.min(line + 2);
    let block = near(cell / SIZE)
        .flat_map(move |row| near(cell % SIZE).map(move |column| row * SIZE + column));
    block.filter(move |&other| other != cell)
}

impl RookEnding {
    /// A legal position with the rook's side to move, which always wins.
    pub fn random(random: &mut SplitMix) -> Self {
        loop {
            let [king, rook, lone_king] = [(); 3].map(|()| random.below(CELLS.into()) as u16);
            let ending = Self { king, rook, lone_king, to_move: Side::First };
            if distance(king, lone_king) > 1
                && rook != king
                && rook != lone_king
                && !ending.rook_attacks(lone_king)
            {
                return ending;
            }
        }
    }

    /// Likes the kings close, and the lone one at the edge.
    pub fn evaluate(self) -> i32 {
        let off_centre = |line: u16| (2 * line).abs_diff(SIZE - 1);
        let cornered = off_centre(self.lone_king / SIZE) + off_centre(self.lone_king % SIZE);
        let lead = i32::from(500 + 5 * cornered - 4 * distance(self.king, self.lone_king));
        if self.to_move == Side::First { lead } else { -lead }
    }

    fn rook_attacks(self, cell: u16) -> bool {
        let (low, high) = (self.rook.min(cell), self.rook.max(cell));
        let is_in_line = |part: fn(u16) -> u16| {
            let is_blocked = low < self.king && self.king <= high && part(self.king) == part(cell);
            part(self.rook) == part(cell) && !is_blocked
        };
        cell != self.rook
            && cell != self.king
            && (is_in_line(|cell| cell / SIZE) || is_in_line(|cell| cell % SIZE))
    }
}

impl Game for RookEnding {
    /// The cell that a king goes to, or for the rook that plus the number of cells.
    type Move = u16;
    const MOVE_INDICES: usize = 2 * CELLS as usize;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 2 * CELLS).then_some(index)
    }

    fn for_each_move(&self, mut visit: impl FnMut(u16)) {
        if self.to_move == Side::Second {
            let is_safe = |&to: &u16| distance(to, self.king) > 1 && !self.rook_attacks(to);
            neighbours(self.lone_king).filter(is_safe).for_each(visit);
        } else if self.rook != self.lone_king {
            let is_open = |&to: &u16| distance(to, self.lone_king) > 1 && to != self.rook;
            neighbours(self.king).filter(is_open).for_each(&mut visit);
            let lines = (0..SIZE)
                .flat_map(|step| [self.rook / SIZE * SIZE + step, step * SIZE + self.rook % SIZE]);
            lines.filter(|&to| self.rook_attacks(to)).for_each(|to| visit(CELLS + to));
        }
    }

    fn after(&self, mv: u16) -> Self {
        let next = Self { to_move: !self.to_move, ..*self };
        match self.to_move {
            Side::Second => Self { lone_king: mv, ..next },
            Side::First if mv < CELLS => Self { king: mv, ..next },
            Side::First => Self { rook: mv - CELLS, ..next },
        }
    }

    fn key(&self) -> u64 {
        let [king, rook, lone_king] = [self.king, self.rook, self.lone_king].map(u64::from);
        SplitMix::new(king << 24 | rook << 16 | lone_king << 8 | self.to_move as u64).next_u64()
    }
}

impl TwoPlayer for RookEnding {
    const REPETITION_DRAWS: bool = true;

    fn side_to_move(&self) -> Side {
        self.to_move
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.to_move == Side::First {
            return (self.rook == self.lone_king).then_some(Outcome::Draw);
        }
        let ending = if self.rook_attacks(self.lone_king) {
            Outcome::Win(Side::First)
        } else {
            Outcome::Draw
        };
        (self.count_moves() == 0).then_some(ending)
    }
}
