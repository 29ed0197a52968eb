//! Weights as parameters, which can be set and tuned by name.

use super::Weights;
use crate::Parameters;
use crate::search::tree::TreeParameters;
use crate::search::{Parameter, Selectivity};

/// Which of its weights' search parameters a player has a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Searches {
    /// Those of [`Weights::selectivity`].
    pub selective: bool,
    /// Those of [`Weights::tree`].
    pub tree: bool,
}

impl Weights {
    /// The terms called `names`, unless a table takes their place, and then the parameters of
    /// `searches`. A term hides a search parameter of the same name.
    pub fn parameters(&self, names: &[String], searches: Searches) -> Parameters {
        let mut all = Parameters::new();
        for (name, weight) in self.terms_in_use(names).iter().zip(self.values_of(names)) {
            // By way of its text, since widening would turn 0.1 into 0.10000000149.
            all = all.real(name, weight.to_string().parse().unwrap_or_default(), ..);
        }
        for (is_used, declared, values) in [
            (searches.selective, Selectivity::PARAMETERS, self.selectivity.values()),
            (searches.tree, TreeParameters::PARAMETERS, self.tree.values()),
        ] {
            for (parameter, value) in declared.iter().zip(values) {
                if is_used && all.get(parameter.name).is_none() {
                    all = all.whole(parameter.name, value, parameter.min..=parameter.max);
                }
            }
        }
        all
    }

    /// These weights, with the values of [`parameters`](Self::parameters) that have been changed.
    #[must_use]
    pub fn with_parameters(&self, names: &[String], parameters: &Parameters) -> Self {
        let names = self.terms_in_use(names);
        let mut weights = self.clone();
        let old = self.values_of(names);
        let term = |(name, &old): (&String, &f32)| {
            parameters.get(name).map_or(old, |new| (new.value as f32).clamp(f32::MIN, f32::MAX))
        };
        let new: Vec<f32> = names.iter().zip(&old).map(term).collect();
        if new != old {
            weights.terms = names.iter().cloned().zip(new).collect();
        }
        let changed = |declared: &[Parameter], values: Vec<i32>| -> Vec<i32> {
            let value = |(parameter, old): (&Parameter, i32)| {
                let new = parameters.get(parameter.name).filter(|new| new.is_whole);
                new.map_or(old, |new| new.value as i32)
            };
            declared.iter().zip(values).map(value).collect()
        };
        weights.selectivity =
            Selectivity::from_values(changed(Selectivity::PARAMETERS, self.selectivity.values()));
        weights.tree =
            TreeParameters::from_values(changed(TreeParameters::PARAMETERS, self.tree.values()));
        weights
    }

    fn terms_in_use<'a>(&self, names: &'a [String]) -> &'a [String] {
        if self.table.is_some() { &[] } else { names }
    }
}
