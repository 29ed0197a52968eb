//! Fitting, resuming, and the subjects that users make of their own terms and features.

mod fitting;
mod own;
mod regression;
mod resuming;
