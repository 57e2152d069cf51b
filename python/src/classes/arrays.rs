//! Moves observations and masks to and from NumPy.

use numpy::{
    AllowTypeChange, PyArray1, PyArrayDyn, PyArrayLikeDyn, PyArrayMethods, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use super::errors::value_error;
use crate::encoding::Encoded;
use crate::episode::Episode;
use crate::state::State;

pub type Observation<'py> = Bound<'py, PyArrayDyn<i8>>;

pub fn observation<'py, G: Encoded>(
    py: Python<'py>,
    episode: &Episode<G>,
    seat: usize,
) -> PyResult<Observation<'py>> {
    let mut numbers = vec![0; G::observation_size()];
    episode.observe(seat, &mut numbers);
    PyArray1::from_vec(py, numbers).reshape(G::OBSERVATION_SHAPE)
}

pub fn mask<'py, G: Encoded>(py: Python<'py>, episode: &Episode<G>) -> Bound<'py, PyArray1<bool>> {
    let mut is_legal = vec![false; G::ACTIONS];
    episode.for_each_legal_action(|action| is_legal[action] = true);
    PyArray1::from_vec(py, is_legal)
}

/// The state whose player to move sees `array`.
pub fn read_state<G: Encoded>(array: &Bound<'_, PyAny>, seed: u64) -> PyResult<State<G>> {
    let numbers = read_numbers::<G>(array)?;
    let situation = G::read_observation(&numbers).map_err(value_error)?;
    let position =
        G::position_of(&situation, seed).ok_or_else(|| value_error("the game is over"))?;

    let mut seen_again = vec![0; numbers.len()];
    G::observe(&position, &[], G::mover(&position), &mut seen_again);
    if let Some(index) = numbers.iter().zip(&seen_again).position(|(given, seen)| given != seen) {
        let problem =
            format!("no position has this array: its flat item {index} does not fit the rest");
        return Err(value_error(problem));
    }
    Ok(State::Playing(position))
}

fn read_numbers<G: Encoded>(array: &Bound<'_, PyAny>) -> PyResult<Vec<i8>> {
    // NumPy converts first, since it gives the clearer error for a ragged list or a string.
    let converted = array.py().import("numpy")?.call_method1("asarray", (array, "float64"))?;
    let floats: PyArrayLikeDyn<'_, f64, AllowTypeChange> = converted.extract()?;
    if floats.shape() != G::OBSERVATION_SHAPE {
        let problem =
            format!("the shape must be {:?}, and is {:?}", G::OBSERVATION_SHAPE, floats.shape());
        return Err(value_error(problem));
    }

    let highest = G::HIGHEST_VALUE;
    let read = |&value: &f64| {
        let is_allowed = value.fract() == 0.0 && (0.0..=highest.into()).contains(&value);
        let problem =
            || format!("each item must be a whole number from 0 to {highest}, not {value}");
        is_allowed.then_some(value as i8).ok_or_else(|| value_error(problem()))
    };
    floats.as_array().iter().map(read).collect()
}
