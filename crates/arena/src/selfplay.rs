//! One player against itself, to make training data.

use std::marker::PhantomData;

use tilewright_engine::{Budget, Contest};

use crate::any_contest::{AnyContest, erase};
use crate::entrant::AnyEntrant;
use crate::referee::{Choice, Fixture, Referee, happens};
use crate::runner::{Recorder, Runner};
use crate::schedule::Schedule;
use crate::seeds::Stream;
use crate::settings::Settings;
use crate::training::{AnyTrainingGame, Ply};
use crate::{Entrant, Error, Progress, RawLine, Run, TrainingGame};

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
pub struct SelfPlay<C: Contest>(AnySelfPlay, PhantomData<fn() -> C>);

/// A [`SelfPlay`] whose game's type is hidden.
pub struct AnySelfPlay {
    game: Box<dyn AnyContest>,
    entrant: AnyEntrant,
    run: Run,
    /// See [`SelfPlay::random_moves`].
    pub random_moves: f64,
    /// See [`SelfPlay::cheap_moves`].
    pub cheap_moves: f64,
}

type OnGame<'a> = &'a mut (dyn FnMut(Progress, &AnyTrainingGame) + Send);

impl<C: Contest> SelfPlay<C> {
    /// Self-play by this entrant. Nothing is built or started yet.
    pub fn new(entrant: Entrant<C::View>, run: Run) -> Self {
        Self(AnySelfPlay::new(erase(C::default()), entrant.into(), run), PhantomData)
    }

    /// Sets the chance that, once a position is searched and scored, a random move is played in
    /// place of the best. The default is 0.
    pub fn random_moves(self, chance: f64) -> Self {
        Self(AnySelfPlay { random_moves: chance, ..self.0 }, PhantomData)
    }

    /// Sets the chance that a move gets only a sixth of the time and the nodes. An evaluation
    /// needs many games, and a policy needs good searches; this gives both. The default is 0.
    pub fn cheap_moves(self, chance: f64) -> Self {
        Self(AnySelfPlay { cheap_moves: chance, ..self.0 }, PhantomData)
    }

    /// Plays the games that are not yet in the run's folder, calling `on_game` after each.
    ///
    /// # Errors
    ///
    /// As for [`Match::play`](crate::Match::play). What would be a forfeit there is an error here.
    pub fn play(
        &self,
        mut on_game: impl FnMut(Progress, &TrainingGame<C>) + Send,
    ) -> Result<Progress, Error> {
        self.0.play(&mut |progress, game| on_game(progress, &TrainingGame::of(game.clone())))
    }
}

impl AnySelfPlay {
    /// Self-play of the game that `game` is a position of.
    pub fn new(game: Box<dyn AnyContest>, entrant: AnyEntrant, mut run: Run) -> Self {
        run.budget = run.budget.or(Budget::new().nodes(DEFAULT_NODES));
        Self { game, entrant, run, random_moves: 0.0, cheap_moves: 0.0 }
    }

    /// How many openings the whole run needs.
    pub fn openings_needed(&self) -> u64 {
        self.run.games
    }

    /// Checks the chances of a random move and of a cheap one.
    ///
    /// # Errors
    ///
    /// One is not from 0 to 1.
    pub fn check_chances(random_moves: f64, cheap_moves: f64) -> Result<(), Error> {
        for (kind, chance) in [("random", random_moves), ("cheap", cheap_moves)] {
            if !(0.0..=1.0).contains(&chance) {
                let cause = format!("the chance of a {kind} move is from 0 to 1, not {chance}");
                return Err(Error::Setting(cause));
            }
        }
        Ok(())
    }

    /// See [`SelfPlay::play`].
    #[expect(clippy::missing_errors_doc, reason = "as there")]
    pub fn play(&self, on_game: OnGame) -> Result<Progress, Error> {
        let game = &*self.game;
        let (run, entrants) = (&self.run, std::slice::from_ref(&self.entrant));
        Self::check_chances(self.random_moves, self.cheap_moves)?;
        let mut settings = Settings::new("selfplay", game.info(), run, entrants);
        settings.details.insert("random moves".into(), self.random_moves.to_string());
        if self.cheap_moves > 0.0 {
            settings.details.insert("cheap moves".into(), self.cheap_moves.to_string());
        }
        let schedule = &Schedule::for_self_play(settings.seats);
        let runner =
            Runner { game, run, entrants, schedule, settings, openings: Stream::SelfPlayOpenings };
        let mut collector = Collector { game, on_game };
        runner.play(&mut collector, |referee, fixture| self.play_game(referee, fixture))
    }

    fn play_game(
        &self,
        referee: &mut Referee,
        mut fixture: Fixture,
    ) -> Result<Option<AnyTrainingGame>, Error> {
        let opening = fixture.history.turns.iter().flatten();
        let mut plies: Vec<_> =
            opening.map(|&played| Ply { played, random: true, ..Ply::default() }).collect();
        let mut dice = Stream::RandomMoves.generator(self.run.seed, fixture.number);
        let budget_dice = Stream::CheapMoves.generator(self.run.seed, fixture.number);
        referee.cheap_moves = Some((self.cheap_moves, budget_dice));
        let account = referee.play(&mut fixture, &mut |now, choice| {
            let Choice { seat, mv, score, visits, move_scores, cheap } = choice;
            let random = happens(self.random_moves, &mut dice);
            let played = if random { now.random_move(seat, &mut dice) } else { mv };
            let visits = if cheap { Vec::new() } else { visits };
            plies.push(Ply { played, score, random, cheap, visits, move_scores });
            played
        })?;
        let Some(account) = account else { return Ok(None) };
        let Fixture { number, history, .. } = fixture;
        if let Some(forfeit) = account.forfeits.first() {
            let cause = format!("forfeited game {number}: {}", forfeit.detail);
            return Err(Error::Player { name: self.entrant.name.clone(), cause });
        }
        Ok(Some(AnyTrainingGame { number, start: history.start, plies, end: history.now }))
    }
}

struct Collector<'a, 'b> {
    game: &'a dyn AnyContest,
    on_game: OnGame<'b>,
}

impl Recorder for Collector<'_, '_> {
    type Record = AnyTrainingGame;

    fn parse(&self, line: &RawLine) -> Result<(u64, Self::Record), Error> {
        AnyTrainingGame::parse(self.game, line).map(|game| (game.number, game))
    }

    fn to_json(game: &Self::Record) -> String {
        game.to_json()
    }

    fn announce(&mut self, progress: Progress, game: &Self::Record) {
        (self.on_game)(progress, game);
    }
}
