//! A batch of games, whose steps are written into NumPy's arrays.

use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use turnwire_core::Illegal;

use super::by_game::{any_game, game_named, make_for, with_inner};
use super::errors::{illegal_move, value_error};
use super::state::{seed_or_random, to_python};
use crate::batch::{Batch, Row};
use crate::encoding::Encoded;

/// With this many, one step of Tablut has 190 MB of masks.
const MAX_GAMES: usize = 1 << 17;

/// The fields of `turnwire.Step`.
type Step<'py> = (
    Bound<'py, PyArrayDyn<i8>>,
    Bound<'py, PyArray2<bool>>,
    Bound<'py, PyArray1<i8>>,
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

#[pyclass(name = "Batch", module = "turnwire._native")]
pub struct PyBatch(any_game!(Batch));

#[pymethods]
impl PyBatch {
    #[new]
    fn new(game: &str, games: i64, seed: Option<u64>) -> PyResult<Self> {
        let games = usize::try_from(games).ok().filter(|games| (1..=MAX_GAMES).contains(games));
        let games =
            games.ok_or_else(|| value_error(format!("a batch has 1 to {MAX_GAMES} games")))?;
        let seed = seed_or_random(seed);
        Ok(Self(make_for!(game_named(game)?, G => Batch::<G>::new(games, seed))))
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Step<'py>> {
        with_inner!(&mut self.0, G, batch => {
            *batch = Batch::new(batch.game_count(), seed.unwrap_or_else(|| batch.next_seed()));
            write_step::<G>(py, batch.game_count(), |rows| {
                batch.show(rows);
                Ok(())
            })
        })
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Step<'py>> {
        let actions = actions.as_array().to_vec();
        with_inner!(&mut self.0, G, batch => {
            let (games, given) = (batch.game_count(), actions.len());
            if given != games {
                return Err(value_error(format!("there are {games} games, and {given} actions")));
            }
            write_step::<G>(py, games, |rows| batch.step(&actions, rows))
        })
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_vec(py, with_inner!(&mut self.0, G, batch => batch.random_actions()))
    }

    fn state<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(&self.0, G, batch => {
            let no_such_game = || PyIndexError::new_err(format!("the batch has no game {index}"));
            to_python(py, batch.state(index).ok_or_else(no_such_game)?.clone())
        })
    }
}

/// Makes the arrays of a step, and lets `write` fill them without the GIL.
fn write_step<G: Encoded>(
    py: Python<'_>,
    games: usize,
    write: impl FnOnce(Vec<Row<'_>>) -> Result<(), Illegal> + Send,
) -> PyResult<Step<'_>> {
    let seats = G::SEATS.len();
    let mut observations = vec![0; games * G::observation_size()];
    let mut masks = vec![false; games * G::ACTIONS];
    let mut players = vec![0; games];
    let mut rewards = vec![0.0; games * seats];
    let mut terminated = vec![false; games];
    let mut truncated = vec![false; games];

    let views = observations.chunks_mut(G::observation_size()).zip(masks.chunks_mut(G::ACTIONS));
    let ends = rewards.chunks_mut(seats).zip(&mut terminated).zip(&mut truncated);
    let rows = views.zip(&mut players).zip(ends).map(
        |(((observation, mask), player), ((rewards, terminated), truncated))| Row {
            observation,
            mask,
            player,
            rewards,
            terminated,
            truncated,
        },
    );
    py.detach(|| write(rows.collect())).map_err(illegal_move)?;

    Ok((
        PyArray1::from_vec(py, observations).reshape([&[games], G::OBSERVATION_SHAPE].concat())?,
        PyArray1::from_vec(py, masks).reshape([games, G::ACTIONS])?,
        PyArray1::from_vec(py, players),
        PyArray1::from_vec(py, rewards).reshape([games, seats])?,
        PyArray1::from_vec(py, terminated),
        PyArray1::from_vec(py, truncated),
    ))
}
