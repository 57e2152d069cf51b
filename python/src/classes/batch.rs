//! Many games that are stepped in one call.

use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use rand::RngExt;
use turnwire_core::{Illegal, Random, seeded};

use super::by_game::{Packaged, any_game, game_named, make_for, with_inner};
use super::errors::{illegal_move, value_error};
use super::state::to_python;
use crate::episode::Episode;
use crate::state::State;

/// With this many, one step of Tablut has 190 MB of masks.
const MAX_GAMES: usize = 1 << 17;

struct Batch<G: Packaged> {
    episodes: Vec<Episode<G>>,
    /// The legal actions of each episode. They are listed once, for the masks, for checking the
    /// next step, and for random actions.
    legal_actions: Vec<Vec<u16>>,
    /// Gives the seed of each new game.
    dice: Random,
    /// Gives the random actions, so that asking for those changes no game's dice.
    choices: Random,
}

/// The observations, the masks, and the seats that are to move.
type View<'py> = (Bound<'py, PyArrayDyn<i8>>, Bound<'py, PyArray2<bool>>, Bound<'py, PyArray1<i8>>);
/// Each seat's reward, and which games are over or have been cut short.
type Ends<'py> =
    (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray1<bool>>, Bound<'py, PyArray1<bool>>);

impl<G: Packaged> Batch<G> {
    fn new(games: usize, seed: u64) -> Self {
        let mut dice = seeded(seed);
        let episodes = (0..games).map(|_| new_episode(&mut dice)).collect();
        let legal_actions = vec![Vec::new(); games];
        let mut batch = Self { episodes, legal_actions, dice, choices: seeded(!seed) };
        batch.list_legal_actions();
        batch
    }

    fn list_legal_actions(&mut self) {
        for (episode, legal) in self.episodes.iter().zip(&mut self.legal_actions) {
            legal.clear();
            episode.for_each_legal_action(|action| legal.push(action as u16));
        }
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<View<'py>> {
        let games = self.episodes.len();
        let observations = PyArrayDyn::zeros(py, [&[games], G::OBSERVATION_SHAPE].concat(), false);
        let masks = PyArray2::zeros(py, [games, G::ACTIONS], false);
        let seats: Vec<usize> =
            self.episodes.iter().map(|episode| episode.state.mover().unwrap_or_default()).collect();

        let mut observations_guard = observations.readwrite();
        let mut masks_guard = masks.readwrite();
        let observation_rows =
            observations_guard.as_slice_mut()?.chunks_exact_mut(G::observation_size());
        let mask_rows = masks_guard.as_slice_mut()?.chunks_exact_mut(G::ACTIONS);
        py.detach(|| {
            for (index, (observation, mask)) in observation_rows.zip(mask_rows).enumerate() {
                self.episodes[index].observe(seats[index], observation);
                for &action in &self.legal_actions[index] {
                    mask[usize::from(action)] = true;
                }
            }
        });
        drop((observations_guard, masks_guard));
        Ok((observations, masks, PyArray1::from_iter(py, seats.into_iter().map(|seat| seat as i8))))
    }

    /// Takes an action in each game, or none at all if one of them is illegal.
    fn act(&mut self, actions: &[i64]) -> Result<(), Illegal> {
        for (index, &action) in actions.iter().enumerate() {
            let legal = &self.legal_actions[index];
            if !u16::try_from(action).is_ok_and(|action| legal.contains(&action)) {
                // A copy takes the step, to learn which rule it breaks.
                let in_this_game = |illegal| Illegal(format!("in game {index}, {illegal}"));
                self.episodes[index].clone().step(action).map_err(in_this_game)?;
            }
        }
        for (episode, &action) in self.episodes.iter_mut().zip(actions) {
            episode.step(action)?;
        }
        Ok(())
    }

    /// Reports the games that have ended, and begins new ones in their places.
    fn restart_ended<'py>(&mut self, py: Python<'py>) -> PyResult<Ends<'py>> {
        let seats = G::SEATS.len();
        let mut rewards = Vec::with_capacity(seats * self.episodes.len());
        let mut terminated = Vec::with_capacity(self.episodes.len());
        let mut truncated = Vec::with_capacity(self.episodes.len());
        for episode in &mut self.episodes {
            let is_over = episode.state.ending().is_some();
            rewards.extend((0..seats).map(|seat| episode.reward(seat)));
            terminated.push(is_over);
            truncated.push(episode.is_truncated());
            if is_over || episode.is_truncated() {
                *episode = new_episode(&mut self.dice);
            }
        }
        py.detach(|| self.list_legal_actions());
        let rewards = PyArray1::from_vec(py, rewards).reshape([self.episodes.len(), seats])?;
        Ok((rewards, PyArray1::from_vec(py, terminated), PyArray1::from_vec(py, truncated)))
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: &[i64]) -> PyResult<Ends<'py>> {
        let (games, given) = (self.episodes.len(), actions.len());
        if given != games {
            return Err(value_error(format!("there are {games} games, and {given} actions")));
        }
        py.detach(|| self.act(actions)).map_err(illegal_move)?;
        self.restart_ended(py)
    }

    fn random_actions(&mut self) -> Vec<i64> {
        let choose = |legal: &Vec<u16>| legal[self.choices.random_range(0..legal.len())].into();
        self.legal_actions.iter().map(choose).collect()
    }
}

fn new_episode<G: Packaged>(dice: &mut Random) -> Episode<G> {
    Episode::new(State::Playing(G::opening(dice.random())))
}

#[pyclass(name = "Batch", module = "turnwire._native")]
pub struct PyBatch(any_game!(Batch));

#[pymethods]
impl PyBatch {
    #[new]
    fn new(game: &str, games: i64, seed: Option<u64>) -> PyResult<Self> {
        let games = usize::try_from(games).ok().filter(|games| (1..=MAX_GAMES).contains(games));
        let games =
            games.ok_or_else(|| value_error(format!("a batch has 1 to {MAX_GAMES} games")))?;
        let seed = seed.unwrap_or_else(rand::random);
        Ok(Self(make_for!(game_named(game)?, G => Batch::<G>::new(games, seed))))
    }

    fn reset(&mut self, seed: Option<u64>) {
        with_inner!(&mut self.0, G, batch => {
            *batch = Batch::new(batch.episodes.len(), seed.unwrap_or_else(|| batch.dice.random()));
        });
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<View<'py>> {
        with_inner!(&self.0, G, batch => batch.view(py))
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Ends<'py>> {
        let actions = actions.as_array().to_vec();
        with_inner!(&mut self.0, G, batch => batch.step(py, &actions))
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let actions = py.detach(|| with_inner!(&mut self.0, G, batch => batch.random_actions()));
        PyArray1::from_vec(py, actions)
    }

    fn state<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(&self.0, G, batch => {
            let no_such_game = || PyIndexError::new_err(format!("the batch has no game {index}"));
            to_python(py, batch.episodes.get(index).ok_or_else(no_such_game)?.state.clone())
        })
    }
}
