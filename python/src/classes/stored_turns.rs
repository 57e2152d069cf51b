//! Turns a stored game's messages into states and moves.

use pyo3::prelude::*;
use turnwire_core::{Answer, MessageDecoder, Question, Stepwise};

use super::by_game::{game_named, with_inner};
use super::state::to_python;
use crate::state::State;

/// A seat's name, the message that it was sent, and its reply.
type Exchange = (String, String, String);
/// A state, and the move that was made in it.
type Turn<'py> = (Bound<'py, PyAny>, String);

/// For each of a stored game's exchanges, its state and its move, or None if it has no legal move.
#[pyfunction]
pub fn read_turns<'py>(
    py: Python<'py>,
    game: &str,
    exchanges: Vec<Exchange>,
) -> PyResult<Vec<Option<Turn<'py>>>> {
    with_inner!(game_named(game)?, G, () => {
        let mut decoder = MessageDecoder::<G>::new();
        let read = |exchange| {
            let Some((position, chosen)) = read_turn(&mut decoder, exchange) else { return Ok(None) };
            Ok(Some((to_python::<G>(py, State::Playing(position))?, G::write_move(&chosen))))
        };
        exchanges.iter().map(read).collect()
    })
}

fn read_turn<G: Stepwise>(
    decoder: &mut MessageDecoder<G>,
    (seat, sent, reply): &Exchange,
) -> Option<(G::Position, G::Move)> {
    let question = decoder.question(seat, sent)?;
    let answer = G::read_answer(&question, reply.as_bytes()).ok()?;
    question.judge(&answer).ok()?;
    let (Question::Choose(situation), Answer::Move(chosen)) = (question, answer) else {
        return None;
    };
    Some((G::position_of(&situation, 0)?, chosen))
}
