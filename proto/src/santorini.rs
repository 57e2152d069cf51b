//! The generated code of `turnwire.santorini.v1`, its client calls, and its conversions.

use turnwire_core::{Answer, Call, Comment, Question};
use turnwire_santorini::{
    Board, Color, Direction, Move, Play, Santorini, Situation, Square, Squares,
};

use crate::field::{FieldResult, read_array, read_enum, read_message, read_number};
use crate::{BadField, Channel, ProtoFile, RequestOptions, Rpc, RpcAnswer, RpcResult, request_for};

crate::include_proto!("santorini");

/// The `build` field of a play that wins, and so builds nothing.
const NO_BUILD: i32 = v1::Direction::Unspecified as i32;

impl Rpc for Santorini {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    fn is_required(situation: &Situation) -> bool {
        matches!(situation, Situation::Play { .. })
    }

    async fn call(channel: Channel, call: &Call<Self>, with_choices: bool) -> RpcResult<Self> {
        let RequestOptions { game_id, think_ms, nodes, seed } = RequestOptions::of(call);
        let mut client = v1::strategy_client::StrategyClient::new(channel);
        match call.question {
            Question::Greet(()) => {
                let request = v1::RegisterRequest { game_id };
                let response = client.register(request_for(call, request)).await?;
                Ok(Answer::Name(response.into_inner().name).into())
            }
            Question::Choose(situation @ Situation::Place { color, taken }) => {
                let request = v1::PlaceRequest {
                    game_id,
                    color: write_color(color),
                    opponent: taken.map(write_squares).unwrap_or_default(),
                    choices: if with_choices { write_placements(&situation) } else { Vec::new() },
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.place(request_for(call, request)).await?.into_inner();
                let workers = read_array("workers", &response.workers, read_square)?;
                let answer = Answer::Move(Move::Place(workers));
                let comment = Comment::new(response.score, response.note);
                Ok(RpcAnswer { answer, comment, needs_no_choices: response.needs_no_choices })
            }
            Question::Choose(Situation::Play { color, board }) => {
                let request = v1::PlayRequest {
                    game_id,
                    color: write_color(color),
                    board: Some(write_board(&board)),
                    choices: if with_choices { write_choices(&board, color) } else { Vec::new() },
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.play(request_for(call, request)).await?.into_inner();
                let chosen = match &response.play {
                    Some(play) => Move::Play(read_play(Some(play), color)?),
                    None => Move::Stuck,
                };
                let answer = Answer::Move(chosen);
                let comment = Comment::new(response.score, response.note);
                Ok(RpcAnswer { answer, comment, needs_no_choices: response.needs_no_choices })
            }
            Question::Notify(ref game_over) => {
                let request = v1::GameOverRequest { game_id, winner: game_over.winner.clone() };
                client.game_over(request_for(call, request)).await?;
                Ok(Answer::Acknowledged.into())
            }
        }
    }
}

/// Reads a `color` field.
pub fn read_color(color: i32) -> FieldResult<Color> {
    read_enum("color", color, &Color::ALL)
}

/// Reads a `board` field.
pub fn read_board(board: Option<&v1::Board>) -> FieldResult<Board> {
    read_message("board", board, |board| {
        let heights =
            read_array("heights", &board.heights, |&height| read_number("", Some(height), 0..=4))?;
        let [blue_1, blue_2] = read_array("blue", &board.blue, read_square)?;
        let [white_1, white_2] = read_array("white", &board.white, read_square)?;
        let workers = [blue_1, blue_2, white_1, white_2];
        Board::new(heights, workers).map_err(|impossible| BadField::new("", impossible))
    })
}

/// Reads an `opponent` field. `None` if the opponent has not placed its workers yet.
pub fn read_opponent(workers: &[v1::Square]) -> FieldResult<Option<[Square; 2]>> {
    if workers.is_empty() {
        return Ok(None);
    }
    let [first, second] = read_array("opponent", workers, read_square)?;
    if first == second {
        return Err(BadField::new("opponent", "has two workers on one square"));
    }
    Ok(Some([first, second]))
}

/// Reads the `play` field of a player of this `color`.
pub fn read_play(play: Option<&v1::Play>, color: Color) -> FieldResult<Play> {
    read_message("play", play, |play| {
        let worker_number = read_number("worker", Some(play.worker), 1..=2)?;
        let worker = color.workers()[usize::from(worker_number - 1)];
        let step = read_enum("move", play.r#move, &Direction::ALL)?;
        let build = match play.build {
            NO_BUILD => None,
            direction => Some(read_enum("build", direction, &Direction::ALL)?),
        };
        Ok(Play { worker, step, build })
    })
}

fn read_square(square: &v1::Square) -> FieldResult<Square> {
    let row = read_number("row", square.row, 0..=4)?;
    let column = read_number("column", square.column, 0..=4)?;
    Square::new(row, column).ok_or_else(|| BadField::new("", "is off the board"))
}

fn write_color(color: Color) -> i32 {
    color as i32 + 1
}

fn write_direction(direction: Direction) -> i32 {
    direction as i32 + 1
}

fn write_square(square: Square) -> v1::Square {
    v1::Square { row: Some(square.row().into()), column: Some(square.column().into()) }
}

fn write_squares(squares: [Square; 2]) -> Vec<v1::Square> {
    squares.map(write_square).into()
}

/// Writes a `choices` field of placements.
fn write_placements(situation: &Situation) -> Vec<v1::Placement> {
    let placements = situation.moves().into_iter();
    placements.map(|placement| v1::Placement { workers: write_placement(placement) }).collect()
}

/// Writes a `workers` field, which is empty for anything but a placement.
pub fn write_placement(chosen: Move) -> Vec<v1::Square> {
    if let Move::Place(squares) = chosen { write_squares(squares) } else { Vec::new() }
}

/// Writes a `play` field, which is unset for anything but a play.
pub fn write_play(chosen: Move) -> Option<v1::Play> {
    let Move::Play(Play { worker, step, build }) = chosen else { return None };
    Some(v1::Play {
        // Each color numbers its own workers 1 and 2.
        worker: worker as u32 % 2 + 1,
        r#move: write_direction(step),
        build: build.map_or(NO_BUILD, write_direction),
    })
}

/// Writes a `board` field.
pub fn write_board(board: &Board) -> v1::Board {
    let write_workers =
        |color: Color| write_squares(color.workers().map(|worker| board.square(worker)));
    v1::Board {
        heights: Squares::ALL.iter().map(|square| board.height(square).into()).collect(),
        blue: write_workers(Color::Blue),
        white: write_workers(Color::White),
    }
}

/// Writes a legal move, with the board that it leads to.
pub fn write_choice(board: &Board, color: Color, chosen: Move) -> v1::Choice {
    let Move::Play(play) = chosen else {
        return v1::Choice { play: None, board: Some(write_board(board)), wins: false };
    };
    let board_after = board.play(color, play).unwrap_or(*board);
    v1::Choice {
        play: write_play(chosen),
        board: Some(write_board(&board_after)),
        wins: play.build.is_none(),
    }
}

/// Writes a `choices` field of plays.
pub fn write_choices(board: &Board, color: Color) -> Vec<v1::Choice> {
    let moves = Situation::Play { color, board: *board }.moves();
    moves.into_iter().map(|chosen| write_choice(board, color, chosen)).collect()
}
