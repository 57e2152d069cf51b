//! `turnwire.State`, and its subclass for each game. Their methods are in `state_methods`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::by_game::{AnyState, ByGame, Packaged, WhichGame};
use crate::state::State;

/// A game at one moment. It never changes: `play` returns a new state.
///
/// Two states are equal if they have the same board, player and dice, whatever came before.
#[pyclass(name = "State", module = "turnwire", subclass, frozen)]
pub struct PyState(pub AnyState);

/// A game of Parcheesi, in which a player has rolled. `State()` is the opening.
///
/// All the dice follow from `seed`, or are random. A third double is punished within `play`.
#[pyclass(name = "State", module = "turnwire.parcheesi", extends = PyState, frozen)]
pub struct ParcheesiState;

/// A game of Santorini. `State()` is the empty board, on which blue places its workers.
#[pyclass(name = "State", module = "turnwire.santorini", extends = PyState, frozen)]
pub struct SantoriniState;

/// A game of Ashton Tablut. `State()` is the opening.
#[pyclass(name = "State", module = "turnwire.tablut", extends = PyState, frozen)]
pub struct TablutState;

/// The Python object for `state`, of its game's class.
pub fn to_python<G: Packaged>(py: Python<'_>, state: State<G>) -> PyResult<Bound<'_, PyAny>> {
    let base = |state| PyClassInitializer::from(PyState(state));
    Ok(match G::wrap(state) {
        any @ ByGame::Parcheesi(_) => {
            Bound::new(py, base(any).add_subclass(ParcheesiState))?.into_any()
        }
        any @ ByGame::Santorini(_) => {
            Bound::new(py, base(any).add_subclass(SantoriniState))?.into_any()
        }
        any @ ByGame::Tablut(_) => Bound::new(py, base(any).add_subclass(TablutState))?.into_any(),
    })
}

pub fn game_of_class(class: &Bound<'_, PyType>) -> PyResult<WhichGame> {
    if class.is_subclass_of::<ParcheesiState>()? {
        Ok(ByGame::Parcheesi(()))
    } else if class.is_subclass_of::<SantoriniState>()? {
        Ok(ByGame::Santorini(()))
    } else if class.is_subclass_of::<TablutState>()? {
        Ok(ByGame::Tablut(()))
    } else {
        Err(PyTypeError::new_err("use one game's class, such as turnwire.tablut.State"))
    }
}

pub fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(rand::random)
}

impl PyState {
    /// Its state, which must be of the game `G`.
    pub fn of<G: Packaged>(&self) -> PyResult<&State<G>> {
        let wrong_game = || PyTypeError::new_err(format!("this needs a state of {}", G::NAME));
        G::unwrap(&self.0).ok_or_else(wrong_game)
    }

    pub fn opening<G: Packaged>(seed: Option<u64>) -> PyClassInitializer<Self> {
        Self(G::wrap(State::Playing(G::opening(seed_or_random(seed))))).into()
    }
}
