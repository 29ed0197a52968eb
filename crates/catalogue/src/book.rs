//! Building an opening book for any game.

use anyhow::{Result, ensure};
use tilewright_engine::search::Line;
use tilewright_engine::{Book, BookPlan, Contest, Game};

use crate::any::{AnyGame, Engine, Question, Record, State};

type Analyse<'a> = &'a mut dyn FnMut(&[u16]) -> Option<Vec<Line<u16>>>;

/// What a book is made from, with its moves as indices.
pub enum BookSource<'a> {
    /// The best lines after any moves from the start; see [`Book::from_analysis`].
    Analysis(BookPlan, Analyse<'a>),
    /// Moves that were played, each with its position and the mover's points; and the least weight
    /// that is kept.
    Played(&'a mut dyn Iterator<Item = (State, u16, f64)>, u32),
}

/// A book, ready to be written.
pub struct BuiltBook {
    /// The content of its file.
    pub text: String,
    /// How many moves it has.
    pub moves: usize,
    /// Whether it has one for the position that it was built from.
    pub covers_start: bool,
}

pub(crate) fn build<C: Contest>(start: &C, source: BookSource) -> BuiltBook {
    let view = |position: &C| position.view(position.next_seat());
    let book = match source {
        BookSource::Analysis(plan, analyse) => {
            Book::from_analysis(&view(start), plan, &mut |_, path| {
                let path: Vec<_> = path.iter().copied().map(C::View::move_index).collect();
                let typed = |line: Line<u16>| {
                    let moves = line.moves.into_iter().filter_map(C::View::move_at);
                    Line::new(line.score, moves.collect())
                };
                Some(analyse(&path)?.into_iter().map(typed).collect())
            })
        }
        BookSource::Played(played, least_weight) => {
            let mut book = Book::new();
            for (state, index, points) in played {
                if let Some((position, mv)) = state.downcast().zip(C::View::move_at(index)) {
                    book.add_played(&view(position), mv, points);
                }
            }
            book.pruned(least_weight)
        }
    };
    let covers_start = book.choose(&view(start), 0).is_some();
    BuiltBook { text: book.to_string(), moves: book.len(), covers_start }
}

impl dyn AnyGame {
    /// A book of the first `plies` of these games, without the moves that a match dealt out. A game
    /// with no winner counts as drawn.
    pub fn book_of_games(
        &self,
        games: &[Record],
        plies: usize,
        least_weight: u32,
    ) -> Result<BuiltBook> {
        self.check_turns()?;
        let mut played = games.iter().flat_map(|game| {
            let sides = game.start.sides();
            let winner = sides.iter().position(|&side| game.result() == Some(side));
            let chosen = game.states().zip(&game.moves).take(plies).skip(game.opening_plies);
            chosen.filter_map(move |(state, word)| {
                let points = winner.map_or(0.5, |winner| f64::from(winner == state.next_seat()));
                let index = *state.legal_turn(word).ok()?.0.first()?;
                Some((state, index, points))
            })
        });
        Ok(self.book(BookSource::Played(&mut played, least_weight)))
    }

    fn check_turns(&self) -> Result<()> {
        let name = self.info().name;
        ensure!(self.movers().len() < 2, "{name} can have no book, since its sides move at once");
        Ok(())
    }
}

impl Engine {
    /// A book of what follows `start`, from searches within the limits of `question`. `on_search`
    /// hears of each one.
    pub fn build_book(
        &mut self,
        start: &Record,
        question: &Question,
        plan: BookPlan,
        on_search: &mut dyn FnMut(),
    ) -> Result<BuiltBook> {
        start.end.check_turns()?;
        let mut search = |path: &[u16]| -> Result<Vec<Line<u16>>> {
            let mut game = start.clone();
            path.iter().try_for_each(|&index| game.play(&game.end.turn_word(&[index])))?;
            let seat = game.end.next_seat();
            let question = Question { seat, lines: plan.lines, ..question.clone() };
            let answer = self.think(&game, &question, None)?;
            let lines = answer.map(|answer| answer.report.lines).unwrap_or_default();
            let first_move = |line: &Line<String>| {
                Ok(Line::new(line.score, game.end.legal_turn(&line.moves[0])?.0))
            };
            lines.iter().map(first_move).collect()
        };
        let mut failure = None;
        let mut analyse = |path: &[u16]| {
            let found = Some(search(path)).filter(|_| !question.stop.is_stopped())?;
            on_search();
            found.map_err(|error| failure = Some(error)).ok()
        };
        let book = start.end.book(BookSource::Analysis(plan, &mut analyse));
        failure.map_or(Ok(book), Err)
    }
}
