//! Undoing what the referee adds to a line when it prints to a terminal.

/// The lines of `text`, numbered from 1, without colours or the referee's prefix.
pub(super) fn plain_lines(text: &str) -> impl Iterator<Item = (usize, String)> {
    (1..).zip(text.trim_start_matches('\u{FEFF}').lines()).map(|(number, line)| {
        (number, without_prefix(&with_plain_spaces(&without_colours(line))).to_owned())
    })
}

/// A web page or a word processor puts spaces of other kinds for some.
fn with_plain_spaces(line: &str) -> String {
    line.replace(|symbol: char| symbol.is_whitespace() && symbol != '\t', " ")
}

fn without_colours(line: &str) -> String {
    let mut pieces = line.split("\u{1B}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain.push_str(after_numbers.strip_prefix(['m', 'K']).unwrap_or(after_numbers));
    }
    plain
}

/// The prefix is a star, the speaker and a mark for the level, as in `* referee : `.
fn without_prefix(line: &str) -> &str {
    line.trim_start()
        .strip_prefix('*')
        .filter(|rest| rest.starts_with(char::is_whitespace))
        .and_then(|rest| rest.split_once([':', '~', '#', '!', '@']))
        .map_or(line, |(_, message)| message)
}
