//! How large each generation is.
//!
//! Early on, a few shallow games teach much, and what counts is to play with each lesson at once.
//! Later a gain needs more and better games. So one number, the effort, grows whenever a gate shows
//! little gain. The games follow it, the nodes its square root, and the width the games.

use serde::{Deserialize, Serialize};

use super::survey::Survey;
use crate::generations::{FEWEST_GAMES, Spent};
use crate::options::Options;

const RANDOM_GAMES: u64 = 5_000;
const FIRST_EFFORT: f64 = 500.0;
const GROWTH: f64 = 1.4;

/// A generation that gains this much Elo is large enough.
const AMPLE_GAIN: f64 = 80.0;

/// At this effort, alpha-beta has the [`Survey::shallow_nodes`] and a tree [`TREE_NODES`].
const USUAL_EFFORT: f64 = 4_000.0;
const TREE_NODES: f64 = 400.0;

/// No generation takes more than this share of all the training time, but for the last.
const LONGEST_SHARE: f64 = 0.1;

/// Self-play games for each game of a gate.
const GAMES_PER_GATE_GAME: u64 = 12;

/// Each width, and how many positions a fit needs to make use of it.
const WIDTHS: [(usize, f64); 3] = [(64, 1e5), (128, 6e5), (256, 6e6)];

/// New units need training, so none are added with less than this share of the time left.
const LAST_WIDENING: f64 = 0.3;

/// The least and the most generations that a fit learns from. Between those, games are dropped once
/// the player has gained [`STALE_GAIN`] Elo since it played them.
const WINDOWS: (usize, usize) = (4, 10);
const STALE_GAIN: f64 = 120.0;

/// A fit gets as many epochs as this share of its self-play's time affords.
const FIT_PER_PLAY: f64 = 0.5;

/// The most that the epochs of a fit, times its window, come to.
const MOST_PASSES: usize = 20;

/// The rate follows the share of its change that each fit keeps, to bring that near this.
const WANTED_KEPT: f32 = 0.7;
const FIRST_TRAINED_RATE: f32 = 0.3;
const LEAST_RATE: f32 = 0.03;

/// What is chosen for one generation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stage {
    pub effort: f64,
    pub games: u64,
    /// With none, the moves are random.
    pub nodes: Option<u64>,
    /// The width that the table grows to.
    pub width: Option<usize>,
    pub window: usize,
    pub epochs: usize,
    pub lambda: f32,
    /// What the network's steps are multiplied by.
    pub rate: f32,
    /// How long it took; 0 until it is done.
    pub seconds: f64,
    /// The share of its change that the fit kept.
    pub kept: Option<f32>,
}

impl Stage {
    /// Random games cost next to nothing, and show what a won position looks like.
    pub const RANDOM: Self = Self {
        effort: FIRST_EFFORT,
        games: RANDOM_GAMES,
        nodes: None,
        width: None,
        window: 1,
        epochs: 1,
        // Only their results mean anything.
        lambda: 1.0,
        rate: 1.0,
        seconds: 0.0,
        kept: None,
    };

    pub fn gate_games(&self) -> u64 {
        if self.nodes.is_some() {
            (self.games / GAMES_PER_GATE_GAME).next_multiple_of(4)
        } else {
            0
        }
    }
}

/// The seconds that a game costs, with all the cores at work.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    /// To play it, with `nodes` for each move.
    pub play: f64,
    pub nodes: u64,
    /// To learn from it in one epoch.
    pub fit: f64,
}

impl Cost {
    /// Until a fit has been timed, an epoch is taken to cost an eighth as much as the games.
    pub fn of_probe(play: f64, nodes: u64) -> Self {
        Self { play, nodes, fit: play / 8.0 }
    }

    /// Takes in the times of a generation, whose fit went through `fitted_games` in all its epochs.
    pub fn update(&mut self, spent: &Spent, nodes: u64, fitted_games: u64) {
        if spent.games >= FEWEST_GAMES {
            (self.play, self.nodes) = (spent.playing.as_secs_f64() / spent.games as f64, nodes);
            self.fit = spent.fitting.as_secs_f64() / fitted_games as f64;
        }
    }
}

/// Where a run stands, before its next generation.
pub(super) struct Situation<'a> {
    pub survey: Survey,
    /// The options that are not the planner's to choose.
    pub given: &'a Options,
    pub uses_tree: bool,
    pub done: &'a [Stage],
    /// What each of those gained, if it had a gate.
    pub gains: Vec<Option<f64>>,
    /// Whether the run began from a table. That keeps its width, which its maker chose for speed.
    pub began_trained: bool,
    /// That of the latest table.
    pub width: Option<usize>,
    pub seconds_left: f64,
}

impl Situation<'_> {
    pub fn nodes_at(&self, effort: f64) -> u64 {
        let usual = if self.uses_tree { TREE_NODES } else { self.survey.shallow_nodes() };
        (usual * (effort / USUAL_EFFORT).sqrt()).round().max(1.0) as u64
    }

    /// The effort that the gains call for, whatever it costs.
    pub fn wanted_effort(&self) -> f64 {
        let is_ample = self.gains.last().is_some_and(|&gain| gain >= Some(AMPLE_GAIN));
        match (self.given.games, self.done.last()) {
            (Some(games), _) => games as f64,
            // A few games would only disturb a table that has seen many.
            (None, None) if self.began_trained => USUAL_EFFORT,
            (None, None) => FIRST_EFFORT,
            (None, Some(last)) if last.nodes.is_none() || is_ample => last.effort,
            (None, Some(last)) => last.effort * GROWTH,
        }
    }

    fn window(&self) -> usize {
        let mut gained = 0.0;
        let fresh = self.gains.iter().rev().take_while(|gain| {
            gained += gain.unwrap_or(STALE_GAIN).max(0.0);
            gained < STALE_GAIN
        });
        self.given.window.unwrap_or((1 + fresh.count()).clamp(WINDOWS.0, WINDOWS.1)).max(1)
    }

    /// The games of earlier generations that the next fit learns from.
    pub fn earlier_games(&self) -> u64 {
        let window = self.done.iter().rev().take(self.window() - 1);
        window.filter(|stage| stage.nodes.is_some()).map(|stage| stage.games).sum()
    }

    fn epochs(&self, cost: Cost, effort: f64) -> usize {
        let epoch = cost.fit * (effort + self.earlier_games() as f64);
        let affordable = FIT_PER_PLAY * effort * self.seconds_to_play(cost, effort) / epoch;
        let most = MOST_PASSES / self.window();
        self.given.epochs.unwrap_or((affordable.round() as usize).min(most).max(1))
    }

    fn rate(&self) -> f32 {
        let Some(last) = self.done.last() else {
            return if self.began_trained { FIRST_TRAINED_RATE } else { 1.0 };
        };
        let change = last.kept.map_or(1.0, |kept| (kept / WANTED_KEPT).sqrt());
        (last.rate * change).clamp(LEAST_RATE, 1.0)
    }

    /// The next generation, and whether the time that is left is enough for it.
    pub fn next_stage(&self, cost: Cost) -> (Stage, bool) {
        let all_seconds = self.done.iter().map(|it| it.seconds).sum::<f64>() + self.seconds_left;
        // What the earlier games cost, and what each new one does.
        let costs = |effort| {
            let fit = cost.fit * self.epochs(cost, effort) as f64;
            (fit * self.earlier_games() as f64, fit + self.seconds_to_play(cost, effort))
        };
        let seconds_for = |effort| {
            let (earlier, each) = costs(effort);
            earlier + effort * each
        };
        let mut effort = self.wanted_effort();
        while self.given.games.is_none()
            && effort > FIRST_EFFORT
            && seconds_for(effort) > all_seconds * LONGEST_SHARE
        {
            effort = (effort / 1.05).max(FIRST_EFFORT);
        }

        let (earlier, each) = costs(effort);
        let affordable = (self.seconds_left - earlier) / each;
        // The last generation takes what would be too little for another.
        let games = if affordable < 1.6 * effort { affordable } else { effort };
        let games = self.given.games.unwrap_or((games as u64).max(FEWEST_GAMES));
        let is_affordable = affordable >= (games as f64).max(effort / 2.0);

        let fitted = games + self.earlier_games();
        let (positions, lambda) = (fitted as f64 * self.survey.plies, self.survey.lambda(fitted));
        let is_width_free = !self.began_trained && self.given.width.is_none();
        let may_widen = is_width_free && self.seconds_left > all_seconds * LAST_WIDENING;
        let useful = WIDTHS.iter().rfind(|(_, needed)| positions >= *needed).map(|it| it.0);
        let width = useful.filter(|&it| may_widen && self.width.is_some_and(|now| now < it));
        let nodes = Some(self.nodes_at(effort));
        let (window, epochs, rate) = (self.window(), self.epochs(cost, effort), self.rate());
        (
            Stage { effort, games, nodes, width, window, epochs, lambda, rate, ..Stage::RANDOM },
            is_affordable,
        )
    }

    /// For one game, with its share of the gate.
    fn seconds_to_play(&self, cost: Cost, effort: f64) -> f64 {
        let is_planned = self.given.budget.is_empty();
        let deeper =
            if is_planned { self.nodes_at(effort) as f64 / cost.nodes as f64 } else { 1.0 };
        cost.play * deeper * (1.0 + 1.0 / GAMES_PER_GATE_GAME as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COST: Cost = Cost { play: 0.002, nodes: 200, fit: 0.0002 };

    /// The stages of a run in which games cost what was foreseen, and every gate shows `gain`.
    fn course(seconds: f64, gain: f64, given: &Options) -> Vec<Stage> {
        let (mut done, mut width) = (Vec::<Stage>::new(), 32);
        loop {
            let now = Situation {
                survey: Survey { branching: 8.0, plies: 60.0 },
                given,
                uses_tree: false,
                done: &done,
                gains: vec![Some(gain); done.len()],
                began_trained: false,
                width: Some(width),
                seconds_left: seconds - done.iter().map(|it| it.seconds).sum::<f64>(),
            };
            let (stage, true) = now.next_stage(COST) else { return done };
            let fitted = stage.epochs as u64 * (now.earlier_games() + stage.games);
            let seconds = COST.fit * fitted as f64
                + stage.games as f64 * now.seconds_to_play(COST, stage.effort);
            width = stage.width.unwrap_or(width);
            done.push(Stage { seconds, kept: Some(if gain > 0.0 { 1.0 } else { 0.5 }), ..stage });
        }
    }

    #[test]
    fn a_run_fills_its_time_and_no_more() {
        for seconds in [10.0, 240.0, 7_200.0] {
            let used: f64 =
                course(seconds, 0.0, &Options::default()).iter().map(|it| it.seconds).sum();
            assert!((0.9 * seconds..=seconds).contains(&used), "{used} of {seconds}");
        }
    }

    #[test]
    fn generations_grow_only_as_gains_slow() {
        let [slow, fast] = [0.0, 200.0].map(|gain| course(600.0, gain, &Options::default()));
        assert!(fast.iter().all(|it| it.nodes == fast[0].nodes));
        assert!(slow[9].games > 8 * slow[0].games && slow[9].nodes > slow[0].nodes);
        assert_eq!(slow.iter().filter_map(|it| it.width).collect::<Vec<_>>(), [64, 128]);
    }

    #[test]
    fn fits_grow_wider_and_gentler_as_gains_slow() {
        let [slow, fast] = [0.0, 200.0].map(|gain| course(600.0, gain, &Options::default())[9]);
        assert_eq!((slow.window, fast.window), (WINDOWS.1, WINDOWS.0));
        assert!(slow.rate < 0.3 && fast.rate > 0.99, "{slow:?} {fast:?}");
    }

    #[test]
    fn a_given_width_is_not_planned() {
        let stages = course(600.0, 0.0, &Options { width: Some(32), ..Options::default() });
        assert!(stages.len() > 9 && stages.iter().all(|it| it.width.is_none()));
    }

    #[test]
    fn a_given_number_of_games_stays() {
        let stages = course(60.0, 0.0, &Options { games: Some(3_000), ..Options::default() });
        assert!(stages.len() > 5 && stages.iter().all(|it| it.games == 3_000));
    }
}
