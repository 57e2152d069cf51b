//! The constants of a game.

use pyo3::prelude::*;
use turnwire_core::Game;
use turnwire_strategy::Servable;

use super::by_game::{game_named, with_inner};
use crate::encoding::Encoded;

#[pyclass(module = "turnwire._native", frozen, get_all)]
pub struct Facts {
    name: &'static str,
    players: Vec<&'static str>,
    actions: usize,
    observation_shape: Vec<usize>,
    highest_value: i8,
    grpc_port: u16,
}

#[pymethods]
impl Facts {
    #[new]
    fn new(game: &str) -> PyResult<Self> {
        Ok(with_inner!(game_named(game)?, G, () => Self {
            name: G::NAME,
            players: G::SEATS.to_vec(),
            actions: G::ACTIONS,
            observation_shape: G::OBSERVATION_SHAPE.to_vec(),
            highest_value: G::HIGHEST_VALUE,
            grpc_port: G::GRPC_PORT,
        }))
    }
}
