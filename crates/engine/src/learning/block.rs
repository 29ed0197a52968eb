//! A table's numbers in 16 bits each.

/// Numbers that share an exponent. Each is its integer times two to that power.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) exponent: i8,
    pub(crate) integers: [i16; Self::LENGTH],
}

/// Smaller numbers would be subnormal floats, which are very slow.
const LEAST_EXPONENT: i32 = -100;

impl Block {
    pub(crate) const LENGTH: usize = 32;

    /// A file leaves out the integers of this one.
    pub(crate) const ZEROS: Self = Self { exponent: i8::MIN, integers: [0; Self::LENGTH] };

    /// The block that comes nearest. Its [`numbers`](Self::numbers) give the same block again.
    pub(crate) fn nearest(numbers: &[f32; Self::LENGTH]) -> Self {
        let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
        // The largest integer gets 15 bits. A float's exponent is stored with 127 added.
        let exponent = ((largest.to_bits() >> 23) as i32 - 127 - 14).max(LEAST_EXPONENT);
        let (scale, most) = (power_of_two(-exponent), f32::from(i16::MAX));
        let integers = numbers.map(|number| (number * scale).round().clamp(-most, most) as i16);
        if integers == Self::ZEROS.integers {
            Self::ZEROS
        } else {
            Self { exponent: exponent as i8, integers }
        }
    }

    pub(crate) fn numbers(&self) -> [f32; Self::LENGTH] {
        let scale = power_of_two(i32::from(self.exponent).max(LEAST_EXPONENT));
        self.integers.map(|integer| f32::from(integer) * scale)
    }
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}
