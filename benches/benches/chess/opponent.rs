//! Our chess as the `minimax` crate wants it, with all the knowledge that our search is given: the
//! order of moves, the noisy ones, the null move and the game's earlier positions.

use std::cmp::Reverse;
use std::rc::Rc;

use cozy_chess::Move;
use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use tilewright::search::{GameOver, Limits, Report, Score};
use tilewright::{Game, Outcome, Player, TwoPlayer};

use super::evaluation::piece_squares;
use super::rules::Chess;

/// The crate's search, as a player under a limit on time or depth.
pub struct Minimax {
    options: IterativeOptions,
    search: IterativeSearch<Opponent>,
}

impl Minimax {
    /// A player with these settings.
    pub fn new(options: IterativeOptions) -> Self {
        Self { options, search: IterativeSearch::new(Opponent, options) }
    }
}

impl Player<Chess> for Minimax {
    fn think(
        &mut self,
        position: &Chess,
        limits: &Limits,
        _: &mut dyn FnMut(&Report<Move>),
    ) -> Result<Report<Move>, GameOver> {
        let first = *position.move_list().first().ok_or(GameOver)?;
        let state = State {
            position: position.clone(),
            stands_pat: false,
            game: Rc::new((position.key(), limits.clone())),
        };
        let depth = limits.depth_limit().unwrap_or(99) as u8;
        self.search.set_depth_or_timeout(depth, limits.time_limit().unwrap_or_default());
        let mv =
            if let Some(Action::Play(mv)) = self.search.choose_move(&state) { mv } else { first };
        Ok(Report::unsearched(mv, Score::DRAW))
    }

    fn new_game(&mut self, _seed: u64) {
        *self = Self::new(self.options);
    }
}

struct Opponent;

#[derive(Clone)]
struct State {
    position: Chess,
    /// The mover has settled for the evaluation.
    stands_pat: bool,
    /// The root's key, and what came before it. The crate knows no repetition, so any earlier
    /// position counts as a draw.
    game: Rc<(u64, Limits)>,
}

impl State {
    fn is_repetition(&self) -> bool {
        let (key, (root, limits)) = (self.position.key(), &*self.game);
        self.position.0.halfmove_clock() >= 4 && key != *root && limits.occurrences(key) > 0
    }

    fn sort(&self, actions: &mut [Action]) {
        actions.sort_by_cached_key(|action| match action {
            Action::Play(mv) => Reverse(self.position.move_priority(*mv)),
            _ => Reverse(Some(i16::MAX)),
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Play(Move),
    Null,
    /// The crate's quiescence must make a noisy move if there is one, so this is one of them.
    StandPat,
}

impl minimax::Game for Opponent {
    type S = State;
    type M = Action;

    fn generate_moves(state: &State, actions: &mut Vec<Action>) -> Option<Winner> {
        Self::get_winner(state).or_else(|| {
            state.position.for_each_move(|mv| actions.push(Action::Play(mv)));
            state.sort(actions);
            None
        })
    }

    fn apply(state: &mut State, action: Action) -> Option<State> {
        let position = match action {
            Action::Play(mv) => state.position.after(mv),
            Action::Null => state.position.after_null_move()?,
            Action::StandPat => state.position.clone(),
        };
        let stands_pat = action == Action::StandPat;
        Some(State { position, stands_pat, game: state.game.clone() })
    }

    fn get_winner(state: &State) -> Option<Winner> {
        if state.stands_pat {
            return None;
        }
        match state.position.outcome() {
            Some(Outcome::Win(_)) => Some(Winner::PlayerJustMoved),
            Some(Outcome::Draw) => Some(Winner::Draw),
            None => state.is_repetition().then_some(Winner::Draw),
        }
    }

    fn zobrist_hash(state: &State) -> u64 {
        state.position.key()
    }

    fn null_move(state: &State) -> Option<Action> {
        state.position.after_null_move().map(|_| Action::Null)
    }

    fn table_index(action: Action) -> u16 {
        match action {
            Action::Play(mv) => 64 * mv.from as u16 + mv.to as u16,
            _ => 0,
        }
    }

    fn max_table_index() -> u16 {
        64 * 64 - 1
    }
}

impl minimax::Evaluator for Opponent {
    type G = Self;

    fn evaluate(&self, state: &State) -> i16 {
        piece_squares(&state.position) as i16 * if state.stands_pat { -1 } else { 1 }
    }

    fn generate_noisy_moves(&self, state: &State, actions: &mut Vec<Action>) {
        if state.stands_pat {
            return;
        }
        if state.position.is_threatened() {
            state.position.for_each_move(|mv| actions.push(Action::Play(mv)));
        } else {
            state.position.for_each_noisy_move(|mv| actions.push(Action::Play(mv)));
            if !actions.is_empty() {
                actions.push(Action::StandPat);
            }
        }
        state.sort(actions);
    }
}
