//! How a referee sees a game.

use crate::{Game, Notation, Side, SplitMix, TwoPlayer};

/// A game in progress, as a referee sees it: any number of seats, moving in turn or at once.
///
/// A game of two sides in turn needs no implementation of its own: wrap it in [`Duel`]. The game's
/// name and its seats' names are those of the [`View`](Self::View), and `Default` is the start.
pub trait Contest: Clone + Default + Send + Sync + 'static {
    /// What a player is shown. It also judges that player's move.
    type View: Notation;

    /// The default length of a random opening, in turns.
    const OPENING_PLIES: u32 = 4;

    /// The names of the game's sets of rules, if it has several. The usual one is first.
    const RULES: &'static [&'static str] = &[];

    /// How many different starts [`deal`](Self::deal) gives, unless they never run out.
    const DEALS: Option<usize> = Some(1);

    /// The start under the rules with this index in [`RULES`](Self::RULES).
    fn under_rules(_index: usize) -> Self {
        Self::default()
    }

    /// The index in [`RULES`](Self::RULES) of the rules that this game is played under.
    fn rules(&self) -> usize {
        0
    }

    /// The start of a run's opening with this number, under the rules of `self`. It is for games
    /// that deal boards or pieces.
    #[must_use]
    fn deal(&self, _number: u64, _random: &mut SplitMix) -> Self {
        self.clone()
    }

    /// Whether a move only gives up the turn. It is then left out of a player's mean effort.
    fn is_pass(_mv: <Self::View as Game>::Move) -> bool {
        false
    }

    /// Reads what [`to_text`](Self::to_text) writes.
    ///
    /// # Errors
    ///
    /// Says what is wrong with the text.
    fn from_text(text: &str) -> Result<Self, String>;

    /// The position, on one line.
    fn to_text(&self) -> String;

    /// The seats that move now, none seeing another's choice. Empty once the game is over.
    fn movers(&self) -> Vec<usize>;

    /// The seat that moves next, or the first of those that move at once. Once the game is over, it
    /// is the one that would.
    fn next_seat(&self) -> usize {
        self.movers().first().copied().unwrap_or_default()
    }

    /// The position as `seat` sees it. For a mover it has a legal move, if only a pass.
    fn view(&self, seat: usize) -> Self::View;

    /// Plays a turn: one legal move for each of the [`movers`](Self::movers), in their order.
    fn play(&mut self, moves: &[<Self::View as Game>::Move]);

    /// What each seat has scored in a finished game; more is better.
    fn scores(&self) -> Vec<f64>;

    /// What a finished game teaches: each seat's share of the win, adding up to 1. A game with
    /// points may give a near miss some of it.
    fn shares(&self) -> Vec<f32> {
        let scores = self.scores();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        let winners = scores.iter().filter(|&&score| score >= best).count() as f32;
        scores.iter().map(|&score| f32::from(score >= best) / winners).collect()
    }

    /// The name of the one seat with the best score in a finished game, or `draw`.
    fn result(&self) -> &'static str {
        result_name(Self::View::SIDES, &self.scores())
    }

    /// A few fixed words for the rule that ended a finished game.
    fn ending(&self) -> &'static str;

    /// If a position ends the game by coming up for the third time, what every seat then scores.
    /// The arena keeps the count, by the key of the next seat's view.
    fn repetition_score(&self) -> Option<f64> {
        None
    }

    /// A key that positions share only if they are the same opening.
    fn opening_key(&self) -> u64;
}

/// Makes a [`Contest`] of a game in which two sides take turns. A win scores 1, and a draw ½. In a
/// game with a [margin](TwoPlayer::margin), each side scores its lead at the end instead.
#[derive(Clone, Debug, Default)]
pub struct Duel<G>(pub G);

impl<G: TwoPlayer + Notation> Contest for Duel<G> {
    type View = G;

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|cause| cause.to_string())
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn movers(&self) -> Vec<usize> {
        if self.0.outcome().is_some() { Vec::new() } else { vec![self.0.side_to_move().index()] }
    }

    fn next_seat(&self) -> usize {
        self.0.side_to_move().index()
    }

    fn view(&self, _seat: usize) -> G {
        self.0.clone()
    }

    fn play(&mut self, moves: &[G::Move]) {
        self.0 = self.0.after(moves[0]);
    }

    fn scores(&self) -> Vec<f64> {
        let score = |side: Side| match (self.0.outcome(), self.0.margin()) {
            (None, _) => 0.0,
            (_, Some(lead)) => f64::from(if side == self.0.side_to_move() { lead } else { -lead }),
            (Some(outcome), None) => outcome.points(side),
        };
        [Side::First, Side::Second].map(score).into()
    }

    fn repetition_score(&self) -> Option<f64> {
        G::REPETITION_DRAWS.then(|| if self.0.margin().is_some() { 0.0 } else { 0.5 })
    }

    fn ending(&self) -> &'static str {
        self.0.ending_name().unwrap_or_default()
    }

    fn opening_key(&self) -> u64 {
        if G::MERGES_SYMMETRIC_OPENINGS { self.0.canonical_key() } else { self.0.key() }
    }
}

/// A move of the game `C`.
pub type MoveOf<C> = <<C as Contest>::View as Game>::Move;

/// The name of the one seat with the best score, or `draw`.
pub fn result_name(sides: &[&'static str], scores: &[f64]) -> &'static str {
    let is_best = |score: &f64| scores.iter().filter(|&other| other >= score).count() == 1;
    scores.iter().position(is_best).map_or("draw", |seat| sides[seat])
}
