//! The `tilewright` tool.

fn main() {}
