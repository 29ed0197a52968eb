//! Playing one game: asking for moves, judging them and keeping the clocks.

use std::mem::take;
use std::time::{Duration, Instant};

use tilewright_engine::search::{Clock, Score};
use tilewright_engine::{Budget, SplitMix};
use tilewright_protocols::client::{Reply, Request};

use crate::any_contest::AnyContest;
use crate::build_files::ProgramFiles;
use crate::competitor::{Competitor, Failure};
use crate::entrant::AnyEntrant;
use crate::history::History;
use crate::process::Log;
use crate::seeds::Stream;
use crate::{Effort, Error, Forfeit, MoveSearch, Offence, Run};

const CLOCK_RAN_OUT: &str = "its clock for the game ran out";

/// A legal move that a seat chose, and its search's score.
pub(crate) struct Choice {
    pub seat: usize,
    pub mv: u16,
    pub score: Option<i32>,
    pub visits: Vec<(u16, u32)>,
    pub move_scores: Vec<(u16, i32)>,
    /// Whether the search had only a part of the budget.
    pub cheap: bool,
}

/// A cheap search gets the time and the nodes divided by this.
const CHEAP_DIVISOR: u32 = 6;

/// Whether something of this chance happens.
pub(crate) fn happens(chance: f64, dice: &mut SplitMix) -> bool {
    f64::from(dice.next_u64() as u32) / 2f64.powi(32) < chance
}

/// Sees each choice, and says which legal move is played.
type Decide<'a> = &'a mut dyn FnMut(&dyn AnyContest, Choice) -> u16;

/// A game to be played, and then its story.
pub(crate) struct Fixture {
    pub number: u64,
    /// The entrant in each seat.
    pub lineup: Vec<usize>,
    pub history: History,
}

/// What the referee has to say about a finished game.
pub(crate) struct Account {
    pub effort: Vec<Effort>,
    pub searches: Vec<MoveSearch>,
    /// The offences of the last turn.
    pub forfeits: Vec<Forfeit>,
    /// All the time since the thread's last game that was not spent in a player.
    pub overhead: Duration,
}

/// One thread's players, and the judge of their games.
pub(crate) struct Referee<'a> {
    run: &'a Run,
    entrants: &'a [AnyEntrant],
    logs: &'a [Log],
    files: &'a [ProgramFiles],
    /// The copies of each entrant that have been needed so far.
    competitors: Vec<Vec<Competitor<'a>>>,
    seats: Vec<Seat>,
    searches: Vec<MoveSearch>,
    /// The chance that a search is a cheap one, and the dice for that.
    pub cheap_moves: Option<(f64, SplitMix)>,
    /// Whether the present game began with moves that nobody chose.
    follows_opening: bool,
    last_game_ended: Instant,
    time_in_players: Duration,
}

struct Seat {
    entrant: usize,
    /// Which copy of the entrant plays here.
    copy: usize,
    budget: Budget,
    /// What is on the clock, and the margin, which is granted once a game.
    credit: Option<Duration>,
    effort: Effort,
}

impl Seat {
    fn clock(&self, margin: Duration) -> Option<Clock> {
        Some(Clock::new(self.credit?.saturating_sub(margin), self.budget.clock?.increment))
    }

    fn charge(&mut self, spent: Duration) -> Result<(), Failure> {
        let (Some(credit), Some(clock)) = (self.credit, self.budget.clock) else { return Ok(()) };
        let left = credit.checked_sub(spent).ok_or_else(|| {
            Failure::Foul(Offence::Timeout, format!("{CLOCK_RAN_OUT}, in a move of {spent:.1?}"))
        })?;
        self.credit = Some(left.saturating_add(clock.increment));
        Ok(())
    }
}

impl<'a> Referee<'a> {
    pub fn new(
        run: &'a Run,
        entrants: &'a [AnyEntrant],
        logs: &'a [Log],
        files: &'a [ProgramFiles],
    ) -> Result<Self, Error> {
        let mut referee = Self {
            run,
            entrants,
            logs,
            files,
            competitors: entrants.iter().map(|_| Vec::new()).collect(),
            seats: Vec::new(),
            searches: Vec::new(),
            cheap_moves: None,
            follows_opening: false,
            last_game_ended: Instant::now(),
            time_in_players: Duration::ZERO,
        };
        (0..entrants.len()).try_for_each(|entrant| referee.add_copy(entrant))?;
        referee.last_game_ended = Instant::now();
        Ok(referee)
    }

    fn add_copy(&mut self, entrant: usize) -> Result<(), Error> {
        let (log, files) = (self.logs[entrant].clone(), &self.files[entrant]);
        let copy = Competitor::new(&self.entrants[entrant], log, files, self.run)?;
        self.competitors[entrant].push(copy);
        Ok(())
    }

    fn competitor(&mut self, seat: usize) -> &mut Competitor<'a> {
        let Seat { entrant, copy, .. } = self.seats[seat];
        &mut self.competitors[entrant][copy]
    }

    /// Plays a fixture out, or gives `None` if the run is stopped first.
    pub fn play(
        &mut self,
        fixture: &mut Fixture,
        decide: Decide,
    ) -> Result<Option<Account>, Error> {
        let failures = match self.prepare(fixture) {
            Ok(()) => self.play_turns(fixture, decide),
            Err(failure) => vec![failure],
        };
        self.competitors.iter_mut().flatten().for_each(Competitor::stop_pondering);
        let mut forfeits = Vec::new();
        for (seat, failure) in failures {
            match failure {
                Failure::Foul(offence, detail) if !self.run.stop.is_stopped() => {
                    self.competitor(seat).dismiss();
                    forfeits.push(Forfeit { seat, offence, detail });
                }
                Failure::Fatal(error) => return Err(error),
                _ => return Ok(None),
            }
        }
        let elapsed = std::mem::replace(&mut self.last_game_ended, Instant::now()).elapsed();
        let overhead = elapsed.saturating_sub(std::mem::take(&mut self.time_in_players));
        let effort = self.seats.iter().map(|seat| seat.effort).collect();
        Ok(Some(Account {
            effort,
            searches: std::mem::take(&mut self.searches),
            forfeits,
            overhead,
        }))
    }

    fn prepare(&mut self, fixture: &Fixture) -> Result<(), (usize, Failure)> {
        // A copy in several seats would carry its search from one to the next, and so outthink a
        // rival in one seat. Self-play has no rival, and keeps that gain.
        let has_rivals = self.entrants.len() > 1;
        let seat = |(seat, &entrant): (usize, &usize)| {
            let earlier = fixture.lineup[..seat].iter().filter(|&&other| other == entrant);
            let copy = if has_rivals { earlier.count() } else { 0 };
            let budget = self.run.budget_of(&self.entrants[entrant]);
            let credit = budget.clock.map(|clock| clock.remaining.saturating_add(self.run.margin));
            Seat { entrant, copy, budget, credit, effort: Effort::default() }
        };
        self.seats = fixture.lineup.iter().enumerate().map(seat).collect();
        self.searches.clear();
        self.follows_opening = !fixture.history.turns.is_empty();

        let began = Instant::now();
        let mut seeds = Stream::Players.generator(self.run.seed, fixture.number);
        let copies = if has_rivals { self.seats.len() } else { 1 };
        let ready = self.start_copies().map_err(|failure| (0, failure)).and_then(|()| {
            (0..copies).try_for_each(|seat| {
                self.competitor(seat).new_game(seeds.next_u64()).map_err(|why| (seat, why))
            })
        });
        self.time_in_players += began.elapsed();
        ready
    }

    fn start_copies(&mut self) -> Result<(), Failure> {
        for seat in 0..self.seats.len() {
            let Seat { entrant, copy, .. } = self.seats[seat];
            if copy == self.competitors[entrant].len() {
                self.add_copy(entrant).map_err(Failure::Fatal)?;
            }
        }
        self.competitors.iter_mut().flatten().try_for_each(Competitor::start)
    }

    /// Plays to the end, or to a turn on which some seats fail. All of a turn's movers are asked
    /// before any move is played, so none sees another's, and all can fail together.
    fn play_turns(&mut self, fixture: &mut Fixture, decide: Decide) -> Vec<(usize, Failure)> {
        loop {
            let (mut turn, mut failures) = (Vec::new(), Vec::<(usize, _)>::new());
            for seat in fixture.history.now.movers() {
                // A program that has failed in one seat is no longer there to ask.
                if failures.iter().any(|(other, _)| fixture.lineup[*other] == fixture.lineup[seat])
                {
                    continue;
                }
                match self.ask(fixture, seat) {
                    Ok(choice) => turn.push(decide(&*fixture.history.now, choice)),
                    Err(failure) => failures.push((seat, failure)),
                }
            }
            if turn.is_empty() || !failures.is_empty() {
                self.searches.truncate(self.searches.len() - turn.len());
                return failures;
            }
            fixture.history.play(turn);
        }
    }

    /// Gets a legal move from a seat, in time.
    fn ask(&mut self, fixture: &Fixture, seat: usize) -> Result<Choice, Failure> {
        let cheap = self.cheap_moves.as_mut().is_some_and(|(chance, dice)| happens(*chance, dice));
        let (request, now) = (self.request(fixture, seat, cheap), &*fixture.history.now);
        let state = &mut self.seats[seat];
        let competitor = &mut self.competitors[state.entrant][state.copy];
        let move_limit =
            competitor.fair_time(&request).map(|time| time.saturating_add(self.run.margin));
        let time_limit = move_limit.into_iter().chain(state.credit).min();

        let began = Instant::now();
        let mut reply = competitor.choose(now, &request, time_limit);
        let spent = began.elapsed();
        self.time_in_players += spent;
        if self.run.stop.is_stopped() {
            // The search may have been cut short, so the game is no longer a fair one.
            return Err(Failure::Interrupted);
        }

        let (depth, nodes) = reply.as_ref().map_or((0, 0), |r| (r.depth.into(), r.nodes));
        let positions = reply.as_ref().ok().and_then(|reply| reply.positions);
        let search = reply.as_ref().ok().map(|reply| {
            let score = reply.forced.map(Score::value).or(reply.score);
            MoveSearch::from((score, reply.depth, spent.as_micros() as u64))
        });
        let guess = reply.as_mut().ok().and_then(|reply| reply.ponder.take());
        let root = reply.as_mut().map(|it| (take(&mut it.visits), take(&mut it.move_scores)));
        let (visits, move_scores) = root.unwrap_or_default();
        let judged =
            reply.map(|Reply { best_move, score, .. }| (now.legal_move(seat, &best_move), score));
        let micros = spent.as_micros() as u64;
        if !matches!(judged, Ok((Ok(mv), _)) if now.is_pass(mv)) {
            let cpu_micros = competitor.cpu_time().map(|time| time.as_micros() as u64);
            let (longest_micros, longest_cpu_micros) = (micros, cpu_micros);
            state.effort += Effort {
                moves: 1,
                micros,
                longest_micros,
                cpu_micros,
                longest_cpu_micros,
                depth,
                nodes,
                positions,
            };
        }
        let (legal, score) = judged.map_err(|failure| match failure {
            Failure::Foul(Offence::Timeout, detail) if time_limit == state.credit => {
                Failure::Foul(Offence::Timeout, format!("{CLOCK_RAN_OUT}: it {detail}"))
            }
            other => other,
        })?;
        let cpu_time = competitor.counts_cpu_time().then(|| competitor.cpu_time()).flatten();
        state.charge(cpu_time.unwrap_or(spent))?;
        let is_first_answer = state.effort.moves == 1 && self.follows_opening;
        let hint = if is_first_answer && self.entrants[fixture.lineup[seat]].is_program() {
            "; if the program's first move is fixed, use --opening-plies 0"
        } else {
            ""
        };
        let mv = legal.map_err(|why| Failure::Foul(Offence::IllegalMove, why + hint))?;
        if let Some(request) = guess.and_then(|guess| self.expected(fixture, seat, mv, &guess)) {
            self.competitor(seat).ponder(&request)?;
        }
        self.searches.extend(search);
        Ok(Choice { seat, mv, score, visits, move_scores, cheap })
    }

    /// A seat's next request, if `guess` is a legal reply to `mv` that gives it the turn again.
    fn expected(&self, fixture: &Fixture, seat: usize, mv: u16, guess: &str) -> Option<Request> {
        let mut game = fixture.history.now.clone();
        (game.movers() == [seat]).then(|| game.play(&[mv]))?;
        let [opponent] = game.movers()[..] else { return None };
        let reply = game.legal_move(opponent, guess).ok()?;
        game.play(&[reply]);
        let mut request = self.request(fixture, seat, false);
        request.moves.extend([mv, reply].map(|index| game.turn_word(&[index])));
        (game.movers() == [seat]).then_some(request)
    }

    fn request(&self, fixture: &Fixture, seat: usize, cheap: bool) -> Request {
        let mut request = Request::default();
        request.seat = seat;
        request.clocks = self.seats.iter().map(|seat| seat.clock(self.run.margin)).collect();
        request.budget = self.seats[seat].budget;
        request.budget.clock = request.clocks[seat];
        if cheap {
            let Budget { time, nodes, .. } = &mut request.budget;
            *time = time.map(|time| time / CHEAP_DIVISOR);
            *nodes = nodes.map(|nodes| nodes.div_ceil(CHEAP_DIVISOR.into()));
        }
        // Only a program needs the game as text, which would cost more than a quick search.
        if self.entrants[fixture.lineup[seat]].is_program() {
            request.position = fixture.history.start.text_unless_default();
            request.moves = fixture.history.words();
        }
        request
    }
}
