//! What a search found.

use std::time::Duration;

use crate::Score;

/// The result of a search, or of its latest iteration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<M> {
    /// The move to play. It is legal however early the search was stopped.
    pub best_move: M,
    /// What the position is worth to the side to move.
    pub score: Score,
    /// Whether the score is the game's true result: a forced win, loss or draw.
    pub proven: bool,
    /// Whether only the winner is certain. A forced win or loss may then come sooner than the score
    /// says; and in a game for points the score, which is not `proven`, has the right sign.
    /// Otherwise a proven score is exact.
    pub winner_only: bool,
    /// The deepest iteration that the result rests on, which may not have been finished.
    pub depth: u32,
    /// The work of all threads, as a [limit](crate::Limits::nodes) counts it: the positions
    /// searched, and the moves that were scored in a batch to rank them.
    pub nodes: u64,
    /// The positions that all threads stepped into, without the moves that were only ranked. This
    /// is what most engines call nodes.
    pub positions: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// The best lines, best first; at least one.
    pub lines: Vec<Line<M>>,
    /// From a tree search: the [indices](tilewright_core::Game::move_index) of the leading moves,
    /// each with its visits, the most visited first. After a proof there are none.
    pub visits: Vec<(u16, u32)>,
    /// The mean score of each move in `visits`. One that was never visited has the position's.
    pub mean_scores: Vec<Score>,
    /// In a puzzle, all the points of the best line. A score stops at [`Score::MAX_ESTIMATE`].
    pub points: Option<u32>,
}

/// A move, and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("PV", "PrincipalVariation"))]
pub struct Line<M> {
    /// What the line is worth to the side that begins it.
    pub score: Score,
    /// The moves; at least one.
    pub moves: Vec<M>,
}

impl<M> Line<M> {
    /// A line of at least one move.
    pub fn new(score: Score, moves: Vec<M>) -> Self {
        Self { score, moves }
    }

    /// Lists lines that are in order of merit. A later one that was searched less may score
    /// higher, and is held down to the one before it.
    pub(crate) fn descending(lines: impl Iterator<Item = Self>) -> Vec<Self> {
        let held_down = |ceiling: &mut Score, line: Self| {
            *ceiling = line.score.min(*ceiling);
            Some(Self { score: *ceiling, ..line })
        };
        lines.scan(Score::INFINITE, held_down).collect()
    }
}

impl<M> Report<M> {
    /// The same report with each move in another form, such as its word.
    pub fn map<N>(&self, convert: impl Fn(&M) -> N) -> Report<N> {
        let line =
            |line: &Line<M>| Line::new(line.score, line.moves.iter().map(&convert).collect());
        let (best_move, lines) = (convert(&self.best_move), self.lines.iter().map(line).collect());
        let Self { score, proven, winner_only, depth, nodes, positions, elapsed, points, .. } =
            *self;
        let (visits, mean_scores) = (self.visits.clone(), self.mean_scores.clone());
        Report {
            best_move,
            score,
            proven,
            winner_only,
            depth,
            nodes,
            positions,
            elapsed,
            lines,
            visits,
            mean_scores,
            points,
        }
    }

    /// Its score, or that of one of its lines, as a number. In a puzzle that has no ceiling.
    pub fn value_of(&self, score: Score) -> i64 {
        self.points.filter(|_| score == self.score).map_or(score.value().into(), i64::from)
    }
}

impl<M: Copy> Report<M> {
    /// The move that the best line has after the best move, if it is that long.
    #[doc(alias = "ponder")]
    pub fn expected_reply(&self) -> Option<M>
    where
        M: PartialEq,
    {
        match self.lines.first()?.moves[..] {
            [first, reply, ..] if first == self.best_move => Some(reply),
            _ => None,
        }
    }

    /// The report of a player that chose a move without searching.
    pub fn unsearched(best_move: M, score: Score) -> Self {
        Self {
            best_move,
            score,
            proven: false,
            winner_only: false,
            depth: 0,
            nodes: 0,
            positions: 0,
            elapsed: Duration::ZERO,
            lines: vec![Line { score, moves: vec![best_move] }],
            visits: Vec::new(),
            mean_scores: Vec::new(),
            points: None,
        }
    }
}

/// There is no move to choose, because the game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game is over, so there is no move to choose")]
pub struct GameOver;
