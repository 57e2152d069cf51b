//! `turnwire.tablut.v1`.

use tonic::transport::Channel;
use turnwire_core::{Answer, Call, Question};
use turnwire_tablut::{
    Board, IllegalMove, Move, Pawn, Position, Side, Situation, Square, Tablut, Turn, bits,
};

use crate::field::{Result, each, required, variant};
use crate::{BadField, ProtoFile, RequestOptions, Rpc, RpcResult};

crate::include_proto!("tablut");

impl Rpc for Tablut {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    async fn call(channel: Channel, call: &Call<Self>, with_choices: bool) -> RpcResult<Self> {
        let RequestOptions { game_id, think_ms, nodes, seed } = RequestOptions::of(call);
        let mut client = v1::strategy_client::StrategyClient::new(channel);
        match &call.question {
            Question::Greet(side) => {
                let response =
                    client.name(v1::NameRequest { game_id, side: *side as i32 + 1 }).await?;
                Ok((Answer::Name(response.into_inner().name), false))
            }
            Question::Choose(situation) => {
                let request = v1::ChooseMoveRequest {
                    game_id,
                    position: Some(write_position(situation.position())),
                    history: situation.seen().iter().map(write_position).collect(),
                    choices: if with_choices { write_choices(situation) } else { Vec::new() },
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.choose_move(request).await?.into_inner();
                Ok((Answer::Move(read_move(response.r#move.as_ref())?), response.needs_no_choices))
            }
            // The next request for a move carries all that the other states said.
            Question::Notify(_) => Ok((Answer::Acknowledged, false)),
        }
    }
}

/// Reads a `side` field.
pub fn read_side(side: i32) -> Result<Side> {
    variant("side", side, &Side::ALL)
}

/// Reads a `position` and its `history`. `None` if the game is over.
pub fn read_situation(
    position: Option<&v1::Position>,
    history: &[v1::Position],
) -> Result<Option<Situation>> {
    Ok(Situation::new(
        required("position", position, read_position)?,
        &each("history", history, read_position)?,
    ))
}

/// Reads a `move` field.
pub fn read_move(step: Option<&v1::Move>) -> Result<Move> {
    required("move", step, |step| {
        Ok(Move { from: read_square("from", &step.from)?, to: read_square("to", &step.to)? })
    })
}

fn read_position(position: &v1::Position) -> Result<Position> {
    let soldiers = |name, squares: &[String], pawn| {
        each(name, squares, |square| Ok((read_square("", square)?, pawn)))
    };
    let white = soldiers("white", &position.white, Pawn::White)?;
    let black = soldiers("black", &position.black, Pawn::Black)?;
    let pieces =
        white.into_iter().chain(black).chain([(read_square("king", &position.king)?, Pawn::King)]);
    let board = Board::new(pieces).map_err(|impossible| BadField::new("", impossible))?;
    Ok(Position { board, side: read_side(position.side)? })
}

fn read_square(name: &str, square: &str) -> Result<Square> {
    square.parse().map_err(|bad| {
        if square.is_empty() { BadField::new(name, "is missing") } else { BadField::new(name, bad) }
    })
}

fn write_position(&Position { board, side }: &Position) -> v1::Position {
    let [white, black] = Side::ALL
        .map(|side| bits::squares(board.soldiers(side)).map(|square| square.to_string()).collect());
    v1::Position { white, black, king: board.king().to_string(), side: side as i32 + 1 }
}

/// Writes a `move` field.
pub fn write_move(step: Move) -> v1::Move {
    v1::Move { from: step.from.to_string(), to: step.to.to_string() }
}

/// Writes a move with what it leads to.
pub fn write_choice(
    situation: &Situation,
    step: Move,
) -> std::result::Result<v1::Choice, IllegalMove> {
    let (state, mover) = (situation.play(step)?, situation.position().side);
    let next = Position { board: state.board, side: mover.opponent() };
    let outcome = match if state.turn.side().is_some() && next.count_moves() == 0 {
        mover.wins()
    } else {
        state.turn
    } {
        Turn::White | Turn::Black => v1::Outcome::Unspecified,
        Turn::WhiteWin => v1::Outcome::WhiteWins,
        Turn::BlackWin => v1::Outcome::BlackWins,
        Turn::Draw => v1::Outcome::Draw,
    };
    Ok(v1::Choice {
        r#move: Some(write_move(step)),
        position: Some(write_position(&next)),
        outcome: outcome.into(),
    })
}

/// Writes a `choices` field.
pub fn write_choices(situation: &Situation) -> Vec<v1::Choice> {
    situation.position().moves().flat_map(|step| write_choice(situation, step)).collect()
}
