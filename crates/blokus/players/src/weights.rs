//! The built-in weights.

use tilewright_engine::{PlayerError, Terms, Weights};

use crate::{Duo, MobilityTerms, Position, Variant};

// As statics, they are in a program once, however many crates ask for them.
static DUO: &[u8] = include_bytes!("../weights/blokus-duo-default.bin");
static TWO: &[u8] = include_bytes!("../weights/blokus-two-default.bin");
static FOUR: &[u8] = include_bytes!("../weights/blokus-default.bin");

/// Those of the player `default`.
pub(crate) fn learned<V: Variant>() -> Result<Weights, PlayerError> {
    let (text, table) = match (V::SIZE, V::SIDES.len()) {
        (Duo::SIZE, _) => (include_str!("../weights/blokus-duo-default.toml"), DUO),
        (_, 2) => (include_str!("../weights/blokus-two-default.toml"), TWO),
        _ => (include_str!("../weights/blokus-default.toml"), FOUR),
    };
    Ok(Weights::embedded(text, table, &[])?)
}

/// Those of the player `mobility`.
pub(crate) fn mobility<V: Variant>() -> Result<Weights, PlayerError> {
    let text = match V::SIZE {
        Duo::SIZE => include_str!("../weights/blokus-duo-mobility.toml"),
        _ => include_str!("../weights/blokus-mobility.toml"),
    };
    Ok(Weights::embedded(text, &[], &Terms::<Position<V>>::names(&MobilityTerms))?)
}
