//! Parses messages.

use std::ops::RangeInclusive;

use turnwire_core::{Answer, Question, excerpt};

use super::cursor::{Cursor, Result, Tag};
use crate::{Board, Color, Dice, Move, Parcheesi, Pawn, Place, Turn};

/// An administrator's message, before the session adds what earlier ones said.
pub(crate) enum Request {
    StartGame(Color),
    DoMove(Board, Dice),
    DoublesPenalty,
}

/// Reads a message from an administrator.
pub(crate) fn read_request(message: &[u8]) -> Result<Request> {
    let xml = &mut Cursor::new(message)?;
    let tag = xml.next_child()?;
    match tag.as_ref().map(Tag::name) {
        Some("start-game") => Ok(Request::StartGame(read_color(xml)?)),
        Some("do-move") => {
            let board = read_board(xml)?;
            let dice = read_dice(xml)?;
            xml.close("do-move")?;
            Ok(Request::DoMove(board, dice))
        }
        Some("doubles-penalty") => {
            xml.close("doubles-penalty")?;
            Ok(Request::DoublesPenalty)
        }
        _ => Err(xml.unexpected("start-game, do-move or doubles-penalty", tag.as_ref())),
    }
}

/// Reads a player's reply to `question`.
pub(crate) fn read_answer(
    question: &Question<Parcheesi>,
    message: &[u8],
) -> Result<Answer<Parcheesi>> {
    match question {
        Question::Greet(_) => read_name(message).map(Answer::Name),
        Question::Choose(_) => read_turn(&mut Cursor::new(message)?).map(Answer::Move),
        Question::Notify(_) => {
            let xml = &mut Cursor::new(message)?;
            xml.open("void")?;
            xml.close("void")?;
            Ok(Answer::Acknowledged)
        }
    }
}

/// The spec lets a name be any sequence of characters. So this accepts `Tom & Jerry`, which is not
/// valid XML, and bytes that are not UTF-8.
fn read_name(message: &[u8]) -> Result<String> {
    let message = String::from_utf8_lossy(message);
    let xml = &mut Cursor::new(message.as_bytes())?;
    xml.allow_bare_ampersands();
    xml.open("name")?;
    Ok(xml.text()?.trim_ascii().to_owned())
}

fn read_board(xml: &mut Cursor<'_>) -> Result<Board> {
    let mut places = Vec::with_capacity(16);
    xml.open("board")?;
    read_pawns_at(xml, "start", Place::Start, &mut places)?;
    read_pawns_on_squares(xml, "main", 0..=67, Place::Ring, &mut places)?;
    read_pawns_on_squares(xml, "home-rows", 0..=6, Place::Row, &mut places)?;
    read_pawns_at(xml, "home", Place::Home, &mut places)?;
    xml.close("board")?;
    Board::new(places).map_err(|error| xml.error(format_args!("impossible board: {error}")))
}

/// Reads a section of the board whose pawns are all at one `place`, and adds them to `places`.
fn read_pawns_at(
    xml: &mut Cursor<'_>,
    section: &str,
    place: Place,
    places: &mut Vec<(Pawn, Place)>,
) -> Result<()> {
    xml.open(section)?;
    while xml.open_next("pawn")? {
        places.push((read_opened_pawn(xml)?, place));
    }
    Ok(())
}

/// Reads a section of the board that gives a square for each pawn, and adds them to `places`.
fn read_pawns_on_squares(
    xml: &mut Cursor<'_>,
    section: &str,
    squares: RangeInclusive<u8>,
    square_to_place: fn(u8) -> Place,
    places: &mut Vec<(Pawn, Place)>,
) -> Result<()> {
    xml.open(section)?;
    loop {
        if let Some((pawn, square)) = xml.read_raw(|bytes| parse_usual_piece_loc(bytes, &squares)) {
            places.push((pawn, square_to_place(square)));
            continue;
        }
        if !xml.open_next("piece-loc")? {
            return Ok(());
        }
        let pawn = read_pawn(xml)?;
        let square = read_number(xml, "loc", squares.clone())?;
        xml.close("piece-loc")?;
        places.push((pawn, square_to_place(square)));
    }
}

fn read_dice(xml: &mut Cursor<'_>) -> Result<Dice> {
    let mut faces = Vec::with_capacity(4);
    xml.open("dice")?;
    while xml.open_next("die")? {
        faces.push(read_opened_number(xml, "die", 1..=6)?);
    }
    Dice::new(&faces).map_err(|error| xml.error(error))
}

fn read_turn(xml: &mut Cursor<'_>) -> Result<Turn> {
    let mut moves = Vec::new();
    xml.open("moves")?;
    while let Some(tag) = xml.next_child()? {
        let step = match tag.name() {
            "enter-piece" => Move::Enter(read_pawn(xml)?),
            "move-piece-main" => read_move_from_square(xml, Place::Ring)?,
            "move-piece-home" => read_move_from_square(xml, Place::Row)?,
            _ => {
                let expected = "enter-piece, move-piece-main or move-piece-home";
                return Err(xml.unexpected(expected, Some(&tag)));
            }
        };
        xml.close(tag.name())?;
        moves.push(step);
    }
    Turn::try_from(moves.as_slice()).map_err(|error| xml.error(error))
}

fn read_move_from_square(xml: &mut Cursor<'_>, square_to_place: fn(u8) -> Place) -> Result<Move> {
    let pawn = read_pawn(xml)?;
    // A wrong square or distance is left to the judge, which can say what the right one is.
    let start = read_number(xml, "start", 0..=255)?;
    let distance = read_number(xml, "distance", 0..=255)?;
    Ok(Move::from_place(pawn, square_to_place(start), distance))
}

fn read_pawn(xml: &mut Cursor<'_>) -> Result<Pawn> {
    xml.open("pawn")?;
    read_opened_pawn(xml)
}

/// Reads the rest of a `pawn` element, after its opening tag.
fn read_opened_pawn(xml: &mut Cursor<'_>) -> Result<Pawn> {
    let pawn = match xml.read_raw(parse_usual_pawn) {
        Some(pawn) => pawn,
        None => {
            xml.open("color")?;
            let color = read_color(xml)?;
            let id = read_number(xml, "id", 0..=3)?;
            Pawn { color, id }
        }
    };
    xml.close("pawn")?;
    Ok(pawn)
}

/// Like [`parse_usual_pawn`], for a whole `piece-loc` element whose square is among `squares`.
fn parse_usual_piece_loc<'a>(
    bytes: &'a [u8],
    squares: &RangeInclusive<u8>,
) -> Option<((Pawn, u8), &'a [u8])> {
    let rest = skip_token(bytes, "<piece-loc>")?;
    let rest = skip_token(rest, "<pawn>")?;
    let (pawn, rest) = parse_usual_pawn(rest)?;
    let rest = skip_token(rest, "</pawn>")?;

    let rest = skip_token(rest, "<loc>")?.trim_ascii_start();
    let (square, rest) = match *rest {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ref rest @ ..] => {
            (10 * (tens - b'0') + (ones - b'0'), rest)
        }
        [ones @ b'0'..=b'9', ref rest @ ..] => (ones - b'0', rest),
        _ => return None,
    };
    let rest = skip_token(rest, "</loc>")?;
    let rest = skip_token(rest, "</piece-loc>")?;
    squares.contains(&square).then_some(((pawn, square), rest))
}

/// Parses a pawn's colour and id as nearly every program writes them, and returns the bytes that
/// follow. Pawns are most of a board, and this is much faster than reading them tag by tag.
fn parse_usual_pawn(bytes: &[u8]) -> Option<(Pawn, &[u8])> {
    let rest = skip_token(bytes, "<color>")?;
    let color = Color::ALL.into_iter().find(|color| skip_token(rest, color.name()).is_some())?;
    let rest = skip_token(rest, color.name())?;
    let rest = skip_token(rest, "</color>")?;

    let rest = skip_token(rest, "<id>")?;
    let (digit, rest) = rest.trim_ascii_start().split_first()?;
    let pawn = Pawn::new(color, digit.checked_sub(b'0')?)?;
    let rest = skip_token(rest, "</id>")?;
    Some((pawn, rest))
}

/// The bytes after `token`, if it comes next after any whitespace.
fn skip_token<'a>(bytes: &'a [u8], token: &str) -> Option<&'a [u8]> {
    bytes.trim_ascii_start().strip_prefix(token.as_bytes())
}

/// Reads the text of the current element as a colour.
fn read_color(xml: &mut Cursor<'_>) -> Result<Color> {
    let text = xml.text()?;
    let word = text.trim_ascii();
    Color::named(word).ok_or_else(|| {
        xml.error(format_args!("a color is green, red, blue or yellow, not {}", excerpt(word)))
    })
}

/// Reads an element called `name` that holds a number in `range`.
fn read_number(xml: &mut Cursor<'_>, name: &str, range: RangeInclusive<u8>) -> Result<u8> {
    xml.open(name)?;
    read_opened_number(xml, name, range)
}

/// Like [`read_number`], after the opening tag.
fn read_opened_number(xml: &mut Cursor<'_>, name: &str, range: RangeInclusive<u8>) -> Result<u8> {
    let text = xml.text()?;
    let word = text.trim_ascii();
    match word.parse() {
        // Rust's parser accepts a plus sign, which the protocol does not have.
        Ok(number) if range.contains(&number) && !word.starts_with('+') => Ok(number),
        _ => {
            let found = excerpt(word);
            let (low, high) = range.into_inner();
            Err(xml
                .error(format_args!("{name} {found} is out of range: it must be {low} to {high}")))
        }
    }
}
