//! A [`Registration`] whose type is hidden.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use tilewright_arena::any::{
    AnyContest, AnyEntrant, AnyPlayer, GameInfo, erase, erase_player, move_at,
};
use tilewright_arena::{Entrant, MatchRecord, Openings};
use tilewright_engine::phrases::{counted, words};
use tilewright_engine::search::{Score, SearcherBuilder};
use tilewright_engine::{
    Bench, Contest, Game, MoveOf, Notation, PlayerError, PlayerSpec, Weights, text,
};
use tilewright_tune::{Event, Tuned};

use crate::any::{AnySolver, EngineOptions, State, TuneOptions};
use crate::{
    BareBoard, HandPiece, Marks, Menu, PerftTree, Registration, Scene, Serving, Spot, Transcript,
    Warn,
};

type Position = Box<dyn AnyContest>;

/// A registered game. A method that shares its name with one of [`Picture`](crate::Picture),
/// [`Commentary`](crate::Commentary) or [`Formats`](crate::Formats) does the same.
///
/// Every [`State`] that it is given must be one of its own.
#[expect(missing_docs, reason = "see those traits")]
pub trait AnyGame: Send + Sync + 'static {
    /// The start that [`Default`] gives.
    fn usual(&self) -> Position;

    /// The name of a player that is not built in, as it was registered.
    fn own_name(&self, spec: &PlayerSpec) -> Option<&str>;
    fn player(&self, spec: &PlayerSpec, warn: Warn) -> Result<Box<dyn AnyPlayer>>;
    fn entrant(&self, spec: &PlayerSpec, warn: Warn) -> Result<AnyEntrant>;
    /// An outside program, from its `cmd:` spec.
    fn program(&self, spec: &str) -> Result<AnyEntrant>;
    fn solver(&self, search: SearcherBuilder) -> Result<Box<dyn AnySolver>>;
    /// The game's own fixed search, if it has one.
    fn bench(&self) -> Option<Bench>;
    /// The names of its protocols, with the usual one first.
    fn protocols(&self) -> Vec<&'static str>;
    fn serve(
        &self,
        protocol: usize,
        start: &State,
        options: EngineOptions,
        warn: Warn,
    ) -> Result<()>;

    /// The weights of the player with this name, if it has any.
    fn weights(&self, player: &str) -> Result<Option<Weights>>;
    /// The names of the terms of the player that is usually tuned.
    fn term_names(&self) -> Vec<String>;
    /// The terms of a seat's view: those of `player` if it has any, or else the usual ones.
    fn terms(&self, state: &State, seat: usize, player: &str) -> Vec<(String, f32)>;
    fn tune(
        &self,
        options: &TuneOptions,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned>;

    /// Each seat's points, or nothing if the game counts none.
    fn points(&self, state: &State) -> Vec<i64>;
    fn perft(&self, state: &State, depth: u32, pieces: Option<&str>) -> Result<PerftTree>;
    /// `None` if the game has no picture.
    fn scene(&self, state: &State) -> Option<Scene>;
    /// These are for a legal move.
    fn marks(&self, state: &State, turn: &[u16]) -> Marks;
    fn cells(&self, state: &State, seat: usize, index: u16) -> Vec<Spot>;
    fn hand(&self, state: &State, seat: usize) -> Vec<HandPiece>;
    fn menu(&self, state: &State, seat: usize) -> Option<Menu>;
    fn menu_entry(&self, state: &State, seat: usize, index: u16) -> Option<usize>;

    fn rules(&self, state: &State) -> Vec<String>;
    fn note(&self, state: &State) -> Option<String>;
    fn mover(&self, state: &State, seat: usize) -> Option<String>;
    fn action(&self, state: &State, seat: usize, index: u16) -> Option<String>;
    fn ending(&self, state: &State) -> Option<String>;
    fn objection(&self, state: &State, seat: usize, cells: &[Spot]) -> Option<String>;
    fn winning_chances(&self, state: &State, score: Score) -> f64;

    fn read_position(
        &self,
        usual: &State,
        text: &str,
        bare: &BareBoard,
        warn: Warn,
    ) -> Result<Position>;
    fn read_boards(&self, text: &str) -> Result<Vec<Position>>;
    fn read_records(&self, usual: &State, text: &str) -> Result<Vec<Transcript<Position>>>;
    fn read_openings(&self, usual: &State, path: &Path) -> Result<Openings>;
    fn write_record(&self, game: &MatchRecord) -> Result<Option<(&'static str, String)>>;
    fn start_options(&self) -> Option<&'static str>;
    fn with_first_piece(&self, usual: &State, piece: &str) -> Result<Position>;
    fn json_start(
        &self,
        usual: &State,
        record: &Value,
        folder: Option<&Path>,
    ) -> Result<Option<Position>>;
    fn json_move(&self, state: &State, entry: &Value) -> Result<String>;
    fn move_to_json(&self, word: &str) -> Value;
    fn json_facts(&self, state: &State) -> Vec<(&'static str, Value)>;
    /// Checks that a word has the form of a turn in a record.
    fn check_word(&self, word: &str) -> Result<()>;
    /// The usual indices of a legal turn's moves, and its word.
    fn legal_turn(&self, state: &State, word: &str) -> Result<(Vec<u16>, String)>;
    /// The usual index of a seat's legal move.
    fn legal_move(&self, state: &State, seat: usize, index: u16) -> Result<u16>;
    /// The position after a foul, and the reason.
    fn play_foul(&self, state: &State, word: &str) -> Option<(Position, String)>;
}

impl dyn AnyGame {
    /// Its name, its seats' names and the like.
    pub fn info(&self) -> GameInfo {
        self.usual().info()
    }

    /// The start under the rules of this name, or under the usual ones.
    pub fn start(&'static self, rules: Option<&str>) -> Result<State> {
        let (usual, GameInfo { name: game, rules: known, .. }) = (self.usual(), self.info());
        let Some(name) = rules else { return Ok(State::new(self, usual)) };
        match known.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(State::new(self, usual.under_rules(index))),
            None if known.is_empty() => bail!("{game} has only one set of rules"),
            None => bail!("{game} has {}, not {name:?}", known.join(" and ")),
        }
    }

    /// Reads a position's line.
    pub fn read(&'static self, line: &str) -> Result<State> {
        Ok(State::new(self, self.usual().read(line).map_err(anyhow::Error::msg)?))
    }
}

/// The one of `games` that has this name.
pub fn find(games: &[&'static dyn AnyGame], name: &str) -> Result<&'static dyn AnyGame> {
    games.iter().copied().find(|game| game.info().name.eq_ignore_ascii_case(name)).with_context(
        || {
            let names: Vec<_> = games.iter().map(|game| game.info().name).collect();
            format!(
                "unknown game {:?}; the games are {}",
                tilewright_engine::phrases::excerpt(name),
                names.join(", ")
            )
        },
    )
}

impl<C: Contest> Registration<C> {
    /// Hides the game's type. A registration lasts as long as the program.
    #[doc(hidden)]
    pub fn erase(self) -> &'static dyn AnyGame {
        Box::leak(Box::new(self))
    }

    fn legal(&self, game: &C, seat: usize, mv: MoveOf<C>) -> Result<u16> {
        let view = game.view(seat);
        let mv = self.formats.usual_name(&view, mv);
        Ok(view.try_after(mv).map(|_| C::View::move_index(mv))?)
    }
}

fn typed<C: Contest>(state: &State) -> &C {
    state.downcast().expect("a state is handed only to its own game")
}

impl<C: Contest> AnyGame for Registration<C> {
    fn usual(&self) -> Position {
        erase(C::default())
    }

    fn own_name(&self, spec: &PlayerSpec) -> Option<&str> {
        self.players.own_name(&spec.name)
    }

    fn player(&self, spec: &PlayerSpec, warn: Warn) -> Result<Box<dyn AnyPlayer>> {
        Ok(erase_player(self.players.build(spec, warn)?))
    }

    fn entrant(&self, spec: &PlayerSpec, warn: Warn) -> Result<AnyEntrant> {
        Ok(Entrant::listed(&self.players, spec, warn)?.into())
    }

    fn program(&self, spec: &str) -> Result<AnyEntrant> {
        Ok(AnyEntrant::program(spec, self.driver)?)
    }

    fn solver(&self, search: SearcherBuilder) -> Result<Box<dyn AnySolver>> {
        let refusal = || {
            format!(
                "{} cannot be solved: it is no game of one side, or of two in turn",
                C::View::NAME
            )
        };
        self.solver.as_ref().with_context(refusal)?(search)
    }

    fn bench(&self) -> Option<Bench> {
        self.bench.map(|bench| bench())
    }

    fn protocols(&self) -> Vec<&'static str> {
        self.protocols.iter().map(|&(name, _)| name).collect()
    }

    fn serve(
        &self,
        protocol: usize,
        start: &State,
        options: EngineOptions,
        warn: Warn,
    ) -> Result<()> {
        let (start, players) = (typed::<C>(start).clone(), self.players.clone());
        self.protocols[protocol].1(Serving { start, players, options, warn })
    }

    fn weights(&self, player: &str) -> Result<Option<Weights>> {
        let named = self.named_weights.iter().find(|(name, _)| name.eq_ignore_ascii_case(player));
        match self.players.weights(player) {
            Err(PlayerError::Unknown { .. } | PlayerError::UnusedOption { .. }) => {
                Ok(named.map(|(_, weights)| weights.clone()))
            }
            own => Ok(Some(own?)),
        }
    }

    fn term_names(&self) -> Vec<String> {
        self.subject_of(None).map(|(_, subject)| subject.term_names()).unwrap_or_default()
    }

    fn terms(&self, state: &State, seat: usize, player: &str) -> Vec<(String, f32)> {
        let found = self.subject_of(Some(player)).or(self.subject_of(None));
        found
            .map(|(_, subject)| subject.read_out(&typed::<C>(state).view(seat)))
            .unwrap_or_default()
    }

    fn tune(
        &self,
        options: &TuneOptions,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned> {
        let player = options.player.as_deref();
        let (name, subject) = self.subject_of(player).with_context(|| match player {
            Some(name) => format!("the player {:?} has no weights to tune", name.to_lowercase()),
            None => "no player of this game has weights to tune".to_owned(),
        })?;
        let start = options.start_for(self, name, &**subject, warn)?;
        let tuning = tilewright_tune::Tuning::new(Arc::clone(subject), start, &options.out);
        options.run((self.suit)(tuning), events)
    }

    fn points(&self, state: &State) -> Vec<i64> {
        let seats = 0..C::View::SIDES.len();
        seats.filter_map(|seat| Some(self.points?(typed(state), seat))).collect()
    }

    fn perft(&self, state: &State, depth: u32, pieces: Option<&str>) -> Result<PerftTree> {
        if let Some(tree) = self.perft {
            return tree(typed(state), depth, pieces);
        }
        ensure!(pieces.is_none(), "{} has no sequence of pieces", C::View::NAME);
        Ok(PerftTree::new(typed::<C>(state).view(state.next_seat()), C::View::diagram))
    }

    fn scene(&self, state: &State) -> Option<Scene> {
        Some(self.picture.as_ref()?.scene(typed(state)))
    }

    fn marks(&self, state: &State, turn: &[u16]) -> Marks {
        let turn: Vec<_> = turn.iter().copied().filter_map(C::View::move_at).collect();
        self.picture.as_ref().map(|picture| picture.marks(typed(state), &turn)).unwrap_or_default()
    }

    fn cells(&self, state: &State, seat: usize, index: u16) -> Vec<Spot> {
        let drawn = self.picture.as_ref().zip(C::View::move_at(index));
        drawn.map(|(picture, mv)| picture.cells(typed(state), seat, mv)).unwrap_or_default()
    }

    fn hand(&self, state: &State, seat: usize) -> Vec<HandPiece> {
        self.picture.as_ref().map(|picture| picture.hand(typed(state), seat)).unwrap_or_default()
    }

    fn menu(&self, state: &State, seat: usize) -> Option<Menu> {
        self.picture.as_ref()?.menu(typed(state), seat)
    }

    fn menu_entry(&self, state: &State, seat: usize, index: u16) -> Option<usize> {
        self.picture.as_ref()?.menu_entry(typed(state), seat, C::View::move_at(index)?)
    }

    fn rules(&self, state: &State) -> Vec<String> {
        self.commentary.rules(typed(state))
    }

    fn note(&self, state: &State) -> Option<String> {
        self.commentary.note(typed(state))
    }

    fn mover(&self, state: &State, seat: usize) -> Option<String> {
        self.commentary.mover(typed(state), seat)
    }

    fn action(&self, state: &State, seat: usize, index: u16) -> Option<String> {
        self.commentary.action(typed(state), seat, C::View::move_at(index)?)
    }

    fn ending(&self, state: &State) -> Option<String> {
        self.commentary.ending(typed(state))
    }

    fn objection(&self, state: &State, seat: usize, cells: &[Spot]) -> Option<String> {
        self.commentary.objection(typed(state), seat, cells)
    }

    fn winning_chances(&self, state: &State, score: Score) -> f64 {
        self.commentary.winning_chances(typed(state), score)
    }

    fn read_position(
        &self,
        usual: &State,
        text: &str,
        bare: &BareBoard,
        warn: Warn,
    ) -> Result<Position> {
        self.formats.read_position(typed(usual), text, bare, warn).map(erase)
    }

    fn read_boards(&self, text: &str) -> Result<Vec<Position>> {
        Ok(self.formats.read_boards(text)?.into_iter().map(erase).collect())
    }

    fn read_records(&self, usual: &State, text: &str) -> Result<Vec<Transcript<Position>>> {
        let records = self.formats.read_records(typed(usual), text)?;
        Ok(records.into_iter().map(|record| record.map(erase)).collect())
    }

    fn read_openings(&self, usual: &State, path: &Path) -> Result<Openings> {
        let (name, text) = (text::name(path), text::read(path, Openings::FILE_LIMIT)?);
        let book = self.formats.read_openings(typed(usual), &text).context(name.clone())?;
        let line = |Transcript { start, moves, .. }: &Transcript<C>| {
            format!("{} moves {}\n", start.to_text(), moves.join(" "))
        };
        let text = if book.is_empty() { text } else { book.iter().map(line).collect() };
        Ok(Openings::of_text(name, &text)?)
    }

    fn write_record(&self, game: &MatchRecord) -> Result<Option<(&'static str, String)>> {
        self.formats.write_record(game)
    }

    fn start_options(&self) -> Option<&'static str> {
        self.formats.start_options()
    }

    fn with_first_piece(&self, usual: &State, piece: &str) -> Result<Position> {
        self.formats.with_first_piece(typed(usual), piece).map(erase)
    }

    fn json_start(
        &self,
        usual: &State,
        record: &Value,
        folder: Option<&Path>,
    ) -> Result<Option<Position>> {
        Ok(self.formats.json_start(typed(usual), record, folder)?.map(erase))
    }

    fn json_move(&self, state: &State, entry: &Value) -> Result<String> {
        self.formats.json_move(typed(state), entry)
    }

    fn move_to_json(&self, word: &str) -> Value {
        self.formats.move_to_json(word)
    }

    fn json_facts(&self, state: &State) -> Vec<(&'static str, Value)> {
        self.formats.json_facts(typed(state))
    }

    fn check_word(&self, word: &str) -> Result<()> {
        if self.formats.is_foul(word) { Ok(()) } else { self.formats.read_turn(word).map(drop) }
    }

    fn legal_turn(&self, state: &State, word: &str) -> Result<(Vec<u16>, String)> {
        let turn = self.formats.read_turn(word)?;
        let legal = &|seat, place: usize| self.legal(typed(state), seat, turn[place]);
        Ok((check_turn(state, turn.len(), legal)?, words(&turn).join(":")))
    }

    fn legal_move(&self, state: &State, seat: usize, index: u16) -> Result<u16> {
        self.legal(typed(state), seat, move_at::<C>(index).map_err(|cause| anyhow!(cause))?)
    }

    fn play_foul(&self, state: &State, word: &str) -> Option<(Position, String)> {
        let mut game = typed::<C>(state).clone();
        self.formats.play_foul(&mut game, word).map(|reason| (erase(game), reason))
    }
}

/// Checks a turn of `given` moves, and gives their indices. `legal` checks the move at a place in
/// the turn for a seat.
pub(crate) fn check_turn(
    state: &State,
    given: usize,
    legal: &dyn Fn(usize, usize) -> Result<u16>,
) -> Result<Vec<u16>> {
    let movers = state.movers();
    if movers.is_empty() && given > 0 {
        // The rules can say best why the game is over.
        legal(0, 0)?;
    }
    ensure!(!movers.is_empty(), "the game is over");
    ensure!(movers.len() == given, "a turn is {}, not {given}", counted(movers.len(), "move"));
    movers.into_iter().zip(0..).map(|(seat, place)| legal(seat, place)).collect()
}
