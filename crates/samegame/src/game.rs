//! `SameGame` as a [`Game`], in which each region has one name: the lowest cell of its left column.

use tilewright_core::{Game, Notation, SplitMix};

use crate::{Board, Cells, IllegalMove, Job, MAX_SIDE, Move, Position, notation};

struct Visit<'a>(&'a mut dyn FnMut(Move));

impl Job for Visit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) {
        board.for_each_region(|mv, _| (self.0)(mv));
    }
}

/// It is not generic, so that the flood fills are compiled once and not for every caller.
fn visit_moves(position: &Position, visit: &mut dyn FnMut(Move)) {
    position.run(Visit(visit));
}

struct CountReplies;

impl Job for CountReplies {
    type Output = u64;

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> u64 {
        let mut count = 0;
        board.for_each_region(
            #[inline(always)]
            |_, region| board.remove(region).0.for_each_region(|_, _| count += 1),
        );
        count
    }
}

struct Key;

impl Job for Key {
    type Output = u64;

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> u64 {
        board.key()
    }
}

impl Game for Position {
    type Move = Move;

    const MOVE_INDICES: usize = MAX_SIDE * MAX_SIDE;

    #[inline]
    fn move_index(mv: Move) -> u16 {
        u16::from(mv.column) * MAX_SIDE as u16 + u16::from(mv.row)
    }

    #[inline]
    fn move_at(index: u16) -> Option<Move> {
        let (column, row) = (usize::from(index) / MAX_SIDE, usize::from(index) % MAX_SIDE);
        (column < MAX_SIDE).then_some(Move { column: column as u8, row: row as u8 })
    }

    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        visit_moves(self, &mut visit);
    }

    fn after(&self, mv: Move) -> Self {
        self.removal(mv).map_or(*self, |removal| removal.after)
    }

    fn key(&self) -> u64 {
        self.run(Key) ^ SplitMix::new((self.columns() << 8 | self.rows()) as u64).next_u64()
    }

    fn count_replies(&self) -> u64 {
        self.run(CountReplies)
    }

    fn is_legal(&self, mv: Move) -> bool {
        self.try_after(mv).is_ok()
    }
}

impl Notation for Position {
    type IllegalMove = IllegalMove;

    const ERRORS_NAME_THE_MOVE: bool = true;
    const NAME: &'static str = "samegame";
    const SIDES: &'static [&'static str] = &["player"];

    fn try_after(&self, mv: Move) -> Result<Self, IllegalMove> {
        let removal = self.removal(mv)?;
        if removal.name == mv {
            Ok(removal.after)
        } else {
            Err(IllegalMove::Alias(mv, removal.name))
        }
    }

    fn ending_name(&self) -> Option<&'static str> {
        (self.count_moves() == 0).then(|| if self.tiles_left() == 0 { "cleared" } else { "stuck" })
    }

    fn diagram(&self) -> String {
        notation::diagram(self)
    }
}
