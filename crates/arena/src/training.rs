//! A self-play game, and its line in a file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tilewright::{Notation, Outcome, TwoPlayer};

use crate::lines::Format;
use crate::{Error, Lines, RawLine};

const FORMAT: Format = Format { name: "tilewright-selfplay", version: 1 };

/// A finished game with its search scores. All its moves are legal.
///
/// To read in parallel, take [`Lines`] on one thread and [`parse`](Self::parse) them on many.
///
/// ```no_run
/// use tilewright::tetress::Position;
/// use tilewright_arena::TrainingGame;
///
/// for game in TrainingGame::<Position>::read(["my-games"])? {
///     let game = game?;
///     for step in game.steps().filter(|step| !step.random) {
///         println!("{} {:?} {:?}", step.position, step.score, game.outcome());
///     }
/// }
/// # Ok::<(), tilewright_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TrainingGame<G: TwoPlayer> {
    pub(crate) number: u64,
    pub(crate) start: G,
    pub(crate) plies: Vec<Ply<G::Move>>,
    pub(crate) outcome: Outcome,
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
pub struct Step<G: TwoPlayer> {
    /// The position before the move.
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

impl<G: TwoPlayer + Notation> TrainingGame<G> {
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
            game: G::NAME.into(),
            number: self.number,
            position: (self.start.key() != G::default().key()).then(|| self.start.to_string()),
            moves: plies().map(|ply| G::move_index(ply.played)).collect(),
            scores: plies().map(|ply| ply.score).collect(),
            random: (0..self.plies.len()).filter(|&index| self.plies[index].random).collect(),
            result: result_name::<G>(self.outcome).into(),
        };
        serde_json::to_string(&stored).expect("a record is plain data")
    }

    /// The game's place in its run, counted from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// How the game ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The moves, from the first of the opening to the last of the game.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<G>> {
        let mut now = self.start.clone();
        self.plies.iter().map(move |&Ply { played, score, random }| {
            let next = now.after(played);
            Step { position: std::mem::replace(&mut now, next), score, played, random }
        })
    }

    fn check(stored: Stored) -> Result<Self, String> {
        let Stored { game, number, position, moves, scores, random, result, .. } = stored;
        if game != G::NAME {
            return Err(format!("the game is {game}, not {}", G::NAME));
        }
        if moves.len() != scores.len() {
            return Err(format!("there are {} moves but {} scores", moves.len(), scores.len()));
        }
        let start = position.map_or_else(|| Ok(G::default()), |text| text.parse());
        let start = start.map_err(|cause| format!("bad position: {cause}"))?;
        let mut now = start.clone();
        let mut plies = Vec::with_capacity(moves.len());
        for (ply, (index, score)) in (1..).zip(moves.into_iter().zip(scores)) {
            let played = G::move_at(index)
                .ok_or_else(|| format!("move {ply}: no move has the index {index}"))?;
            now = now.try_after(played).map_err(|cause| format!("move {ply}: {cause}"))?;
            plies.push(Ply { played, score, random: false });
        }
        for index in random {
            let ply = plies.get_mut(index);
            ply.ok_or_else(|| format!("random move {index} is past the end"))?.random = true;
        }
        let outcome = now.outcome().ok_or("the game is not finished")?;
        match result_name::<G>(outcome) {
            real if real.eq_ignore_ascii_case(&result) => {
                Ok(Self { number, start, plies, outcome })
            }
            real => Err(format!("the result is given as {result}, but the moves lead to {real}")),
        }
    }
}

fn result_name<G: Notation>(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(side) => G::SIDES[side.index()],
        Outcome::Draw => "draw",
    }
}
