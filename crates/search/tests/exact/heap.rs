use tilewright_core::{Game, Outcome, Side, SplitMix, TwoPlayer};

/// Each side takes one to three matches from a heap, and the last match wins. It can be very long.
#[derive(Clone, Debug)]
pub struct Heap(pub u16, pub Side);

impl Game for Heap {
    type Move = u16;
    const MOVE_INDICES: usize = 4;

    fn move_index(taken: u16) -> u16 {
        taken
    }

    fn move_at(index: u16) -> Option<u16> {
        (1..4).contains(&index).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (1..=self.0.min(3)).for_each(visit);
    }

    fn after(&self, taken: u16) -> Self {
        Self(self.0 - taken, !self.1)
    }

    fn key(&self) -> u64 {
        SplitMix::new(2 * u64::from(self.0) + self.1.index() as u64).next_u64()
    }
}

impl TwoPlayer for Heap {
    fn side_to_move(&self) -> Side {
        self.1
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.0 == 0).then_some(Outcome::Win(!self.1))
    }
}
