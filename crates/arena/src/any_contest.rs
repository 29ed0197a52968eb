//! A [`Contest`] whose type is hidden, so that the arena and the tool are compiled once for all
//! games. Only the rules and the players behind it are generic.
#![expect(clippy::missing_errors_doc, reason = "each error is a message that explains itself")]

use std::any::Any;

use tilewright_engine::phrases::refusal;
use tilewright_engine::search::{Limits, Report};
use tilewright_engine::{Contest, Game, MoveOf, Notation, Player, SplitMix};

/// Hears of a search's progress, with its moves as words.
pub type Listener<'a> = Option<&'a mut dyn FnMut(&Report<String>)>;

/// What is the same in all positions of a game.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the constant of its name in `Contest` or its view")]
pub struct GameInfo {
    pub name: &'static str,
    pub sides: &'static [&'static str],
    pub rules: &'static [&'static str],
    pub move_indices: usize,
    pub opening_plies: u32,
    pub deals: Option<usize>,
}

/// A position of any game. Moves are their indices. A method that shares its name with one of
/// [`Contest`] does the same.
#[expect(missing_docs, reason = "see `Contest`")]
pub trait AnyContest: Any + Send + Sync {
    fn info(&self) -> GameInfo;
    fn boxed(&self) -> Box<dyn AnyContest>;
    /// The start that [`Default`] gives.
    fn default_start(&self) -> Box<dyn AnyContest>;
    fn under_rules(&self, index: usize) -> Box<dyn AnyContest>;
    fn rules(&self) -> usize;
    fn deal(&self, number: u64, random: &mut SplitMix) -> Box<dyn AnyContest>;
    /// Reads another position of the same game.
    fn read(&self, text: &str) -> Result<Box<dyn AnyContest>, String>;
    fn to_text(&self) -> String;
    fn diagram(&self) -> String;
    fn key(&self) -> u64;
    fn opening_key(&self) -> u64;

    fn movers(&self) -> Vec<usize>;
    fn next_seat(&self) -> usize;
    fn count_moves(&self, seat: usize) -> usize;
    fn moves(&self, seat: usize) -> Vec<u16>;
    fn move_word(&self, index: u16) -> Result<String, String>;
    /// The index of a word that has the form of a move.
    fn move_index(&self, word: &str) -> Result<u16, String>;
    /// The index of a word that is one of the seat's legal moves.
    fn legal_move(&self, seat: usize, word: &str) -> Result<u16, String>;
    /// Checks a seat's move.
    fn check(&self, seat: usize, index: u16) -> Result<(), String>;
    fn is_pass(&self, index: u16) -> bool;
    fn play(&mut self, turn: &[u16]);

    fn scores(&self) -> Vec<f64>;
    fn shares(&self) -> Vec<f32>;
    fn result(&self) -> &'static str;
    fn ending(&self) -> &'static str;

    /// The keys of the positions before this one, if the game can be drawn by repetition.
    fn earlier_keys(&self) -> Option<&[u64]>;

    /// Shows a seat's view to `player`, which is a `Box<dyn Player>` of this game.
    fn ask(
        &self,
        player: &mut dyn Any,
        seat: usize,
        limits: &Limits,
        listener: Listener,
    ) -> Result<Report<String>, String>;
}

/// Hides a position's type.
pub fn erase<C: Contest>(contest: C) -> Box<dyn AnyContest> {
    Box::new(InPlay::new(contest))
}

impl dyn AnyContest {
    /// The position, if it is of the game `C`.
    pub fn downcast<C: Contest>(&self) -> Option<&C> {
        (self as &dyn Any).downcast_ref::<InPlay<C>>().map(|game| &game.now)
    }

    /// The limits for a search of this position, which tell it of the game so far.
    pub fn with_history(&self, limits: &Limits) -> Limits {
        match self.earlier_keys() {
            Some(keys) => limits.clone().history_keys(keys.iter().copied()),
            None => limits.clone(),
        }
    }

    /// Whether nobody is to move.
    pub fn is_over(&self) -> bool {
        self.movers().is_empty()
    }

    /// Any legal move of a mover, each as likely as the next.
    pub fn random_move(&self, seat: usize, random: &mut SplitMix) -> u16 {
        let moves = self.moves(seat);
        moves[random.below(moves.len())]
    }

    /// The word for a turn of legal moves. Moves made at once are joined by colons.
    pub fn turn_word(&self, turn: &[u16]) -> String {
        turn.iter().flat_map(|&index| self.move_word(index)).collect::<Vec<_>>().join(":")
    }

    /// The position on one line, unless it is the default start.
    pub fn text_unless_default(&self) -> Option<String> {
        Some(self.to_text()).filter(|text| *text != self.default_start().to_text())
    }
}

impl Clone for Box<dyn AnyContest> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// A [`Player`] of any game.
pub trait AnyPlayer: Send {
    /// Searches for a seat's move.
    fn think(
        &mut self,
        contest: &dyn AnyContest,
        seat: usize,
        limits: &Limits,
        listener: Listener,
    ) -> Result<Report<String>, String>;

    /// See [`Player::new_game`].
    fn new_game(&mut self, seed: u64);

    /// See [`Player::stop_pondering`].
    fn stop_pondering(&mut self) {}
}

/// Hides a player's game.
pub fn erase_player<G: Game>(player: Box<dyn Player<G>>) -> Box<dyn AnyPlayer> {
    Box::new(Erased(player))
}

struct Erased<T>(T);

impl<G: Game> AnyPlayer for Erased<Box<dyn Player<G>>> {
    fn think(
        &mut self,
        contest: &dyn AnyContest,
        seat: usize,
        limits: &Limits,
        listener: Listener,
    ) -> Result<Report<String>, String> {
        contest.ask(&mut self.0, seat, &contest.with_history(limits), listener)
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }

    fn stop_pondering(&mut self) {
        self.0.stop_pondering();
    }
}

/// The move with this index.
pub fn move_at<C: Contest>(index: u16) -> Result<MoveOf<C>, String> {
    C::View::move_at(index).ok_or_else(|| format!("no move has the index {index}"))
}

/// Reads a move, quoting no more than the start of a word that is none.
fn parse_move<C: Contest>(word: &str) -> Result<MoveOf<C>, String> {
    let end = word.char_indices().nth(200).map_or(word.len(), |(end, _)| end);
    word[..end].parse::<MoveOf<C>>().map_err(|cause| cause.to_string())
}

/// A contest, and what its rules cannot know: whether it has been drawn by repetition.
#[derive(Clone)]
pub struct InPlay<C> {
    now: C,
    /// It stays empty unless the game can repeat.
    earlier_keys: Vec<u64>,
    /// What every seat scores, once a position has come up for the third time.
    repetition_score: Option<f64>,
}

impl<C: Contest> InPlay<C> {
    /// A position with no past.
    pub fn new(contest: C) -> Self {
        Self { now: contest, earlier_keys: Vec::new(), repetition_score: None }
    }

    /// The present position.
    pub fn now(&self) -> &C {
        &self.now
    }

    fn movers_key(&self) -> u64 {
        self.now.view(self.now.next_seat()).key()
    }

    fn for_every_seat<T: Clone>(value: T) -> Vec<T> {
        vec![value; C::View::SIDES.len()]
    }
}

impl<C: Contest> AnyContest for InPlay<C> {
    fn info(&self) -> GameInfo {
        GameInfo {
            name: C::View::NAME,
            sides: C::View::SIDES,
            rules: C::RULES,
            move_indices: C::View::MOVE_INDICES,
            opening_plies: C::OPENING_PLIES,
            deals: C::DEALS,
        }
    }

    fn boxed(&self) -> Box<dyn AnyContest> {
        Box::new(self.clone())
    }

    fn default_start(&self) -> Box<dyn AnyContest> {
        erase(C::default())
    }

    fn under_rules(&self, index: usize) -> Box<dyn AnyContest> {
        erase(C::under_rules(index))
    }

    fn rules(&self) -> usize {
        self.now.rules()
    }

    fn deal(&self, number: u64, random: &mut SplitMix) -> Box<dyn AnyContest> {
        erase(self.now.deal(number, random))
    }

    fn read(&self, text: &str) -> Result<Box<dyn AnyContest>, String> {
        C::from_text(text).map(erase)
    }

    fn to_text(&self) -> String {
        self.now.to_text()
    }

    fn diagram(&self) -> String {
        self.now.view(0).diagram()
    }

    fn key(&self) -> u64 {
        self.now.view(0).key()
    }

    fn opening_key(&self) -> u64 {
        self.now.opening_key()
    }

    fn movers(&self) -> Vec<usize> {
        if self.repetition_score.is_some() { Vec::new() } else { self.now.movers() }
    }

    fn next_seat(&self) -> usize {
        self.now.next_seat()
    }

    fn count_moves(&self, seat: usize) -> usize {
        self.now.view(seat).count_moves()
    }

    fn moves(&self, seat: usize) -> Vec<u16> {
        let mut indices = Vec::with_capacity(512);
        self.now.view(seat).for_each_move(|mv| indices.push(C::View::move_index(mv)));
        indices
    }

    fn move_word(&self, index: u16) -> Result<String, String> {
        Ok(move_at::<C>(index)?.to_string())
    }

    fn move_index(&self, word: &str) -> Result<u16, String> {
        parse_move::<C>(word).map(C::View::move_index)
    }

    fn legal_move(&self, seat: usize, word: &str) -> Result<u16, String> {
        let mv = parse_move::<C>(word)?;
        match self.now.view(seat).try_after(mv) {
            Ok(_) => Ok(C::View::move_index(mv)),
            Err(rule) => Err(refusal::<C::View>(mv, &rule)),
        }
    }

    fn check(&self, seat: usize, index: u16) -> Result<(), String> {
        let next = self.now.view(seat).try_after(move_at::<C>(index)?);
        next.map(drop).map_err(|cause| cause.to_string())
    }

    fn is_pass(&self, index: u16) -> bool {
        C::View::move_at(index).is_some_and(C::is_pass)
    }

    fn play(&mut self, turn: &[u16]) {
        let mv = |&index| C::View::move_at(index).expect("`move_at` undoes `move_index`");
        let score = self.now.repetition_score();
        self.earlier_keys.extend(score.map(|_| self.movers_key()));
        match turn {
            [index] => self.now.play(&[mv(index)]),
            _ => self.now.play(&turn.iter().map(mv).collect::<Vec<_>>()),
        }
        self.repetition_score = score.filter(|_| {
            let key = self.movers_key();
            self.earlier_keys.iter().filter(|&&earlier| earlier == key).count() >= 2
        });
    }

    fn scores(&self) -> Vec<f64> {
        self.repetition_score.map_or_else(|| self.now.scores(), Self::for_every_seat)
    }

    fn shares(&self) -> Vec<f32> {
        let even = |_| Self::for_every_seat(1.0 / C::View::SIDES.len() as f32);
        self.repetition_score.map_or_else(|| self.now.shares(), even)
    }

    fn result(&self) -> &'static str {
        self.repetition_score.map_or_else(|| self.now.result(), |_| "draw")
    }

    fn ending(&self) -> &'static str {
        self.repetition_score.map_or_else(|| self.now.ending(), |_| "repetition")
    }

    fn earlier_keys(&self) -> Option<&[u64]> {
        self.now.repetition_score().map(|_| &self.earlier_keys[..])
    }

    fn ask(
        &self,
        player: &mut dyn Any,
        seat: usize,
        limits: &Limits,
        listener: Listener,
    ) -> Result<Report<String>, String> {
        let player = player.downcast_mut::<Box<dyn Player<C::View>>>();
        let player = player.ok_or_else(|| format!("the player does not play {}", C::View::NAME))?;
        let (view, in_words) =
            (self.now.view(seat), |report: &Report<_>| report.map(MoveOf::<C>::to_string));
        let report = match listener {
            Some(listen) => player.think(&view, limits, &mut |report| listen(&in_words(report))),
            None => player.choose(&view, limits),
        };
        report.as_ref().map(in_words).map_err(ToString::to_string)
    }
}
