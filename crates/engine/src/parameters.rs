//! A player's numbers that can be set and tuned by name.

use std::fmt::{self, Write};
use std::ops::{Bound, Index, RangeBounds};
use std::path::Path;

use ahash::HashMap;
use tilewright_core::excerpt;
use toml::Value;

use crate::phrases::some_of;
use crate::toml_text::{parse_toml, toml_key};
use crate::{WeightsError, text};

const SIZE_LIMIT: u64 = 1 << 20;

/// A number of a player's: a name, a value and a range.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, which may be written in any letter case.
    pub name: String,
    /// Its value.
    pub value: f64,
    /// Its least value, or minus infinity.
    pub min: f64,
    /// Its greatest value, or infinity.
    pub max: f64,
    /// Whether it takes only whole numbers.
    pub is_whole: bool,
}

impl Parameter {
    /// The value as specs, files and programs take it: `3` if it is whole, and otherwise `3.0`.
    pub fn text(&self) -> String {
        // Adding zero turns a negative zero into a plain one.
        let value = self.value + 0.0;
        if self.is_whole { value.to_string() } else { format!("{value:?}") }
    }

    fn check(&self, value: f64) -> Result<f64, ParameterError> {
        let is_in_range = value.is_finite() && self.min <= value && value <= self.max;
        if is_in_range && (!self.is_whole || value.fract() == 0.0) {
            return Ok(value);
        }
        Err(self.refusal(&value.to_string()))
    }

    fn refusal(&self, value: &str) -> ParameterError {
        let Self { name, min, max, is_whole, .. } = self;
        let kind = if *is_whole { "a whole number" } else { "a number" };
        let expected = match (min.is_finite(), max.is_finite()) {
            (true, true) => format!("{kind} from {min} to {max}"),
            (true, false) => format!("{kind} from {min} up"),
            (false, true) => format!("{kind} up to {max}"),
            (false, false) => kind.to_owned(),
        };
        ParameterError::BadValue { name: name.clone(), value: excerpt(value), expected }
    }
}

/// Why a parameter cannot be declared or set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// None has this name.
    #[error("unknown parameter {name:?}; the parameters are {known}")]
    Unknown {
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// The value is no number, or is outside the range.
    #[error("{name} must be {expected}, not {value}")]
    BadValue {
        /// The parameter.
        name: String,
        /// The value that was given.
        value: String,
        /// The values that it takes.
        expected: String,
    },
    /// Two have this name.
    #[error("two parameters are called {0:?}")]
    Repeated(String),
}

/// A player's parameters, in the order in which they were declared.
///
/// ```
/// use tilewright::Parameters;
///
/// let mut parameters = Parameters::new().real("lead", 2.0, ..).whole("margin", 30, 0..=100);
/// parameters.set_text("Margin", "45")?;
/// assert_eq!((parameters["lead"], parameters["margin"]), (2.0, 45.0));
/// let refusal = parameters.set("margin", 101.0).unwrap_err();
/// assert_eq!(refusal.to_string(), "margin must be a whole number from 0 to 100, not 101");
/// # Ok::<(), tilewright::ParameterError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Parameters {
    list: Vec<Parameter>,
    /// By their names in lower case.
    places: HashMap<String, usize>,
}

impl Parameters {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one that takes any number in `range`, whose ends count as within it. Write `..` for no
    /// range. [`check`](Self::check) finds any mistake.
    pub fn real(self, name: &str, value: f64, range: impl RangeBounds<f64>) -> Self {
        let end = |bound: Bound<&f64>, none| match bound {
            Bound::Included(&end) | Bound::Excluded(&end) => end,
            Bound::Unbounded => none,
        };
        let min = end(range.start_bound(), f64::NEG_INFINITY);
        let max = end(range.end_bound(), f64::INFINITY);
        self.with(Parameter { name: name.to_owned(), value, min, max, is_whole: false })
    }

    /// Adds one that takes only whole numbers.
    pub fn whole(self, name: &str, value: i32, range: impl RangeBounds<i32>) -> Self {
        let end = |bound: Bound<&i32>, outwards: f64| match bound {
            Bound::Included(&end) => f64::from(end),
            Bound::Excluded(&end) => f64::from(end) - outwards,
            Bound::Unbounded => outwards * f64::INFINITY,
        };
        let (min, max) = (end(range.start_bound(), -1.0), end(range.end_bound(), 1.0));
        self.number(name, value.into(), (min, max), true)
    }

    /// Adds one whose kind is known only at run time. The ends of its range may be infinite.
    pub fn number(self, name: &str, value: f64, (min, max): (f64, f64), is_whole: bool) -> Self {
        self.with(Parameter { name: name.to_owned(), value, min, max, is_whole })
    }

    fn with(mut self, parameter: Parameter) -> Self {
        self.places.entry(parameter.name.to_lowercase()).or_insert(self.list.len());
        self.list.push(parameter);
        self
    }

    /// Checks their declaration.
    ///
    /// # Errors
    ///
    /// Two have one name, or a value is outside its range.
    pub fn check(&self) -> Result<(), ParameterError> {
        for (place, parameter) in self.list.iter().enumerate() {
            if self.place_of(&parameter.name)? != place {
                return Err(ParameterError::Repeated(parameter.name.clone()));
            }
            parameter.check(parameter.value)?;
        }
        Ok(())
    }

    /// All of them.
    pub fn as_slice(&self) -> &[Parameter] {
        &self.list
    }

    /// Their names.
    pub fn names(&self) -> Vec<String> {
        self.list.iter().map(|parameter| parameter.name.clone()).collect()
    }

    /// The one with this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Parameter> {
        self.places.get(&name.to_lowercase()).map(|&place| &self.list[place])
    }

    /// Changes a value.
    ///
    /// # Errors
    ///
    /// There is no such parameter, or it cannot take the value. Then nothing changes.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), ParameterError> {
        let place = self.place_of(name)?;
        self.list[place].value = self.list[place].check(value)?;
        Ok(())
    }

    /// Changes a value to the number that `text` spells.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set).
    pub fn set_text(&mut self, name: &str, text: &str) -> Result<(), ParameterError> {
        let parameter = &self.list[self.place_of(name)?];
        self.set(name, text.parse().map_err(|_| parameter.refusal(text))?)
    }

    /// These parameters, with the values that a file of lines `name = value` gives.
    ///
    /// # Errors
    ///
    /// The file cannot be read, or has a name or a value that does not fit.
    pub fn with_file(self, path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let path = path.as_ref();
        self.with_settings(&read_settings(path)?)
            .map_err(|cause| invalid(&path.display().to_string(), cause))
    }

    /// The same for a file's text, such as `include_str!("../tuning/parameters.toml")`.
    ///
    /// # Errors
    ///
    /// As for [`with_file`](Self::with_file).
    pub fn with_toml(self, text: &str) -> Result<Self, WeightsError> {
        let settings = parse_settings(text).map_err(|cause| invalid("parameters", cause))?;
        self.with_settings(&settings).map_err(|cause| invalid("parameters", cause))
    }

    /// These parameters, with some values changed by name.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set).
    pub fn with_settings(mut self, settings: &[(String, String)]) -> Result<Self, ParameterError> {
        settings.iter().try_for_each(|(name, text)| self.set_text(name, text))?;
        Ok(self)
    }

    /// The text of a file that [`with_file`](Self::with_file) reads.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        for parameter in &self.list {
            _ = writeln!(text, "{} = {}", toml_key(&parameter.name), parameter.text());
        }
        text
    }

    fn place_of(&self, name: &str) -> Result<usize, ParameterError> {
        self.places.get(&name.to_lowercase()).copied().ok_or_else(|| ParameterError::Unknown {
            name: excerpt(name),
            known: if self.list.is_empty() { "none".to_owned() } else { some_of(&self.names()) },
        })
    }
}

impl FromIterator<Parameter> for Parameters {
    fn from_iter<I: IntoIterator<Item = Parameter>>(parameters: I) -> Self {
        parameters.into_iter().fold(Self::new(), Self::with)
    }
}

/// A parameter's value. It panics if there is none of that name. Look values up when a player is
/// built, and not at every node.
impl Index<&str> for Parameters {
    type Output = f64;

    fn index(&self, name: &str) -> &f64 {
        &self.list[self.place_of(name).unwrap_or_else(|unknown| panic!("{unknown}"))].value
    }
}

fn invalid(file: &str, cause: impl fmt::Display) -> WeightsError {
    WeightsError::Invalid { file: file.to_owned(), cause: cause.to_string() }
}

/// The names and the values of a file of parameters.
pub(crate) fn read_settings(path: &Path) -> Result<Vec<(String, String)>, WeightsError> {
    let file = path.display().to_string();
    if file == "-" {
        return Err(invalid(&file, "parameters must come from a file"));
    }
    parse_settings(&text::read(path, SIZE_LIMIT)?).map_err(|cause| invalid(&file, cause))
}

fn parse_settings(text: &str) -> Result<Vec<(String, String)>, String> {
    let setting = |(name, value): (String, Value)| match value {
        Value::Integer(whole) => Ok((name, whole.to_string())),
        Value::Float(real) if real.is_finite() => Ok((name, format!("{real:?}"))),
        _ => Err(format!("{:?} must be a number, in a line like lead = 2.5", excerpt(&name))),
    };
    parse_toml(text)?.into_iter().map(setting).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared() -> Parameters {
        Parameters::new().real("King safety", 0.5, 0.0..).whole("margin", -3, -9..10)
    }

    #[test]
    fn values_survive_a_file() {
        let mut changed = declared();
        changed.set("king SAFETY", 1e-7).unwrap();
        changed.set("margin", -0.0).unwrap();
        assert_eq!(changed.to_toml(), "\"King safety\" = 1e-7\nmargin = 0\n");
        assert_eq!(declared().with_toml(&changed.to_toml()).unwrap(), changed);
    }

    #[test]
    fn an_error_gives_what_is_valid() {
        for (text, expected) in [
            ("speed = 1", "the parameters are King safety, margin"),
            ("margin = 10", "from -9 to 9, not 10"),
            ("margin = 1.5", "a whole number"),
            ("'king safety' = -1", "from 0 up"),
            ("margin = nan", "must be a number"),
        ] {
            let message = declared().with_toml(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        let repeated = declared().real("MARGIN", 1.0, ..).check();
        assert_eq!(repeated, Err(ParameterError::Repeated("MARGIN".into())));
        assert!(Parameters::new().real("a", 3.0, 2.0..=1.0).check().is_err());
    }
}
