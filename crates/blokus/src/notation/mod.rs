//! Cells, colours, moves and positions as text.

mod position;
mod words;

pub(crate) use position::Diagram;
pub use position::ParsePositionError;
pub(crate) use tilewright_core::excerpt;
pub use words::{ParseCellError, ParseColourError, ParseMoveError};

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
