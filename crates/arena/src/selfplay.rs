//! One player against itself, to make training data.

use std::marker::PhantomData;

use tilewright::Budget;

use crate::history::random_move;
use crate::referee::{Fixture, Referee};
use crate::runner::{Ledger, Runner};
use crate::schedule::Schedule;
use crate::seeds::Stream;
use crate::settings::Settings;
use crate::training::Ply;
use crate::{Contest, Entrant, Error, Progress, RawLine, Run, TrainingGame};

const DEFAULT_NODES: u64 = 5000;

/// Games in which one player has every seat, each from an opening of its own.
///
/// ```
/// use tilewright::tetress::Position;
/// use tilewright_arena::{Duel, Entrant, Run, SelfPlay};
///
/// let player = Entrant::<Position>::built_in(&"plain:nodes=100".parse()?, &mut drop)?;
/// let mut games = Vec::new();
/// SelfPlay::<Duel<_>>::new(player, Run::games(3)).play(|_, game| games.push(game.clone()))?;
/// assert_eq!(games.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct SelfPlay<C: Contest> {
    entrant: Entrant<C::View>,
    run: Run,
    random_moves: f64,
}

impl<C: Contest> SelfPlay<C> {
    /// Self-play by this entrant. Nothing is built or started yet.
    pub fn new(entrant: Entrant<C::View>, mut run: Run) -> Self {
        run.budget = run.budget.or(Budget::new().nodes(DEFAULT_NODES));
        Self { entrant, run, random_moves: 0.0 }
    }

    /// Sets the chance that, once a position is searched and scored, a random move is played in
    /// place of the best. The default is 0.
    pub fn random_moves(self, chance: f64) -> Self {
        Self { random_moves: chance, ..self }
    }

    /// How many openings the whole run needs.
    #[doc(hidden)]
    pub fn openings_needed(&self) -> u64 {
        self.run.games
    }

    /// Plays the games that are not yet in the run's folder, calling `on_game` after each.
    ///
    /// # Errors
    ///
    /// As for [`Match::play`](crate::Match::play). What would be a forfeit there is an error here.
    pub fn play(
        &self,
        on_game: impl FnMut(Progress, &TrainingGame<C>) + Send,
    ) -> Result<Progress, Error> {
        let (run, chance) = (&self.run, self.random_moves);
        if !(0.0..=1.0).contains(&chance) {
            let cause = format!("the chance of a random move is from 0 to 1, not {chance}");
            return Err(Error::Setting(cause));
        }
        let entrants = std::slice::from_ref(&self.entrant);
        let mut settings = Settings::new::<C>("selfplay", run, entrants);
        settings.details.insert("random moves".into(), chance.to_string());
        let schedule = &Schedule::for_self_play(settings.seats);
        let runner =
            Runner { run, entrants, schedule, settings, openings: Stream::SelfPlayOpenings };
        let mut ledger = Collector { on_game, game: PhantomData };
        runner.play(&mut ledger, |referee, fixture| self.play_game(referee, fixture))
    }

    fn play_game(
        &self,
        referee: &mut Referee<C>,
        mut fixture: Fixture<C>,
    ) -> Result<Option<TrainingGame<C>>, Error> {
        let opening = fixture.history.turns.iter().flatten();
        let mut plies: Vec<_> =
            opening.map(|&played| Ply { played, score: None, random: true }).collect();
        let mut dice = Stream::RandomMoves.generator(self.run.seed, fixture.number);
        let account = referee.play(&mut fixture, |position, choice| {
            let roll = f64::from(dice.next_u64() as u32) / 2f64.powi(32);
            let random = roll < self.random_moves;
            let played = if random { random_move(position, &mut dice) } else { choice.mv };
            plies.push(Ply { played, score: choice.score, random });
            played
        })?;
        let Some(account) = account else { return Ok(None) };
        let Fixture { number, history, .. } = fixture;
        if let Some(forfeit) = account.forfeits.first() {
            let cause = format!("forfeited game {number}: {}", forfeit.detail);
            return Err(Error::Player { name: self.entrant.name.clone(), cause });
        }
        Ok(Some(TrainingGame { number, start: history.start, plies, end: history.now }))
    }
}

struct Collector<C, F> {
    on_game: F,
    game: PhantomData<C>,
}

impl<C, F> Ledger for Collector<C, F>
where
    C: Contest,
    F: FnMut(Progress, &TrainingGame<C>) + Send,
{
    type Record = TrainingGame<C>;

    fn parse(&self, line: &RawLine) -> Result<(u64, Self::Record), Error> {
        TrainingGame::parse(line).map(|game| (game.number, game))
    }

    fn to_json(game: &Self::Record) -> String {
        game.to_json()
    }

    fn announce(&mut self, progress: Progress, game: &Self::Record) {
        (self.on_game)(progress, game);
    }
}
