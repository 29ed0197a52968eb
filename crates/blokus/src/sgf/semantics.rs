//! What properties do to a position, and which ones describe a position.

use std::str::FromStr;

use super::error::{Fault, Place, ReadError};
use super::syntax::{RawNode, Value};
use crate::notation::excerpt;
use crate::{Colour, Move, Position, StartRule, Variant};

const GAME: &str = "GM";
const CHARSET: &str = "CA";
const RULES: &str = "RU";
const REMOVE: &str = "AE";
pub(super) const TO_MOVE: &str = "PL";
/// Our own, since a setup has no other way to say which piece came last.
const MONOMINO_LAST: &str = "MONO";

/// The properties that hold a move, in any game. With `A` before them, they add pieces. Early
/// versions of Pentobi wrote the colours' names.
const MOVES: [&str; 10] = ["B", "W", "1", "2", "3", "4", "BLUE", "YELLOW", "RED", "GREEN"];

/// What a node comes to.
#[derive(Clone, Debug)]
pub(super) struct State<V: Variant> {
    /// The position after the node's setup, if it has one, and before its move.
    pub(super) setup: Option<Position<V>>,
    pub(super) turn: Option<Turn<V>>,
    pub(super) position: Position<V>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Turn<V: Variant> {
    pub(super) colour: Colour<V>,
    pub(super) mv: Move<V>,
    pub(super) place: Place,
}

/// Whether a property bears on the game or on how the file is read.
pub(super) fn is_reserved(name: &str) -> bool {
    [GAME, CHARSET, RULES].contains(&name) || MOVES.contains(&name) || is_setup(name)
}

fn is_setup(name: &str) -> bool {
    [REMOVE, TO_MOVE, MONOMINO_LAST].contains(&name) || added_colour(name).is_some()
}

fn added_colour(name: &str) -> Option<&str> {
    name.strip_prefix('A').filter(|colour| MOVES.contains(colour))
}

pub(super) fn colour_name<V: Variant>(colour: Colour<V>) -> String {
    colour.symbol().to_ascii_uppercase().into()
}

/// The value that names the game.
pub(super) fn game(root: &RawNode) -> Result<&Value, ReadError> {
    root.values(GAME).first().ok_or(Place::START.error(Fault::NoGame))
}

impl Value {
    pub(super) fn is(&self, word: &str) -> bool {
        self.text.trim().eq_ignore_ascii_case(word)
    }

    fn parse<T: FromStr<Err: ToString>>(&self) -> Result<T, ReadError> {
        self.text.parse().map_err(|error| self.place.refusal(&error))
    }
}

/// The empty board under the rules that the root names, or else under `default_rule`.
pub(super) fn empty_board<V: Variant>(
    root: &RawNode,
    default_rule: StartRule,
) -> Result<Position<V>, ReadError> {
    let game = game(root)?;
    if !game.is(V::SGF_NAME) {
        let found = excerpt(&game.text);
        return Err(game.place.error(Fault::OtherGame { found, expected: V::SGF_NAME }));
    }
    let any_corner = root.values(RULES).iter().any(|rules| rules.is(StartRule::ANY_CORNER));
    Ok(Position::new(if any_corner { StartRule::AnyCorner } else { default_rule }))
}

/// Applies a node's setup, and then its move.
pub(super) fn apply<V: Variant>(
    node: &RawNode,
    mut position: Position<V>,
) -> Result<State<V>, ReadError> {
    let mut setup = None;
    if node.properties.iter().any(|property| is_setup(&property.name)) {
        set_up(node, &mut position)?;
        setup = Some(position);
    }
    let turn = read_turn(node)?;
    if let Some(Turn { colour, mv, place }) = turn {
        position.set_to_move(colour);
        position.try_play(mv).map_err(|error| place.refusal(&error))?;
    }
    Ok(State { setup, turn, position })
}

fn set_up<V: Variant>(node: &RawNode, position: &mut Position<V>) -> Result<(), ReadError> {
    for value in node.values(REMOVE) {
        let mv: Move<V> = value.parse()?;
        position
            .remove_piece(mv)
            .ok_or_else(|| value.place.error(Fault::NoPiece(mv.to_string())))?;
    }
    for property in &node.properties {
        let Some(colour) = added_colour(&property.name) else { continue };
        let colour =
            colour.parse().map_err(|_| other_colour::<V>(&property.name, property.place))?;
        for value in &property.values {
            position
                .add_piece(colour, value.parse()?)
                .map_err(|error| value.place.refusal(&error))?;
        }
    }
    for value in node.values(MONOMINO_LAST) {
        let colour = value.parse()?;
        if !position.pieces_left(colour).is_empty() {
            return Err(value.place.error(Fault::PiecesLeft(colour.symbol())));
        }
        position.set_monomino_last(colour, true);
    }
    for value in node.values(TO_MOVE) {
        position.set_to_move(value.parse()?);
    }
    Ok(())
}

fn read_turn<V: Variant>(node: &RawNode) -> Result<Option<Turn<V>>, ReadError> {
    let mut values = node.properties.iter().flat_map(|property| &property.values);
    if let Some(value) = values.find(|value| has_swallowed_move::<V>(&value.text)) {
        return Err(value.place.error(Fault::OpenValue));
    }
    let mut moves = node.properties.iter().filter(|property| MOVES.contains(&&*property.name));
    let Some(property) = moves.next() else {
        // SGF's texts and markup may hold cells too. Their names have two letters, but for four.
        let holds_move = |value: &Value| value.parse::<Move<V>>().is_ok_and(|mv| mv != Move::PASS);
        let mut unknown = node.properties.iter().filter(|property| {
            let name = &property.name;
            let is_standard = name.len() == 2 || ["C", "L", "M", "N"].contains(&&**name);
            !is_standard && !is_reserved(name) && property.values.iter().all(holds_move)
        });
        return unknown.next().map_or(Ok(None), |property| {
            Err(property.place.error(Fault::UnknownMover(property.name.clone())))
        });
    };
    if let Some(second) = moves.next() {
        return Err(second.place.error(Fault::SecondMove));
    }
    let colour =
        property.name.parse().map_err(|_| other_colour::<V>(&property.name, property.place))?;
    // The cells may be spread over several values.
    let parts: Vec<&str> = property.values.iter().map(|value| value.text.trim()).collect();
    let whole = Value { text: parts.join(","), place: property.values[0].place };
    let mv = if whole.text.is_empty() { Move::PASS } else { whole.parse()? };
    Ok(Some(Turn { colour, mv, place: whole.place }))
}

/// Whether a value has lost its `]`, and so runs on to the end of the next node's move.
fn has_swallowed_move<V: Variant>(text: &str) -> bool {
    let Some((before, cells)) = text.rsplit_once('[') else { return false };
    let name = before.rsplit_once(';').map(|(_, name)| name.trim());
    name.is_some_and(|name| MOVES.contains(&name)) && cells.parse::<Move<V>>().is_ok()
}

fn other_colour<V: Variant>(name: &str, place: Place) -> ReadError {
    place.error(Fault::OtherColour { name: name.into(), game: V::SGF_NAME })
}

/// A root that sets up this position.
pub(super) fn describe<V: Variant>(position: &Position<V>) -> RawNode {
    let mut root = RawNode::default();
    root.add(GAME, V::SGF_NAME.into());
    root.add(CHARSET, "UTF-8".into());
    if position.start_rule() == StartRule::AnyCorner {
        root.add(RULES, StartRule::ANY_CORNER.into());
    }
    for colour in Colour::all() {
        for mv in position.placed(colour) {
            root.add(&format!("A{}", colour_name(colour)), mv.to_string());
        }
        if position.ended_with_monomino(colour) {
            root.add(MONOMINO_LAST, colour_name(colour));
        }
    }
    if *position != Position::new(position.start_rule()) {
        root.add(TO_MOVE, colour_name(position.to_move()));
    }
    root
}
