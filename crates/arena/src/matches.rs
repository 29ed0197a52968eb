//! A match between two or more entrants.

use std::marker::PhantomData;
use std::time::Duration;

use tilewright_engine::{Budget, Contest, result_name};

use crate::any_contest::{AnyContest, erase};
use crate::entrant::AnyEntrant;
use crate::origin::Origin;
use crate::record::MATCH_FORMAT;
use crate::referee::{Fixture, Referee};
use crate::runner::{Recorder, Runner};
use crate::schedule::Schedule;
use crate::seeds::Stream;
use crate::settings::Settings;
use crate::stats::Sprt;
use crate::{Entrant, Error, MatchRecord, Progress, RawLine, Run, Standings};

const DEFAULT_TIME: Duration = Duration::from_millis(100);

/// A match in which each opening is played from every seat. More entrants than seats play a round
/// robin, or a [gauntlet](Self::gauntlet). See the [crate's example](crate).
#[must_use]
pub struct Match<C: Contest>(AnyMatch, PhantomData<fn() -> C>);

/// A [`Match`] whose game's type is hidden.
pub struct AnyMatch {
    game: Box<dyn AnyContest>,
    entrants: Vec<AnyEntrant>,
    run: Run,
    /// See [`Match::sprt`].
    pub sprt: Option<Sprt>,
    /// See [`Match::gauntlet`].
    pub is_gauntlet: bool,
    /// See [`Match::both_ways`].
    pub is_both_ways: bool,
    /// Whether the test's verdict ends the match, as by default. A shard that is judged together
    /// with others only records the test.
    pub stops_at_verdict: bool,
}

type OnGame<'a> = &'a mut (dyn FnMut(Progress, &MatchRecord, &Standings) + Send);

impl<C: Contest> Match<C> {
    /// A match between these entrants. Nothing is built or started yet.
    pub fn new(entrants: impl IntoIterator<Item = Entrant<C::View>>, run: Run) -> Self {
        let entrants = entrants.into_iter().map(Into::into).collect();
        Self(AnyMatch::new(erase(C::default()), entrants, run), PhantomData)
    }

    /// Ends the match once this test of the first entrant against the second is decided.
    pub fn sprt(self, sprt: Sprt) -> Self {
        Self(AnyMatch { sprt: Some(sprt), ..self.0 }, PhantomData)
    }

    /// Has the first entrant meet each of the others, who don't meet each other. That is all that a
    /// new player needs to [join a league](crate::merge).
    pub fn gauntlet(self) -> Self {
        Self(AnyMatch { is_gauntlet: true, ..self.0 }, PhantomData)
    }

    /// With more than two seats, plays each opening again with the two entrants' roles swapped.
    /// Otherwise the first is always alone against copies of the second. That favours the copies,
    /// whose searches foresee each other's moves.
    pub fn both_ways(self) -> Self {
        Self(AnyMatch { is_both_ways: true, ..self.0 }, PhantomData)
    }

    /// Plays the games that are not yet in the run's folder, calling `on_game` after each, and
    /// gives the standings over all. Games by other builds of the players stay in the folder, but
    /// count only with [`Run::same_builds`].
    ///
    /// # Errors
    ///
    /// Names bad settings or openings, a player that can't be started, or a folder that can't be
    /// used. The games already finished stay in the folder.
    pub fn play(
        &self,
        mut on_game: impl FnMut(Progress, &MatchRecord, &Standings) + Send,
    ) -> Result<Standings, Error> {
        self.0.play(&mut on_game)
    }
}

impl AnyMatch {
    /// A match of the game that `game` is a position of.
    pub fn new(game: Box<dyn AnyContest>, entrants: Vec<AnyEntrant>, mut run: Run) -> Self {
        run.budget = run.budget.or(Budget::new().time(DEFAULT_TIME));
        let (is_gauntlet, is_both_ways) = (false, false);
        Self { game, entrants, run, sprt: None, is_gauntlet, is_both_ways, stops_at_verdict: true }
    }

    /// How many openings the whole match needs.
    pub fn openings_needed(&self) -> u64 {
        let last_game = self.run.games.saturating_sub(1);
        self.schedule().map_or(0, |schedule| schedule.opening(last_game) + 1)
    }

    /// See [`Match::play`].
    #[expect(clippy::missing_errors_doc, reason = "as there")]
    pub fn play(&self, on_game: OnGame) -> Result<Standings, Error> {
        let Self { game, entrants, run, sprt, .. } = self;
        let schedule = &self.schedule()?;
        let mut settings = Settings::new("match", game.info(), run, entrants);
        if let Some(sprt) = sprt {
            let [elo0, elo1] = sprt.bounds();
            settings.details.insert("sprt".into(), format!("{elo0},{elo1}"));
            settings.details.insert("model".into(), sprt.model().to_string());
        }
        if self.is_gauntlet && entrants.len() > 2 {
            settings.details.insert("pairings".into(), "gauntlet".into());
        }
        if self.is_both_ways && schedule.seats > 2 {
            settings.details.insert("seating".into(), "both ways".into());
        }
        let names = settings.players.clone();
        let standings = Standings::new(&settings, settings.kind(), names, settings.sprt()?);
        let origin = Origin::new(&settings, (0..entrants.len()).collect())?;
        let mut scorer =
            Scorer { standings, origin, stops_at_verdict: self.stops_at_verdict, on_game };
        let runner = Runner {
            game: &**game,
            run,
            entrants,
            schedule,
            settings,
            openings: Stream::MatchOpenings,
        };
        runner.play(&mut scorer, |referee, fixture| self.play_game(referee, fixture))?;
        Ok(scorer.standings)
    }

    fn schedule(&self) -> Result<Schedule, Error> {
        let seats = self.game.info().sides.len();
        let schedule = Schedule::for_match(self.entrants.len(), seats, self.is_gauntlet)?;
        Ok(if self.is_both_ways { schedule.both_ways() } else { schedule })
    }

    fn play_game(
        &self,
        referee: &mut Referee,
        mut fixture: Fixture,
    ) -> Result<Option<MatchRecord>, Error> {
        let opening_plies = fixture.history.turns.len();
        let Some(account) = referee.play(&mut fixture, &mut |_, choice| choice.mv)? else {
            return Ok(None);
        };
        let Fixture { number, lineup, history } = fixture;
        let fouled = |seat| account.forfeits.iter().any(|forfeit| forfeit.seat == seat);
        let (scores, ending) = match &account.forfeits[..] {
            [] => (history.now.scores(), history.now.ending()),
            all @ [first, _, ..] if all.len() == lineup.len() => {
                (vec![0.5; lineup.len()], first.offence.name())
            }
            [first, ..] => {
                let scores = (0..lineup.len()).map(|seat| f64::from(!fouled(seat)));
                (scores.collect(), first.offence.name())
            }
        };
        let mut forfeits = account.forfeits.into_iter();
        Ok(Some(MatchRecord {
            format: MATCH_FORMAT.name.into(),
            version: MATCH_FORMAT.version,
            game: self.game.info().name.into(),
            number,
            players: lineup.iter().map(|&entrant| self.entrants[entrant].name.clone()).collect(),
            entrants: lineup,
            position: history.start.text_unless_default(),
            opening_plies,
            moves: history.words(),
            result: result_name(self.game.info().sides, &scores).into(),
            scores,
            ending: ending.into(),
            forfeit: forfeits.next(),
            second_forfeit: forfeits.next(),
            effort: account.effort,
            searches: account.searches,
            arena_micros: account.overhead.as_micros() as u64,
        }))
    }
}

struct Scorer<'a> {
    standings: Standings,
    origin: Origin,
    stops_at_verdict: bool,
    on_game: OnGame<'a>,
}

impl Recorder for Scorer<'_> {
    type Record = MatchRecord;

    fn parse(&self, line: &RawLine) -> Result<(u64, MatchRecord), Error> {
        self.origin.parse(line).map(|record| (record.number, record))
    }

    fn to_json(record: &MatchRecord) -> String {
        serde_json::to_string(record).expect("a record is plain data")
    }

    fn add(&mut self, record: &MatchRecord) {
        self.standings.add((0, &self.origin), record);
    }

    fn announce(&mut self, progress: Progress, record: &MatchRecord) {
        (self.on_game)(progress, record, &self.standings);
    }

    fn set_caveats(&mut self, caveats: Vec<String>, is_rated: bool) {
        (self.standings.caveats, self.standings.is_rated) = (caveats, is_rated);
    }

    fn is_settled(&self) -> bool {
        let rounds = self.standings.players()[0].rounds();
        self.stops_at_verdict
            && self.standings.sprt().is_some_and(|sprt| sprt.verdict(rounds).is_some())
    }
}
