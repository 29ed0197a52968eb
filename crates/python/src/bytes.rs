//! Arrays on their way to Python.

use bytemuck::{Pod, cast_slice};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

pub type Bytes<'py> = Bound<'py, PyByteArray>;

pub fn bytes<'py, T: Pod>(py: Python<'py>, numbers: &[T]) -> Bytes<'py> {
    PyByteArray::new(py, cast_slice(numbers))
}
