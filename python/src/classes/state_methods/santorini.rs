//! The methods that only Santorini's states have.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use turnwire_santorini::{Santorini, Situation, Square, Squares, Worker};

use crate::classes::state::{PyState, SantoriniState};
use crate::state::State;

#[pymethods]
impl SantoriniState {
    #[new]
    #[pyo3(signature = (*, seed = None))]
    fn new(seed: Option<u64>) -> PyClassInitializer<Self> {
        PyState::opening::<Santorini>(seed).add_subclass(Self)
    }

    /// The height of each square, as `heights[row][column]`. A dome is 4.
    #[getter]
    fn heights(this: &Bound<'_, Self>) -> PyResult<[[u32; 5]; 5]> {
        let mut heights = [[0; 5]; 5];
        if let Some(board) = santorini_board(this.as_super().get().of()?) {
            for (height, square) in heights.as_flattened_mut().iter_mut().zip(Squares::ALL.iter()) {
                *height = board.height(square).into();
            }
        }
        Ok(heights)
    }

    /// For each colour, the row and the column of its workers 1 and 2, once it has placed them.
    #[getter]
    fn workers<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let state = this.as_super().get().of::<Santorini>()?;
        let workers = PyDict::new(this.py());
        for color in turnwire_santorini::Color::ALL {
            let squares = match (santorini_board(state), state.last_position().0) {
                (Some(board), _) => {
                    Some(color.workers().map(|worker: Worker| board.square(worker)))
                }
                (None, &Situation::Place { color: mover, taken }) if mover != color => taken,
                (None, _) => None,
            };
            let coordinates = |square: Square| (square.row(), square.column());
            let squares: Vec<_> = squares.into_iter().flatten().map(coordinates).collect();
            workers.set_item(color.name(), squares)?;
        }
        Ok(workers)
    }
}

/// There is no board until all four workers are placed.
fn santorini_board(state: &State<Santorini>) -> Option<turnwire_santorini::Board> {
    match state {
        State::Playing(Situation::Place { .. }) => None,
        State::Playing(Situation::Play { board, .. }) => Some(*board),
        State::Over(finished) => Some(finished.ending.board),
    }
}
