//! The methods that only Parcheesi's states have.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use turnwire_core::Stepwise;
use turnwire_parcheesi::{Parcheesi, possible_rolls};

use crate::classes::errors::illegal_move;
use crate::classes::state::{ParcheesiState, PyState, to_python};
use crate::state::State;

#[pymethods]
impl ParcheesiState {
    #[new]
    #[pyo3(signature = (*, seed = None))]
    fn new(seed: Option<u64>) -> PyClassInitializer<Self> {
        PyState::opening::<Parcheesi>(seed).add_subclass(Self)
    }

    /// For each colour, how far its four pawns have come: from 0 at start to 76 at home.
    #[getter]
    fn pawns<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let board = match this.as_super().get().of::<Parcheesi>()? {
            State::Playing(roll) => roll.situation.board,
            State::Over(finished) => finished.ending.board,
        };
        let pawns = PyDict::new(this.py());
        for color in turnwire_parcheesi::Color::ALL {
            pawns.set_item(color.name(), PyTuple::new(this.py(), board.progress(color))?)?;
        }
        Ok(pawns)
    }

    /// The dice that the player has rolled. There are none once the game is over.
    #[getter]
    fn dice<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let roll = this.as_super().get().of::<Parcheesi>()?.position();
        PyTuple::new(this.py(), roll.map_or(&[][..], |roll| roll.situation.dice.faces()))
    }

    /// How many doubles the player rolled in a row just before these dice.
    #[getter]
    fn doubles(this: &Bound<'_, Self>) -> PyResult<u8> {
        let roll = this.as_super().get().of::<Parcheesi>()?.position();
        Ok(roll.map_or(0, |roll| roll.situation.earlier_doubles))
    }

    /// Each state that the move may lead to, with its probability. `play` draws one of these.
    #[pyo3(signature = (r#move, /))]
    fn outcomes<'py>(
        this: &Bound<'py, Self>,
        r#move: &str,
    ) -> PyResult<Vec<(f64, Bound<'py, PyAny>)>> {
        let state = this.as_super().get().of::<Parcheesi>()?;
        let roll = state.position().map_err(illegal_move)?;
        let turn = Parcheesi::read_move(roll, r#move).map_err(illegal_move)?;

        let rolls = possible_rolls(roll, &turn).map_err(illegal_move)?.into_iter();
        let mut states: Vec<(f64, State<Parcheesi>)> =
            rolls.map(|(probability, roll)| (probability, State::Playing(roll))).collect();
        if states.is_empty() {
            states.push((1.0, state.play(&turn).map_err(illegal_move)?));
        }
        let convert = |(probability, state)| Ok((probability, to_python(this.py(), state)?));
        states.into_iter().map(convert).collect()
    }
}
