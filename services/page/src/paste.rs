//! A pasted legacy message: its board and our answer, or what is wrong with it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};
use turnwire_core::{Answer, DEFAULT_NAME, Fault, Framer, Picture, Question, Scan};
use turnwire_referee::{MessageDecoder, answer_text};

use super::frames::drawn;
use super::handlers::Adviser;
use super::{Page, Refusal};

/// Our answer gets one part in so many of the usual time to think.
const SHARE: u32 = 2;

#[derive(Deserialize)]
pub(super) struct Pasted {
    game: String,
    /// Who was asked, unless the messages tell.
    #[serde(default)]
    seat: String,
    /// One message or several, of which the last is answered.
    message: String,
    /// A player's reply to judge.
    #[serde(default)]
    reply: String,
}

/// A message that another game can read is taken for that game's.
pub(super) async fn read(
    State(page): State<Arc<Page>>,
    Json(pasted): Json<Pasted>,
) -> Result<Json<Value>, Refusal> {
    let (named, rooms) = (page.room(&pasted.game)?, page.rooms.clone());
    let reading = move || {
        named.read(&pasted).unwrap_or_else(|problem| {
            let other = rooms
                .iter()
                .filter(|room| room.game() != named.game())
                .find_map(|room| room.read(&pasted).ok());
            other.unwrap_or_else(|| json!({ "game": named.game(), "problem": problem }))
        })
    };
    page.think(reading).await.map(Json)
}

pub(super) fn answer<G: Picture>(adviser: &Adviser<G>, pasted: &Pasted) -> Result<Value, String> {
    let question = question::<G>(pasted)?;
    let shown = |answer: &Answer<G>| {
        let chosen = if let Answer::Move(chosen) = answer { Some(chosen) } else { None };
        G::scene(&question, chosen).as_ref().map(drawn)
    };
    let ours = question.answer_with(DEFAULT_NAME, |situation| {
        adviser.ask(SHARE, |engine, limits| engine.choose(situation, limits))
    });
    let verdict = |reply: &[u8]| match G::read_answer(&question, reply) {
        Err(problem) => json!({ "fault": Fault::Unreadable(problem.to_string()).to_string() }),
        Ok(answer) => {
            let verdict = question
                .judge(&answer)
                .map_err(|rule| Fault::Illegal(rule.to_string()).to_string());
            let (fault, warning) = (verdict.as_ref().err(), verdict.as_ref().ok());
            json!({ "text": answer.to_string(), "fault": fault, "warning": warning, "scene": shown(&answer) })
        }
    };
    let scene = G::scene(&question, None);
    let form = G::form_of(pasted.message.as_bytes()).unwrap_or_default();
    Ok(json!({
        "game": G::NAME,
        "seat": scene.as_ref().and_then(|scene| scene.mover).map(|seat| G::SEATS[seat]),
        "scene": scene.as_ref().map(drawn),
        "text": question.to_string().lines().last(),
        "ours": { "text": ours.to_string(), "message": answer_text(&question, &ours, form), "scene": shown(&ours) },
        "reply": messages::<G>(&pasted.reply).last().copied().map(verdict),
    }))
}

/// The last of the pasted questions, as the seat that it asks for a move hears it.
fn question<G: Picture>(pasted: &Pasted) -> Result<Question<G>, String> {
    let messages = messages::<G>(&pasted.message);
    let hear = |seat: usize| {
        let (mut decoder, mut last) =
            (MessageDecoder::<G>::new(), Err("there is no message".to_owned()));
        for (number, message) in (1..).zip(&messages) {
            let which =
                if messages.len() > 1 { format!("message {number}: ") } else { String::new() };
            last = Ok(decoder
                .read_question(seat, message)
                .map_err(|problem| format!("{which}{problem}"))?);
        }
        last
    };
    let named = hear(G::seat(&pasted.seat).unwrap_or(0))?;
    let is_move = |question: &Question<G>| matches!(question, Question::Choose(_));
    Ok(if is_move(&named) {
        named
    } else {
        (0..G::SEATS.len()).flat_map(hear).find(is_move).unwrap_or(named)
    })
}

/// The messages in `text`. What cannot be cut up is left whole, for the reader to explain: text
/// that a person copies has no length in front of it.
fn messages<G: Picture>(text: &str) -> Vec<&[u8]> {
    let (mut rest, mut found) = (text.trim_start_matches('\u{feff}').trim().as_bytes(), Vec::new());
    while !rest.is_empty() {
        let used = match G::Framer::default().scan(rest) {
            Ok(Scan::Skip(used)) => used,
            Ok(Scan::Message(range)) => {
                found.push(&rest[range.clone()]);
                range.end
            }
            Ok(Scan::Partial(_)) | Err(_) => {
                found.push(rest);
                rest.len()
            }
        };
        rest = &rest[used..];
    }
    found
}
