//! Playing from a book.

use super::Book;
use crate::search::{GameOver, Limits, Report, Score};
use crate::{Game, Player};

pub(super) struct BookPlayer<G: Game> {
    pub book: Book<G>,
    pub player: Box<dyn Player<G>>,
    pub seed: u64,
}

impl<G: Game> Player<G> for BookPlayer<G> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        let is_new = |position: &G| limits.occurrences(position.key()) == 0;
        if !limits.wants_several_lines()
            && let Some(mv) = self.book.choose(position, self.seed)
            && is_new(position)
            && is_new(&position.after(mv))
        {
            self.player.stop_pondering();
            let report = Report::unsearched(mv, Score::DRAW);
            progress(&report);
            return Ok(report);
        }
        self.player.think(position, limits, progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
        self.seed = seed;
    }

    fn stop_pondering(&mut self) {
        self.player.stop_pondering();
    }
}
