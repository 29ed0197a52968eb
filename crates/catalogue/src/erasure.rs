//! The one place where a registered game's type is hidden.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use tilewright_arena::any::{AnyContest, AnyEntrant, AnyPlayer, InPlay, erase_player, move_at};
use tilewright_arena::{Entrant, MatchRecord, Openings};
use tilewright_engine::phrases::to_strings;
use tilewright_engine::search::Score;
use tilewright_engine::{
    Bench, Contest, Game, MoveOf, Notation, Parameters, PlayerError, PlayerSpec, Weights, text,
};
use tilewright_tune::{Event, Tuned, Tuning};

use crate::any::{
    AnyGame, BookSource, BuiltBook, EngineOptions, GameSuite, SolveOptions, Solver, State,
    TuneOptions,
};
use crate::registration::Registered;
use crate::state::check_turn;
use crate::tuning::{SpecPlayer, start_with_settings};
use crate::usage::Usage;
use crate::{Flags, HandPiece, Marks, Menu, PerftTree, Scene, Serving, Spot, Transcript, Warn};

impl<C: Contest> Registered<C> {
    fn now(&self) -> &C {
        self.position.now()
    }

    fn at(&self, position: C) -> State {
        State(Box::new(Self { position: InPlay::new(position), ..*self }))
    }

    fn legal(&self, seat: usize, mv: MoveOf<C>) -> Result<u16> {
        let view = self.now().view(seat);
        let mv = self.game.formats.canonical_move(&view, mv);
        Ok(view.try_after(mv).map(|_| C::View::move_index(mv))?)
    }
}

impl<C: Contest> AnyGame for Registered<C> {
    fn contest(&self) -> &dyn AnyContest {
        &self.position
    }

    fn adopt(&self, contest: &dyn AnyContest) -> State {
        let position = (contest as &dyn Any).downcast_ref::<InPlay<C>>();
        let position = position.expect("a position is handed only to its own game").clone();
        State(Box::new(Self { position, ..*self }))
    }

    fn play_unchecked(&mut self, turn: &[u16]) {
        self.position.play(turn);
    }

    fn own_name(&self, spec: &PlayerSpec) -> Option<&str> {
        self.game.players.own_name(&spec.name)
    }

    fn player(&self, spec: &PlayerSpec, warn: Warn) -> Result<Box<dyn AnyPlayer>> {
        Ok(erase_player(self.game.players.build(spec, warn)?))
    }

    fn entrant(&self, spec: &PlayerSpec, warn: Warn) -> Result<AnyEntrant> {
        if spec.is_program() {
            return Ok(AnyEntrant::program(spec, self.game.driver)?);
        }
        Ok(Entrant::listed(&self.game.players, spec, warn)?.into())
    }

    fn book(&self, source: BookSource) -> BuiltBook {
        crate::book::build(self.now(), source)
    }

    fn solver(&self, options: &SolveOptions) -> Result<Solver> {
        let Some(solving) = &self.game.solving else {
            bail!(
                "{} cannot be solved: it is no game of one side, or of two in turn",
                C::View::NAME
            )
        };
        (solving.build)(options)
    }

    fn score_per_point(&self) -> Option<i32> {
        self.game.solving.as_ref()?.score_per_point
    }

    fn margin_score(&self, seat: usize) -> Option<Score> {
        let lead = (self.game.solving.as_ref()?.lead)(self.now(), seat)?;
        Some(Score::from_value(lead.saturating_mul(self.score_per_point()?)))
    }

    fn bench(&self) -> Option<Bench> {
        self.game.bench.map(|bench| bench())
    }

    fn usage(&self) -> &Usage {
        &self.game.usage
    }

    fn protocols(&self) -> Vec<&'static str> {
        self.game.protocols.iter().map(|&(name, _)| name).collect()
    }

    fn serve(&self, protocol: usize, options: EngineOptions, warn: Warn) -> Result<()> {
        let (start, players) = (self.now().clone(), self.game.players.clone());
        self.game.protocols[protocol].1(Serving { start, players, options, warn })
    }

    fn weights(&self, player: &str) -> Result<Option<Weights>> {
        let named =
            self.game.named_weights.iter().find(|(name, _)| name.eq_ignore_ascii_case(player));
        match self.game.players.weights(player) {
            Err(PlayerError::Unknown { .. } | PlayerError::UnusedOption { .. }) => {
                Ok(named.map(|(_, weights)| weights.clone()))
            }
            own => Ok(Some(own?)),
        }
    }

    fn declared_parameters(&self, spec: &PlayerSpec) -> Result<Parameters> {
        Ok(self.game.players.parameters(spec)?)
    }

    fn term_names(&self) -> Vec<String> {
        self.game.subject_of(None).map(|(_, subject)| subject.term_names()).unwrap_or_default()
    }

    fn terms(&self, seat: usize, player: &str) -> Vec<(String, f32)> {
        let found = self.game.subject_of(Some(player)).or(self.game.subject_of(None));
        found.map(|(_, subject)| subject.read_out(&self.now().view(seat))).unwrap_or_default()
    }

    fn tuning_budget(&self) -> tilewright_engine::Budget {
        tilewright_tune::Options::budget_after(&self.game.tuning_defaults)
    }

    fn tune(
        &self,
        options: &TuneOptions,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned> {
        let player = options.player.as_ref().or(self.game.tuned_by_play.as_ref());
        let spec = player.map(|spec| spec.parse::<PlayerSpec>()).transpose()?;
        if let Some((name, subject)) = self.game.subject_of(spec.as_ref().map(|it| &*it.name)) {
            let mut start =
                options.start_for(&|name| self.weights(name), name, &**subject, warn)?;
            if let Some(spec) = &spec {
                start = start_with_settings(self, spec, &start, &subject.term_names())?;
            }
            let options = options.with_training_data(self, warn)?;
            let tuning = Tuning::new(Arc::clone(subject), start, &options.out);
            return options.run((self.game.tuning_defaults)(tuning), events);
        }
        let spec = spec.context("no player of this game has weights or parameters to tune")?;
        let player = SpecPlayer::new(self.at(C::default()), spec, options)?;
        let entered = player.clone();
        let tuning =
            Tuning::of_parameters(player.tunable(), &options.out, move |it| entered.entrant(it));
        let mut tuned = options.run((self.game.tuning_defaults)(tuning), events)?;
        tuned.spec = Some(player.spec_with(&tuned.parameters).rewritten());
        Ok(tuned)
    }

    fn points(&self) -> Vec<i64> {
        let seats = 0..C::View::SIDES.len();
        seats.filter_map(|seat| Some(self.game.points?(self.now(), seat))).collect()
    }

    fn perft(&self, depth: u32, flags: &Flags) -> Result<PerftTree> {
        if let Some(tree) = self.game.perft {
            return tree(self.now(), depth, flags);
        }
        ensure!(flags.is_empty(), "{} does not take {flags}", C::View::NAME);
        Ok(PerftTree::new(self.now().view(self.position.next_seat()), C::View::diagram))
    }

    fn suite(&self) -> Result<GameSuite> {
        if let Some(suite) = &self.game.suite {
            return Ok(suite(self.now()));
        }
        ensure!(
            self.game.perft.is_none(),
            "{} has a perft of its own, so its registration must declare a suite",
            C::View::NAME
        );
        Ok(GameSuite::seeded(self.now().clone()))
    }

    fn scene(&self) -> Option<Scene> {
        Some(self.game.picture.as_ref()?.scene(self.now()))
    }

    fn turn_marks(&self, turn: &[u16]) -> Marks {
        let turn: Vec<_> = turn.iter().copied().filter_map(C::View::move_at).collect();
        self.game
            .picture
            .as_ref()
            .map(|picture| picture.marks(self.now(), &turn))
            .unwrap_or_default()
    }

    fn cells(&self, seat: usize, index: u16) -> Vec<Spot> {
        let drawn = self.game.picture.as_ref().zip(C::View::move_at(index));
        drawn.map(|(picture, mv)| picture.cells(self.now(), seat, mv)).unwrap_or_default()
    }

    fn hand(&self, seat: usize) -> Vec<HandPiece> {
        self.game.picture.as_ref().map(|picture| picture.hand(self.now(), seat)).unwrap_or_default()
    }

    fn menu(&self, seat: usize) -> Option<Menu> {
        self.game.picture.as_ref()?.menu(self.now(), seat)
    }

    fn menu_entry(&self, seat: usize, index: u16) -> Option<usize> {
        self.game.picture.as_ref()?.menu_entry(self.now(), seat, C::View::move_at(index)?)
    }

    fn own_rules(&self) -> Vec<String> {
        self.game.commentary.rules(self.now())
    }

    fn own_note(&self) -> Option<String> {
        self.game.commentary.note(self.now())
    }

    fn own_mover(&self, seat: usize) -> Option<String> {
        self.game.commentary.mover(self.now(), seat)
    }

    fn own_action(&self, seat: usize, index: u16) -> Option<String> {
        self.game.commentary.action(self.now(), seat, C::View::move_at(index)?)
    }

    fn own_ending(&self) -> Option<String> {
        self.game.commentary.ending(self.now())
    }

    fn own_objection(&self, seat: usize, cells: &[Spot]) -> Option<String> {
        self.game.commentary.objection(self.now(), seat, cells)
    }

    fn winning_chances(&self, score: Score) -> f64 {
        self.game.commentary.winning_chances(self.now(), score)
    }

    fn read_position(&self, text: &str, flags: &Flags, warn: Warn) -> Result<State> {
        self.game
            .formats
            .read_position(self.now(), text, flags, warn)
            .map(|position| self.at(position))
    }

    fn read_boards(&self, text: &str) -> Result<Vec<State>> {
        Ok(self
            .game
            .formats
            .read_boards(text)?
            .into_iter()
            .map(|position| self.at(position))
            .collect())
    }

    fn read_records(&self, text: &str) -> Result<Vec<Transcript<State>>> {
        let records = self.game.formats.read_records(self.now(), text)?;
        Ok(records.into_iter().map(|record| record.map(|start| self.at(start))).collect())
    }

    fn read_openings(&self, path: &Path) -> Result<Openings> {
        let (name, text) = (text::name(path), text::read(path, Openings::FILE_LIMIT)?);
        let book = self.game.formats.read_openings(self.now(), &text).context(name.clone())?;
        let line = |Transcript { start, moves, .. }: &Transcript<C>| {
            format!("{} moves {}\n", start.to_text(), moves.join(" "))
        };
        let text = if book.is_empty() { text } else { book.iter().map(line).collect() };
        Ok(Openings::of_text(name, &text)?)
    }

    fn write_record(&self, game: &MatchRecord) -> Result<Option<(&'static str, String)>> {
        self.game.formats.write_record(game)
    }

    fn start_options(&self) -> Option<&'static str> {
        self.game.formats.start_options()
    }

    fn with_deal(&self, flags: &Flags) -> Result<State> {
        self.game.formats.with_deal(self.now(), flags).map(|position| self.at(position))
    }

    fn json_start(&self, record: &Value, folder: Option<&Path>) -> Result<Option<State>> {
        Ok(self
            .game
            .formats
            .json_start(self.now(), record, folder)?
            .map(|position| self.at(position)))
    }

    fn json_move(&self, entry: &Value) -> Result<String> {
        self.game.formats.json_move(self.now(), entry)
    }

    fn move_to_json(&self, word: &str) -> Value {
        self.game.formats.move_to_json(word)
    }

    fn json_facts(&self) -> Vec<(&'static str, Value)> {
        self.game.formats.json_facts(self.now())
    }

    fn check_word(&self, word: &str) -> Result<()> {
        if self.game.formats.is_foul(word) {
            Ok(())
        } else {
            self.game.formats.read_turn(word).map(drop)
        }
    }

    fn legal_turn(&self, word: &str) -> Result<(Vec<u16>, String)> {
        let turn = self.game.formats.read_turn(word)?;
        let legal = &|seat, place: usize| self.legal(seat, turn[place]);
        Ok((check_turn(&self.position, turn.len(), legal)?, to_strings(&turn).join(":")))
    }

    fn legal_index(&self, seat: usize, index: u16) -> Result<u16> {
        self.legal(seat, move_at::<C>(index).map_err(|cause| anyhow!(cause))?)
    }

    fn play_foul(&self, word: &str) -> Option<(State, String)> {
        let mut game = self.now().clone();
        self.game.formats.play_foul(&mut game, word).map(|reason| (self.at(game), reason))
    }
}
