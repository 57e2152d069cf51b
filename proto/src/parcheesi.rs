//! The generated code of `turnwire.parcheesi.v1`, its client calls, and its conversions.

use prost::Message;
use turnwire_core::{Answer, Call, Comment, Question};
use turnwire_parcheesi::{
    Board, Color, Dice, DoublesPenalty, Move, Parcheesi, Pawn, Place, Situation, Turn,
};

use crate::field::{FieldResult, read_enum, read_list, read_message, read_number};
use crate::{BadField, Channel, ProtoFile, RequestOptions, Rpc, RpcAnswer, RpcResult, request_for};

crate::include_proto!("parcheesi");

/// By default, gRPC libraries refuse a message of over 4 MiB. This leaves room for the other fields.
const MAX_CHOICES_BYTES: u64 = 4_000_000;
/// The most that a choice's tag and length add to its own size.
const CHOICE_PREFIX_BYTES: u64 = 3;

/// The fields `choices` and `omitted_choices`.
#[derive(Default)]
#[allow(missing_docs, reason = "the proto describes them")]
pub struct ListedChoices {
    pub choices: Vec<v1::Choice>,
    pub omitted_choices: u32,
}

impl Rpc for Parcheesi {
    const PROTO_FILE: ProtoFile = PROTO_FILE;

    async fn call(channel: Channel, call: &Call<Self>, with_choices: bool) -> RpcResult<Self> {
        let RequestOptions { game_id, think_ms, nodes, seed } = RequestOptions::of(call);
        let mut client = v1::strategy_client::StrategyClient::new(channel);
        match &call.question {
            Question::Greet(color) => {
                let request = v1::StartGameRequest { game_id, color: write_color(*color) };
                let response = client.start_game(request_for(call, request)).await?;
                Ok(Answer::Name(response.into_inner().name).into())
            }
            Question::Choose(situation) => {
                let ListedChoices { choices, omitted_choices } = if with_choices {
                    fit_in_message(write_choices(situation))
                } else {
                    ListedChoices::default()
                };
                let request = v1::DoMoveRequest {
                    game_id,
                    color: write_color(situation.color),
                    board: Some(write_board(&situation.board)),
                    dice: situation.dice.faces().iter().map(|&face| face.into()).collect(),
                    earlier_doubles: situation.earlier_doubles.into(),
                    absent: write_absent(situation),
                    choices,
                    omitted_choices,
                    think_ms,
                    nodes,
                    seed,
                };
                let response = client.do_move(request_for(call, request)).await?.into_inner();
                let answer = Answer::Move(read_turn(&response.moves)?);
                let comment = Comment::new(response.score, response.note);
                Ok(RpcAnswer { answer, comment, needs_no_choices: response.needs_no_choices })
            }
            Question::Notify(DoublesPenalty(color)) => {
                let request = v1::DoublesPenaltyRequest { game_id, color: write_color(*color) };
                client.doubles_penalty(request_for(call, request)).await?;
                Ok(Answer::Acknowledged.into())
            }
        }
    }
}

/// Reads a `color` field.
pub fn read_color(color: i32) -> FieldResult<Color> {
    read_enum("color", color, &Color::ALL)
}

/// Reads the fields that say who moves, on what board, with what dice.
pub fn read_roll(color: i32, board: Option<&v1::Board>, dice: &[u32]) -> FieldResult<Situation> {
    let color = read_color(color)?;
    let board = read_message("board", board, read_board)?;
    let faces = read_list("dice", dice, |&face| read_number("", Some(face), 1..=6))?;
    let dice = Dice::new(&faces).map_err(|impossible| BadField::new("dice", impossible))?;
    Ok(Situation::new(board, color, dice))
}

/// Completes the result of [`read_roll`] with the fields that say what the board does not show.
pub fn read_situation(
    mut situation: Situation,
    earlier_doubles: u32,
    absent: &[i32],
) -> FieldResult<Situation> {
    let absent = read_list("absent", absent, |&color| read_enum("", color, &Color::ALL))?;
    if absent.contains(&situation.color) {
        return Err(BadField::new("absent", "holds the color that moves"));
    }
    situation.earlier_doubles = read_number("earlier_doubles", Some(earlier_doubles), 0..=2)?;
    situation.absent = Color::ALL.map(|color| absent.contains(&color));
    Ok(situation)
}

/// Reads a `moves` field.
pub fn read_turn(moves: &[v1::Move]) -> FieldResult<Turn> {
    let moves = read_list("moves", moves, read_move)?;
    Turn::try_from(moves.as_slice()).map_err(|too_long| BadField::new("moves", too_long))
}

fn read_move(step: &v1::Move) -> FieldResult<Move> {
    let (pawn, place) = read_message("pawn", step.pawn.as_ref(), read_pawn)?;
    let read_distance = || read_number("distance", step.distance, 0..=255);
    match place {
        Place::Start => Ok(Move::Enter(pawn)),
        Place::Ring(start) => Ok(Move::Main { pawn, start, distance: read_distance()? }),
        Place::Row(start) => Ok(Move::Home { pawn, start, distance: read_distance()? }),
        Place::Home => Err(BadField::new("pawn.area", "a pawn that is HOME cannot move")),
    }
}

fn read_board(board: &v1::Board) -> FieldResult<Board> {
    let pawns = read_list("pawns", &board.pawns, read_pawn)?;
    Board::new(pawns).map_err(|impossible| BadField::new("pawns", impossible))
}

/// Reads which pawn this is, and where it stands.
fn read_pawn(message: &v1::Pawn) -> FieldResult<(Pawn, Place)> {
    const AREAS: [v1::Area; 4] =
        [v1::Area::Start, v1::Area::Main, v1::Area::HomeRow, v1::Area::Home];

    let color = read_color(message.color)?;
    let id = read_number("id", message.id, 0..=3)?;
    let pawn = color.pawns()[usize::from(id)];

    let place = match read_enum("area", message.area, &AREAS)? {
        v1::Area::Start => Place::Start,
        v1::Area::Main => Place::Ring(read_number("square", message.square, 0..=67)?),
        v1::Area::HomeRow => Place::Row(read_number("square", message.square, 0..=6)?),
        v1::Area::Home => Place::Home,
        v1::Area::Unspecified => unreachable!("it is not among the areas"),
    };
    Ok((pawn, place))
}

/// Writes a `color` field.
pub fn write_color(color: Color) -> i32 {
    color as i32 + 1
}

fn write_absent(situation: &Situation) -> Vec<i32> {
    let absent = Color::ALL.into_iter().filter(|&color| situation.absent[color as usize]);
    absent.map(write_color).collect()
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

/// Writes a legal turn, with the board that it leads to.
pub fn write_choice(turn: &Turn, board_after: &Board) -> v1::Choice {
    v1::Choice { moves: write_turn(turn), board: Some(write_board(board_after)) }
}

/// Writes a `choices` field, with every legal turn.
pub fn write_choices(situation: &Situation) -> Vec<v1::Choice> {
    let choices = situation.choices();
    choices.iter().map(|choice| write_choice(&choice.turn, &choice.board)).collect()
}

/// All the `choices`, or an even sample of them if they do not fit in one message.
pub fn fit_in_message(mut choices: Vec<v1::Choice>) -> ListedChoices {
    let size_of = |choice: &v1::Choice| CHOICE_PREFIX_BYTES + choice.encoded_len() as u64;
    let total_bytes: u64 = choices.iter().map(size_of).sum();
    let count = choices.len();

    // Similar turns are next to each other. So each choice earns its share of the room, and is kept
    // if the room that has been earned so far holds it.
    let mut seen_bytes = 0;
    let mut kept_bytes = 0;
    choices.retain(|choice| {
        let bytes = size_of(choice);
        seen_bytes += bytes;
        let fits = kept_bytes + bytes <= MAX_CHOICES_BYTES * seen_bytes / total_bytes;
        if fits {
            kept_bytes += bytes;
        }
        fits
    });
    ListedChoices { omitted_choices: (count - choices.len()) as u32, choices }
}
