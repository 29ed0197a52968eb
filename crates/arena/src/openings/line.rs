//! One line of a file of openings.

use tilewright_engine::text;

use crate::any_contest::AnyContest;
use crate::history::History;

/// No game writes a position in more words than this.
const POSITION_WORDS: usize = 32;

/// Most games' boards and moves have digits or slashes in them, or are a keyword.
pub(super) fn is_title(line: &str) -> bool {
    let line = line.to_lowercase();
    !line.contains(|c: char| c.is_ascii_digit() || c == '/')
        && !line.contains("startpos")
        && line != "pass"
        && !text::could_be_move(&line)
}

/// Reads `[POSITION] [MOVE…]`, ignoring the keywords of UGI's `position` command. Without a
/// position, the moves are played from `base`.
pub(super) fn parse_line(line: &str, base: &dyn AnyContest) -> Result<History, String> {
    let is_keyword = |word: &str| {
        ["position", "startpos", "fen", "moves"].iter().any(|key| key.eq_ignore_ascii_case(word))
    };
    let words: Vec<&str> = text::words(line).filter(|word| !is_keyword(word)).collect();
    let is_turn = |word: &str| word.split(':').all(|mv| base.move_index(mv).is_ok());
    let position_in = |length: usize| base.read(&words[..length].join(" "));
    let longest = words.len().min(POSITION_WORDS);
    let (start, turns) = match words.first() {
        Some(first) if !is_turn(first) => (1..=longest)
            .rev()
            .find_map(|length| Some((position_in(length).ok()?, &words[length..])))
            .ok_or_else(|| {
                let length = words.iter().take(longest).take_while(|word| !is_turn(word)).count();
                let as_move = base.move_index(first).err().unwrap_or_default();
                let as_position = position_in(length).err().unwrap_or_default();
                format!("{as_move}; nor is there a position: {as_position}")
            })?,
        _ => (base.boxed(), &words[..]),
    };
    if base.rules() > 0 && start.rules() != base.rules() {
        return Err(format!(
            "the position is not under the rules {}",
            base.info().rules[base.rules()]
        ));
    }
    let mut history = History::new(start);
    for word in turns {
        history.play(parse_turn(&*history.now, word)?);
    }
    if history.now.is_over() { Err("the game is already over".into()) } else { Ok(history) }
}

fn parse_turn(now: &dyn AnyContest, word: &str) -> Result<Vec<u16>, String> {
    let movers = now.movers();
    if movers.is_empty() {
        return Err(format!("`{word}` comes after the end of the game"));
    }
    if movers.len() != word.split(':').count() {
        return Err(format!("`{word}` is not one move for each side that is to move"));
    }
    let parse = |(seat, mv)| now.legal_move(seat, mv);
    movers.into_iter().zip(word.split(':')).map(parse).collect()
}
