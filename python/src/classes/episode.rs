//! One game by actions, on which the environments stand.

use numpy::PyArray1;
use pyo3::prelude::*;
use turnwire_core::{Game, Stepwise};

use super::arrays::{Observation, mask, observation};
use super::by_game::{ByGame, any_game, seat_named, with_inner};
use super::errors::illegal_move;
use super::state::{PyState, to_python};
use crate::encoding::Encoded;
use crate::episode::Episode;

#[pyclass(name = "Episode", module = "turnwire._native")]
pub struct PyEpisode(any_game!(Episode));

#[pymethods]
impl PyEpisode {
    #[new]
    fn new(state: &PyState) -> Self {
        Self(match state.0.clone() {
            ByGame::Parcheesi(state) => ByGame::Parcheesi(Episode::new(state)),
            ByGame::Santorini(state) => ByGame::Santorini(Episode::new(state)),
            ByGame::Tablut(state) => ByGame::Tablut(Episode::new(state)),
        })
    }

    /// The state before the move that is being made.
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(&self.0, G, episode => to_python(py, episode.state.clone()))
    }

    #[getter]
    fn player(&self) -> Option<&'static str> {
        with_inner!(&self.0, G, episode => episode.state.mover().map(|seat| G::SEATS[seat]))
    }

    #[getter]
    fn is_truncated(&self) -> bool {
        with_inner!(&self.0, G, episode => episode.is_truncated())
    }

    fn observe<'py>(&self, py: Python<'py>, player: &str) -> PyResult<Observation<'py>> {
        with_inner!(&self.0, G, episode => observation(py, episode, seat_named::<G>(player)?))
    }

    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        with_inner!(&self.0, G, episode => mask(py, episode))
    }

    fn reward(&self, player: &str) -> PyResult<f32> {
        with_inner!(&self.0, G, episode => Ok(episode.reward(seat_named::<G>(player)?)))
    }

    fn step(&mut self, action: i64) -> PyResult<()> {
        with_inner!(&mut self.0, G, episode => _ = episode.step(action).map_err(illegal_move)?);
        Ok(())
    }

    /// Makes a whole move.
    fn play(&mut self, text: &str) -> PyResult<()> {
        with_inner!(&mut self.0, G, episode => episode.play_text(text).map_err(illegal_move))
    }

    /// The actions that make one of the legal moves.
    fn actions_of(&self, text: &str) -> PyResult<Vec<usize>> {
        with_inner!(&self.0, G, episode => {
            let chosen = episode.state.position().and_then(|position| G::read_move(position, text));
            Ok(G::actions_of(&chosen.map_err(illegal_move)?))
        })
    }

    /// For `copy.deepcopy` of an environment.
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        Self(self.0.clone())
    }
}
