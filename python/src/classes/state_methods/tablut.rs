//! The methods that only Tablut's states have.

use pyo3::prelude::*;
use turnwire_tablut::Tablut;

use crate::classes::state::{PyState, TablutState};
use crate::state::State;

#[pymethods]
impl TablutState {
    #[new]
    #[pyo3(signature = (*, seed = None))]
    fn new(seed: Option<u64>) -> PyClassInitializer<Self> {
        PyState::opening::<Tablut>(seed).add_subclass(Self)
    }

    /// Nine strings, from row 1, of `.`, `W`, `B`, `K` and `T` for the empty throne.
    #[getter]
    fn board(this: &Bound<'_, Self>) -> PyResult<Vec<String>> {
        let board = match this.as_super().get().of::<Tablut>()? {
            State::Playing(game) => game.position.board,
            State::Over(finished) => finished.ending.board,
        };
        Ok(format!("{board:?}").split('/').map(str::to_owned).collect())
    }
}
