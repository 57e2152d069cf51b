//! Writes messages as JSON. A tuple or an array is written as a list.

use serde::Serialize;
use turnwire_core::{Answer, Question};

use super::message::{ACKNOWLEDGEMENT, REFUSAL};
use crate::{Board, Color, Move, Play, Santorini, Situation, Square, Worker};

/// One square of a board: `2`, or `[2,"blue1"]` if a worker stands on it.
#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Height(u8),
    HeightAndWorker(u8, &'static str),
}

impl Cell {
    fn new(height: u8, worker: Option<Worker>) -> Self {
        match worker {
            Some(worker) => Self::HeightAndWorker(height, worker.name()),
            None => Self::Height(height),
        }
    }
}

type Rows = [[Cell; 5]; 5];

/// Appends a message from the administrator.
pub(crate) fn write_question(question: &Question<Santorini>, out: &mut Vec<u8>) {
    match question {
        Question::Greet(()) => write_line(&["Register"], out),
        Question::Choose(Situation::Place { color, taken }) => {
            let rows = initial_board_rows(color.opponent(), *taken);
            write_line(&("Place", color.name(), rows), out);
        }
        Question::Choose(Situation::Play { board, .. }) => {
            write_line(&("Play", board_rows(board)), out);
        }
        Question::Notify(game_over) => write_line(&("Game Over", &game_over.winner), out),
    }
}

/// Appends a player's reply.
pub(crate) fn write_answer(answer: &Answer<Santorini>, out: &mut Vec<u8>) {
    match answer {
        Answer::Name(name) => write_line(name, out),
        Answer::Move(Move::Place(squares)) => {
            let coordinates = squares.map(|square| [square.row(), square.column()]);
            write_line(&coordinates, out);
        }
        Answer::Move(Move::Play(play)) => write_play(play, out),
        Answer::Move(Move::Stuck) => out.extend(b"[]\n"),
        Answer::Acknowledged => write_line(&ACKNOWLEDGEMENT, out),
    }
}

/// Appends a player's reply to a message that is malformed or out of order.
pub(crate) fn write_refusal(out: &mut Vec<u8>) {
    write_line(&REFUSAL, out);
}

fn write_play(play: &Play, out: &mut Vec<u8>) {
    let directions = match play.build {
        Some(build) => vec![play.step.name(), build.name()],
        None => vec![play.step.name()],
    };
    write_line(&(play.worker.name(), directions), out);
}

fn board_rows(board: &Board) -> Rows {
    rows_of(|square| Cell::new(board.height(square), board.worker_on(square)))
}

/// A board with no buildings, and with the workers of `opponent` on `taken`.
fn initial_board_rows(opponent: Color, taken: Option<[Square; 2]>) -> Rows {
    let worker_on = |square: Square| {
        let index = taken?.iter().position(|&placed| placed == square)?;
        Some(opponent.workers()[index])
    };
    rows_of(|square| Cell::new(0, worker_on(square)))
}

fn rows_of(cell_on: impl Fn(Square) -> Cell) -> Rows {
    std::array::from_fn(|row| {
        std::array::from_fn(|column| cell_on(Square::at(row as u8, column as u8)))
    })
}

fn write_line(message: &impl Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, message).expect("a value can be written to memory");
    out.push(b'\n');
}
