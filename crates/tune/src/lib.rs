//! Fitting of evaluation weights and search parameters for Tilewright.
