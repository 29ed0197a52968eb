//! What a regression found, as a table and as a file.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};
use tilewright_engine::phrases::grouped;
use tilewright_engine::{Weights, text};

use super::place_of;
use crate::error::Error;
use crate::files;

const FILE_BYTES: u64 = 1 << 20;

/// Why a weight stayed at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Held {
    /// It was asked to.
    Frozen,
    /// Its term is zero in all the games that were learned from.
    Absent,
    /// Its term is a combination of earlier ones, whose weights make up for it.
    Dependent,
}

/// One term of a [`Fitted`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FittedTerm {
    /// Its name.
    pub name: String,
    /// The weight that it had.
    pub start: f64,
    /// The weight that the fit found.
    pub fitted: f64,
    /// Half the width of the 95% interval that the games alone allow, unless the weight was held.
    pub error: Option<f64>,
    /// Why it was.
    pub held: Option<Held>,
}

/// What a [`Regression`](crate::Regression) found. It displays as a report.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fitted {
    /// The terms, in their order.
    pub terms: Vec<FittedTerm>,
    /// The evaluation that stands for odds of e to 1.
    pub scale: f64,
    /// What being the side that the terms describe is worth beyond them.
    pub tempo: f64,
    /// How many games there were, with the held-out ones.
    pub games: usize,
    /// How many positions those had.
    pub positions: usize,
    /// The start's mean loss on the held-out games, at the scale and tempo that suit it best.
    pub start_loss: f64,
    /// The fit's mean loss on them.
    pub loss: f64,
    /// Half the width of the 95% interval of the difference between those two.
    pub gain_error: f64,
    /// Whether the start is to stay. It does if the held-out games favour it by more than a standard
    /// error. A match is a better judge, and may overrule them.
    pub is_worse: bool,
}

impl Fitted {
    /// Its fields, and its [`weights`](Self::weights) by name.
    pub fn to_json(&self) -> Value {
        let mut json = serde_json::json!(self);
        json["weights"] = self.weights().into_iter().collect();
        json
    }

    /// The weights to use: the fitted ones, or the start if they [are worse](Self::is_worse).
    pub fn weights(&self) -> Vec<(String, f64)> {
        let weight = |term: &FittedTerm| if self.is_worse { term.start } else { term.fitted };
        self.terms.iter().map(|term| (term.name.clone(), weight(term))).collect()
    }
}

impl Display for Fitted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = self.terms.iter().map(|term| term.name.chars().count()).fold(4, usize::max);
        writeln!(out, "{:width$} {:>11} {:>11} {:>11}", "term", "start", "fitted", "± 95%")?;
        for FittedTerm { name, start, fitted, error, held } in &self.terms {
            let remark = match held {
                Some(Held::Frozen) => "frozen",
                Some(Held::Absent) => "held: it is always zero",
                Some(Held::Dependent) => "held: it follows from earlier terms",
                None if error.is_some_and(|error| error > fitted.abs()) => "may be zero",
                None => "",
            };
            let (start, fitted) = (digits(*start, 5), digits(*fitted, 5));
            let error = error.map(|error| digits(error, 2)).unwrap_or_default();
            let line = format!("{name:width$} {start:>11} {fitted:>11} {error:>11}  {remark}");
            writeln!(out, "{}", line.trim_end())?;
        }
        let Self { loss, start_loss, gain_error, .. } = self;
        let [games, positions] = [self.games, self.positions].map(|it| grouped(it as u64));
        write!(out, "\n{positions} positions of {games} games; ")?;
        write!(out, "{} stands for odds of e to 1", digits(self.scale, 3))?;
        if self.tempo != 0.0 {
            write!(out, "; a constant term would get {}", digits(self.tempo, 2))?;
        }
        let gain = start_loss - loss;
        write!(out, "\nheld-out loss {loss:.5}, from {start_loss:.5}: ")?;
        write!(out, "a gain of {gain:.5} ± {gain_error:.5}")
    }
}

/// A number with so many significant digits.
fn digits(number: f64, count: usize) -> String {
    format!("{number:.*e}", count - 1).parse().unwrap_or(number).to_string()
}

/// Reads the weights of terms with these names, from a JSON object or lines of `name = weight`.
/// A term that is left out has the weight zero.
///
/// # Errors
///
/// The file cannot be read, or has anything but finite weights of those terms.
pub fn read_weights(path: &Path, names: &[String]) -> Result<Vec<(String, f64)>, Error> {
    let text = text::read(path, FILE_BYTES).map_err(tilewright_arena::Error::from)?;
    if text.trim().is_empty() {
        return Err(Error::file(path, "it is empty"));
    }
    if !text.trim_start().starts_with('{') {
        let terms = Weights::load(path, names, &mut drop)?.terms.into_iter();
        // Through its digits, 0.1 stays 0.1.
        return Ok(terms.map(|(it, w)| (it, w.to_string().parse().unwrap_or_default())).collect());
    }
    let entries: Map<_, _> = serde_json::from_str(&text).map_err(|it| Error::file(path, it))?;
    let checked = |(name, weight): (String, Value)| {
        place_of(&name, names, "term").map_err(|cause| Error::file(path, cause))?;
        let cause = || Error::file(path, format!("term {name:?} must be a number"));
        weight.as_f64().ok_or_else(cause).map(|weight| (name, weight))
    };
    entries.into_iter().map(checked).collect()
}

/// Writes a JSON object if `path` ends in `.json`, and otherwise lines of `name = weight`, which are
/// TOML. It replaces only a file that holds nothing but weights of these terms.
///
/// # Errors
///
/// The file holds something else, or cannot be written.
pub fn write_weights(path: &Path, weights: &[(String, f64)]) -> Result<(), Error> {
    let names: Vec<_> = weights.iter().map(|(name, _)| name.clone()).collect();
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        let has_more = |text: String| {
            text.lines().any(|line| line.trim_start().starts_with('[') || line.contains('#'))
        };
        if read_weights(path, &names).is_err() || text::read(path, FILE_BYTES).is_ok_and(has_more) {
            return Err(Error::file(path, "it holds more than these weights; choose another file"));
        }
    }
    let is_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    let line = |(name, weight): &(String, f64)| {
        let is_bare = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let quoted = Value::from(name.as_str());
        match (is_json, is_bare) {
            (true, _) => format!("  {quoted}: {weight}"),
            (false, true) => format!("{name} = {weight}\n"),
            (false, false) => format!("{quoted} = {weight}\n"),
        }
    };
    let lines: Vec<_> = weights.iter().map(line).collect();
    let text = if is_json { format!("{{\n{}\n}}\n", lines.join(",\n")) } else { lines.concat() };
    files::replace(path, text.as_bytes())
}
