//! One Blokus game and its player, behind a trait so that `set_game` can change the type.

use tilewright_engine::phrases::excerpt;
use tilewright_engine::search::{Limits, Score};
use tilewright_engine::{Game as _, Notation, Player, PlayerError, PlayerSpec, Players, Roster};

use crate::sgf::{self, Record};
use crate::{BuiltIn, Classic, ClassicTwo, Colour, Duo, Move, Position, StartRule, Variant};

/// What a search found, in words.
pub(super) struct Search {
    /// The best moves, best first; at least one.
    pub moves: Vec<(String, Score)>,
    /// From a tree search, the moves that it visited, most visited first, with their mean scores.
    pub visits: Vec<(String, u32, Score)>,
    /// Whether the best score's sign is the game's result. With four players it never is.
    pub is_decided: bool,
    pub depth: u32,
    pub nodes: u64,
}

/// A game in which the colours, known by their indices, may move in any order. Whatever fails
/// changes nothing.
pub(super) trait Board {
    /// The game's name on the command line.
    fn game(&self) -> &'static str;
    /// Whether this is the game's name, in files or on the command line.
    fn is_called(&self, name: &str) -> bool;
    fn size(&self) -> u8;
    fn colour(&self, word: &str) -> Result<usize, String>;
    /// The player who moves for a colour.
    fn seat(&self, colour: usize) -> usize;
    /// The next colour that can place a piece, if any can.
    fn mover(&self) -> usize;
    /// Each player's points.
    fn points(&self) -> Vec<u32>;
    fn result(&self) -> String;
    fn placements(&self, colour: usize) -> Vec<String>;
    fn diagram(&self) -> String;
    fn to_sgf(&self) -> Result<String, String>;

    /// The name of a player that is not built in.
    fn own_name(&self, spec: &PlayerSpec) -> Option<&str>;
    fn set_player(&mut self, spec: &PlayerSpec) -> Result<(), PlayerError>;
    fn clear(&mut self, rule: StartRule, seed: u64);
    fn set_position(&mut self, text: &str) -> Result<(), String>;
    /// Takes a record's main line, up to this many moves.
    fn load(&mut self, sgf: &str, rule: StartRule, moves: usize) -> Result<(), String>;
    fn play(&mut self, colour: usize, word: &str) -> Result<(), String>;
    fn undo(&mut self) -> Result<(), String>;

    /// Searches for a colour, unless it can place nothing.
    fn search(&mut self, colour: usize, limits: &Limits) -> Option<Search>;
    /// Searches the position of the last search again.
    fn search_again(&mut self, limits: &Limits) -> Option<Search>;
}

/// The empty board of a game, with one of its built-in players.
pub(super) fn named(
    name: &str,
    rule: StartRule,
    spec: &PlayerSpec,
) -> Result<Box<dyn Board>, String> {
    fn empty<V: Variant>(rule: StartRule, spec: &PlayerSpec) -> Result<Box<dyn Board>, String>
    where
        Position<V>: Roster<BuiltIn>,
    {
        let game = Game::<V>::new(Players::built_in(), Position::new(rule), spec, &mut drop);
        Ok(Box::new(game.map_err(|cause| cause.to_string())?))
    }
    if is_name_of::<Duo>(name) {
        empty::<Duo>(rule, spec)
    } else if is_name_of::<Classic>(name) {
        empty::<Classic>(rule, spec)
    } else if is_name_of::<ClassicTwo>(name) {
        empty::<ClassicTwo>(rule, spec)
    } else {
        Err(format!("{:?} is not Blokus, Blokus Duo or Blokus Two-Player", excerpt(name)))
    }
}

fn is_name_of<V: Variant>(name: &str) -> bool {
    [V::SGF_NAME, V::NAME].iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) struct Game<V: Variant> {
    players: Players<Position<V>>,
    player: Box<dyn Player<Position<V>>>,
    start: Position<V>,
    /// Each move since, with who made it and what it led to.
    steps: Vec<(Colour<V>, Move<V>, Position<V>)>,
    searched: Option<Position<V>>,
}

impl<V: Variant> Game<V> {
    pub fn new(
        players: Players<Position<V>>,
        start: Position<V>,
        spec: &PlayerSpec,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, PlayerError> {
        let player = players.build(spec, warn)?;
        Ok(Self { players, player, start, steps: Vec::new(), searched: None })
    }

    fn now(&self) -> Position<V> {
        self.steps.last().map_or(self.start, |step| step.2)
    }

    /// The position with the turn given to a colour.
    fn turn_of(&self, colour: usize) -> Position<V> {
        let mut position = self.now();
        position.set_to_move(Colour::all().nth(colour).unwrap_or(Colour::FIRST));
        position
    }

    fn begin_at(&mut self, start: Position<V>) {
        (self.start, self.searched) = (start, None);
        self.steps.clear();
    }
}

impl<V: Variant> Board for Game<V> {
    fn game(&self) -> &'static str {
        V::NAME
    }

    fn is_called(&self, name: &str) -> bool {
        is_name_of::<V>(name)
    }

    fn size(&self) -> u8 {
        V::SIZE
    }

    fn colour(&self, word: &str) -> Result<usize, String> {
        word.parse().map(Colour::<V>::index).map_err(|cause| cause.to_string())
    }

    fn seat(&self, colour: usize) -> usize {
        colour % V::SIDES.len()
    }

    fn mover(&self) -> usize {
        let now = self.now();
        let open = now.to_move().round().find(|&colour| now.can_place(colour));
        open.unwrap_or(now.to_move()).index()
    }

    fn points(&self) -> Vec<u32> {
        (0..V::SIDES.len()).map(|seat| self.now().seat_score(seat)).collect()
    }

    fn result(&self) -> String {
        sgf::result(&self.now())
    }

    fn placements(&self, colour: usize) -> Vec<String> {
        let moves = self.turn_of(colour).move_list();
        moves.into_iter().filter(|&mv| mv != Move::PASS).map(|mv| mv.to_string()).collect()
    }

    fn diagram(&self) -> String {
        self.now().diagram()
    }

    fn to_sgf(&self) -> Result<String, String> {
        let record = Record::new(&self.start, []).and_then(|mut record| {
            let mut placements = self.steps.iter().filter(|step| step.1 != Move::PASS);
            placements.try_for_each(|&(colour, mv, _)| record.push(colour, mv)).map(|()| record)
        });
        record.map(|record| record.to_string()).map_err(|cause| cause.to_string())
    }

    fn own_name(&self, spec: &PlayerSpec) -> Option<&str> {
        self.players.own_name(&spec.name)
    }

    fn set_player(&mut self, spec: &PlayerSpec) -> Result<(), PlayerError> {
        self.players.build(spec, &mut drop).map(|player| self.player = player)
    }

    fn clear(&mut self, rule: StartRule, seed: u64) {
        self.begin_at(Position::new(rule));
        self.player.new_game(seed);
    }

    fn set_position(&mut self, text: &str) -> Result<(), String> {
        text.parse().map(|start| self.begin_at(start)).map_err(|cause| cause.to_string())
    }

    fn load(&mut self, sgf: &str, rule: StartRule, mut moves: usize) -> Result<(), String> {
        let record = Record::<V>::read(sgf, rule).map_err(|cause| cause.to_string())?;
        self.begin_at(Position::new(record.root().position().start_rule()));
        for node in record.main_line() {
            if let Some(&setup) = node.setup() {
                self.begin_at(setup);
            }
            if let Some((colour, mv)) = node.played() {
                let Some(fewer) = moves.checked_sub(1) else { break };
                moves = fewer;
                self.steps.push((colour, mv, *node.position()));
            }
        }
        Ok(())
    }

    fn play(&mut self, colour: usize, word: &str) -> Result<(), String> {
        let mv = word.parse::<Move<V>>().map_err(|cause| cause.to_string())?;
        let mut position = self.turn_of(colour);
        let colour = position.to_move();
        // Some controllers end a game with a pass from every colour.
        if mv != Move::PASS || !position.is_over() {
            position.try_play(mv).map_err(|cause| cause.to_string())?;
        }
        self.steps.push((colour, mv, position));
        Ok(())
    }

    fn undo(&mut self) -> Result<(), String> {
        self.steps.pop().map(drop).ok_or_else(|| "cannot undo".to_owned())
    }

    fn search(&mut self, colour: usize, limits: &Limits) -> Option<Search> {
        self.searched = Some(self.turn_of(colour)).filter(|now| now.can_place(now.to_move()));
        self.search_again(limits)
    }

    fn search_again(&mut self, limits: &Limits) -> Option<Search> {
        let report = self.player.choose(&self.searched?, limits).ok()?;
        let others = report.lines.iter().map(|line| (line.moves[0], line.score));
        // A line that outscores the best is left over from a shallower search.
        let others = others.filter(|&(mv, score)| mv != report.best_move && score <= report.score);
        let moves = std::iter::once((report.best_move, report.score)).chain(others);
        let moves = moves.map(|(mv, score)| (mv.to_string(), score)).collect();
        let visited = report.visits.iter().zip(&report.mean_scores).filter(|(mv, _)| mv.1 > 0);
        let visits = visited.filter_map(|(&(index, visits), &score)| {
            Some((Position::<V>::move_at(index)?.to_string(), visits, score))
        });
        let is_decided = (report.proven || report.winner_only) && V::SIDES.len() == 2;
        Some(Search {
            moves,
            visits: visits.collect(),
            is_decided,
            depth: report.depth,
            nodes: report.nodes,
        })
    }
}
