//! The loop of self-play, fit and gating match.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use tilewright::Weights;
use tilewright_arena::any::{AnyMatch, AnySelfPlay};
use tilewright_arena::stats::Estimate;

use crate::plan::{Events, Plan};
use crate::report::{self, Gate};
use crate::subject::entrant;
use crate::{Error, Event, files, settings};

const USUAL_WINDOW: usize = 6;
const USUAL_GATE_GAMES: u64 = 200;

/// Keeps the gates' openings apart from those of the generations.
const FIRST_GATE_STAGE: u64 = 1 << 48;

impl Plan {
    /// Runs the generations that the folder lacks, and gives the best weights. Those play the
    /// games, while each fit goes on from the last, whether that passed its gate or not.
    pub fn run_generations(&self, events: Events) -> Result<Weights, Error> {
        self.refuse_fewer_generations()?;
        self.refuse_other_random_moves()?;
        let (mut best, mut latest) = (self.start.clone(), self.start.clone());
        let (began, mut last_took, mut gates) = (Instant::now(), None::<Duration>, Vec::new());
        for generation in 1..=self.generations {
            let path = self.generation_folder(generation).join("weights.toml");
            if path.exists() {
                latest = Weights::load(&path, &self.subject.term_names(), &mut drop)?;
                gates.extend(self.gate(generation, &latest, &mut best, events)?);
                continue;
            }
            if last_took.zip(self.duration).is_some_and(|(took, all)| began.elapsed() + took > all)
            {
                break;
            }
            let generation_began = Instant::now();
            self.play_games(generation, &best, events)?;
            self.fit_to(self.window_up_to(generation), &mut latest, events)?;
            files::save_weights(&path, &latest)?;
            gates.extend(self.gate(generation, &latest, &mut best, events)?);
            self.publish(&best, &gates)?;
            last_took = Some(generation_began.elapsed());
        }
        self.publish(&best, &gates)?;
        Ok(best)
    }

    fn generation_folder(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("generation-{generation}"))
    }

    fn refuse_fewer_generations(&self) -> Result<(), Error> {
        let beyond = self.generation_folder(self.generations.saturating_add(1));
        if !beyond.join("weights.toml").exists() {
            return Ok(());
        }
        let (asked, last) = (self.generations, self.generation_folder(self.generations));
        let cause = format!(
            "it holds more than {asked} generations, and their result would be lost; \
             the earlier weights are in {}",
            last.display()
        );
        Err(Error::file(&self.folder, cause))
    }

    /// Only the generations' own settings record this chance.
    fn refuse_other_random_moves(&self) -> Result<(), Error> {
        let first = self.generation_folder(1);
        if !["weights.toml", "settings.json"].iter().all(|name| first.join(name).exists()) {
            return Ok(());
        }
        let found: serde_json::Value = settings::read(&first.join("settings.json"))?;
        let is = self.random_moves.to_string();
        found["random moves"].as_str().filter(|&was| was != is).map_or(Ok(()), |was| {
            Err(settings::another_run(&self.folder, "chance of a random move", was, &is))
        })
    }

    fn play_games(&self, generation: u32, weights: &Weights, events: Events) -> Result<(), Error> {
        let run = self.run_of(self.games, generation.into());
        let player = entrant(&self.subject, "self-play", weights)?;
        let run = run.folder(self.generation_folder(generation));
        let mut games = AnySelfPlay::new(self.game.clone(), player, run);
        (games.random_moves, games.cheap_moves) = (self.random_moves, self.cheap_moves);
        games.play(&mut |progress, _| events(Event::SelfPlay(generation, progress)))?;
        self.check_stop()
    }

    /// The games that a generation's fit learns from.
    fn window_up_to(&self, generation: u32) -> Vec<PathBuf> {
        let own = (1..=generation).map(|generation| self.generation_folder(generation));
        let mut all: Vec<_> = self.earlier_games.iter().cloned().chain(own).collect();
        all.split_off(all.len().saturating_sub(self.window.unwrap_or(USUAL_WINDOW)))
    }

    /// Makes `candidate` the best unless it fails its gate. A verdict is never revised, since the
    /// next generation's games rest on it.
    fn gate(
        &self,
        generation: u32,
        candidate: &Weights,
        best: &mut Weights,
        events: Events,
    ) -> Result<Option<Gate>, Error> {
        let usual = candidate.table.as_ref().map_or(0, |_| self.test_games.min(USUAL_GATE_GAMES));
        let games = self.gate_games.unwrap_or(usual);
        let path = self.gate_folder(generation).join("verdict.json");
        let gate = if path.exists() {
            Some(settings::read(&path)?)
        } else if games == 0 || self.generation_folder(generation.saturating_add(1)).exists() {
            None
        } else {
            let gate = self.play_gate(generation, games, [candidate, best], events)?;
            settings::write(&path, &gate)?;
            Some(gate)
        };
        if gate.as_ref().is_none_or(|gate| gate.passed) {
            best.clone_from(candidate);
        }
        Ok(gate)
    }

    fn gate_folder(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("gate-{generation}"))
    }

    /// The candidate passes unless it loses by more than a standard error. A margin says more than
    /// wins do, so it decides where the game has one.
    fn play_gate(
        &self,
        generation: u32,
        games: u64,
        [candidate, best]: [&Weights; 2],
        events: Events,
    ) -> Result<Gate, Error> {
        let players = vec![
            entrant(&self.subject, "candidate", candidate)?,
            entrant(&self.subject, "best", best)?,
        ];
        // A rating needs a game in each seat.
        let games = games.max(self.game.info().sides.len().max(2) as u64);
        let run = self.run_of(games, FIRST_GATE_STAGE + u64::from(generation));
        let standings =
            AnyMatch::new(self.game.clone(), players, run.folder(self.gate_folder(generation)))
                .play(&mut |progress, _, _| events(Event::Gating(generation, progress)))?;
        self.check_stop()?;

        let player = &standings.players()[0];
        let elo =
            player.rounds().elo().ok_or(Error::Data("a gating match needs a game in each seat"))?;
        let Estimate { value, margin, .. } = player.mean_margin().unwrap_or(elo);
        let passed = value + margin.unwrap_or_default() / 2.0 >= 0.0;
        events(Event::Gated { generation, elo, passed });
        Ok(Gate {
            version: settings::VERSION,
            generation,
            elo: elo.value,
            error: elo.margin,
            passed,
        })
    }

    /// Writes what there is so far, since a long run may be looked at or cut short.
    fn publish(&self, best: &Weights, gates: &[Gate]) -> Result<(), Error> {
        files::save_weights(&self.folder.join("weights.toml"), best)?;
        if gates.is_empty() {
            return Ok(());
        }
        let path = self.folder.join("elo.svg");
        let picture = report::elo_picture(gates).map_err(|cause| Error::file(&path, cause))?;
        files::replace(&path, picture.as_bytes())
    }
}
