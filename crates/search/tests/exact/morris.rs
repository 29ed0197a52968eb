//! Three men's morris: each side places three men, though not in the centre at first, and then
//! slides them along the lines, until it has a row. Play can go round for ever.

use tilewright_core::{Game, Outcome, Side, SplitMix, TwoPlayer};

const ROWS: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const CENTRE: u16 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Morris {
    /// The mover's men, and the other side's.
    men: [u16; 2],
    is_seconds_turn: bool,
}

fn are_joined(from: u16, to: u16) -> bool {
    from == CENTRE || to == CENTRE || (from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3) == 1
}

impl Game for Morris {
    /// The points that the mover's men leave or take.
    type Move = u16;
    const MOVE_INDICES: usize = 512;

    fn move_index(points: u16) -> u16 {
        points
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 512).then_some(index)
    }

    fn for_each_move(&self, mut visit: impl FnMut(u16)) {
        let [own, other] = self.men;
        let is_open = |to: &u16| (own | other) >> to & 1 == 0 && (other != 0 || *to != CENTRE);
        for to in (0..9).filter(is_open).filter(|_| !ROWS.contains(&other)) {
            if own.count_ones() < 3 {
                visit(1 << to);
            } else {
                let men = (0..9).filter(|&from| own >> from & 1 == 1 && are_joined(from, to));
                men.for_each(|from| visit(1 << from | 1 << to));
            }
        }
    }

    fn after(&self, points: u16) -> Self {
        Self { men: [self.men[1], self.men[0] ^ points], is_seconds_turn: !self.is_seconds_turn }
    }

    fn key(&self) -> u64 {
        SplitMix::new(self.symmetric_key() ^ u64::from(self.is_seconds_turn)).next_u64()
    }
}

impl TwoPlayer for Morris {
    const REPETITION_DRAWS: bool = true;

    fn side_to_move(&self) -> Side {
        if self.is_seconds_turn { Side::Second } else { Side::First }
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.count_moves() == 0).then(|| Outcome::Win(!self.side_to_move()))
    }

    /// One key for both colours, so a line can meet it with either side to move.
    fn symmetric_key(&self) -> u64 {
        SplitMix::new(u64::from(self.men[0]) << 16 | u64::from(self.men[1])).next_u64()
    }
}
