//! `turnwire.parcheesi.v1`.

use tonic::transport::Channel;
use turnwire_core::{Answer, Call, Question};
use turnwire_parcheesi::{Board, Color, Dice, Move, Parcheesi, Pawn, Place, Situation, Turn};

use crate::field::{Result, each, number, required, variant};
use crate::{BadField, ProtoFile, RequestOptions, Rpc, RpcResult};

crate::include_proto!("parcheesi");

impl Rpc for Parcheesi {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    async fn call(channel: Channel, call: &Call<Self>, with_choices: bool) -> RpcResult<Self> {
        let RequestOptions { game_id, think_ms, nodes, seed } = RequestOptions::of(call);
        let mut client = v1::strategy_client::StrategyClient::new(channel);
        match &call.question {
            Question::Greet(color) => {
                let response = client
                    .start_game(v1::StartGameRequest { game_id, color: write_color(*color) })
                    .await?;
                Ok((Answer::Name(response.into_inner().name), false))
            }
            Question::Choose(situation) => {
                let request = v1::DoMoveRequest {
                    game_id,
                    color: write_color(situation.color),
                    board: Some(write_board(&situation.board)),
                    dice: situation.dice.faces().iter().map(|&face| face.into()).collect(),
                    earlier_doubles: situation.earlier_doubles.into(),
                    absent: Color::ALL
                        .into_iter()
                        .filter(|&color| situation.absent[color as usize])
                        .map(write_color)
                        .collect(),
                    choices: if with_choices { write_choices(situation) } else { Vec::new() },
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.do_move(request).await?.into_inner();
                Ok((Answer::Move(read_turn(&response.moves)?), response.needs_no_choices))
            }
            Question::Notify(penalty) => {
                client
                    .doubles_penalty(v1::DoublesPenaltyRequest {
                        game_id,
                        color: write_color(penalty.0),
                    })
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

/// Reads the fields that say who moves, on what board, with what dice.
pub fn read_roll(color: i32, board: Option<&v1::Board>, dice: &[u32]) -> Result<Situation> {
    let color = read_color(color)?;
    let board = required("board", board, |board| {
        Board::new(each("pawns", &board.pawns, read_pawn)?)
            .map_err(|impossible| BadField::new("pawns", impossible))
    })?;
    let faces = each("dice", dice, |&face| number("", Some(face), 1..=6))?;
    Ok(Situation::new(board, color, Dice::new(&faces).map_err(|bad| BadField::new("dice", bad))?))
}

/// Adds to a roll the fields that say what the board does not show.
pub fn read_situation(
    mut roll: Situation,
    earlier_doubles: u32,
    absent: &[i32],
) -> Result<Situation> {
    let absent = each("absent", absent, |&color| variant("", color, &Color::ALL))?;
    if absent.contains(&roll.color) {
        return Err(BadField::new("absent", "holds the color that moves"));
    }
    roll.earlier_doubles = number("earlier_doubles", Some(earlier_doubles), 0..=2)?;
    roll.absent = Color::ALL.map(|color| absent.contains(&color));
    Ok(roll)
}

/// Reads a `moves` field.
pub fn read_turn(moves: &[v1::Move]) -> Result<Turn> {
    let moves = each("moves", moves, |step| {
        let distance = || number("distance", step.distance, 0..=255);
        match required("pawn", step.pawn.as_ref(), read_pawn)? {
            (pawn, Place::Start) => Ok(Move::Enter(pawn)),
            (pawn, Place::Ring(start)) => Ok(Move::Main { pawn, start, distance: distance()? }),
            (pawn, Place::Row(start)) => Ok(Move::Home { pawn, start, distance: distance()? }),
            (_, Place::Home) => Err(BadField::new("pawn.area", "a pawn that is HOME cannot move")),
        }
    })?;
    Turn::try_from(moves.as_slice()).map_err(|too_long| BadField::new("moves", too_long))
}

fn read_pawn(pawn: &v1::Pawn) -> Result<(Pawn, Place)> {
    let who = read_color(pawn.color)?.pawns()[usize::from(number("id", pawn.id, 0..=3)?)];
    let place = match variant(
        "area",
        pawn.area,
        &[Place::Start, Place::Ring(0), Place::Row(0), Place::Home],
    )? {
        Place::Ring(_) => Place::Ring(number("square", pawn.square, 0..=67)?),
        Place::Row(_) => Place::Row(number("square", pawn.square, 0..=6)?),
        resting => resting,
    };
    Ok((who, place))
}

/// Writes a `color` field.
pub fn write_color(color: Color) -> i32 {
    color as i32 + 1
}

fn write_pawn(pawn: Pawn, place: Place) -> v1::Pawn {
    let (area, square) = match place {
        Place::Start => (v1::Area::Start, None),
        Place::Ring(square) => (v1::Area::Main, Some(square.into())),
        Place::Row(square) => (v1::Area::HomeRow, Some(square.into())),
        Place::Home => (v1::Area::Home, None),
    };
    let progress = place.progress(pawn.color()).map(u32::from);
    v1::Pawn {
        color: write_color(pawn.color()),
        id: Some(pawn.id().into()),
        area: area.into(),
        square,
        progress,
    }
}

/// Writes a `board` field.
pub fn write_board(board: &Board) -> v1::Board {
    v1::Board { pawns: Pawn::all().map(|pawn| write_pawn(pawn, board.place(pawn))).collect() }
}

/// Writes a `moves` field.
pub fn write_turn(turn: &Turn) -> Vec<v1::Move> {
    let write = |step: &Move| v1::Move {
        pawn: Some(write_pawn(step.pawn(), step.origin())),
        distance: step.distance().map(u32::from),
    };
    turn.iter().map(write).collect()
}

/// Writes a `choices` field.
pub fn write_choices(situation: &Situation) -> Vec<v1::Choice> {
    let choices = situation.choices().into_iter();
    choices
        .map(|choice| v1::Choice {
            moves: write_turn(&choice.turn),
            board: Some(write_board(&choice.board)),
        })
        .collect()
}
