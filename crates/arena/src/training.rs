//! A self-play game, and its line in a file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tilewright::{Game, Notation};

use crate::contest::MoveOf;
use crate::lines::Format;
use crate::{Contest, Error, Lines, RawLine};

const FORMAT: Format = Format { name: "tilewright-selfplay", version: 1 };

/// A finished game with its search scores. All its moves are legal.
///
/// To read in parallel, take [`Lines`] on one thread and [`parse`](Self::parse) them on many.
///
/// ```no_run
/// use tilewright::tetress::Position;
/// use tilewright_arena::{Contest, Duel, TrainingGame};
///
/// for game in TrainingGame::<Duel<Position>>::read(["my-games"])? {
///     let game = game?;
///     for step in game.steps().filter(|step| !step.random) {
///         println!("{} {:?} {:?}", step.position, step.score, game.end().scores());
///     }
/// }
/// # Ok::<(), tilewright_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TrainingGame<C: Contest> {
    pub(crate) number: u64,
    pub(crate) start: C,
    /// Moves that are made at once stand one after another.
    pub(crate) plies: Vec<Ply<MoveOf<C>>>,
    pub(crate) end: C,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ply<M> {
    pub played: M,
    pub score: Option<i32>,
    pub random: bool,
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
    result: String,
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
        FORMAT.parse(line.text()).and_then(Self::check).map_err(|cause| line.error(cause))
    }

    /// The game as a line of JSON, with no line end.
    #[expect(clippy::missing_panics_doc, reason = "plain data always serialises")]
    pub fn to_json(&self) -> String {
        let plies = || self.plies.iter();
        let stored = Stored {
            format: FORMAT.name.into(),
            version: FORMAT.version,
            game: C::View::NAME.into(),
            number: self.number,
            position: Some(self.start.to_text()).filter(|text| *text != C::default().to_text()),
            moves: plies().map(|ply| C::View::move_index(ply.played)).collect(),
            scores: plies().map(|ply| ply.score).collect(),
            random: (0..self.plies.len()).filter(|&index| self.plies[index].random).collect(),
            result: self.end.result().into(),
        };
        serde_json::to_string(&stored).expect("a record is plain data")
    }

    /// The game's place in its run, counted from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The position before the first move.
    pub fn start(&self) -> &C {
        &self.start
    }

    /// The position after the last.
    pub fn end(&self) -> &C {
        &self.end
    }

    /// The moves, from the first of the opening to the last of the game. Those that were made at
    /// once come in the order of their seats.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<C::View>> {
        let mut replay = Replay::new(self.start.clone());
        self.plies.iter().map(move |&Ply { played, score, random }| {
            let seat = replay.mover().unwrap_or_default();
            let position = replay.now.view(seat);
            replay.play(played);
            Step { seat, position, score, played, random }
        })
    }

    fn check(stored: Stored) -> Result<Self, String> {
        let Stored { game, number, position, moves, scores, random, result, .. } = stored;
        if game != C::View::NAME {
            return Err(format!("the game is {game}, not {}", C::View::NAME));
        }
        if moves.len() != scores.len() {
            return Err(format!("there are {} moves but {} scores", moves.len(), scores.len()));
        }
        let start = position.map_or_else(|| Ok(C::default()), |text| C::from_text(&text));
        let start = start.map_err(|cause| format!("bad position: {cause}"))?;
        let mut replay = Replay::new(start.clone());
        let mut plies = Vec::with_capacity(moves.len());
        for (ply, (index, score)) in (1..).zip(moves.into_iter().zip(scores)) {
            let played = replay.try_play(index).map_err(|cause| format!("move {ply}: {cause}"))?;
            plies.push(Ply { played, score, random: false });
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
struct Replay<C: Contest> {
    now: C,
    movers: Vec<usize>,
    turn: Vec<MoveOf<C>>,
}

impl<C: Contest> Replay<C> {
    fn new(now: C) -> Self {
        Self { movers: now.movers(), now, turn: Vec::new() }
    }

    fn mover(&self) -> Option<usize> {
        self.movers.get(self.turn.len()).copied()
    }

    fn play(&mut self, mv: MoveOf<C>) {
        self.turn.push(mv);
        if self.turn.len() == self.movers.len() {
            self.now.play(&self.turn);
            self.turn.clear();
            self.movers = self.now.movers();
        }
    }

    fn try_play(&mut self, index: u16) -> Result<MoveOf<C>, String> {
        let mv = C::View::move_at(index).ok_or_else(|| format!("no move has the index {index}"))?;
        let seat = self.mover().ok_or("the game is over")?;
        self.now.view(seat).try_after(mv).map_err(|cause| cause.to_string())?;
        self.play(mv);
        Ok(mv)
    }
}
