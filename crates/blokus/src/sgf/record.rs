//! A record whose every move has been checked.

use std::str::FromStr;
use std::{fmt, iter};

use super::error::{Fault, Place, ReadError, ReservedName};
use super::semantics::{self, State, Turn};
use super::syntax::{self, RawNode};
use crate::notation::excerpt;
use crate::{Colour, IllegalMove, Move, Position, StartRule, Variant};

/// A tree of positions. `FromStr` reads a `.blksgf` file's text, and `Display` writes it.
///
/// Reading checks every variation against the rules, except that colours may move in any order,
/// as they may in Pentobi. Properties that mean nothing to the rules are kept and written back.
#[derive(Clone, Debug)]
pub struct Record<V: Variant> {
    nodes: Vec<RawNode>,
    /// One for each node.
    states: Vec<State<V>>,
}

impl<V: Variant> Record<V> {
    /// The record of some moves from a position. Passes are checked, and then left out.
    ///
    /// # Errors
    ///
    /// The first move that is illegal.
    pub fn new(
        start: &Position<V>,
        moves: impl IntoIterator<Item = Move<V>>,
    ) -> Result<Self, IllegalMove<V>> {
        let mut position = *start;
        let root = State { setup: Some(position), turn: None, position };
        let mut record = Self { nodes: vec![semantics::describe(start)], states: vec![root] };
        for mv in moves {
            let colour = position.to_move();
            position.try_play(mv)?;
            record.push(colour, mv)?;
        }
        Ok(record)
    }

    /// Reads a file's text. `default_rule` is the start rule unless the record names one.
    ///
    /// # Errors
    ///
    /// Names the line and column of bad syntax, or of an illegal move or setup.
    pub fn read(text: &str, default_rule: StartRule) -> Result<Self, ReadError> {
        Self::checked(syntax::parse(text)?, default_rule)
    }

    /// Reads a file of one game or more, as Pentobi's `twogtp` writes them.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_all(text: &str, default_rule: StartRule) -> Result<Vec<Self>, ReadError> {
        syntax::parse_all(text)?
            .into_iter()
            .map(|nodes| Self::checked(nodes, default_rule))
            .collect()
    }

    fn checked(nodes: Vec<RawNode>, default_rule: StartRule) -> Result<Self, ReadError> {
        let empty = semantics::empty_board(&nodes[0], default_rule)?;
        let mut states: Vec<State<V>> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            let before = node.parent.map_or(empty, |parent| states[parent].position);
            states.push(semantics::apply(node, before)?);
        }
        Ok(Self { nodes, states })
    }

    /// Adds a move to the end of the main line, whoever's turn it is. A pass is checked, and then
    /// left out.
    ///
    /// # Errors
    ///
    /// The move is illegal for that colour.
    pub fn push(&mut self, colour: Colour<V>, mv: Move<V>) -> Result<(), IllegalMove<V>> {
        let parent = self.main_line().last().map_or(0, |node| node.index);
        let mut position = self.states[parent].position;
        position.set_to_move(colour);
        position.try_play(mv)?;
        if mv != Move::PASS {
            let mut node = RawNode { parent: Some(parent), ..RawNode::default() };
            node.add(&semantics::colour_name(colour), mv.to_string());
            let index = self.nodes.len();
            self.nodes[parent].children.push(index);
            self.nodes.push(node);
            let turn = Some(Turn { colour, mv, place: Place::START });
            self.states.push(State { setup: None, turn, position });
        }
        Ok(())
    }

    /// Sets a property of the root, such as `PB`, `PW`, `RE` or `C`.
    ///
    /// # Errors
    ///
    /// The name is not capitals and digits, or is that of a move, setup or rule.
    pub fn set_info(&mut self, name: &str, text: &str) -> Result<(), ReservedName> {
        if name.is_empty()
            || !name.chars().all(syntax::is_name_letter)
            || semantics::is_reserved(name)
        {
            return Err(ReservedName(excerpt(name)));
        }
        self.nodes[0].properties.retain(|property| property.name != name);
        self.nodes[0].add(name, text.into());
        Ok(())
    }

    /// The first node.
    pub fn root(&self) -> Node<'_, V> {
        Node { record: self, index: 0 }
    }

    /// The root, its first child, and so on.
    pub fn main_line(&self) -> impl Iterator<Item = Node<'_, V>> {
        self.root().line()
    }

    /// The main line as a game: the position after its last setup, and the moves from there with
    /// the passes between them put back. If that setup names no mover, the first move does.
    ///
    /// # Errors
    ///
    /// A colour moves out of turn.
    pub fn game(&self) -> Result<(Position<V>, Vec<Move<V>>), ReadError> {
        self.main_line().last().unwrap_or(self.root()).game()
    }

    /// The last node of every variation, main line first. [`Node::game`] gives each one's moves.
    pub fn leaves(&self) -> impl Iterator<Item = Node<'_, V>> {
        let nodes = (0..self.nodes.len()).map(|index| Node { record: self, index });
        nodes.filter(|node| node.children().len() == 0)
    }
}

impl<V: Variant> FromStr for Record<V> {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text, StartRule::Fixed)
    }
}

impl<V: Variant> fmt::Display for Record<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        syntax::write(f, &self.nodes, 0, 0)
    }
}

/// A node of a [`Record`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a, V: Variant> {
    record: &'a Record<V>,
    index: usize,
}

impl<'a, V: Variant> Node<'a, V> {
    /// The position after the node's setup and move.
    pub fn position(self) -> &'a Position<V> {
        &self.state().position
    }

    /// The position after the node's setup and before its move, if it has a setup.
    pub fn setup(self) -> Option<&'a Position<V>> {
        self.state().setup.as_ref()
    }

    /// The node's move, if it has one, and who made it.
    pub fn played(self) -> Option<(Colour<V>, Move<V>)> {
        self.state().turn.map(|turn| (turn.colour, turn.mv))
    }

    /// The first value of a property, such as the comment `C`, with its escapes undone.
    pub fn property(self, name: &str) -> Option<&'a str> {
        self.record.nodes[self.index].values(name).first().map(|value| value.text.as_str())
    }

    /// The nodes that follow it, main line first.
    pub fn children(self) -> impl ExactSizeIterator<Item = Self> {
        self.record.nodes[self.index].children.iter().map(move |&index| Self { index, ..self })
    }

    /// The line that leads here, in the form of [`Record::game`].
    ///
    /// # Errors
    ///
    /// A colour moves out of turn.
    pub fn game(self) -> Result<(Position<V>, Vec<Move<V>>), ReadError> {
        let earlier = |node: &Self| {
            let index = node.record.nodes[node.index].parent.filter(|_| node.setup().is_none())?;
            Some(Self { index, ..*node })
        };
        let line: Vec<Self> = iter::successors(Some(self), earlier).collect();
        let first = line[line.len() - 1];
        let turns = line.iter().rev().filter_map(|node| node.state().turn);
        let mut start = Position::new(first.position().start_rule());
        if let Some(setup) = first.state().setup {
            start = setup;
            if let (None, Some(turn)) = (first.property(semantics::TO_MOVE), turns.clone().next()) {
                start.set_to_move(turn.colour);
            }
        }
        let (mut position, mut moves) = (start, Vec::new());
        for Turn { colour, mv, place } in turns {
            while position.to_move() != colour {
                let (early, skipped) = (colour.symbol(), position.to_move().symbol());
                let out_of_turn = |_| place.error(Fault::OutOfTurn { early, skipped });
                position.try_play(Move::PASS).map_err(out_of_turn)?;
                moves.push(Move::PASS);
            }
            position.play_unchecked(mv);
            moves.push(mv);
        }
        Ok((start, moves))
    }

    /// This node, its first child, and so on.
    fn line(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(Some(self), |node| node.children().next())
    }

    fn state(self) -> &'a State<V> {
        &self.record.states[self.index]
    }
}
