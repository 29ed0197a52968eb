//! SGF as a tree of properties, whatever they mean.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::error::{Fault, Place, ReadError};
use super::{MAX_BYTES, MAX_DEPTH, MAX_NODES};
use crate::notation::excerpt;

/// A node. Those of a tree are listed with parents first, and refer to each other by index.
#[derive(Clone, Debug, Default)]
pub(super) struct RawNode {
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    pub(super) properties: Vec<Property>,
}

#[derive(Clone, Debug)]
pub(super) struct Property {
    pub(super) name: String,
    pub(super) place: Place,
    /// Never empty.
    pub(super) values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) text: String,
    pub(super) place: Place,
}

impl RawNode {
    pub(super) fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    /// The values of a property; none if the node lacks it.
    pub(super) fn values(&self, name: &str) -> &[Value] {
        self.property(name).map_or(&[], |property| &property.values)
    }

    /// Adds a value to a property, which is made if need be.
    pub(super) fn add(&mut self, name: &str, text: String) {
        let (place, value) = (Place::START, Value { text, place: Place::START });
        match self.properties.iter_mut().find(|property| property.name == name) {
            Some(property) => property.values.push(value),
            None => {
                self.properties.push(Property { name: name.into(), place, values: vec![value] });
            }
        }
    }
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_uppercase() || letter.is_ascii_digit()
}

/// Reads the only tree.
pub(super) fn parse(text: &str) -> Result<Vec<RawNode>, ReadError> {
    let mut scanner = Scanner::new(text)?;
    let nodes = tree(&mut scanner, MAX_NODES)?;
    scanner.peek().map_or(Ok(nodes), |_| Err(scanner.unexpected("nothing after the game")))
}

/// Reads one tree or more.
pub(super) fn parse_all(text: &str) -> Result<Vec<Vec<RawNode>>, ReadError> {
    let (mut scanner, mut trees, mut room) = (Scanner::new(text)?, Vec::new(), MAX_NODES);
    loop {
        let nodes = tree(&mut scanner, room)?;
        room -= nodes.len();
        trees.push(nodes);
        match scanner.peek() {
            None => return Ok(trees),
            Some('(') => {}
            Some(_) => return Err(scanner.unexpected("another game, or nothing")),
        }
    }
}

/// Reads a tree, which has its root and at most `room` nodes. It does not recurse.
fn tree(scanner: &mut Scanner<'_>, room: usize) -> Result<Vec<RawNode>, ReadError> {
    let mut nodes: Vec<RawNode> = Vec::new();
    // The node that each open variation branches from.
    let mut forks = Vec::new();
    let mut last: Option<usize> = None;
    let mut expected = "`(`";
    loop {
        if forks.len() == MAX_DEPTH && scanner.peek() == Some('(') {
            return Err(scanner.place.error(Fault::TooDeep));
        }
        scanner.expect('(', expected)?;
        forks.push(last);
        if scanner.peek() != Some(';') {
            return Err(scanner.unexpected("`;`"));
        }
        while scanner.take(';') {
            if nodes.len() == room {
                return Err(scanner.place.error(Fault::TooManyNodes));
            }
            let index = nodes.len();
            if let Some(parent) = last {
                nodes[parent].children.push(index);
            }
            nodes.push(RawNode { parent: last, children: Vec::new(), properties: scanner.node()? });
            last = Some(index);
        }
        expected = "a property, `;`, `(` or `)`";
        while scanner.take(')') {
            last = forks.pop().flatten();
            if last.is_none() {
                return Ok(nodes);
            }
            expected = "`(` or `)`";
        }
    }
}

struct Scanner<'a> {
    rest: &'a str,
    place: Place,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Result<Self, ReadError> {
        if text.len() > MAX_BYTES {
            return Err(Place::START.error(Fault::TooLong(text.len())));
        }
        Ok(Self { rest: text.trim_start_matches('\u{FEFF}'), place: Place::START })
    }

    /// The next character, with every kind of line end read as `\n`.
    fn advance(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = self.rest.strip_prefix("\r\n").unwrap_or(&self.rest[next.len_utf8()..]);
        if matches!(next, '\r' | '\n') {
            self.place = Place { line: self.place.line + 1, column: 1 };
            return Some('\n');
        }
        self.place.column += 1;
        Some(next)
    }

    /// Skips white space, and shows what follows.
    fn peek(&mut self) -> Option<char> {
        while self.rest.starts_with(char::is_whitespace) {
            self.advance();
        }
        self.rest.chars().next()
    }

    fn take(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.advance().is_some()
    }

    fn expect(&mut self, wanted: char, expected: &'static str) -> Result<(), ReadError> {
        if self.take(wanted) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn unexpected(&mut self, expected: &'static str) -> ReadError {
        let fault = match self.peek() {
            Some(found) => Fault::Unexpected { expected, found },
            None => Fault::CutShort(expected),
        };
        self.place.error(fault)
    }

    fn node(&mut self) -> Result<Vec<Property>, ReadError> {
        let (mut properties, mut names) = (Vec::new(), BTreeSet::new());
        while self.peek().is_some_and(is_name_letter) {
            let (place, after) = (self.place, self.rest.trim_start_matches(is_name_letter));
            let name = &self.rest[..self.rest.len() - after.len()];
            if !names.insert(name) {
                return Err(place.error(Fault::Repeated(excerpt(name))));
            }
            self.rest = after;
            self.place.column += name.len();
            let mut values = vec![self.value()?];
            while self.peek() == Some('[') {
                values.push(self.value()?);
            }
            properties.push(Property { name: name.into(), place, values });
        }
        Ok(properties)
    }

    fn value(&mut self) -> Result<Value, ReadError> {
        self.expect('[', "`[`")?;
        let (place, mut text) = (self.place, String::new());
        loop {
            match self.advance().ok_or(place.error(Fault::OpenValue))? {
                ']' => return Ok(Value { text, place }),
                // An escaped line end only wraps the text.
                '\\' => text.extend(self.advance().filter(|&escaped| escaped != '\n')),
                plain => text.push(plain),
            }
        }
    }
}

/// Writes the variation that begins at `index`, a node to a line. The root's has depth 0.
pub(super) fn write(
    f: &mut fmt::Formatter<'_>,
    nodes: &[RawNode],
    mut index: usize,
    depth: usize,
) -> fmt::Result {
    // Unbounded, the margins of a deep tree would outweigh its moves.
    let (margin, outer_margin) = (depth.min(16), depth.saturating_sub(1).min(16));
    writeln!(f, "{:outer_margin$}(", "")?;
    loop {
        write!(f, "{:margin$};", "")?;
        nodes[index].properties.iter().try_for_each(|property| write!(f, "{property}"))?;
        writeln!(f)?;
        let [only_child] = nodes[index].children[..] else { break };
        index = only_child;
    }
    for &child in &nodes[index].children {
        write(f, nodes, child, depth + 1)?;
    }
    writeln!(f, "{:outer_margin$})", "")
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        for value in &self.values {
            f.write_char('[')?;
            for letter in value.text.chars() {
                if matches!(letter, ']' | '\\') {
                    f.write_char('\\')?;
                }
                f.write_char(letter)?;
            }
            f.write_char(']')?;
        }
        Ok(())
    }
}
