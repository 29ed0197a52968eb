//! Numbers and results, as a table's cells spell them.

use tilewright_engine::phrases::excerpt;

/// What pandas, R and spreadsheets write for a value that is not there.
pub(super) fn is_missing(cell: &str) -> bool {
    ["", "nan", "na", "n/a", "#n/a", "null", "none"].iter().any(|it| cell.eq_ignore_ascii_case(it))
}

/// A line's number, and a cell of it.
type Sighting = Option<(u64, String)>;

/// Reads cells, and remembers the spellings that could make a file ambiguous.
#[derive(Default)]
pub(super) struct Spelling {
    /// The line that is being read.
    pub line: u64,
    point: Sighting,
    comma: Sighting,
    /// Whether some number's point or comma cannot be one between thousands.
    has_decimals: bool,
    /// A number such as 2,600, which has a needless zero if the mark is for decimals.
    round_thousands: Sighting,
    fraction: Sighting,
    minus_one: Sighting,
}

impl Spelling {
    fn note(sighting: &mut Sighting, line: u64, cell: &str) {
        sighting.get_or_insert_with(|| (line, excerpt(cell)));
    }

    /// `part` is what follows the point or the comma in `cell`.
    fn note_mark(&mut self, cell: &str, part: &str, number: f32) {
        self.has_decimals |= part.len() != 3 || !(1.0..1_000.0).contains(&number.abs());
        if part.ends_with('0') {
            Self::note(&mut self.round_thousands, self.line, cell);
        }
    }

    /// A finite number, or a truth value.
    pub fn number(&mut self, cell: &str) -> Option<f32> {
        if let Ok(number) = cell.parse::<f32>() {
            if (self.point.is_none() || !self.has_decimals)
                && let Some((_, part)) = cell.split_once('.')
            {
                Self::note(&mut self.point, self.line, cell);
                self.note_mark(cell, part, number);
            }
            return number.is_finite().then_some(number);
        }
        if let Some(rest) = cell.strip_prefix('−') {
            return self.number(&format!("-{}", rest.trim_start_matches('−')));
        }
        let Some((whole, part)) = cell.split_once(',') else {
            return ["false", "true"]
                .iter()
                .position(|it| cell.eq_ignore_ascii_case(it))
                .map(|it| it as f32);
        };
        let number = format!("{whole}.{part}").parse::<f32>().ok().filter(|it| it.is_finite())?;
        self.note_mark(cell, part, number);
        Self::note(&mut self.comma, self.line, cell);
        Some(number)
    }

    /// A result as it is written: from 0 to 1, or -1.
    pub fn result(&mut self, cell: &str) -> Option<f32> {
        let number = self.number(cell).or_else(|| {
            match &*cell.to_lowercase().replace('–', "-").replace(' ', "") {
                "1-0" | "win" | "won" => Some(1.0),
                "1/2-1/2" | "½-½" | "0.5-0.5" | "1/2" | "½" | "draw" => Some(0.5),
                "0-1" | "loss" | "lost" => Some(0.0),
                _ => None,
            }
        })?;
        if number > 0.0 && number < 1.0 {
            Self::note(&mut self.fraction, self.line, cell);
        } else if number.total_cmp(&-1.0).is_eq() {
            Self::note(&mut self.minus_one, self.line, cell);
        } else if !(0.0..=1.0).contains(&number) {
            return None;
        }
        Some(number)
    }

    /// Whether a loss is -1, and so a draw 0.
    pub fn is_signed(&self) -> bool {
        self.minus_one.is_some()
    }

    /// Refuses a file that can be read in two ways.
    pub fn check(&self, delimiter: u8) -> Result<(), String> {
        let clash = |a: &Sighting, b: &Sighting, advice| match (a, b) {
            (Some((line, cell)), Some((other_line, other))) => Err(format!(
                "line {line} has {cell:?}, but line {other_line} has {other:?}; {advice}"
            )),
            _ => Ok(()),
        };
        clash(&self.comma, &self.point, "use one decimal mark, and none between thousands")?;
        clash(&self.minus_one, &self.fraction, "give results as 1, 0.5 and 0, or as 1, 0 and -1")?;
        // Where cells are parted by semicolons, decimal commas are usual.
        match if delimiter == b';' { &self.round_thousands } else { &self.comma } {
            Some((line, cell)) if !self.has_decimals => Err(format!(
                "line {line}: the mark in {cell:?} may be for decimals or thousands; write it without"
            )),
            _ => Ok(()),
        }
    }
}
