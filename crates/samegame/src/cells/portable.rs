//! Sets as plain arrays, for every processor.

use std::ops::{BitAnd, BitOr, BitXor};

use super::Cells;
use super::private::Sealed;

/// [`std::array::from_fn`] as a plain loop, which takes the compiler far less work at each of the
/// hundreds of places where it is inlined.
#[inline(always)]
fn from_fn<T: Copy + Default, const N: usize>(lane: impl Fn(usize) -> T) -> [T; N] {
    let (mut lanes, mut index) = ([T::default(); N], 0);
    while index < N {
        lanes[index] = lane(index);
        index += 1;
    }
    lanes
}

macro_rules! columns {
    ($(#[$doc:meta])* $name:ident: [$lane:ty; $side:literal]) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(C, align(32))]
        pub struct $name(pub(super) [$lane; $side]);

        impl $name {
            #[inline(always)]
            fn map(self, change: impl Fn($lane) -> $lane) -> Self {
                Self(from_fn(|index| change(self.0[index])))
            }
        }

        columns!($name: BitAnd bitand, BitOr bitor, BitXor bitxor);

        impl Sealed for $name {}

        impl Cells for $name {
            const SIDE: usize = $side;

            #[inline(always)]
            fn from_columns(column: impl Fn(usize) -> u32) -> Self {
                Self(from_fn(|index| column(index) as $lane))
            }

            #[inline(always)]
            fn column(self, index: usize) -> u32 {
                self.0[index % $side].into()
            }

            #[inline(always)]
            fn columns(self) -> u32 {
                self.0.iter().rev().fold(0, |bits, &lane| bits << 1 | u32::from(lane != 0))
            }

            #[inline(always)]
            fn without(self, other: Self) -> Self {
                self & other.map(|lane| !lane)
            }

            #[inline(always)]
            fn up(self) -> Self {
                self.map(|lane| lane << 1)
            }

            #[inline(always)]
            fn down(self) -> Self {
                self.map(|lane| lane >> 1)
            }

            #[inline(always)]
            fn left(self) -> Self {
                Self(from_fn(|index| self.0.get(index + 1).copied().unwrap_or(0)))
            }

            #[inline(always)]
            fn right(self) -> Self {
                Self(from_fn(|index| self.0.get(index.wrapping_sub(1)).copied().unwrap_or(0)))
            }

            #[inline(always)]
            fn underneath(self) -> Self {
                self.map(|lane| lane.wrapping_sub(1) & !lane)
            }

            #[inline(always)]
            fn shadow(self) -> Self {
                let smear = |lane: $lane, step: u32| lane | lane >> (1 << step);
                self.map(|lane| (0..<$lane>::BITS.ilog2()).fold(lane, smear))
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self.map(|lane| lane & lane.wrapping_neg())
            }

            #[inline(always)]
            fn vacant_columns(self) -> Self {
                self.map(|lane| if lane == 0 { <$lane>::MAX } else { 0 })
            }

            #[inline(always)]
            fn in_column(self, index: usize) -> Self {
                Self(from_fn(|other| if other == index { self.0[other] } else { 0 }))
            }

            #[inline(always)]
            fn is_empty(self) -> bool {
                self.0.iter().fold(0, |any, lane| any | lane) == 0
            }

            #[inline(always)]
            fn count(self) -> u32 {
                (0..$side * $side / 64).map(|index| self.word(index).count_ones()).sum()
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                let lanes = &self.0[index * (64 / $side)..][..64 / $side];
                lanes.iter().rev().fold(0, |word, &lane| word << $side | u64::from(lane))
            }
        }
    };
    ($name:ident: $($operator:ident $method:ident),+) => {$(
        impl $operator for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|index| self.0[index].$method(other.0[index])))
            }
        }
    )+};
}

columns! {
    /// Up to 16×16 cells.
    Small: [u16; 16]
}

columns! {
    /// Up to 32×32 cells.
    Large: [u32; 32]
}
