//! The native module `turnwire._native`, on which the Python package stands.
//!
//! `classes` has all that Python sees. The other modules are plain Rust, generic over the game.

mod batch;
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
