//! Run-time choice of the vector path for Tilewright's kernels.
//!
//! Nobody who links a library gets its `target-cpu` flag, so each kernel is compiled for every
//! instruction set and the widest that the processor has is picked on first use. Every path gives
//! the same results.

mod operators;

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use fearless_simd;
use fearless_simd::Level;

const VARIABLE: &str = "TILEWRIGHT_SIMD";

static AVAILABLE: LazyLock<Vec<VectorPath>> = LazyLock::new(detect);

/// An index into `AVAILABLE`, out of range until the first use.
static ACTIVE: AtomicUsize = AtomicUsize::new(usize::MAX);

/// An instruction set that this processor can run the kernels on.
///
/// ```
/// use tilewright_simd::VectorPath;
///
/// let scalar: VectorPath = "scalar".parse()?;
/// scalar.activate();
/// assert_eq!(VectorPath::active().to_string(), "scalar");
/// # Ok::<(), tilewright_simd::UnknownPath>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct VectorPath {
    name: &'static str,
    level: Option<Level>,
}

/// A name that is no vector path of this processor.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{VARIABLE}: this processor has no vector path {name:?}; it has {known}")]
pub struct UnknownPath {
    name: String,
    known: String,
}

impl VectorPath {
    /// This processor's paths, from `scalar` to the widest.
    pub fn available() -> &'static [Self] {
        &AVAILABLE
    }

    /// The path that the environment variable `TILEWRIGHT_SIMD` names, or else the widest.
    ///
    /// # Errors
    ///
    /// The variable names a path that this processor lacks.
    pub fn from_env() -> Result<Self, UnknownPath> {
        match std::env::var_os(VARIABLE) {
            Some(name) if !name.is_empty() => name.to_string_lossy().parse(),
            _ => Ok(Self::widest()),
        }
    }

    /// The path that kernels run on. At first it is [`from_env`](Self::from_env), or the widest
    /// if that fails.
    #[inline]
    pub fn active() -> Self {
        AVAILABLE.get(ACTIVE.load(Ordering::Relaxed)).copied().unwrap_or_else(Self::first_use)
    }

    /// Makes every thread's kernels run on this path from now on.
    pub fn activate(self) {
        let index = AVAILABLE.iter().position(|path| *path == self);
        ACTIVE.store(index.unwrap_or_default(), Ordering::Relaxed);
    }

    /// Its instruction set, or `None` for the scalar path.
    #[inline]
    pub fn level(self) -> Option<Level> {
        self.level
    }

    /// Whether the path includes AVX2, for kernels that are written with `std::arch`.
    #[inline]
    pub fn has_avx2(self) -> bool {
        matches!(self.name, "avx2" | "avx512")
    }

    fn widest() -> Self {
        AVAILABLE[AVAILABLE.len() - 1]
    }

    #[cold]
    fn first_use() -> Self {
        let path = Self::from_env().unwrap_or_else(|_| Self::widest());
        path.activate();
        path
    }
}

/// Runs ordinary code, compiled for the active path. Mark the closure `#[inline(always)]`, and
/// whatever it calls too.
///
/// ```
/// let boards = [0b1011_u64; 8];
/// let tokens = tilewright_simd::vectorized(
///     #[inline(always)]
///     || boards.iter().map(|board| board.count_ones()).sum::<u32>(),
/// );
/// assert_eq!(tokens, 24);
/// ```
#[inline]
pub fn vectorized<T>(code: impl FnOnce() -> T) -> T {
    dispatch!(_simd => code())
}

/// Evaluates an expression with `simd` as the token of the active path, or of a [`VectorPath`] that
/// is given first. Mark whatever it calls `#[inline(always)]`.
///
/// ```
/// use tilewright_simd::fearless_simd::{i32x8, prelude::*};
///
/// #[inline(always)]
/// fn doubled<S: Simd>(simd: S, values: [i32; 8]) -> [i32; 8] {
///     (i32x8::from_slice(simd, &values) * 2).into()
/// }
///
/// assert_eq!(tilewright_simd::dispatch!(simd => doubled(simd, [3; 8])), [6; 8]);
/// ```
#[macro_export]
macro_rules! dispatch {
    ($simd:ident => $code:expr) => {
        $crate::dispatch!($crate::VectorPath::active(), $simd => $code)
    };
    ($path:expr, $simd:ident => $code:expr) => {
        $crate::vector_or_scalar!($path, $simd => $code, {
            #[cfg(target_arch = "x86_64")]
            let result = {
                let $simd = $crate::sse2();
                $crate::vector_or_scalar!(@ $simd, $code)
            };
            #[cfg(not(target_arch = "x86_64"))]
            let result = $crate::fearless_simd::dispatch!($crate::fearless_simd::Level::baseline(), $simd => $code);
            result
        })
    };
}

/// The token of what every x86-64 processor has, on which [`dispatch!`] runs the scalar path.
#[cfg(target_arch = "x86_64")]
#[inline]
#[expect(clippy::missing_panics_doc, reason = "SSE2 is part of x86-64")]
pub fn sse2() -> fearless_simd::Sse2 {
    Level::baseline().as_sse2().expect("SSE2 is part of x86-64")
}

/// Evaluates `vector` on a [`VectorPath`], with `simd` as its token, or `scalar` on the scalar path.
///
/// [`dispatch!`] would also compile `vector` for the target's baseline, which a
/// kernel with a scalar twin never runs on.
#[macro_export]
macro_rules! vector_or_scalar {
    ($path:expr, $simd:ident => $vector:expr, $scalar:expr $(,)?) => {
        match $path.level() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some($crate::fearless_simd::Level::Avx512($simd)) => $crate::vector_or_scalar!(@ $simd, $vector),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some($crate::fearless_simd::Level::Avx2($simd)) => $crate::vector_or_scalar!(@ $simd, $vector),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Some(level) => $crate::fearless_simd::dispatch!(level, $simd => $vector),
            _ => $scalar,
        }
    };
    (@ $simd:ident, $vector:expr) => {
        $crate::fearless_simd::Simd::vectorize($simd, #[inline(always)] || $vector)
    };
}

fn detect() -> Vec<VectorPath> {
    #[allow(unused_variables, reason = "some targets have no vector path")]
    let best = Level::new();
    let candidates: [(&str, Option<Level>); _] = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        ("simd128", best.as_wasm_simd128().map(Level::WasmSimd128)),
    ];
    let vector = candidates.into_iter().filter(|(_, level)| level.is_some());
    let paths = std::iter::once(("scalar", None)).chain(vector);
    paths.map(|(name, level)| VectorPath { name, level }).collect()
}

impl PartialEq for VectorPath {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for VectorPath {}

impl fmt::Display for VectorPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for VectorPath {
    type Err = UnknownPath;

    fn from_str(name: &str) -> Result<Self, UnknownPath> {
        let found = AVAILABLE.iter().find(|path| path.name.eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| UnknownPath {
            name: name.to_owned(),
            known: AVAILABLE.iter().map(|path| path.name).collect::<Vec<_>>().join(", "),
        })
    }
}
