//! Tuning numbers by the games that they win.

mod ascent;
mod report;
mod session;
mod tunable;

use std::path::Path;
use std::sync::Arc;
use std::thread;

use tilewright_arena::any::{AnyContest, AnyEntrant, AnyMatch};
use tilewright_arena::{Offence, Standings};
use tilewright_engine::{Parameters, Searches, Weights};

pub use self::ascent::Ascent;
pub use self::session::{Conclusion, Session, Trial};
pub use self::tunable::Tunable;
use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::files;
use crate::options::Options;
use crate::run::{TuningRun, fair_match};
use crate::subject::entrant;

/// Enters the player that has these parameters.
pub(crate) type Enter = dyn Fn(&Parameters) -> Result<AnyEntrant, Error> + Send + Sync;

/// A tuning by play whose matches are played here.
pub(crate) struct ByPlay<'a> {
    pub game: &'a dyn AnyContest,
    pub player: &'a Tunable,
    pub enter: &'a Enter,
    pub folder: &'a Path,
    pub options: &'a Options,
}

impl ByPlay<'_> {
    /// Takes the steps that are not yet in the folder, and plays the closing match. `keep` writes
    /// the result in the player's own form, while the folder is still this run's.
    pub fn run(
        &self,
        events: Events,
        keep: &dyn Fn(&mut Tuned) -> Result<(), Error>,
    ) -> Result<Tuned, Error> {
        let mut session =
            Session::open(self.folder.to_owned(), self.game.info(), self.player, self.options)?;
        let climbed = self.climb(&mut session, events);
        climbed.and(session.save())?;

        let mut test = None;
        if session.closing_games() > 0 {
            let players =
                self.entrants([("tuned", &session.candidate()), ("start", session.start())])?;
            let run = self.options.run_of(session.closing_games(), 0);
            let contest = fair_match(self.game.boxed(), players, run);
            test = Some(contest.play(&mut |progress, _, _| events(Event::Test(progress)))?);
            self.options.check_stop()?;
        }
        let Conclusion { parameters, undecided, is_rejected, changes } =
            session.conclude(test.as_ref().and_then(score))?;
        let path = self.folder.join("parameters.toml");
        let mut tuned = Tuned::new(Weights::default(), path, changes, test);
        (tuned.parameters, tuned.undecided, tuned.is_rejected) =
            (parameters, undecided, is_rejected);
        keep(&mut tuned)?;
        Ok(tuned)
    }

    fn climb(&self, session: &mut Session, events: Events) -> Result<(), Error> {
        let steps_at_once = (self.options.cores() as u64 / Ascent::GAMES_PER_STEP).max(1);
        loop {
            let trials = session.trials(steps_at_once);
            if trials.is_empty() {
                return Ok(());
            }
            let results: Vec<_> = thread::scope(|scope| {
                let matches: Vec<_> =
                    trials.iter().map(|it| scope.spawn(|| self.play(it))).collect();
                let ends = matches.into_iter().map(thread::ScopedJoinHandle::join);
                ends.map(|end| end.unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
                    .collect()
            });
            self.options.check_stop()?;
            for (trial, result) in trials.iter().zip(results) {
                let (score, forfeits) = result?;
                session.learn(trial, score, &forfeits)?;
                let (done, steps) = session.progress();
                events(Event::Spsa(done, steps.unwrap_or(u64::MAX)));
            }
        }
    }

    /// The first rival's score, and the cause of each forfeit.
    fn play(&self, trial: &Trial) -> Result<(f64, Vec<String>), Error> {
        let [plus, minus] = &trial.rivals;
        let games = Ascent::GAMES_PER_STEP;
        // A file's first lines are the closing match's.
        let first_line = self.options.test_games().div_ceil(2) + trial.step * games / 2;
        let openings = self.options.openings().excerpt(first_line, games as usize);
        // Both rivals are one program, so a rebuild favours neither.
        let run = self.options.run_of(games, 0).seed(trial.seed).openings(openings).same_builds();
        let players = self.entrants([("plus", plus), ("minus", minus)])?;
        let mut forfeits = Vec::new();
        let standings =
            AnyMatch::new(self.game.boxed(), players, run).play(&mut |_, game, _| {
                let forfeit = game.forfeit.as_ref().filter(|it| it.offence != Offence::Resignation);
                forfeits.extend(forfeit.map(|it| format!("{}: {}", it.offence.name(), it.detail)));
            })?;
        Ok((score(&standings).unwrap_or(0.5), forfeits))
    }

    fn entrants(&self, players: [(&str, &Parameters); 2]) -> Result<Vec<AnyEntrant>, Error> {
        let enter = |(name, parameters): (&str, _)| {
            let mut entrant = (self.enter)(parameters)?;
            name.clone_into(&mut entrant.name);
            Ok(entrant)
        };
        players.into_iter().map(enter).collect()
    }
}

/// It is a half on average between equals, even with four seats.
fn score(standings: &Standings) -> Option<f64> {
    standings.players()[0].score()
}

impl TuningRun {
    /// Tunes the subject's search parameters, or else its terms, or those of both that `only` names.
    pub fn run_by_play(&self, events: Events) -> Result<Tuned, Error> {
        let (subject, start) = (Arc::clone(&self.subject), self.start.clone());
        let searches =
            Searches { selective: subject.is_selective(), tree: subject.uses_tree(&start) };
        let names = subject.term_names();
        let parameters = start.parameters(&names, searches);
        let of_search = start.parameters(&[], searches).names();
        let player = Tunable {
            kind: subject.kind().to_owned(),
            fingerprint: Some(files::fingerprint(&start)),
            kept: Vec::new(),
            tuned_by_default: if of_search.is_empty() { parameters.names() } else { of_search },
            start: parameters,
        };
        let enter = move |values: &Parameters| {
            entrant(&subject, "", &start.with_parameters(&names, values))
        };
        let Self { game, folder, .. } = self;
        let options =
            &Options { test_games: Some(self.options.test_games()), ..self.options.clone() };
        ByPlay { game: &**game, player: &player, enter: &enter, folder, options }.run(
            events,
            &|tuned| {
                tuned.weights =
                    self.start.with_parameters(&self.subject.term_names(), &tuned.parameters);
                tuned.path = self.result_path();
                files::save_weights(&tuned.path, &tuned.weights)
            },
        )
    }
}
