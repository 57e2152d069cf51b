use serde_json::Value;
use turnwire_core::{Answer, ProtocolError, Question, excerpt};

use super::BROKEN;
use crate::{Board, Color, Direction, Move, Play, Santorini, Situation, Square, Squares, Worker};

type Result<T> = std::result::Result<T, ProtocolError>;

/// An administrator's message, before the session adds what earlier ones said.
pub(crate) enum Request {
    Register,
    Place(Color, Option<[Square; 2]>),
    Play(Board),
    GameOver(String),
}

impl Request {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Register => "Register",
            Self::Place(..) => "Place",
            Self::Play(_) => "Play",
            Self::GameOver(_) => "Game Over",
        }
    }
}

pub(crate) fn read_request(message: &[u8]) -> Result<Request> {
    let value = parse(message)?;
    match (value[0].as_str(), items(&value)) {
        (Some("Register"), [_]) => Ok(Request::Register),
        (Some("Place"), [_, color, board]) => {
            let color = word(color, Color::ALL, Color::name, "blue or white")?;
            Ok(Request::Place(color, initial_board(board, color)?))
        }
        (Some("Play"), [_, cells]) => board(cells).map(Request::Play),
        (Some("Game Over"), [_, Value::String(name)]) => Ok(Request::GameOver(name.clone())),
        _ => Err(unexpected(
            r#"["Register"], ["Place",Color,Initial-Board], ["Play",Board] or ["Game Over",Name]"#,
            &value,
        )),
    }
}

pub(crate) fn read_answer(
    question: &Question<Santorini>,
    message: &[u8],
) -> Result<Answer<Santorini>> {
    match (question, parse(message)?) {
        (_, value) if value == BROKEN => {
            Err(ProtocolError(format!("the player refused the message: {BROKEN}")))
        }
        (Question::Greet(()), Value::String(name)) => Ok(Answer::Name(name)),
        (Question::Greet(()), value) => Err(unexpected("a name, as a string", &value)),
        (Question::Choose(Situation::Place { .. }), value) => placement(&value).map(Answer::Move),
        (Question::Choose(Situation::Play { .. }), value) => play(&value).map(Answer::Move),
        (Question::Notify(_), value) if value == "OK" => Ok(Answer::Acknowledged),
        (Question::Notify(_), value) => Err(unexpected("\"OK\"", &value)),
    }
}

pub(super) fn parse(message: &[u8]) -> Result<Value> {
    serde_json::from_slice(message)
        .map_err(|error| ProtocolError::new(format_args!("malformed JSON: {error}")))
}

fn unexpected(expected: &str, found: &Value) -> ProtocolError {
    ProtocolError(format!("expected {expected}, found {}", excerpt(found.to_string())))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn small(value: &Value) -> Option<u8> {
    value.as_u64()?.try_into().ok()
}

fn word<T: Copy, const N: usize>(
    value: &Value,
    all: [T; N],
    name: fn(T) -> &'static str,
    expected: &str,
) -> Result<T> {
    all.into_iter().find(|&known| value == name(known)).ok_or_else(|| unexpected(expected, value))
}

fn worker(value: &Value) -> Result<Worker> {
    word(value, Worker::ALL, Worker::name, "blue1, blue2, white1 or white2")
}

/// The heights of a grid, and the square of each worker that is on it.
fn grid(value: &Value) -> Result<([u8; 25], [Option<Square>; 4])> {
    let rows = items(value);
    if rows.len() != 5 || rows.iter().any(|row| items(row).len() != 5) {
        return Err(unexpected("a board of five rows of five cells", value));
    }
    let (mut heights, mut workers) = ([0; 25], [None; 4]);
    for (square, cell) in Squares::ALL.iter().zip(rows.iter().flat_map(items)) {
        let mut height = cell;
        if let [standing_on, name] = items(cell) {
            let worker = worker(name)?;
            if workers[worker as usize].replace(square).is_some() {
                return Err(ProtocolError(format!("impossible board: {worker} is on it twice")));
            }
            height = standing_on;
        }
        heights[square.index()] = small(height)
            .ok_or_else(|| unexpected(&format!("a height or [height,Worker] on {square}"), cell))?;
    }
    Ok((heights, workers))
}

pub(super) fn board(value: &Value) -> Result<Board> {
    let (heights, found) = grid(value)?;
    let mut workers = Square::CORNERS;
    for worker in Worker::ALL {
        let missing = || ProtocolError(format!("impossible board: {worker} is missing"));
        workers[worker as usize] = found[worker as usize].ok_or_else(missing)?;
    }
    Board::new(heights, workers)
        .map_err(|impossible| ProtocolError(format!("impossible board: {impossible}")))
}

fn initial_board(value: &Value, color: Color) -> Result<Option<[Square; 2]>> {
    let (heights, workers) = grid(value)?;
    let squares = |color: Color| color.workers().map(|worker| workers[worker as usize]);
    match (squares(color), squares(color.opponent())) {
        _ if heights != [0; 25] => Err(ProtocolError::new("an initial board has no buildings")),
        ([None, None], [None, None]) => Ok(None),
        ([None, None], [Some(first), Some(second)]) => Ok(Some([first, second])),
        _ => Err(ProtocolError(format!(
            "{color}'s initial board has no workers, or both of {}'s",
            color.opponent()
        ))),
    }
}

fn placement(value: &Value) -> Result<Move> {
    let square = |pair: &Value| match items(pair) {
        [row, column] => Square::new(small(row)?, small(column)?),
        _ => None,
    };
    match items(value) {
        [first, second] => {
            square(first).zip(square(second)).map(|squares| Move::Place(squares.into()))
        }
        _ => None,
    }
    .ok_or_else(|| unexpected("[[row,column],[row,column]], each from 0 to 4", value))
}

fn play(value: &Value) -> Result<Move> {
    let direction =
        |value| word(value, Direction::ALL, Direction::name, "N, NE, E, SE, S, SW, W or NW");
    match (items(value), items(&value[1])) {
        ([], _) if value.is_array() => Ok(Move::Stuck),
        ([name, _], [step, build @ ..]) if build.len() <= 1 => {
            let build = build.first().map(direction).transpose()?;
            Ok(Move::Play(Play { worker: worker(name)?, step: direction(step)?, build }))
        }
        _ => Err(unexpected("[Worker,[move,build]], or [Worker,[move]] for a win", value)),
    }
}
