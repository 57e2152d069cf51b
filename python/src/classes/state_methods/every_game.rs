//! The methods that the states of all games have.

use std::hash::BuildHasher;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyList, PyString, PyType};
use rustc_hash::FxBuildHasher;
use turnwire_core::{Form, Game, Question, Stepwise, position_of_messages, question_text};

use crate::classes::arrays::{Observation, mask, observation, read_state};
use crate::classes::by_game::{Packaged, seat_named, with_inner};
use crate::classes::errors::{illegal_move, value_error};
use crate::classes::move_texts::MoveTexts;
use crate::classes::state::{PyState, game_of_class, seed_or_random, to_python};
use crate::episode::Episode;
use crate::state::State;

#[pymethods]
impl PyState {
    /// The name of the player to move, or None once the game is over.
    #[getter]
    fn player(&self) -> Option<&'static str> {
        with_inner!(&self.0, G, state => state.mover().map(|seat| G::SEATS[seat]))
    }

    /// None while the game goes on. Then it is a `Result`, with the winner and the reason.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        static RESULT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let fields = with_inner!(&self.0, G, state => {
            state.ending().map(|ending| (ending.winner.map(|seat| G::SEATS[seat]), ending.reason))
        });
        fields.map(|fields| RESULT.import(py, "turnwire", "Result")?.call1(fields)).transpose()
    }

    /// Every legal move, as a string. There is none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        with_inner!(&self.0, G, state => match state {
            State::Playing(position) => G::move_list(py, &G::legal_moves(position)),
            State::Over(_) => Ok(PyList::empty(py)),
        })
    }

    /// The state after the move. An illegal one raises `IllegalMove`, which names the rule.
    #[pyo3(signature = (r#move, /))]
    fn play<'py>(&self, py: Python<'py>, r#move: &str) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(&self.0, G, state => to_python(py, state.play_text(r#move).map_err(illegal_move)?))
    }

    /// The move that a policy makes, which is a function from an observation and a mask to an action.
    ///
    /// It is called again for as long as the move takes more actions.
    fn move_by(&self, py: Python<'_>, policy: &Bound<'_, PyAny>) -> PyResult<String> {
        with_inner!(&self.0, G, state => move_by(py, state, policy))
    }

    /// The position as one line. It leaves out Tablut's earlier positions.
    fn to_notation(&self) -> PyResult<String> {
        with_inner!(&self.0, G, state => Ok(G::write_notation(state.position().map_err(value_error)?)))
    }

    /// Reads that line. Parcheesi's later dice follow from `seed`, or are random.
    #[classmethod]
    #[pyo3(signature = (text, *, seed = None))]
    fn from_notation<'py>(
        class: &Bound<'py, PyType>,
        text: &str,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(game_of_class(class)?, G, () => {
            let position = G::read_notation(text, seed_or_random(seed)).map_err(value_error)?;
            to_python::<G>(class.py(), State::Playing(position))
        })
    }

    /// The message by which the course's administrator would ask for this move.
    fn to_message(&self) -> PyResult<String> {
        with_inner!(&self.0, G, state => {
            let situation = G::situation(state.position().map_err(value_error)?);
            Ok(question_text::<G>(&Question::Choose(situation), Form::Spaced))
        })
    }

    /// Reads such a message, as text or bytes. Name the `player` if the message does not.
    #[classmethod]
    #[pyo3(signature = (message, player = None, *, seed = None))]
    fn from_message<'py>(
        class: &Bound<'py, PyType>,
        message: &Bound<'py, PyAny>,
        player: Option<&str>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let bytes = match message.cast::<PyBytes>() {
            Ok(bytes) => bytes.as_bytes(),
            Err(_) => message.cast::<PyString>()?.to_str()?.as_bytes(),
        };
        with_inner!(game_of_class(class)?, G, () => {
            let seat = player.map(seat_named::<G>).transpose()?;
            let position = position_of_messages::<G>(bytes, seat, seed_or_random(seed));
            to_python::<G>(class.py(), State::Playing(position.map_err(value_error)?))
        })
    }

    /// The observation that the environments give `player`. By default that is the one who is to
    /// move, or who has made the last move.
    #[pyo3(signature = (player = None))]
    fn to_numpy<'py>(&self, py: Python<'py>, player: Option<&str>) -> PyResult<Observation<'py>> {
        with_inner!(&self.0, G, state => {
            let seat = player.map(seat_named::<G>).transpose()?;
            let seat = seat.unwrap_or_else(|| G::mover(state.last_position().0));
            observation(py, &Episode::new(state.clone()), seat)
        })
    }

    /// Reads the observation of the player to move.
    #[classmethod]
    #[pyo3(signature = (array, *, seed = None))]
    fn from_numpy<'py>(
        class: &Bound<'py, PyType>,
        array: &Bound<'py, PyAny>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(game_of_class(class)?, G, () => {
            to_python(class.py(), read_state::<G>(array, seed_or_random(seed))?)
        })
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        FxBuildHasher.hash_one(&self.0)
    }

    fn __str__(&self) -> String {
        with_inner!(&self.0, G, state => state.to_string())
    }

    fn __repr__(&self) -> String {
        with_inner!(&self.0, G, state => {
            let (position, last_move) = state.last_position();
            let notation = G::write_notation(position);
            let ending = last_move.map(|last| format!(".play('{}')", G::write_move(last)));
            format!("{}.State.from_notation('{notation}'){}", G::NAME, ending.unwrap_or_default())
        })
    }

    fn _repr_svg_(&self) -> String {
        with_inner!(&self.0, G, state => state.to_svg())
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let pickled = with_inner!(&this.get().0, G, state => {
            let (position, last_move) = state.last_position();
            (G::write_notation(position), G::write_memory(position), last_move.map(G::write_move))
        });
        Ok((this.get_type().getattr("_unpickle")?, pickled))
    }

    /// Old pickles call this, so its name and its arguments must not change.
    #[classmethod]
    fn _unpickle<'py>(
        class: &Bound<'py, PyType>,
        notation: &str,
        memory: &str,
        last_move: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(game_of_class(class)?, G, () => {
            let position = G::read_notation(notation, 0).map_err(value_error)?;
            let position = G::with_memory(position, memory);
            let mut state = State::<G>::Playing(position.ok_or_else(|| value_error("the pickle is damaged"))?);
            if let Some(text) = last_move {
                state = state.play_text(text).map_err(illegal_move)?;
            }
            to_python(class.py(), state)
        })
    }
}

/// A position's notation, what else it remembers, and the move that ended the game there.
type Pickled = (String, String, Option<String>);

fn move_by<G: Packaged>(
    py: Python<'_>,
    state: &State<G>,
    policy: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let seat = G::mover(state.position().map_err(illegal_move)?);
    let mut episode = Episode::new(state.clone());
    loop {
        let action = policy.call1((observation(py, &episode, seat)?, mask(py, &episode)))?;
        if let Some(chosen) = episode.step(action.extract()?).map_err(illegal_move)? {
            return Ok(G::write_move(&chosen));
        }
    }
}
