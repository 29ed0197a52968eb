//! What the files of weights and of parameters have in common.

use tilewright_core::excerpt;
use toml::Table;
use toml_writer::{ToTomlKey, TomlKeyBuilder};

/// The parser's memory goes by the gaps and signs between words. A term has five or six.
const SIGN_LIMIT: usize = 6_500_000;

pub(crate) fn parse_toml(text: &str) -> Result<Table, String> {
    if text.bytes().filter(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').count()
        > SIGN_LIMIT
    {
        return Err("it has more entries than the limit of about a million".to_owned());
    }
    // The parser's own message would show the whole line, however long.
    text.parse().map_err(|error: toml::de::Error| {
        let (before, rest) =
            text.split_at_checked(error.span().unwrap_or_default().start).unwrap_or((text, ""));
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&symbol| symbol != '\n').count() + 1;
        let near = excerpt(rest.lines().next().unwrap_or_default());
        format!("line {line}, column {column}: {}, at {near:?}", error.message())
    })
}

/// Folders store digests of these files, so quotes are always double ones.
pub(crate) fn toml_key(name: &str) -> String {
    let key = TomlKeyBuilder::new(name);
    key.as_unquoted().unwrap_or_else(|| key.as_basic()).to_toml_key()
}
