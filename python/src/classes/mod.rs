//! The Python classes. A class cannot be generic, so each holds a value for one of the three games.

mod arrays;
mod batch;
mod by_game;
mod engine;
mod episode;
mod errors;
mod facts;
mod move_texts;
mod server;
mod state;
mod state_methods;
mod stored_turns;

use pyo3::prelude::*;

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("IllegalMove", py.get_type::<errors::IllegalMove>())?;
    module.add_class::<state::PyState>()?;
    // All three are called `State`, each in its game's module.
    module.add("ParcheesiState", py.get_type::<state::ParcheesiState>())?;
    module.add("SantoriniState", py.get_type::<state::SantoriniState>())?;
    module.add("TablutState", py.get_type::<state::TablutState>())?;
    module.add_function(wrap_pyfunction!(stored_turns::read_turns, module)?)?;

    module.add_class::<batch::PyBatch>()?;
    module.add_class::<engine::PyEngine>()?;
    module.add_class::<episode::PyEpisode>()?;
    module.add_class::<facts::Facts>()?;
    module.add_class::<server::Request>()?;
    module.add_class::<server::Server>()
}
