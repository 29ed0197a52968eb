//! Perft counts as data: lines of `position ; depth 1 ; depth 2 ; …`, and `#` comments.

use tilewright::{Notation, perft};

/// Checks every count of at most `ceiling` paths, and returns how many there were.
///
/// # Panics
///
/// If a count is wrong or a line is malformed.
pub fn check<G: Notation>(text: &str, ceiling: u64) -> usize {
    let mut checked = 0;
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        let mut fields = line.split(';').map(str::trim);
        let position: G = fields.next().unwrap_or(line).parse().expect(line);
        let counts = fields.map(|count| count.parse::<u64>().expect(line));
        for (depth, expected) in (1..).zip(counts.take_while(|&count| count <= ceiling)) {
            assert_eq!(perft(&position, depth), expected, "perft {depth} of {position}");
            checked += 1;
        }
    }
    checked
}
