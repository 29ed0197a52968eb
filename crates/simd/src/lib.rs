//! Run-time choice of the vector path for Tilewright's kernels.
