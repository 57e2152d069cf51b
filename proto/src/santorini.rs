//! `turnwire.santorini.v1`.

use tonic::transport::Channel;
use turnwire_core::{Answer, Call, Question};
use turnwire_santorini::{
    Board, Color, Direction, Move, Play, Santorini, Situation, Square, Squares,
};

use crate::field::{Result, exactly, number, required, variant};
use crate::{BadField, ProtoFile, RequestOptions, Rpc, RpcResult};

crate::include_proto!("santorini");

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
                let response = client.register(v1::RegisterRequest { game_id }).await?;
                Ok((Answer::Name(response.into_inner().name), false))
            }
            Question::Choose(situation @ Situation::Place { color, taken }) => {
                let placements = if with_choices { situation.moves() } else { Vec::new() };
                let request = v1::PlaceRequest {
                    game_id,
                    color: color as i32 + 1,
                    opponent: taken.map(write_squares).unwrap_or_default(),
                    choices: placements
                        .into_iter()
                        .map(|placement| v1::Placement { workers: write_placement(placement) })
                        .collect(),
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.place(request).await?.into_inner();
                let workers = exactly("workers", &response.workers, read_square)?;
                Ok((Answer::Move(Move::Place(workers)), response.needs_no_choices))
            }
            Question::Choose(Situation::Play { color, board }) => {
                let request = v1::PlayRequest {
                    game_id,
                    color: color as i32 + 1,
                    board: Some(write_board(&board)),
                    choices: if with_choices { write_choices(&board, color) } else { Vec::new() },
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.play(request).await?.into_inner();
                let play =
                    response.play.as_ref().map(|play| read_play(Some(play), color)).transpose()?;
                Ok((Answer::Move(play.map_or(Move::Stuck, Move::Play)), response.needs_no_choices))
            }
            Question::Notify(ref over) => {
                client
                    .game_over(v1::GameOverRequest { game_id, winner: over.winner.clone() })
                    .await?;
                Ok((Answer::Acknowledged, false))
            }
        }
    }
}

/// Reads a `color` field.
pub fn read_color(color: i32) -> Result<Color> {
    variant("color", color, &Color::ALL)
}

/// Reads a `board` field.
pub fn read_board(board: Option<&v1::Board>) -> Result<Board> {
    required("board", board, |board| {
        let heights =
            exactly("heights", &board.heights, |&height| number("", Some(height), 0..=4))?;
        let [a, b] = exactly("blue", &board.blue, read_square)?;
        let [c, d] = exactly("white", &board.white, read_square)?;
        Board::new(heights, [a, b, c, d]).map_err(|impossible| BadField::new("", impossible))
    })
}

/// Reads an `opponent` field.
pub fn read_opponent(workers: &[v1::Square]) -> Result<Option<[Square; 2]>> {
    match (!workers.is_empty()).then(|| exactly("opponent", workers, read_square)).transpose()? {
        Some([first, second]) if first == second => {
            Err(BadField::new("opponent", "has two workers on one square"))
        }
        taken => Ok(taken),
    }
}

/// Reads the `play` field of a player of this `color`.
pub fn read_play(play: Option<&v1::Play>, color: Color) -> Result<Play> {
    required("play", play, |play| {
        Ok(Play {
            worker: color.workers()[usize::from(number("worker", Some(play.worker), 1..=2)? - 1)],
            step: variant("move", play.r#move, &Direction::ALL)?,
            build: (play.build != 0)
                .then(|| variant("build", play.build, &Direction::ALL))
                .transpose()?,
        })
    })
}

fn read_square(square: &v1::Square) -> Result<Square> {
    let row = number("row", square.row, 0..=4)?;
    let column = number("column", square.column, 0..=4)?;
    Square::new(row, column).ok_or_else(|| BadField::new("", "is off the board"))
}

fn write_squares(squares: [Square; 2]) -> Vec<v1::Square> {
    squares
        .map(|square| v1::Square {
            row: Some(square.row().into()),
            column: Some(square.column().into()),
        })
        .into()
}

/// Writes a `workers` field, which is empty for anything but a placement.
pub fn write_placement(chosen: Move) -> Vec<v1::Square> {
    if let Move::Place(squares) = chosen { write_squares(squares) } else { Vec::new() }
}

/// Writes a `play` field, which is unset for anything but a play.
pub fn write_play(chosen: Move) -> Option<v1::Play> {
    let Move::Play(Play { worker, step, build }) = chosen else { return None };
    Some(v1::Play {
        worker: worker as u32 % 2 + 1,
        r#move: step as i32 + 1,
        build: build.map_or(0, |build| build as i32 + 1),
    })
}

/// Writes a `board` field.
pub fn write_board(board: &Board) -> v1::Board {
    let [blue, white] =
        Color::ALL.map(|color| write_squares(color.workers().map(|worker| board.square(worker))));
    v1::Board {
        heights: Squares::ALL.iter().map(|square| board.height(square).into()).collect(),
        blue,
        white,
    }
}

/// Writes a legal move with what it leads to.
pub fn write_choice(board: &Board, color: Color, chosen: Move) -> v1::Choice {
    let (after, wins) = match chosen {
        Move::Play(play) => (board.play(color, play).unwrap_or(*board), play.build.is_none()),
        _ => (*board, false),
    };
    v1::Choice { play: write_play(chosen), board: Some(write_board(&after)), wins }
}

/// Writes a `choices` field of plays.
pub fn write_choices(board: &Board, color: Color) -> Vec<v1::Choice> {
    let moves = Situation::Play { color, board: *board }.moves();
    moves.into_iter().map(|chosen| write_choice(board, color, chosen)).collect()
}
