//! Splits a list of moves as people write it.

use tilewright_core::is_missing_value;

/// The moves in `text`, without quotes or numbers such as `12.`.
///
/// Spaces and semicolons part moves, except inside brackets or between a move's cells.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let next_word = move || {
        text = text.trim_start_matches(|symbol| is_gap(symbol) || symbol == ',');
        let (word, rest) = text.split_at(word_length(text));
        text = rest;
        (!word.is_empty()).then(|| word.trim_end_matches(|symbol| is_gap(symbol) || symbol == ','))
    };
    std::iter::from_fn(next_word).filter(|word| !is_move_number(word))
}

/// Whether a line could be a move with a slip in it, and so must not be taken for a title.
pub fn could_be_move(line: &str) -> bool {
    let mut words =
        line.split(|symbol| is_gap(symbol) || symbol == ',').filter(|word| !word.is_empty());
    let Some(first) = words.next() else { return false };
    let is_number =
        |text: &str| text.trim_start().starts_with(|symbol: char| symbol.is_ascii_digit());
    let begins_as_cell = match words.next() {
        Some(second) => {
            (first.chars().count() == 1 || is_missing_value(first)) && is_number(second)
        }
        None => first.len() <= 2 || is_missing_value(first),
    };
    let parts = || line.split(',');
    let ends_in_digit = |part: &str| part.ends_with(|symbol: char| symbol.is_ascii_digit());
    let joints = parts()
        .zip(parts().skip(1))
        .filter(|(left, right)| ends_in_digit(left) && is_number(right));
    begins_as_cell || first.starts_with('#') || joints.count() > 1
}

fn word_length(text: &str) -> usize {
    let has_keyword = text.starts_with(char::is_alphabetic);
    let (mut depth, mut after_comma) = (0_usize, false);
    for (index, symbol) in text.char_indices() {
        match symbol {
            ')' | ']' if depth == 1 && has_keyword => return index + 1,
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ' ' if after_comma || text[index + 1..].starts_with(',') => continue,
            _ if depth == 0 && is_gap(symbol) => return index,
            _ => {}
        }
        // In `1-1,1-2, 3-3,3-4` the comma with a space parts moves, and in `1-1, 1-2` cells.
        after_comma =
            symbol == ',' && (text[..index].ends_with([')', ']']) || spaces_its_commas(text));
    }
    text.len()
}

/// Whether the first comma of a move has a space after it.
fn spaces_its_commas(text: &str) -> bool {
    const LONGEST_CELL: usize = 16;
    text.chars().take(LONGEST_CELL).skip_while(|&symbol| symbol != ',').nth(1) == Some(' ')
}

fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ';' | '"' | '`')
}

fn is_move_number(word: &str) -> bool {
    word.strip_suffix(['.', ')', ':']).is_some_and(|number| number.parse::<u32>().is_ok())
}
