//! Boards and positions, each as one line.

use std::fmt;
use std::str::FromStr;

use super::actions::{read_action, read_piece};
use super::field::read_field;
use super::{Cause, ParseError, exactly, excerpt, numbers, parse};
use crate::position::standstill;
use crate::{Board, Colour, Ending, Position, Rules, Sequential, Supply, Who};

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Combo => "combo",
            Self::NoCombo => "no-combo",
        })
    }
}

impl FromStr for Rules {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a rule set", read_rules)
    }
}

fn read_rules(text: &str) -> Result<Rules, Cause> {
    match text {
        "combo" => Ok(Rules::Combo),
        "no-combo" => Ok(Rules::NoCombo),
        _ => Err("the rules are combo or no-combo".into()),
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Only(colour) => colour.fmt(f),
            Self::Both => f.pad("both"),
        }
    }
}

/// `FIELD PIECE COUNTS STREAK POINTS`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, piece, supply, streak, points } = self;
        let counts = supply.counts().map(|count| count.to_string()).join(",");
        write!(f, "{field} {piece} {counts} {streak} {points}")
    }
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a board", read_board)
    }
}

fn read_board(text: &str) -> Result<Board, Cause> {
    let form = "a field, a piece, its counts, a streak and points";
    let [field, piece, counts, streak, points] = exactly(text.split_whitespace(), form)?;
    let (field, piece, supply) = (read_field(field)?, read_piece(piece)?, read_supply(counts)?);
    if supply.counts()[piece as usize] == 0 {
        return Err(format!("the counts leave out piece {piece}, which is in hand"));
    }
    let tally = |name, word: &str| {
        word.parse().map_err(|_| format!("{name} must be 0 to 65535, not {:?}", excerpt(word)))
    };
    let (streak, points) = (tally("the streak", streak)?, tally("the points", points)?);
    Ok(Board { field, piece, supply, streak, points })
}

fn read_supply(text: &str) -> Result<Supply, Cause> {
    let counts = numbers(text, "seven counts, parted by commas")?;
    // The rule refuses the stand-in for a count that is out of range.
    Supply::new(counts.map(|count| count.try_into().unwrap_or(u8::MAX)))
        .ok_or_else(|| "the counts must be from 0 to 101, and at most 2 apart".into())
}

/// `RED | BLUE | RULES`, and then the ending if the boards don't show it.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} | {}", self.boards[0], self.boards[1], self.rules)?;
        match self.ending {
            Some(ending @ (Ending::Forfeit(who) | Ending::Overflow(who))) => {
                write!(f, " {} {who}", ending.name())
            }
            _ => Ok(()),
        }
    }
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a position", read_position)
    }
}

fn read_position(text: &str) -> Result<Position, Cause> {
    let [red, blue, rest] = exactly(text.split('|'), "red's board | blue's board | the rules")?;
    let boards = [
        read_board(red).map_err(|cause| format!("on red's board, {cause}"))?,
        read_board(blue).map_err(|cause| format!("on blue's board, {cause}"))?,
    ];
    let [to_red, to_blue] = boards.map(|board| board.supply.total());
    if to_red != to_blue {
        return Err(format!("red's counts add up to {to_red}, but blue's to {to_blue}"));
    }
    let (rules, ending) = match rest.split_once(char::is_whitespace) {
        Some((rules, ending)) => (rules, Some(read_ending(ending)?)),
        None => (rest, standstill(&boards)),
    };
    Ok(Position { boards, rules: read_rules(rules)?, ending })
}

fn read_ending(text: &str) -> Result<Ending, Cause> {
    let form = "forfeit or overflow after the rules, then red, blue or both";
    let [name, who] = exactly(text.split_whitespace(), form)?;
    [Who::Only(Colour::Red), Who::Only(Colour::Blue), Who::Both]
        .into_iter()
        .filter(|players| players.to_string() == who)
        .flat_map(|players| [Ending::Forfeit(players), Ending::Overflow(players)])
        .find(|ending| ending.name() == name)
        .ok_or_else(|| format!("expected {form}"))
}

/// The position; then `> blue` if Blue leads; then `> t,x,y,o` if the leader has committed.
impl fmt::Display for Sequential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)?;
        if self.leader == Colour::Blue {
            f.write_str(" > blue")?;
        }
        self.committed.map_or(Ok(()), |action| write!(f, " > {action}"))
    }
}

impl FromStr for Sequential {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a position", |text| {
            let mut parts = text.split('>').peekable();
            let position = read_position(parts.next().unwrap_or_default())?;
            let blue_leads = parts.next_if(|part| part.trim() == "blue").is_some();
            let leader = if blue_leads { Colour::Blue } else { Colour::Red };
            if parts.peek().is_none() {
                return Ok(Self::led_by(position, leader));
            }
            let action = read_action(&parts.collect::<Vec<_>>().join(">"))
                .map_err(|cause| format!("after '>', {cause}"))?;
            position.check(leader, action).map_err(|error| error.to_string())?;
            Ok(Self { position, leader, committed: Some(action) })
        })
    }
}
