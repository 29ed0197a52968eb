//! Test suites that cross Tilewright's crates.
