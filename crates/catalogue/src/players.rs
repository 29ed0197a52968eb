//! Players of any game: in matches, and asked for one move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use tilewright_arena::any::{AnyContest, AnyEntrant, AnyMatch, AnyPlayer, AnySelfPlay, Listener};
use tilewright_arena::{Openings, Run};
use tilewright_engine::search::{Limits, Line, Report, Score, StopHandle};
use tilewright_engine::{Budget, PlayerSpec};
use tilewright_protocols::client::Request;

use crate::Warn;
use crate::any::{AnyGame, Record, State};

/// Gives the index of a seat's move. Anything but a legal one forfeits the game.
pub type Choose = Arc<dyn Fn(State, usize) -> Option<u16> + Send + Sync>;

impl dyn AnyGame {
    /// Enters a function as a player.
    pub fn function_entrant(&'static self, name: String, choose: Choose) -> AnyEntrant {
        AnyEntrant::new(name, move |_| Ok(Box::new(Function(self, Arc::clone(&choose)))))
    }

    /// A match between these entrants, ready to be played.
    pub fn arrange_match(
        &self,
        entrants: Vec<AnyEntrant>,
        (run, openings): (Run, Openings),
        warn: Warn,
    ) -> AnyMatch {
        let listed = openings.listed_in(self.info());
        let contest = AnyMatch::new(self.default_start(), entrants, run.openings(openings));
        warn_of_repeats(listed, contest.openings_needed(), warn);
        contest
    }

    /// Games of self-play, ready to be played.
    pub fn arrange_self_play(
        &self,
        entrant: AnyEntrant,
        (run, openings): (Run, Openings),
        warn: Warn,
    ) -> AnySelfPlay {
        let listed = openings.listed_in(self.info());
        let games = AnySelfPlay::new(self.default_start(), entrant, run.openings(openings));
        warn_of_repeats(listed, games.openings_needed(), warn);
        games
    }
}

fn warn_of_repeats(listed: Option<usize>, needed: u64, warn: Warn) {
    if let Some(listed) = listed.filter(|&listed| (listed as u64) < needed) {
        warn(format!(
            "{needed} openings are needed and there are only {listed}, so they repeat; \
             a game that is repeated move for move adds no evidence"
        ));
    }
}

struct Function(&'static dyn AnyGame, Choose);

impl AnyPlayer for Function {
    fn think(
        &mut self,
        contest: &dyn AnyContest,
        seat: usize,
        _: &Limits,
        _: Listener,
    ) -> Result<Report<String>, String> {
        let state = self.0.adopt(contest);
        let index = self.1(state.clone(), seat).ok_or("it gave no move")?;
        let word = contest.move_word(state.legal_index(seat, index).unwrap_or(index))?;
        Ok(Report::unsearched((), Score::DRAW).map(|()| word.clone()))
    }

    fn new_game(&mut self, _seed: u64) {}
}

/// A [`PlayerSpec`], ready to be asked. A program is started afresh for each question.
pub struct Engine {
    asked: Asked,
    /// The limits of its spec.
    budget: Budget,
}

enum Asked {
    Player(Box<dyn AnyPlayer>),
    Program(Box<AnyEntrant>),
}

/// What an [`Engine`] is asked.
#[derive(Clone, Default)]
pub struct Question {
    /// Whose move to find.
    pub seat: usize,
    /// These limits overrule the engine's own. With none at all, it has a second.
    pub budget: Budget,
    /// How many best moves to find. A program gives one.
    pub lines: usize,
    /// Ends the search.
    pub stop: StopHandle,
}

/// What an [`Engine`] found.
pub struct Answer {
    /// The search's report, with its moves as words.
    pub report: Report<String>,
    /// Whether its scores mean anything. A program need not give one.
    pub is_scored: bool,
}

impl Engine {
    /// Builds the player, or checks the program's spec.
    pub fn new(game: &dyn AnyGame, spec: &PlayerSpec, warn: Warn) -> Result<Self> {
        let asked = if spec.is_program() {
            Asked::Program(Box::new(game.entrant(spec, warn)?))
        } else {
            Asked::Player(game.player(spec, warn)?)
        };
        Ok(Self { asked, budget: spec.budget })
    }

    /// The limits of its spec.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Asks a player that is not registered, with these limits of its own.
    pub fn of_player(player: Box<dyn AnyPlayer>, budget: Budget) -> Self {
        Self { asked: Asked::Player(player), budget }
    }

    /// Forgets earlier searches.
    pub fn new_game(&mut self, seed: u64) {
        if let Asked::Player(player) = &mut self.asked {
            player.new_game(seed);
        }
    }

    /// Searches the last position of `game`. A finished one gives nothing.
    pub fn think(
        &mut self,
        game: &Record,
        question: &Question,
        listener: Listener,
    ) -> Result<Option<Answer>> {
        let Question { seat, budget, lines, ref stop } = *question;
        if game.end.is_over() {
            return Ok(None);
        }
        let budget =
            self.budget.overruled_by(budget).or(Budget::new().time(Duration::from_secs(1)));
        let program = match &mut self.asked {
            Asked::Program(program) => program,
            Asked::Player(player) => {
                let limits = budget.limits().lines(lines).stop(stop.clone());
                let report = player.think(game.end.contest(), seat, &limits, listener);
                return Ok(Some(Answer {
                    report: report.map_err(|cause| anyhow!(cause))?,
                    is_scored: true,
                }));
            }
        };
        let (began, mut request) = (Instant::now(), Request::default());
        (request.position, request.moves) = (game.start.text_unless_default(), game.moves.clone());
        (request.seat, request.budget) = (seat, budget);
        let reply = program.consult(game.end.contest(), &request, stop)?;
        let forced = reply.forced.map(|score| with_length_of_line(score, &game.end, &reply.line));
        let score = forced.or(reply.score.map(Score::from_value));
        let mut report =
            Report::unsearched((), score.unwrap_or_default()).map(|()| reply.best_move.clone());
        if reply.line.first() == Some(&reply.best_move) {
            report.lines = vec![Line::new(report.score, reply.line)];
        }
        (report.depth, report.nodes, report.elapsed) = (reply.depth, reply.nodes, began.elapsed());
        report.positions = reply.positions.unwrap_or(reply.nodes);
        Ok(Some(Answer { report, is_scored: score.is_some() }))
    }
}

/// A program counts a mate in its own moves, which gives the plies only if the sides alternate. A
/// line that goes to the end of the game gives them anyway.
fn with_length_of_line(forced: Score, start: &State, line: &[String]) -> Score {
    let mut end = start.clone();
    let is_whole = line.iter().all(|word| end.play(word).is_ok()) && end.is_over();
    match u8::try_from(line.len()) {
        Ok(plies) if is_whole && forced.is_win() => Score::win_in(plies),
        Ok(plies) if is_whole => -Score::win_in(plies),
        _ => forced,
    }
}
