//! The native module `turnwire._native`, on which the Python package stands.
//!
//! `state`, `episode` and `encoding` are plain Rust, generic over the game. `classes` gives them to Python.

mod classes;
mod encoding;
mod engines;
mod episode;
mod state;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    classes::add_to(module)
}
