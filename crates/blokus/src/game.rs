//! Blokus as the search and the tools see it.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use tilewright_core::{Game, GameValue, Notation, Outcome, Side, TwoPlayer};

use crate::{Colour, IllegalMove, Move, Position, Symmetry, TwoSided, Variant, notation};

impl<V: Variant> Game for Position<V> {
    type Move = Move<V>;

    const MOVE_INDICES: usize = Move::<V>::INDICES;
    const SYMMETRIES: usize = Symmetry::ALL.len();

    #[inline]
    fn move_index(mv: Move<V>) -> u16 {
        mv.index()
    }

    #[inline]
    fn move_at(index: u16) -> Option<Move<V>> {
        Move::from_index(index)
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move<V>)) {
        let placements = self.frontier(self.to_move()).placements();
        if !placements.is_empty() {
            placements.for_each(visit);
        } else if self.another_can_place() {
            visit(Move::PASS);
        }
    }

    #[inline(always)]
    fn after(&self, mv: Move<V>) -> Self {
        let mut next = *self;
        next.play_unchecked(mv);
        next
    }

    #[inline]
    fn key(&self) -> u64 {
        self.full_key()
    }

    #[inline]
    fn count_moves(&self) -> usize {
        match self.frontier(self.to_move()).count() {
            0 => self.another_can_place().into(),
            placements => placements,
        }
    }

    fn count_replies(&self) -> u64 {
        V::count_replies(self)
    }

    #[inline]
    fn is_legal(&self, mv: Move<V>) -> bool {
        self.allows(mv)
    }

    fn allows_symmetry(&self, symmetry: usize) -> bool {
        self.keeps_starts(Symmetry::ALL[symmetry])
    }

    fn image(&self, symmetry: usize) -> Self {
        self.transformed(Symmetry::ALL[symmetry])
    }

    fn move_image(mv: Move<V>, symmetry: usize) -> Move<V> {
        Symmetry::ALL[symmetry].of_move(mv)
    }

    fn distinct_moves(&self) -> Vec<Move<V>> {
        self.moves_up_to_symmetry()
    }
}

impl<V: TwoSided> TwoPlayer for Position<V> {
    #[inline]
    fn side_to_move(&self) -> Side {
        self.to_move().side()
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| match self.lead(Side::First).cmp(&0) {
            Ordering::Greater => Outcome::Win(Side::First),
            Ordering::Less => Outcome::Win(Side::Second),
            Ordering::Equal => Outcome::Draw,
        })
    }

    fn plies_left(&self) -> Option<u32> {
        // A colour places a piece every round until it is blocked, and then never again.
        let open = self.to_move().round().enumerate().filter(|&(_, colour)| self.can_place(colour));
        let last_plies = open.map(|(wait, colour)| {
            wait + 1 + Colour::<V>::COUNT * (self.pieces_left(colour).len() - 1)
        });
        Some(last_plies.max().unwrap_or(0) as u32)
    }

    #[inline]
    fn margin(&self) -> Option<i32> {
        Some(self.lead(self.side_to_move()))
    }

    #[inline]
    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        let mover = self.side_to_move();
        let most_gain = |side| -> i32 {
            let colours = Colour::all().filter(|colour| colour.side() == side);
            colours.map(|colour| self.most_gain(colour) as i32).sum()
        };
        let lead = self.lead(mover);
        GameValue::Margin(lead - most_gain(!mover))..=GameValue::Margin(lead + most_gain(mover))
    }
}

impl<V: Variant> Notation for Position<V> {
    type IllegalMove = IllegalMove<V>;

    const ERRORS_NAME_THE_MOVE: bool = true;
    const NAME: &'static str = V::NAME;
    const SIDES: &'static [&'static str] = V::SIDES;

    fn try_after(&self, mv: Move<V>) -> Result<Self, IllegalMove<V>> {
        let mut next = *self;
        next.try_play(mv).map(|()| next)
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.is_over().then_some("no moves left")
    }

    fn diagram(&self) -> String {
        notation::Diagram(self).to_string()
    }
}
