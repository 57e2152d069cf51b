//! Gives Python a list of moves as strings. Making those would take most of a step's time, so each
//! is made once and kept.

use std::sync::LazyLock;

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use rustc_hash::FxHashMap;
use turnwire_core::Stepwise;
use turnwire_parcheesi::{Parcheesi, Turn};
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

type Kept<Move> = LazyLock<Mutex<FxHashMap<Move, Py<PyString>>>>;

pub trait MoveTexts: Stepwise {
    fn move_list<'py>(py: Python<'py>, moves: &[Self::Move]) -> PyResult<Bound<'py, PyList>>;
}

impl MoveTexts for Parcheesi {
    /// There are far too many turns to keep.
    fn move_list<'py>(py: Python<'py>, turns: &[Turn]) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, turns.iter().map(Self::write_move))
    }
}

impl MoveTexts for Santorini {
    fn move_list<'py>(py: Python<'py>, moves: &[Self::Move]) -> PyResult<Bound<'py, PyList>> {
        static KEPT: Kept<turnwire_santorini::Move> = LazyLock::new(Mutex::default);
        list_of_kept::<Self>(py, moves, &KEPT)
    }
}

impl MoveTexts for Tablut {
    fn move_list<'py>(py: Python<'py>, moves: &[Self::Move]) -> PyResult<Bound<'py, PyList>> {
        static KEPT: Kept<turnwire_tablut::Move> = LazyLock::new(Mutex::default);
        list_of_kept::<Self>(py, moves, &KEPT)
    }
}

fn list_of_kept<'py, G: Stepwise<Move: Eq + Copy>>(
    py: Python<'py>,
    moves: &[G::Move],
    kept: &Kept<G::Move>,
) -> PyResult<Bound<'py, PyList>> {
    let mut kept = kept.lock();
    let text_of = |&legal: &G::Move| {
        let make = || PyString::new(py, &G::write_move(&legal)).unbind();
        kept.entry(legal).or_insert_with(make).bind(py).clone()
    };
    let texts: Vec<_> = moves.iter().map(text_of).collect();
    // Making a list may start Python's garbage collector, and so any code, which may come here.
    drop(kept);
    PyList::new(py, texts)
}
