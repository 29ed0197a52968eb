//! Telling comments from damaged data, for every reader of lines.

/// The line up to its comment, which `#` starts. Nothing is left of a Markdown fence.
///
/// A `#` that could stand in a row or a move starts none, so that the reader gets to judge it.
///
/// ```
/// use tilewright_core::without_comment;
///
/// assert_eq!(without_comment("e10,f10 # best"), "e10,f10 ");
/// assert_eq!(without_comment("#REF!,0,2"), "#REF!,0,2");
/// ```
pub fn without_comment(line: &str) -> &str {
    let language = line.trim().strip_prefix("```");
    if language.is_some_and(|name| name.trim_matches('`').chars().all(char::is_alphabetic)) {
        return "";
    }
    let mut cuts = line.match_indices('#').map(|(at, _)| (&line[..at], &line[at + 1..]));
    cuts.find(|(before, after)| !is_data(before, after)).map_or(line, |(before, _)| before)
}

/// Whether the word is one that programs write for a value that they lack.
pub fn is_missing_value(word: &str) -> bool {
    ["na", "nan", "nil", "none", "null"].iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether a `#` between these two texts belongs to the data.
fn is_data(before: &str, after: &str) -> bool {
    // This reaches past two of the widest rows, and keeps a long line's time linear.
    let after: String = after.chars().take(80).collect();
    let word = after.split(char::is_whitespace).next().unwrap_or_default();
    let is_prose = |mut symbols: std::str::Chars| {
        symbols
            .next()
            .zip(symbols.next())
            .is_some_and(|(a, b)| a.is_alphabetic() && b.is_alphabetic())
    };
    let after_capitals = word.trim_start_matches(|symbol: char| symbol.is_ascii_uppercase());
    if word.starts_with("N/A")
        || (after_capitals != word && after_capitals.starts_with(['!', '?', '/']))
    {
        // A spreadsheet's error.
        return true;
    }
    let is_glued = before.ends_with(|symbol: char| !symbol.is_whitespace() && symbol != ']');
    let last = before.trim_end();
    let opens_cell = last.ends_with([',', '/']) && !last.ends_with("],");
    if opens_cell && (!word.is_empty() || after.is_empty()) {
        return true;
    }
    if is_glued {
        let is_remark = is_prose(after.trim_start_matches(['#', ' ']).chars());
        return !is_remark && !before.ends_with("],");
    }
    continues_move(&after) || begins_board(word)
}

/// Whether the text is the rest of a move whose first symbol is lost: `-3,7-2` or `10,f10`.
fn continues_move(text: &str) -> bool {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    if let Some(rest) = text.strip_prefix([',', '-']) {
        return rest.trim_start().starts_with(is_digit);
    }
    let next_cell = text.trim_start_matches(is_digit).strip_prefix(',');
    let row = next_cell.and_then(|cell| cell.trim_start().strip_prefix(char::is_alphabetic));
    row.is_some_and(|row| row.starts_with(is_digit))
}

/// Whether the word, with one more cell in front, is rows joined by `/` or a row of ten cells.
fn begins_board(word: &str) -> bool {
    let mut rows = word.split('/');
    let (first, second) = (rows.next().unwrap_or_default(), rows.next());
    let cells = |text: &str| text.matches(['#', '.']).count();
    let is_whole = cells(first) == 9 && first.len() == 9;
    let has_slip = cells(word) >= 8 && word.contains('#') && word.contains(|c| !"#./".contains(c));
    second.is_some_and(|row| row.len() == first.len() + 1)
        || (word.contains('.') && (is_whole || has_slip))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_cut_and_what_could_be_data_is_kept() {
        for (kept, comment) in [
            ("", "# My game"),
            ("", "#######"),
            ("", "#-----"),
            ("", "#,,,"),
            ("", "#6-3,7-2,7-3,7-4"),
            ("", "#e10,f10"),
            ("", "#011/001"),
            ("", "```text"),
            ("Game ", "#12"),
            ("e10", "#best"),
            ("0,1, ", "# 2 left"),
            ("[0,1], ", "#1"),
            ("#..#...##./########.. ", "# a field"),
            ("##........ 2", ""),
            ("#DIV/0! 1 #N/A", ""),
            ("0,1,#", ""),
            ("e10,#10 j5#k5", ""),
            ("#10,f10 #-3,7-2", ""),
            ("#11/001", ""),
        ] {
            assert_eq!(without_comment(&format!("{kept}{comment}")), kept);
        }
    }
}
