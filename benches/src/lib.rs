//! Tilewright's benchmarks.
