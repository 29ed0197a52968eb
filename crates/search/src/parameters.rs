//! Tunable numbers, each declared once with its range.

/// A tunable number of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in weights files.
    pub name: &'static str,
    /// Its least value.
    pub min: i32,
    /// Its greatest value.
    pub max: i32,
}

/// Why there is no such parameter, or it cannot take a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// No parameter of the set has this name.
    #[error("unknown {set} parameter {name:?}; the parameters are {}", names(known))]
    Unknown {
        /// The set's section in a weights file: `search` or `tree`.
        set: &'static str,
        /// The name that was asked for.
        name: String,
        /// The set's parameters.
        known: &'static [Parameter],
    },
    /// The value is outside this parameter's range.
    #[error("search parameter {:?} must be a whole number, {} to {}", .0.name, .0.min, .0.max)]
    OutOfRange(Parameter),
}

fn names(parameters: &[Parameter]) -> String {
    parameters.iter().map(|parameter| parameter.name).collect::<Vec<_>>().join(", ")
}

/// Declares a set of parameters, which has a `section` of a weights file. A parameter's default is
/// its baseline, unless it names another. `released` has how many there were in each release.
macro_rules! parameters {
    (
        $(#[$attribute:meta])+
        pub struct $Set:ident, section $section:literal, released $released:expr;
        $($(#[doc = $doc:literal])+ $name:ident = $baseline:literal in $min:literal..=$max:literal $(, default $default:literal)?;)+
    ) => {
        $(#[$attribute])+
        ///
        $(#[doc = concat!("- `", stringify!($name), "`:" $(, $doc)+)])+
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $Set {
            $(pub(crate) $name: i32,)+
        }

        impl Default for $Set {
            fn default() -> Self {
                Self { $($name: ($($default,)? $baseline,).0,)+ }
            }
        }

        impl $Set {
            /// The values of the parameters that a weights file leaves out. They never change.
            pub const BASELINE: Self = Self { $($name: $baseline,)+ };

            /// Every parameter, with its range.
            pub const PARAMETERS: &[$crate::Parameter] =
                &[$($crate::Parameter { name: stringify!($name), min: $min, max: $max },)+];

            /// How many of the [`PARAMETERS`](Self::PARAMETERS) a weights file always lists. At
            /// their [baseline](Self::BASELINE) the others do nothing, so files that lack them mean
            /// the same.
            pub const FIRST_PARAMETERS: usize = $released[0];

            /// How many of them a weights file lists: no more than those of earlier versions did,
            /// unless the later ones are in use. Tuning folders know their start by that text.
            pub fn listed_parameters(&self) -> usize {
                let (values, baseline) = (self.values(), Self::BASELINE.values());
                let is_enough = |&count: &usize| values[count..] == baseline[count..];
                $released.into_iter().find(is_enough).unwrap_or(values.len())
            }

            /// The values, in the order of [`PARAMETERS`](Self::PARAMETERS).
            pub fn values(&self) -> Vec<i32> {
                vec![$(self.$name,)+]
            }

            /// The [baseline](Self::BASELINE), replaced by as many values as are given, in the order of
            /// [`PARAMETERS`](Self::PARAMETERS), and each clamped to its range.
            pub fn from_values(values: impl IntoIterator<Item = i32>) -> Self {
                let mut values = values.into_iter().fuse();
                Self { $($name: values.next().unwrap_or($baseline).clamp($min, $max),)+ }
            }

            /// The value of the parameter with this name, in any letter case.
            ///
            /// # Errors
            ///
            /// There is no such parameter.
            pub fn get(&self, name: &str) -> Result<i32, $crate::ParameterError> {
                Ok(self.values()[Self::index_of(name)?])
            }

            /// Changes the parameter with this name, in any letter case.
            ///
            /// # Errors
            ///
            /// There is no such parameter, or the value is outside its range. Then nothing changes.
            pub fn set(&mut self, name: &str, value: i32) -> Result<(), $crate::ParameterError> {
                let index = Self::index_of(name)?;
                let parameter = Self::PARAMETERS[index];
                if !(parameter.min..=parameter.max).contains(&value) {
                    return Err($crate::ParameterError::OutOfRange(parameter));
                }
                let mut values = self.values();
                values[index] = value;
                *self = Self::from_values(values);
                Ok(())
            }

            fn index_of(name: &str) -> Result<usize, $crate::ParameterError> {
                let index = Self::PARAMETERS.iter().position(|it| it.name.eq_ignore_ascii_case(name));
                index.ok_or_else(|| $crate::ParameterError::Unknown {
                    set: $section,
                    name: name.to_owned(),
                    known: Self::PARAMETERS,
                })
            }
        }
    };
}
pub(crate) use parameters;
