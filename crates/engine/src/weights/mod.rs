//! Weights files: TOML with named terms.

mod error;
mod parameters;
mod table_file;
#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ahash::HashMap;
use tilewright_core::excerpt;
use toml::{Table, Value};
use toml_writer::{ToTomlValue, TomlStringBuilder};

pub use self::error::WeightsError;
pub use self::parameters::Searches;
use crate::learning::{Features, Layers, Table as LearnedTable};
use crate::phrases::some_of;
use crate::search::tree::TreeParameters;
use crate::search::{Parameter, ParameterError, SearcherBuilder, Selectivity};
use crate::text;
use crate::toml_text::{parse_toml, toml_key};
use crate::{Game, PlayerError};

const VERSION: i64 = 1;
const SIZE_LIMIT: u64 = 64 << 20;

/// A weight for each named term of an evaluation, and the search parameters that go with them.
///
/// ```
/// use tilewright::Weights;
///
/// let names = ["mobility".to_owned(), "lead".to_owned()];
/// let weights = Weights::parse("[terms]\nlead = 2.5", &names, &mut |warning| {
///     assert!(warning.contains("mobility"));
/// })?;
/// assert_eq!(weights.values_of(&names), [0.0, 2.5]);
/// # Ok::<(), tilewright::WeightsError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// Each term's name and weight.
    pub terms: Vec<(String, f32)>,
    /// The parameters of the search.
    pub selectivity: Selectivity,
    /// Those of the tree search.
    pub tree: TreeParameters,
    /// A learned evaluation, which takes the place of the terms.
    pub table: Option<LearnedTable>,
}

impl Default for Weights {
    /// What an empty file holds: no terms, and the [baseline](Selectivity::BASELINE) search.
    fn default() -> Self {
        let (selectivity, tree) = (Selectivity::BASELINE, TreeParameters::BASELINE);
        Self { terms: Vec::new(), selectivity, tree, table: None }
    }
}

impl Weights {
    /// These terms, with the search parameters that a file need not list.
    pub fn new(terms: impl IntoIterator<Item = (impl Into<String>, f32)>) -> Self {
        let terms = terms.into_iter().map(|(name, weight)| (name.into(), weight)).collect();
        Self { terms, ..Self::default() }
    }

    /// Reads a file, and any table beside it, each of at most 64 MB; see [`parse`](Self::parse).
    ///
    /// # Errors
    ///
    /// The file cannot be read, or `parse` refuses it.
    pub fn load(
        path: &Path,
        names: &[String],
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, WeightsError> {
        Self::read_file(path, None, names, warn)
    }

    /// Reads a file for the player that has these weights. If the file leaves out the evaluation,
    /// `[search]` or `[tree]`, that part stays as it is here. A file with no evaluation changes only
    /// the parameters that it names.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn with_file(
        &self,
        path: &Path,
        names: &[String],
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, WeightsError> {
        Self::read_file(path, Some(self), names, warn)
    }

    fn read_file(
        path: &Path,
        base: Option<&Self>,
        names: &[String],
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, WeightsError> {
        let file = path.display().to_string();
        let text = text::read(path, SIZE_LIMIT)?;
        let read_table = |name: &str| {
            let mut bytes = Vec::new();
            File::open(path.with_file_name(name))?.take(SIZE_LIMIT).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let mut warn = |odd| warn(format!("{file}: {odd}"));
        let parsed = Self::from_toml(&text, base, names, &mut warn, read_table);
        parsed.map_err(|cause| WeightsError::Invalid { file, cause })
    }

    /// Reads weights for the terms called `names`. A missing term is zero, and `warn` hears of it,
    /// so that a file from before the term was added plays as it did.
    ///
    /// # Errors
    ///
    /// The text is not TOML, is of a newer version, or has a term or search parameter that is
    /// unknown or out of range.
    pub fn parse(
        text: &str,
        names: &[String],
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, WeightsError> {
        let no_table = |_: &str| Err(io::Error::other("only a file can have a table beside it"));
        Self::from_toml(text, None, names, warn, no_table)
            .map_err(|cause| WeightsError::Invalid { file: "weights".to_owned(), cause })
    }

    /// Reads weights that are built into a program: a file's text, and the bytes of its table, if
    /// it has one. See [`parse`](Self::parse).
    ///
    /// # Errors
    ///
    /// As for `parse`, or the table is not the one that the text names.
    pub fn embedded(text: &str, table: &[u8], names: &[String]) -> Result<Self, WeightsError> {
        Self::from_toml(text, None, names, &mut drop, |_| Ok(table.to_vec())).map_err(|cause| {
            WeightsError::Invalid { file: "the built-in weights".to_owned(), cause }
        })
    }

    /// The weights of the terms called `names`, in that order; zero for any that has none.
    pub fn values_of(&self, names: &[String]) -> Vec<f32> {
        let by_name: HashMap<_, _> = self.terms.iter().map(|(name, w)| (name, *w)).collect();
        names.iter().map(|name| by_name.get(name).copied().unwrap_or_default()).collect()
    }

    /// Writes a file that [`load`](Self::load) reads, and any folders above it. A table goes beside
    /// it, with the extension `bin`. Each file is replaced whole or not at all.
    ///
    /// # Errors
    ///
    /// A file cannot be written, `path` is the table's own name, or a weight is not finite.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), WeightsError> {
        let path = path.as_ref();
        if let Some(cause) = self.obstacle_to_saving(path) {
            return Err(WeightsError::Invalid { file: path.display().to_string(), cause });
        }
        self.files(path).into_iter().try_for_each(|(path, content)| {
            text::replace(&path, &content).map_err(|cause| WeightsError::Unwritable {
                file: path.display().to_string(),
                cause,
            })
        })
    }

    /// Why what would be written could not be read back.
    fn obstacle_to_saving(&self, path: &Path) -> Option<String> {
        let Some(table) = &self.table else {
            let (name, _) = self.terms.iter().find(|(_, weight)| !weight.is_finite())?;
            return Some(format!("term {name:?} must be a finite number"));
        };
        if path.with_extension("bin") == path {
            return Some("that is the table's name; end it in .toml".to_owned());
        }
        let index = table.numbers.iter().position(|number| !number.is_finite())?;
        Some(format!("number {index} of the table is not finite"))
    }

    /// The files that hold these weights under the name `path`, each with its content: the table
    /// if there is one, and then the TOML.
    pub fn files(&self, path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let (table_path, bytes) =
            (path.with_extension("bin"), self.table.as_ref().map(table_file::encode));
        let name = table_path.file_name().unwrap_or_default().to_string_lossy();
        let text = self.to_toml(&name, bytes.as_deref().map(table_file::checksum));
        let table = bytes.map(|bytes| (table_path, bytes));
        table.into_iter().chain([(path.to_owned(), text.into_bytes())]).collect()
    }

    /// A number that differs whenever the weights do, and that no later version changes.
    pub fn digest(&self) -> u64 {
        let checksum = |table: &LearnedTable| {
            table.origin.clone().unwrap_or_else(|| table_file::checksum(&table_file::encode(table)))
        };
        crate::digest(self.to_toml("weights.bin", self.table.as_ref().map(checksum)).as_bytes())
    }

    /// `checksum` is that of the table, if there is one.
    fn to_toml(&self, table_name: &str, checksum: Option<String>) -> String {
        let mut text = format!("version = {VERSION}\n");
        if let Some(checksum) = checksum {
            let name = TomlStringBuilder::new(table_name).as_basic().to_toml_value();
            _ = writeln!(text, "table = {name}\nchecksum = \"{checksum}\"");
        } else {
            text.push_str("\n[terms]\n");
        }
        for (name, weight) in self.terms.iter().filter(|_| self.table.is_none()) {
            _ = writeln!(text, "{} = {weight:?}", toml_key(name));
        }
        let values = &self.selectivity.values()[..self.selectivity.listed_parameters()];
        write_parameters(&mut text, "search", Selectivity::PARAMETERS, values);
        if self.tree != TreeParameters::BASELINE {
            let values = &self.tree.values()[..self.tree.listed_parameters()];
            write_parameters(&mut text, "tree", TreeParameters::PARAMETERS, values);
        }
        text
    }

    /// Gives `search` the parameters of both kinds of search.
    pub fn configure(&self, search: SearcherBuilder) -> SearcherBuilder {
        search.selectivity(self.selectivity.clone()).tree_parameters(self.tree.clone())
    }

    /// The network and the policy of their table.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other features.
    pub fn layers<G: Game, F: Features<G>>(&self) -> Result<Layers, PlayerError> {
        self.table.as_ref().ok_or(PlayerError::WrongTable(F::LAYOUT))?.layers::<G, F>()
    }

    fn from_toml(
        text: &str,
        base: Option<&Self>,
        names: &[String],
        warn: &mut dyn FnMut(String),
        read_table: impl FnOnce(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, String> {
        let mut file: Table = parse_toml(text)?;
        match take(&mut file, "version") {
            None | Some(Value::Integer(1..=VERSION)) => {}
            Some(Value::Integer(newer @ VERSION..)) => {
                return Err(format!("version {newer} is newer than this program's, {VERSION}"));
            }
            Some(_) => return Err(format!("version must be a whole number up to {VERSION}")),
        }
        let search = section(&mut file, "search")?;
        // A term of that name is no section.
        let has_tree =
            file.iter().any(|(key, value)| key.eq_ignore_ascii_case("tree") && value.is_table());
        let tree = if has_tree { section(&mut file, "tree")? } else { None };
        let terms = section(&mut file, "terms")?;
        // `save` lists these parameters, and leaves out only what has its default.
        let first = &Selectivity::PARAMETERS[..Selectivity::FIRST_PARAMETERS];
        let was_saved = (terms.is_some() || file.contains_key("table"))
            && search.as_ref().is_some_and(|it| first.iter().all(|p| it.contains_key(p.name)));
        let terms = terms.unwrap_or_default();
        let has_evaluation = !terms.is_empty() || !file.is_empty();

        let base = base.filter(|_| !was_saved);
        let mut weights = base.cloned().unwrap_or_default();
        if has_evaluation || base.is_none() {
            (weights.terms, weights.table) = read_evaluation(file, terms, names, warn, read_table)?;
        }
        // Parameters that come with an evaluation were chosen for it, beside the defaults of the rest.
        if let Some(entries) = search {
            if has_evaluation {
                weights.selectivity = Selectivity::BASELINE;
            }
            read_parameters(entries, |name, value| weights.selectivity.set(name, value))?;
        }
        if let Some(entries) = tree {
            if has_evaluation {
                weights.tree = TreeParameters::BASELINE;
            }
            read_parameters(entries, |name, value| weights.tree.set(name, value))?;
        }
        Ok(weights)
    }
}

/// Named terms, or else a table.
type Evaluation = (Vec<(String, f32)>, Option<LearnedTable>);

/// `top` is what stands above the first heading, and `terms` what stands under `[terms]`.
fn read_evaluation(
    mut top: Table,
    terms: Table,
    names: &[String],
    warn: &mut dyn FnMut(String),
    read_table: impl FnOnce(&str) -> io::Result<Vec<u8>>,
) -> Result<Evaluation, String> {
    let Some(name) = take(&mut top, "table") else {
        // Terms above the first heading count too, so that the shortest file is one line.
        return Ok((read_terms(terms.into_iter().chain(top), names, warn)?, None));
    };
    let name = name.as_str().ok_or("table must be a file name in quotes")?;
    let checksum = take(&mut top, "checksum");
    if let Some(extra) = top.keys().chain(terms.keys()).next() {
        return Err(format!("{extra:?} has no place beside a table"));
    }
    let table = checked_table(read_table(name), checksum.as_ref());
    Ok((Vec::new(), Some(table.map_err(|cause| format!("table {name}: {cause}"))?)))
}

fn take(file: &mut Table, key: &str) -> Option<Value> {
    let written = file.keys().find(|written| written.eq_ignore_ascii_case(key))?.clone();
    file.remove(&written)
}

fn section(file: &mut Table, name: &str) -> Result<Option<Table>, String> {
    match take(file, name) {
        None => Ok(None),
        Some(Value::Table(table)) => Ok(Some(table)),
        Some(_) => Err(format!("{name} must be a section, written [{name}]")),
    }
}

fn checked_table(
    bytes: io::Result<Vec<u8>>,
    checksum: Option<&Value>,
) -> Result<LearnedTable, String> {
    let bytes = bytes.map_err(|error| error.to_string())?;
    let table = table_file::decode(&bytes)?;
    if checksum.is_some_and(|sum| sum.as_str() != Some(&table_file::checksum(&bytes))) {
        return Err("it does not match the checksum".to_owned());
    }
    Ok(table)
}

fn read_terms(
    entries: impl Iterator<Item = (String, Value)>,
    names: &[String],
    warn: &mut dyn FnMut(String),
) -> Result<Vec<(String, f32)>, String> {
    let indices: HashMap<_, _> = names.iter().map(|name| name.to_lowercase()).zip(0..).collect();
    let mut weights = vec![None; names.len()];
    for (name, value) in entries {
        let Some(&index): Option<&usize> = indices.get(&name.to_lowercase()) else {
            return Err(format!(
                "unknown term {:?}; the terms are {}",
                excerpt(&name),
                some_of(names)
            ));
        };
        let weight = value.as_float().or(value.as_integer().map(|whole| whole as f64));
        let Some(weight) = weight.map(|weight| weight as f32).filter(|w| w.is_finite()) else {
            return Err(format!("term {name:?} must be a finite number"));
        };
        if weights[index].replace(weight).is_some() {
            return Err(format!("term {name:?} is given twice"));
        }
    }
    let absent = names.iter().zip(&weights).filter(|(_, weight)| weight.is_none());
    let missing: Vec<_> = absent.map(|(name, _)| name.clone()).collect();
    if !missing.is_empty() {
        warn(format!("missing terms count as zero: {}", some_of(&missing)));
    }
    Ok(names.iter().cloned().zip(weights.into_iter().map(Option::unwrap_or_default)).collect())
}

fn read_parameters(
    entries: Table,
    mut set: impl FnMut(&str, i32) -> Result<(), ParameterError>,
) -> Result<(), String> {
    for (name, value) in entries {
        // No parameter's range has this, so the error for any other kind of value gives the range.
        let whole = value.as_integer().and_then(|whole| whole.try_into().ok()).unwrap_or(i32::MAX);
        set(&name, whole).map_err(|error| error.to_string())?;
    }
    Ok(())
}

fn write_parameters(text: &mut String, heading: &str, parameters: &[Parameter], values: &[i32]) {
    _ = writeln!(text, "\n[{heading}]");
    for (parameter, value) in parameters.iter().zip(values) {
        _ = writeln!(text, "{} = {value}", parameter.name);
    }
}
