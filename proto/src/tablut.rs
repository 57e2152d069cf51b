//! The generated code of `turnwire.tablut.v1`, its client calls, and its conversions.

use turnwire_core::{Answer, Call, Comment, Question};
use turnwire_tablut::{
    Board, IllegalMove, Move, Pawn, Position, Side, Situation, Square, Tablut, Turn, bits,
};

use crate::field::{FieldResult, read_enum, read_list, read_message};
use crate::{BadField, Channel, ProtoFile, RequestOptions, Rpc, RpcAnswer, RpcResult, request_for};

crate::include_proto!("tablut");

/// A request has the latest positions of a longer history, and so stays within gRPC's 4 MiB.
const MAX_HISTORY: usize = 20_000;

impl Rpc for Tablut {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    async fn call(channel: Channel, call: &Call<Self>, with_choices: bool) -> RpcResult<Self> {
        let RequestOptions { game_id, think_ms, nodes, seed } = RequestOptions::of(call);
        let mut client = v1::strategy_client::StrategyClient::new(channel);
        match &call.question {
            Question::Greet(side) => {
                let request = v1::NameRequest { game_id, side: write_side(*side) };
                let response = client.name(request_for(call, request)).await?;
                Ok(Answer::Name(response.into_inner().name).into())
            }
            Question::Choose(situation) => {
                let request = v1::ChooseMoveRequest {
                    game_id,
                    position: Some(write_position(situation.position())),
                    history: write_history(situation.seen()),
                    choices: if with_choices { write_choices(situation) } else { Vec::new() },
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.choose_move(request_for(call, request)).await?.into_inner();
                let answer = Answer::Move(read_move(response.r#move.as_ref())?);
                let comment = Comment::new(response.score, response.note);
                Ok(RpcAnswer { answer, comment, needs_no_choices: response.needs_no_choices })
            }
            // No call is needed, since the next request for a move carries the history.
            Question::Notify(_) => Ok(Answer::Acknowledged.into()),
        }
    }
}

fn write_history(seen: &[Position]) -> Vec<v1::Position> {
    let latest = &seen[seen.len().saturating_sub(MAX_HISTORY)..];
    latest.iter().map(write_position).collect()
}

/// Reads a `side` field.
pub fn read_side(side: i32) -> FieldResult<Side> {
    read_enum("side", side, &Side::ALL)
}

/// Reads a `position` and its `history`. `None` if the game is over.
pub fn read_situation(
    position: Option<&v1::Position>,
    history: &[v1::Position],
) -> FieldResult<Option<Situation>> {
    let position = read_message("position", position, read_position)?;
    let history = read_list("history", history, read_position)?;
    Ok(Situation::new(position, &history))
}

/// Reads a `move` field.
pub fn read_move(step: Option<&v1::Move>) -> FieldResult<Move> {
    read_message("move", step, |step| {
        Ok(Move { from: read_square("from", &step.from)?, to: read_square("to", &step.to)? })
    })
}

fn read_position(position: &v1::Position) -> FieldResult<Position> {
    let read_soldiers = |name, squares: &[String], pawn| {
        read_list(name, squares, |square| Ok((read_square("", square)?, pawn)))
    };
    let white = read_soldiers("white", &position.white, Pawn::White)?;
    let black = read_soldiers("black", &position.black, Pawn::Black)?;
    let king = (read_square("king", &position.king)?, Pawn::King);

    let pieces = white.into_iter().chain(black).chain([king]);
    let board = Board::new(pieces).map_err(|impossible| BadField::new("", impossible))?;
    Ok(Position { board, side: read_side(position.side)? })
}

fn read_square(name: &str, square: &str) -> FieldResult<Square> {
    if square.is_empty() {
        return Err(BadField::missing(name));
    }
    square.parse().map_err(|error| BadField::new(name, error))
}

fn write_side(side: Side) -> i32 {
    side as i32 + 1
}

/// Writes a `position` field.
pub fn write_position(position: &Position) -> v1::Position {
    let write_soldiers = |side| {
        let squares = bits::squares(position.board.soldiers(side));
        squares.map(|square| square.to_string()).collect()
    };
    v1::Position {
        white: write_soldiers(Side::White),
        black: write_soldiers(Side::Black),
        king: position.board.king().to_string(),
        side: write_side(position.side),
    }
}

fn write_outcome(turn: Turn) -> v1::Outcome {
    match turn {
        Turn::White | Turn::Black => v1::Outcome::Unspecified,
        Turn::WhiteWin => v1::Outcome::WhiteWins,
        Turn::BlackWin => v1::Outcome::BlackWins,
        Turn::Draw => v1::Outcome::Draw,
    }
}

/// Writes a `move` field.
pub fn write_move(step: Move) -> v1::Move {
    v1::Move { from: step.from.to_string(), to: step.to.to_string() }
}

/// Writes a move, with the position and the outcome that it leads to.
pub fn write_choice(situation: &Situation, step: Move) -> Result<v1::Choice, IllegalMove> {
    let state = situation.play(step)?;
    let mover = situation.position().side;
    let next = Position { board: state.board, side: mover.opponent() };

    // A side that has no move loses, which the state does not show.
    let is_opponent_blocked = state.turn.side().is_some() && next.count_moves() == 0;
    let turn = if is_opponent_blocked { mover.wins() } else { state.turn };

    Ok(v1::Choice {
        r#move: Some(write_move(step)),
        position: Some(write_position(&next)),
        outcome: write_outcome(turn).into(),
    })
}

/// Writes a `choices` field.
pub fn write_choices(situation: &Situation) -> Vec<v1::Choice> {
    situation.position().moves().filter_map(|step| write_choice(situation, step).ok()).collect()
}
