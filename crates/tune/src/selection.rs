//! Which terms or parameters the options `only` and `freeze` leave to be tuned.

use tilewright_engine::ParameterError;
use tilewright_engine::phrases::some_of;

use crate::error::Error;

/// Whether each of `names` is tuned. It is an error if a pattern fits no name, or nothing is left.
pub(crate) fn tuned_among(
    only: &[String],
    freeze: &[String],
    names: &[String],
) -> Result<Vec<bool>, Error> {
    let mut patterns = only.iter().chain(freeze);
    if let Some(unknown) = patterns.find(|it| !names.iter().any(|name| matches(it, name))) {
        return Err(ParameterError::Unknown { name: unknown.clone(), known: some_of(names) }.into());
    }
    let is_in = |patterns: &[String], name| patterns.iter().any(|it| matches(it, name));
    let is_tuned = |name| (only.is_empty() || is_in(only, name)) && !is_in(freeze, name);
    let tuned: Vec<bool> = names.iter().map(String::as_str).map(is_tuned).collect();
    if !names.is_empty() && !tuned.contains(&true) {
        return Err(Error::Data("everything is frozen, so there is nothing to tune"));
    }
    Ok(tuned)
}

/// Whether a name fits a pattern, in any letter case. One `*` stands for any letters.
fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.trim().to_lowercase(), name.to_lowercase());
    match pattern.split_once('*') {
        Some((head, tail)) => name.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
        None => pattern == name,
    }
}
