//! Reads messages from JSON.
//!
//! Each message is parsed as a [`Value`] first, so that an error can quote the part that is wrong.

use std::fmt::Display;
use std::str::FromStr;

use serde_json::Value;
use turnwire_core::{Answer, ProtocolError, Question, excerpt};

use super::message::{ACKNOWLEDGEMENT, REFUSAL, Request};
use crate::{Board, Color, Direction, Move, Play, Santorini, Situation, Square, Squares, Worker};

/// Reads a message from the administrator.
pub(crate) fn read_request(message: &[u8]) -> Result<Request, ProtocolError> {
    const EXPECTED: &str =
        r#"["Register"], ["Place",Color,Initial-Board], ["Play",Board] or ["Game Over",Name]"#;

    let value = parse_json(message)?;
    match elements(&value) {
        [name] if name == "Register" => Ok(Request::Register),
        [name, color, board] if name == "Place" => {
            let color = read_color(color)?;
            let taken = read_initial_board(board, color)?;
            Ok(Request::Place { color, taken })
        }
        [name, board] if name == "Play" => read_board(board).map(Request::Play),
        [name, Value::String(winner)] if name == "Game Over" => {
            Ok(Request::GameOver { winner: winner.clone() })
        }
        _ => Err(unexpected(EXPECTED, &value)),
    }
}

/// Reads a player's reply to `question`.
pub(crate) fn read_answer(
    question: &Question<Santorini>,
    message: &[u8],
) -> Result<Answer<Santorini>, ProtocolError> {
    let value = parse_json(message)?;
    if value == REFUSAL {
        return Err(ProtocolError(format!("the player refused the message: {REFUSAL}")));
    }

    match question {
        Question::Greet(()) => match value {
            Value::String(name) => Ok(Answer::Name(name)),
            other => Err(unexpected("a name, as a string", &other)),
        },
        Question::Choose(Situation::Place { .. }) => read_placement(&value).map(Answer::Move),
        Question::Choose(Situation::Play { .. }) => read_play(&value).map(Answer::Move),
        Question::Notify(_) if value == ACKNOWLEDGEMENT => Ok(Answer::Acknowledged),
        Question::Notify(_) => Err(unexpected("\"OK\"", &value)),
    }
}

/// Reads a board with all four workers, in the protocol's JSON: five rows of five cells.
impl FromStr for Board {
    type Err = ProtocolError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        read_board(&parse_json(text.as_bytes())?)
    }
}

fn read_board(value: &Value) -> Result<Board, ProtocolError> {
    let grid = read_grid(value)?;
    let square_of = |worker: Worker| {
        grid.square_of(worker).ok_or_else(|| impossible_board(format!("{worker} is missing")))
    };
    let workers = [
        square_of(Worker::Blue1)?,
        square_of(Worker::Blue2)?,
        square_of(Worker::White1)?,
        square_of(Worker::White2)?,
    ];
    Board::new(grid.heights, workers).map_err(impossible_board)
}

/// Reads the board on which `color` is to place. Returns the opponent's squares, if it has any.
fn read_initial_board(value: &Value, color: Color) -> Result<Option<[Square; 2]>, ProtocolError> {
    let grid = read_grid(value)?;
    if grid.heights != [0; 25] {
        return Err(ProtocolError::new("an initial board has no buildings"));
    }

    let opponent = color.opponent();
    let own_squares = color.workers().map(|worker| grid.square_of(worker));
    let opponent_squares = opponent.workers().map(|worker| grid.square_of(worker));
    match (own_squares, opponent_squares) {
        ([None, None], [None, None]) => Ok(None),
        ([None, None], [Some(first), Some(second)]) => Ok(Some([first, second])),
        _ => Err(ProtocolError(format!(
            "{color}'s initial board has no workers, or both of {opponent}'s"
        ))),
    }
}

/// What five rows of five cells hold, before it is known to make a possible board.
#[derive(Default)]
struct Grid {
    heights: [u8; 25],
    /// The square of each worker that is present, in the order of [`Worker::ALL`].
    workers: [Option<Square>; 4],
}

impl Grid {
    fn square_of(&self, worker: Worker) -> Option<Square> {
        self.workers[worker as usize]
    }

    fn add_worker(&mut self, worker: Worker, square: Square) -> Result<(), ProtocolError> {
        if self.square_of(worker).is_some() {
            return Err(impossible_board(format!("{worker} is on it twice")));
        }
        self.workers[worker as usize] = Some(square);
        Ok(())
    }
}

fn read_grid(value: &Value) -> Result<Grid, ProtocolError> {
    let rows = elements(value);
    if rows.len() != 5 || rows.iter().any(|row| elements(row).len() != 5) {
        return Err(unexpected("a board of five rows of five cells", value));
    }

    let mut grid = Grid::default();
    let cells = rows.iter().flat_map(elements);
    for (square, cell) in Squares::ALL.iter().zip(cells) {
        let height = match elements(cell) {
            [height, worker] => {
                grid.add_worker(read_worker(worker)?, square)?;
                height
            }
            _ => cell,
        };
        grid.heights[square.index()] = as_u8(height)
            .ok_or_else(|| unexpected(&format!("a height or [height,Worker] on {square}"), cell))?;
    }
    Ok(grid)
}

fn read_placement(value: &Value) -> Result<Move, ProtocolError> {
    if let [first, second] = elements(value)
        && let Some(first) = as_square(first)
        && let Some(second) = as_square(second)
    {
        return Ok(Move::Place([first, second]));
    }
    Err(unexpected("[[row,column],[row,column]], each from 0 to 4", value))
}

fn read_play(value: &Value) -> Result<Move, ProtocolError> {
    let malformed = || unexpected("[Worker,[move,build]], or [Worker,[move]] for a win", value);

    if value.as_array().is_some_and(Vec::is_empty) {
        return Ok(Move::Stuck);
    }
    let [worker, directions] = elements(value) else { return Err(malformed()) };
    let (step, build) = match elements(directions) {
        [step] => (step, None),
        [step, build] => (step, Some(read_direction(build)?)),
        _ => return Err(malformed()),
    };
    Ok(Move::Play(Play { worker: read_worker(worker)?, step: read_direction(step)?, build }))
}

fn read_color(value: &Value) -> Result<Color, ProtocolError> {
    let color = Color::ALL.into_iter().find(|color| value == color.name());
    color.ok_or_else(|| unexpected("blue or white", value))
}

fn read_worker(value: &Value) -> Result<Worker, ProtocolError> {
    let worker = Worker::ALL.into_iter().find(|worker| value == worker.name());
    worker.ok_or_else(|| unexpected("blue1, blue2, white1 or white2", value))
}

fn read_direction(value: &Value) -> Result<Direction, ProtocolError> {
    let direction = Direction::ALL.into_iter().find(|direction| value == direction.name());
    direction.ok_or_else(|| unexpected("N, NE, E, SE, S, SW, W or NW", value))
}

fn as_square(value: &Value) -> Option<Square> {
    let [row, column] = elements(value) else { return None };
    Square::new(as_u8(row)?, as_u8(column)?)
}

fn as_u8(value: &Value) -> Option<u8> {
    value.as_u64()?.try_into().ok()
}

/// The elements of a list. Any other value has none.
fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn parse_json(message: &[u8]) -> Result<Value, ProtocolError> {
    serde_json::from_slice(message)
        .map_err(|error| ProtocolError::new(format_args!("malformed JSON: {error}")))
}

fn unexpected(expected: &str, found: &Value) -> ProtocolError {
    ProtocolError(format!("expected {expected}, found {}", excerpt(found.to_string())))
}

fn impossible_board(reason: impl Display) -> ProtocolError {
    ProtocolError(format!("impossible board: {reason}"))
}
