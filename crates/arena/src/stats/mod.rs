//! Elo estimates and the sequential probability ratio test.
//!
//! ```
//! use tilewright_arena::stats::{Counts, Sprt};
//!
//! let pairs = Counts::pairs([34, 54, 63, 64, 75]);
//! assert_eq!(pairs.elo().unwrap().to_string(), "+55.58 ± 27.65");
//! assert!(Sprt::new(0.0, 5.0)?.llr(&pairs) > 0.0);
//! # Ok::<(), tilewright_arena::Error>(())
//! ```

mod counts;
mod mean;
mod ratings;
mod sprt;
#[cfg(test)]
mod tests;

pub use counts::{Counts, Estimate};
pub(crate) use mean::Mean;
pub(crate) use ratings::Meetings;
pub use sprt::{Model, Sprt, Verdict};
