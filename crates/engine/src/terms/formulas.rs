//! A few terms, declared in one expression.

use super::Terms;

/// [`Terms`] from their names and a function that gives their values.
///
/// ```
/// use tilewright::{Formulas, Terms, tetress::Position};
///
/// let terms = Formulas::new(["tokens_ahead", "empty_cells"], |position: &Position| {
///     [position.lead().into(), position.empty_cells().count() as f32]
/// });
/// assert_eq!(terms.read_out(&Position::default())[1], ("empty_cells".to_owned(), 121.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Formulas<F, const N: usize> {
    names: [&'static str; N],
    values: F,
}

impl<F, const N: usize> Formulas<F, N> {
    /// `values` measures a position for the side to move, in the order of `names`.
    pub fn new<G>(names: [&'static str; N], values: F) -> Self
    where
        F: Fn(&G) -> [f32; N],
    {
        Self { names, values }
    }
}

impl<G, F, const N: usize> Terms<G> for Formulas<F, N>
where
    F: Fn(&G) -> [f32; N] + Clone + Send + Sync + 'static,
{
    fn names(&self) -> Vec<String> {
        self.names.map(str::to_owned).into()
    }

    #[inline]
    fn measure(&self, position: &G, mut add: impl FnMut(usize, f32)) {
        (self.values)(position)
            .into_iter()
            .enumerate()
            .for_each(|(index, value)| add(index, value));
    }
}
