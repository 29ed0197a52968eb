//! Cells, colours, moves and positions as text.

mod position;
mod words;

pub(crate) use position::Diagram;
pub use position::ParsePositionError;
pub use words::{ParseCellError, ParseColourError, ParseMoveError};

/// Enough of some bad input to find it by.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Makes `Debug` print the notation, which is far easier to read than the bits.
macro_rules! debug_as_display {
    ($($name:ident),*) => {$(
        impl<V: crate::Variant> std::fmt::Debug for crate::$name<V> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )*};
}

debug_as_display!(Cell, Colour, Move, Position);
