use std::ops::RangeInclusive;

use turnwire_core::{Answer, Question, excerpt};

use super::cursor::{Cursor, Result};
use crate::{Board, Color, Dice, Move, Parcheesi, Pawn, Place, Turn};

/// An administrator's message, before the session adds what earlier ones said.
pub(crate) enum Request {
    StartGame(Color),
    DoMove(Board, Dice),
    DoublesPenalty,
}

pub(crate) fn read_request(message: &[u8]) -> Result<Request> {
    let xml = &mut Cursor::new(message)?;
    let tag = xml.child()?;
    match tag.as_ref().map(|tag| tag.name()) {
        Some("start-game") => color(xml).map(Request::StartGame),
        Some("do-move") => {
            let request = Request::DoMove(board(xml)?, dice(xml)?);
            xml.close("do-move").map(|()| request)
        }
        Some("doubles-penalty") => xml.close("doubles-penalty").map(|()| Request::DoublesPenalty),
        _ => Err(xml.unexpected("start-game, do-move or doubles-penalty", tag.as_ref())),
    }
}

pub(crate) fn read_answer(
    question: &Question<Parcheesi>,
    message: &[u8],
) -> Result<Answer<Parcheesi>> {
    match question {
        Question::Greet(_) => name(message).map(Answer::Name),
        Question::Choose(_) => {
            let xml = &mut Cursor::new(message)?;
            xml.open("moves")?;
            turn(xml).map(Answer::Move)
        }
        Question::Notify(_) => {
            let xml = &mut Cursor::new(message)?;
            xml.open("void")?;
            xml.close("void").map(|()| Answer::Acknowledged)
        }
    }
}

/// The spec's name is any sequence of characters, so `Tom & Jerry` is one, in any encoding.
fn name(message: &[u8]) -> Result<String> {
    let message = String::from_utf8_lossy(message);
    let xml = &mut Cursor::new(message.as_bytes())?;
    xml.allow_bare_ampersands();
    xml.open("name")?;
    Ok(xml.text()?.trim_ascii().to_owned())
}

fn board(xml: &mut Cursor<'_>) -> Result<Board> {
    let mut places = Vec::with_capacity(16);
    xml.open("board")?;
    resting(xml, "start", Place::Start, &mut places)?;
    located(xml, "main", 0..=67, Place::Ring, &mut places)?;
    located(xml, "home-rows", 0..=6, Place::Row, &mut places)?;
    resting(xml, "home", Place::Home, &mut places)?;
    xml.close("board")?;
    Board::new(places)
        .map_err(|impossible| xml.error(format_args!("impossible board: {impossible}")))
}

fn resting(
    xml: &mut Cursor<'_>,
    section: &str,
    place: Place,
    places: &mut Vec<(Pawn, Place)>,
) -> Result<()> {
    xml.open(section)?;
    while xml.more("pawn")? {
        places.push((pawn(xml)?, place));
    }
    Ok(())
}

fn located(
    xml: &mut Cursor<'_>,
    section: &str,
    squares: RangeInclusive<u8>,
    place: fn(u8) -> Place,
    places: &mut Vec<(Pawn, Place)>,
) -> Result<()> {
    xml.open(section)?;
    while xml.more("piece-loc")? {
        xml.open("pawn")?;
        places.push((pawn(xml)?, place(field(xml, "loc", squares.clone())?)));
        xml.close("piece-loc")?;
    }
    Ok(())
}

fn dice(xml: &mut Cursor<'_>) -> Result<Dice> {
    let mut faces = Vec::with_capacity(4);
    xml.open("dice")?;
    while xml.more("die")? {
        faces.push(number(xml, "die", 1..=6)?);
    }
    Dice::new(&faces).map_err(|bad| xml.error(bad))
}

fn turn(xml: &mut Cursor<'_>) -> Result<Turn> {
    let mut moves = Vec::new();
    while let Some(tag) = xml.child()? {
        let origin: Option<fn(u8) -> Place> = match tag.name() {
            "enter-piece" => None,
            "move-piece-main" => Some(Place::Ring),
            "move-piece-home" => Some(Place::Row),
            _ => {
                return Err(
                    xml.unexpected("enter-piece, move-piece-main or move-piece-home", Some(&tag))
                );
            }
        };
        xml.open("pawn")?;
        let pawn = pawn(xml)?;
        // A wrong square or distance is left to the judge, who can say what the right one is.
        moves.push(match origin {
            Some(place) => Move::from(
                pawn,
                place(field(xml, "start", 0..=255)?),
                field(xml, "distance", 0..=255)?,
            ),
            None => Move::Enter(pawn),
        });
        xml.close(tag.name())?;
    }
    Turn::try_from(moves.as_slice()).map_err(|too_long| xml.error(too_long))
}

/// The rest of a `pawn` that has been opened.
fn pawn(xml: &mut Cursor<'_>) -> Result<Pawn> {
    let pawn = match xml.shortcut(plain_pawn) {
        Some(pawn) => pawn,
        None => {
            xml.open("color")?;
            Pawn { color: color(xml)?, id: field(xml, "id", 0..=3)? }
        }
    };
    xml.close("pawn").map(|()| pawn)
}

/// A pawn's content as nearly every program writes it. That is most of a board, and taking it in
/// one step is much faster.
fn plain_pawn(mut rest: &[u8]) -> Option<(Pawn, &[u8])> {
    let mut take = |token: &str| {
        rest.trim_ascii_start().strip_prefix(token.as_bytes()).map(|after| rest = after)
    };
    take("<color>")?;
    let color = Color::ALL.into_iter().find(|color| take(color.name()).is_some())?;
    take("</color>").and_then(|()| take("<id>"))?;
    let id = ["0", "1", "2", "3"].into_iter().position(|id| take(id).is_some())?;
    take("</id>")?;
    Some((color.pawns()[id], rest))
}

fn color(xml: &mut Cursor<'_>) -> Result<Color> {
    let text = xml.text()?;
    let word = text.trim_ascii();
    Color::named(word).ok_or_else(|| {
        xml.error(format_args!("a color is green, red, blue or yellow, not {}", excerpt(word)))
    })
}

fn field(xml: &mut Cursor<'_>, name: &str, range: RangeInclusive<u8>) -> Result<u8> {
    xml.open(name)?;
    number(xml, name, range)
}

fn number(xml: &mut Cursor<'_>, name: &str, range: RangeInclusive<u8>) -> Result<u8> {
    let text = xml.text()?;
    let word = text.trim_ascii();
    word.parse().ok().filter(|number| range.contains(number) && !word.starts_with('+')).ok_or_else(
        || {
            let (low, high) = range.into_inner();
            xml.error(format_args!(
                "{name} {} is out of range: it must be {low} to {high}",
                excerpt(word)
            ))
        },
    )
}
