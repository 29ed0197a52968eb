//! Tuning the players of any game, whether they are registered or outside programs.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rayon::ThreadPoolBuilder;
use tilewright_arena::any::AnyEntrant;
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Contest, Parameters, PlayerSpec, Weights};
use tilewright_tune::{Event, Options, Subject, Tunable, Tuned, Tuning, began_from};

use crate::Warn;
use crate::any::{AnyGame, State, training_data};

/// What `tilewright tune` is asked to do.
#[derive(Clone)]
pub struct TuneOptions {
    /// The tuning's folder.
    pub out: PathBuf,
    /// The spec of the player to tune.
    pub player: Option<String>,
    /// The weights to start from: a file, or a player's name.
    pub start: Option<PathBuf>,
    /// What they leave out is set by the game.
    pub options: Options,
}

impl TuneOptions {
    /// The weights that tuning the player of this name starts from.
    pub(crate) fn start_for<C: Contest>(
        &self,
        weights_named: &dyn Fn(&str) -> Result<Option<Weights>>,
        name: &str,
        subject: &dyn Subject<C>,
        warn: Warn,
    ) -> Result<Weights> {
        let own = || anyhow::Ok(weights_named(name)?.unwrap_or_else(|| subject.start()));
        let Some(given) = &self.start else {
            return if self.options.spsa.is_some() { own() } else { Ok(subject.start()) };
        };
        let named = given.to_str().map_or(Ok(None), weights_named)?;
        let start = if let Some(weights) = named {
            weights
        } else {
            // A run that began from the file alone goes on from that.
            let alone = Weights::load(given, &subject.term_names(), &mut drop)?;
            if began_from(&self.out, &alone) {
                alone
            } else {
                own()?.with_file(given, &subject.term_names(), warn)?
            }
        };
        ensure!(
            self.options.spsa.is_some() || !subject.fits_terms() || start.table.is_none(),
            "the start is a learned table, but {name} has named terms; tune the player default"
        );
        ensure!(
            self.options.width.is_none() || !subject.fits_terms(),
            "{name} has named terms, and only a learned table has a width"
        );
        Ok(start)
    }

    /// These options, with their data as a fit reads it.
    pub(crate) fn with_training_data(&self, game: &dyn AnyGame, warn: Warn) -> Result<Self> {
        let mut options = self.clone();
        options.options.data = training_data(game, &self.options.data, &self.out, warn)?;
        Ok(options)
    }

    /// Runs `tuning` with these options in place of its own settings.
    pub(crate) fn run<C: Contest>(
        &self,
        tuning: Tuning<C>,
        events: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Tuned> {
        self.in_pool(Box::new(|| {
            Ok(tuning.by_default().options(self.options.clone()).run(events)?)
        }))
    }

    /// It is not generic, so that rayon's machinery is compiled once.
    fn in_pool(&self, work: Box<dyn FnOnce() -> Result<Tuned> + Send + '_>) -> Result<Tuned> {
        ThreadPoolBuilder::new().num_threads(self.options.concurrency).build()?.install(work)
    }
}

impl dyn AnyGame {
    /// The parameters of a registered player, or the numeric options of a program, with the values
    /// that `spec` gives them.
    pub fn parameters(&self, spec: &PlayerSpec, stop: &StopHandle) -> Result<Parameters> {
        if !spec.is_program() {
            return self.declared_parameters(spec);
        }
        let offered = self.entrant(spec, &mut drop)?.offered_parameters(stop)?;
        let mut settings = spec.settings()?;
        settings.retain(|(name, _)| offered.get(name).is_some());
        Ok(offered.with_settings(&settings)?)
    }
}

/// A player that is tuned by setting options in its spec.
#[derive(Clone)]
pub(crate) struct SpecPlayer {
    game: State,
    spec: PlayerSpec,
    start: Parameters,
}

impl SpecPlayer {
    pub fn new(game: State, mut spec: PlayerSpec, given: &TuneOptions) -> Result<Self> {
        let Options { generations, games, epochs, lambda, width, window, .. } = given.options;
        let Options { gate_games, random_moves, cheap_moves, .. } = given.options;
        ensure!(
            (generations, games, epochs, lambda, width, window) == Default::default()
                && (gate_games, random_moves, cheap_moves) == Default::default()
                && given.options.earlier_games.is_empty(),
            "{spec} is tuned by play, in --spsa steps, and so takes no options of a fit"
        );
        spec.parameters = given.start.clone().or(spec.parameters);
        let start = game.parameters(&spec, &given.options.stop)?;
        ensure!(
            !start.as_slice().is_empty(),
            "the player {:?} has no weights to tune, and no {}",
            spec.to_string(),
            if spec.is_program() { "numeric options" } else { "parameters" }
        );
        // The file may be this run's own result, which is about to change.
        for (name, value) in spec.settings()? {
            spec.set_own(&name, &value);
        }
        spec.parameters = None;
        Ok(Self { game, spec, start })
    }

    pub fn tunable(&self) -> Tunable {
        let set = self.spec.options.iter().map(|(name, _)| name.clone());
        Tunable::new(&self.spec.rewritten(), self.start.clone()).keeping(set.collect())
    }

    /// The spec of the player with these parameters. It sets only what has changed.
    pub fn spec_with(&self, parameters: &Parameters) -> PlayerSpec {
        let mut spec = self.spec.clone();
        for parameter in parameters.as_slice() {
            if self.start.get(&parameter.name) != Some(parameter) {
                spec.set_own(&parameter.name, &parameter.text());
            }
        }
        spec
    }

    pub fn entrant(&self, parameters: &Parameters) -> Result<AnyEntrant, tilewright_tune::Error> {
        let entrant = self.game.entrant(&self.spec_with(parameters), &mut drop);
        let name = self.spec.to_string();
        Ok(entrant
            .map_err(|cause| tilewright_arena::Error::Player { name, cause: cause.to_string() })?)
    }
}

/// The weights that a tuning starts from, with the terms and parameters that its player's spec sets.
pub(crate) fn start_with_settings(
    game: &dyn AnyGame,
    spec: &PlayerSpec,
    start: &Weights,
    names: &[String],
) -> Result<Weights> {
    let mut plain = PlayerSpec::named(&spec.name);
    (plain.parameters, plain.options) = (spec.parameters.clone(), spec.options.clone());
    if plain != *spec {
        bail!(
            "{spec}: here the spec may set only parameters; give weights with --start, and limits as options"
        );
    }
    let (all, settings) = (game.declared_parameters(spec)?, spec.settings()?);
    let set = settings.iter().filter_map(|(name, _)| all.get(name).cloned());
    Ok(start.with_parameters(names, &set.collect()))
}
