//! Gives Python a list of moves as strings. Making those would take most of a step's time, so a game
//! with few moves has a table of them all.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};
use turnwire_core::Stepwise;
use turnwire_parcheesi::{Parcheesi, Turn};
use turnwire_santorini::{Color, Direction, Move, Play, Santorini, Squares};
use turnwire_tablut::Tablut;

use crate::encoding::play_action;

type TextTable = PyOnceLock<Vec<Py<PyString>>>;

pub trait MoveTexts: Stepwise {
    fn move_list<'py>(py: Python<'py>, moves: &[Self::Move]) -> PyResult<Bound<'py, PyList>>;
}

impl MoveTexts for Parcheesi {
    fn move_list<'py>(py: Python<'py>, turns: &[Turn]) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, turns.iter().map(Self::write_move))
    }
}

impl MoveTexts for Santorini {
    fn move_list<'py>(py: Python<'py>, moves: &[Move]) -> PyResult<Bound<'py, PyList>> {
        static TEXTS: TextTable = PyOnceLock::new();
        let texts = TEXTS.get_or_init(py, || texts_of::<Self>(py, santorini_moves()));
        PyList::new(py, moves.iter().map(|&legal| texts[santorini_index(legal)].bind(py)))
    }
}

impl MoveTexts for Tablut {
    fn move_list<'py>(py: Python<'py>, moves: &[Self::Move]) -> PyResult<Bound<'py, PyList>> {
        static TEXTS: TextTable = PyOnceLock::new();
        let squares = || (0..).map_while(turnwire_tablut::Square::from_index);
        let all =
            squares().flat_map(|from| squares().map(move |to| turnwire_tablut::Move { from, to }));
        let texts = TEXTS.get_or_init(py, || texts_of::<Self>(py, all));
        let index_of = |legal: &Self::Move| 81 * legal.from.index() + legal.to.index();
        PyList::new(py, moves.iter().map(|legal| texts[index_of(legal)].bind(py)))
    }
}

fn texts_of<G: Stepwise>(
    py: Python<'_>,
    moves: impl IntoIterator<Item = G::Move>,
) -> Vec<Py<PyString>> {
    moves.into_iter().map(|one| PyString::new(py, &G::write_move(&one)).unbind()).collect()
}

/// Every move, in the order of [`santorini_index`]. Both colours' plays are written alike.
fn santorini_moves() -> Vec<Move> {
    let mut moves = vec![Move::Stuck];
    for first in Squares::ALL.iter() {
        moves.extend(Squares::ALL.iter().map(|second| Move::Place([first, second])));
    }
    for worker in Color::Blue.workers() {
        for step in Direction::ALL {
            let builds = Direction::ALL.map(Some).into_iter().chain([None]);
            moves.extend(builds.map(|build| Move::Play(Play { worker, step, build })));
        }
    }
    moves
}

fn santorini_index(legal: Move) -> usize {
    match legal {
        Move::Stuck => 0,
        Move::Place([first, second]) => 1 + 25 * first.index() + second.index(),
        Move::Play(play) => 1 + 25 * 25 + play_action(play),
    }
}
