//! A game with a counter that is not in its key, and with noisy moves, threats and a null move.

use tilewright_core::{Game, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_search::{Limits, SearcherBuilder, Selectivity};

use crate::truth::Truth;
use crate::{check_report, setups};

const PLACES: u64 = 60;
const DRAWING_PLIES: u32 = 5;

/// Each move leads to a random place. One that goes far forward sets the counter back.
#[derive(Clone, Copy, Debug)]
struct Walk {
    seed: u64,
    place: u64,
    side: Side,
    plies_to_draw: u32,
    /// The key has the counter in it, as brute force needs.
    is_keyed: bool,
}

impl Walk {
    fn new(seed: u64) -> Self {
        Self { seed, place: 0, side: Side::First, plies_to_draw: DRAWING_PLIES, is_keyed: true }
    }

    fn unkeyed(self) -> Self {
        Self { is_keyed: false, ..self }
    }

    fn draw(&self, purpose: u64, bound: u64) -> u64 {
        SplitMix::new(self.unkeyed().key() ^ purpose).next_u64() % bound
    }

    fn noise(&self) -> i32 {
        self.draw(9, 41) as i32 - 20
    }

    fn is_at_an_end(&self) -> bool {
        self.place >= PLACES || (self.place > 20 && self.draw(10, 7) == 0)
    }
}

impl Game for Walk {
    type Move = u16;
    const MOVE_INDICES: usize = 3;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 3).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (0..if self.outcome().is_some() { 0 } else { 3 }).for_each(visit);
    }

    fn after(&self, mv: u16) -> Self {
        let place = (self.place + self.draw(mv.into(), 16)).saturating_sub(3);
        let is_reset = place / 20 > self.place / 20;
        let plies_to_draw = if is_reset { DRAWING_PLIES } else { self.plies_to_draw - 1 };
        Self { place: place.max(self.place / 20 * 20), side: !self.side, plies_to_draw, ..*self }
    }

    fn key(&self) -> u64 {
        let counter = if self.is_keyed { self.plies_to_draw.into() } else { 0 };
        SplitMix::new(self.seed << 32 | self.place << 8 | counter << 1 | self.side as u64)
            .next_u64()
    }

    fn plies_to_draw(&self) -> Option<u32> {
        Some(self.plies_to_draw)
    }
}

impl TwoPlayer for Walk {
    const NOISY_PLIES: u8 = 2;

    fn side_to_move(&self) -> Side {
        self.side
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = [Side::First, Side::Second][self.draw(11, 2) as usize];
        let draw = (self.plies_to_draw == 0).then_some(Outcome::Draw);
        self.is_at_an_end().then_some(Outcome::Win(winner)).or(draw)
    }

    fn for_each_noisy_move(&self, visit: impl FnMut(u16)) {
        self.move_list().into_iter().take(self.draw(12, 3) as usize).for_each(visit);
    }

    fn is_threatened(&self) -> bool {
        self.draw(13, 5) == 0
    }

    fn after_null_move(&self) -> Option<Self> {
        Some(Self { side: !self.side, ..*self })
    }
}

#[test]
fn neither_the_counter_nor_noisy_and_null_moves_make_a_false_proof() {
    let mut proofs = 0;
    for seed in 0..12 {
        let truth = Truth::of(&Walk::new(seed));
        let selective = setups().map(|setup| setup.selectivity(Selectivity::default()));
        for setup in setups().into_iter().chain(selective) {
            let mut searcher = setup.build(Walk::noise).unwrap();
            for root in truth.sample(40) {
                let report = searcher.search(&root.unkeyed(), &Limits::new().depth(8)).unwrap();
                check_report(&truth, &root, &report);
                proofs += usize::from(report.proven);
            }
        }
    }
    assert!(proofs > 500, "only {proofs} proofs were checked");
}

/// The score of `position` for the mover, by the plainest search with standing pat.
fn minimax(position: &Walk, depth: i32) -> i32 {
    let stands = depth <= -2 || (depth <= 0 && !position.is_threatened());
    let mut moves = if stands { Vec::new() } else { position.move_list() };
    if stands && depth > -2 {
        position.for_each_noisy_move(|mv| moves.push(mv));
    }
    let scores = moves.into_iter().map(|mv| -minimax(&position.after(mv), depth - 1));
    scores.chain(stands.then(|| position.noise())).max().unwrap_or_default()
}

#[test]
fn at_the_horizon_the_mover_chooses_between_the_evaluation_and_the_noisy_moves() {
    let roots = (0..).map(|seed| Walk::new(seed).unkeyed());
    for root in roots.filter(|root| !can_end_within(root, 3)).take(50) {
        let mut searcher = SearcherBuilder::new().table_megabytes(0).build(Walk::noise).unwrap();
        let score = searcher.search(&root, &Limits::new().depth(1)).unwrap().score;
        assert_eq!(score.value(), minimax(&root, 1), "{root:?}");
    }
}

fn can_end_within(position: &Walk, plies: u32) -> bool {
    position.outcome().is_some()
        || (plies > 0 && (0..3).any(|mv| can_end_within(&position.after(mv), plies - 1)))
}
