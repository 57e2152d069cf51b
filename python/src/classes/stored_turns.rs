//! Turns a stored game's messages into states and moves.

use pyo3::prelude::*;

use super::by_game::{game_named, with_inner};
use super::state::to_python;
use crate::messages::GameReader;
use crate::rules::Stepwise;
use crate::state::State;

/// For each of a stored game's exchanges, its state and its move, or None if it has no legal move.
#[pyfunction]
pub fn read_turns<'py>(
    py: Python<'py>,
    game: &str,
    exchanges: Vec<(String, String, String)>,
) -> PyResult<Vec<Option<(Bound<'py, PyAny>, String)>>> {
    with_inner!(game_named(game)?, G, () => {
        let mut reader = GameReader::<G>::new();
        let read = |(seat, sent, reply): &(String, String, String)| {
            let Some((position, chosen)) = reader.read(seat, sent, reply) else { return Ok(None) };
            Ok(Some((to_python::<G>(py, State::Playing(position))?, G::write_move(&chosen))))
        };
        exchanges.iter().map(read).collect()
    })
}
