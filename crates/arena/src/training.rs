//! A self-play game, and its line in a file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tilewright_engine::{Contest, Game};

use crate::any_contest::{AnyContest, erase};
use crate::lines::Format;
use crate::{Error, Lines, RawLine};

const FORMAT: Format = Format { name: "tilewright-selfplay", version: 1 };

/// A finished game with its search scores. All its moves are legal.
///
/// To read in parallel, take [`Lines`] on one thread and [`parse`](Self::parse) them on many.
///
/// ```no_run
/// use tilewright::tetress::Position;
/// use tilewright_arena::{Duel, TrainingGame};
///
/// for game in TrainingGame::<Duel<Position>>::read(["my-games"])? {
///     let game = game?;
///     for step in game.steps().filter(|step| !step.random) {
///         println!("{} {:?} {:?}", step.position, step.score, game.scores());
///     }
/// }
/// # Ok::<(), tilewright_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TrainingGame<C: Contest> {
    number: u64,
    start: C,
    plies: Vec<Ply>,
    end: C,
    scores: Vec<f64>,
    shares: Vec<f32>,
}

/// A [`TrainingGame`] whose game's type is hidden.
#[derive(Clone)]
#[expect(missing_docs, reason = "see the methods of `TrainingGame`")]
pub struct AnyTrainingGame {
    pub number: u64,
    pub start: Box<dyn AnyContest>,
    /// Moves that are made at once stand one after another.
    pub plies: Vec<Ply>,
    pub end: Box<dyn AnyContest>,
}

/// One move of an [`AnyTrainingGame`].
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "see the fields of `Step`")]
pub struct Ply {
    pub played: u16,
    pub score: Option<i32>,
    pub random: bool,
    pub cheap: bool,
    pub visits: Vec<(u16, u32)>,
    pub move_scores: Vec<(u16, i32)>,
}

/// One move of a [`TrainingGame`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step<G: Game> {
    /// The seat that moved, counted from 0.
    pub seat: usize,
    /// The position before the move, as that seat saw it.
    pub position: G,
    /// The value of the search's score for the side to move, if the position was searched.
    pub score: Option<i32>,
    /// The move that was played.
    pub played: G::Move,
    /// Whether it was an opening move or a random one, and so not the player's choice.
    pub random: bool,
    /// Whether its search was a [cheap](crate::SelfPlay::cheap_moves) one.
    pub cheap: bool,
    /// The leading moves of a full tree search, each with its visits.
    pub visits: Vec<(G::Move, u32)>,
    /// The leading moves that any tree search tried, each with the value of its mean score.
    pub move_scores: Vec<(G::Move, i32)>,
}

/// The line as it is written.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    game: String,
    number: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    moves: Vec<u16>,
    scores: Vec<Option<i32>>,
    random: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cheap: Vec<usize>,
    /// For each move, unless none has any.
    #[serde(default, skip_serializing_if = "have_none")]
    visits: Vec<Vec<(u16, u32)>>,
    #[serde(default, skip_serializing_if = "have_none")]
    move_scores: Vec<Vec<(u16, i32)>>,
    result: String,
}

fn have_none<T>(lists: &[Vec<T>]) -> bool {
    lists.iter().all(Vec::is_empty)
}

fn move_at<G: Game>(index: u16) -> G::Move {
    G::move_at(index).expect("a legal move")
}

fn with_moves<G: Game, T: Copy>(list: &[(u16, T)]) -> Vec<(G::Move, T)> {
    list.iter().map(|&(index, number)| (move_at::<G>(index), number)).collect()
}

impl<C: Contest> TrainingGame<C> {
    /// Streams the games in these files and folders, as [`Lines::open`] finds them.
    ///
    /// # Errors
    ///
    /// Names a path with no games. Errors in the files come as items.
    pub fn read(
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<impl Iterator<Item = Result<Self, Error>> + Send, Error> {
        Ok(Lines::open(paths)?.map(|line| Self::parse(&line?)))
    }

    /// Parses a line, and checks its moves and its result against the rules.
    ///
    /// # Errors
    ///
    /// Names the file, the line and the fault.
    pub fn parse(line: &RawLine) -> Result<Self, Error> {
        AnyTrainingGame::parse(&*erase(C::default()), line).map(Self::of)
    }

    pub(crate) fn of(AnyTrainingGame { number, start, plies, end }: AnyTrainingGame) -> Self {
        let typed = |contest: &dyn AnyContest| contest.downcast().cloned().expect("the same game");
        let (scores, shares) = (end.scores(), end.shares());
        Self { number, start: typed(&*start), plies, end: typed(&*end), scores, shares }
    }

    /// The game as a line of JSON, with no line end.
    pub fn to_json(&self) -> String {
        let (start, plies) = (erase(self.start.clone()), self.plies.clone());
        let mut replay = Replay::new(start.clone());
        for ply in &plies {
            replay.play(ply.played);
        }
        AnyTrainingGame { number: self.number, start, plies, end: replay.now }.to_json()
    }

    /// The game's place in its run, counted from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The position before the first move.
    pub fn start(&self) -> &C {
        &self.start
    }

    /// The position after the last. It cannot tell a draw by repetition, so take the result from
    /// [`scores`](Self::scores) or [`shares`](Self::shares).
    pub fn end(&self) -> &C {
        &self.end
    }

    /// What each seat scored.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// Each seat's [share](Contest::shares) of the win.
    pub fn shares(&self) -> &[f32] {
        &self.shares
    }

    /// The moves, from the first of the opening to the last of the game. Those that were made at
    /// once come in the order of their seats.
    #[expect(clippy::missing_panics_doc, reason = "the moves have been checked")]
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<C::View>> {
        let mut replay = Replay::new(erase(self.start.clone()));
        self.plies.iter().map(move |ply| {
            let Ply { played, score, random, cheap, .. } = *ply;
            let seat = replay.mover().unwrap_or_default();
            let position = replay.now.downcast::<C>().expect("the same game").view(seat);
            replay.play(played);
            let (played, visits) =
                (move_at::<C::View>(played), with_moves::<C::View, _>(&ply.visits));
            let move_scores = with_moves::<C::View, _>(&ply.move_scores);
            Step { seat, position, score, played, random, cheap, visits, move_scores }
        })
    }
}

impl AnyTrainingGame {
    /// See [`TrainingGame::parse`]. `default_start` is the game's usual start.
    #[expect(clippy::missing_errors_doc, reason = "as there")]
    pub fn parse(default_start: &dyn AnyContest, line: &RawLine) -> Result<Self, Error> {
        let game = FORMAT.parse(line.text()).and_then(|stored| Self::check(default_start, stored));
        game.map_err(|cause| line.error(cause))
    }

    /// The position before each ply, and the seat that made it.
    pub fn positions(&self) -> Vec<(Box<dyn AnyContest>, usize)> {
        let mut replay = Replay::new(self.start.clone());
        let before = |ply: &Ply| {
            let seen = (replay.now.clone(), replay.mover().unwrap_or_default());
            replay.play(ply.played);
            seen
        };
        self.plies.iter().map(before).collect()
    }

    /// See [`TrainingGame::to_json`].
    #[expect(clippy::missing_panics_doc, reason = "plain data always serialises")]
    pub fn to_json(&self) -> String {
        let plies = || self.plies.iter();
        let stored = Stored {
            format: FORMAT.name.into(),
            version: FORMAT.version,
            game: self.start.info().name.into(),
            number: self.number,
            position: self.start.text_unless_default(),
            moves: plies().map(|ply| ply.played).collect(),
            scores: plies().map(|ply| ply.score).collect(),
            random: (0..self.plies.len()).filter(|&index| self.plies[index].random).collect(),
            cheap: (0..self.plies.len()).filter(|&index| self.plies[index].cheap).collect(),
            visits: plies().map(|ply| ply.visits.clone()).collect(),
            move_scores: plies().map(|ply| ply.move_scores.clone()).collect(),
            result: self.end.result().into(),
        };
        serde_json::to_string(&stored).expect("a record is plain data")
    }

    fn check(default_start: &dyn AnyContest, stored: Stored) -> Result<Self, String> {
        let Stored { game, number, position, moves, scores, random, cheap, visits, result, .. } =
            stored;
        if game != default_start.info().name {
            return Err(format!("the game is {game}, not {}", default_start.info().name));
        }
        if moves.len() != scores.len() {
            return Err(format!("there are {} moves but {} scores", moves.len(), scores.len()));
        }
        for (name, lists) in [("visits", visits.len()), ("move_scores", stored.move_scores.len())] {
            if ![0, moves.len()].contains(&lists) {
                return Err(format!("there are {} moves but {lists} lists of {name}", moves.len()));
            }
        }
        let start =
            position.map_or_else(|| Ok(default_start.boxed()), |text| default_start.read(&text));
        let start = start.map_err(|cause| format!("bad position: {cause}"))?;
        let mut replay = Replay::new(start.clone());
        let mut plies = Vec::with_capacity(moves.len());
        let (mut visits, mut move_scores) = (visits.into_iter(), stored.move_scores.into_iter());
        for (ply, (played, score)) in (1..).zip(moves.into_iter().zip(scores)) {
            let visits = visits.next().unwrap_or_default();
            let move_scores = move_scores.next().unwrap_or_default();
            replay.check_all(&visits).map_err(|cause| format!("visits of move {ply}: {cause}"))?;
            (replay.check_all(&move_scores))
                .map_err(|cause| format!("move_scores of move {ply}: {cause}"))?;
            replay.check(played).map_err(|cause| format!("move {ply}: {cause}"))?;
            replay.play(played);
            plies.push(Ply { played, score, visits, move_scores, ..Ply::default() });
        }
        for index in cheap {
            let ply = plies.get_mut(index);
            ply.ok_or_else(|| format!("cheap move {index} is past the end"))?.cheap = true;
        }
        for index in random {
            let ply = plies.get_mut(index);
            ply.ok_or_else(|| format!("random move {index} is past the end"))?.random = true;
        }
        if replay.mover().is_some() {
            return Err("the game is not finished".to_owned());
        }
        match replay.now.result() {
            real if real.eq_ignore_ascii_case(&result) => {
                Ok(Self { number, start, plies, end: replay.now })
            }
            real => Err(format!("the result is given as {result}, but the moves lead to {real}")),
        }
    }
}

/// Plays a contest move by move, where it would take whole turns.
struct Replay {
    now: Box<dyn AnyContest>,
    movers: Vec<usize>,
    turn: Vec<u16>,
}

impl Replay {
    fn new(now: Box<dyn AnyContest>) -> Self {
        Self { movers: now.movers(), now, turn: Vec::new() }
    }

    fn mover(&self) -> Option<usize> {
        self.movers.get(self.turn.len()).copied()
    }

    fn play(&mut self, mv: u16) {
        self.turn.push(mv);
        if self.turn.len() == self.movers.len() {
            self.now.play(&self.turn);
            self.turn.clear();
            self.movers = self.now.movers();
        }
    }

    fn check_all<T>(&self, list: &[(u16, T)]) -> Result<(), String> {
        list.iter().try_for_each(|&(mv, _)| self.check(mv))
    }

    fn check(&self, mv: u16) -> Result<(), String> {
        self.now.check(self.mover().ok_or("the game is over")?, mv)
    }
}
