//! The exceptions that the module raises.

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, create_exception};
use turnwire_core::Illegal;

create_exception!(
    turnwire,
    IllegalMove,
    PyValueError,
    "A move or an action breaks a rule, which the message names."
);

pub fn illegal_move(illegal: Illegal) -> PyErr {
    IllegalMove::new_err(illegal.0)
}

pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
