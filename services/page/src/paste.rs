//! Reads a pasted legacy message, answers it, and judges a pasted reply to it.

use serde::Deserialize;
use turnwire_core::{
    Answer, DEFAULT_NAME, Fault, Framer, Picture, ProtocolError, Question, Scan, SearchLimits,
};
use turnwire_referee::{MessageDecoder, answer_text};

use crate::analysis::AnalysisEngine;
use crate::responses::{OurAnswer, PasteReport, ReplyVerdict, SceneView};

/// Our answer gets the game's usual move time divided by this.
const TIME_DIVISOR: u32 = 2;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// What a person has pasted.
#[derive(Deserialize)]
pub(crate) struct PasteRequest {
    pub game: String,
    /// The seat that was asked. It is used unless the messages show that it was another.
    #[serde(default)]
    seat: String,
    /// One message or several, of which the last is answered.
    message: String,
    /// A player's reply to judge, if not empty.
    #[serde(default)]
    reply: String,
}

/// Why pasted text is not a question of some game.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PasteError {
    #[error("there is no message")]
    Empty,
    #[error("{0}")]
    OnlyMessage(ProtocolError),
    #[error("message {number}: {problem}")]
    OneOfSeveral { number: usize, problem: ProtocolError },
}

/// Reads `request` as messages of the game `G`.
pub(crate) fn report<G: Picture>(
    request: &PasteRequest,
    engine: &AnalysisEngine<G>,
    limits: &SearchLimits<'_>,
) -> Result<PasteReport, PasteError> {
    let question = find_question::<G>(request)?;
    let scene = G::scene(&question, None);

    let time = G::MOVE_TIME / TIME_DIVISOR;
    let answer =
        question.answer_with(DEFAULT_NAME, |situation| engine.choose(situation, time, limits));
    let form = G::form_of(request.message.as_bytes()).unwrap_or_default();
    let ours = OurAnswer {
        text: answer.to_string(),
        message: answer_text(&question, &answer, form),
        scene: scene_after(&question, &answer),
    };

    let replies = split_messages::<G>(&request.reply);
    Ok(PasteReport {
        game: G::NAME,
        seat: scene.as_ref().and_then(|scene| scene.mover).map(|mover| G::SEATS[mover]),
        scene: scene.map(Into::into),
        text: question.to_string().lines().last().map(str::to_owned),
        ours,
        reply: replies.last().map(|reply| judge_reply(&question, reply)),
    })
}

/// The last of the pasted questions.
///
/// The same message can ask one seat for a move and only inform another. If it asks the named seat
/// for none, it is read as the seat that it does ask.
fn find_question<G: Picture>(request: &PasteRequest) -> Result<Question<G>, PasteError> {
    let messages = split_messages::<G>(&request.message);
    let named_seat = G::seat(&request.seat).unwrap_or(0);
    let for_named_seat = last_question::<G>(&messages, named_seat)?;
    if matches!(for_named_seat, Question::Choose(_)) {
        return Ok(for_named_seat);
    }

    for seat in 0..G::SEATS.len() {
        if let Ok(question @ Question::Choose(_)) = last_question::<G>(&messages, seat) {
            return Ok(question);
        }
    }
    Ok(for_named_seat)
}

/// Reads all the `messages` as `seat` would, and returns the last.
fn last_question<G: Picture>(messages: &[&[u8]], seat: usize) -> Result<Question<G>, PasteError> {
    let mut decoder = MessageDecoder::<G>::new();
    let mut last = None;
    for (index, message) in messages.iter().enumerate() {
        match decoder.read_question(seat, message) {
            Ok(question) => last = Some(question),
            Err(problem) if messages.len() == 1 => return Err(PasteError::OnlyMessage(problem)),
            Err(problem) => return Err(PasteError::OneOfSeveral { number: index + 1, problem }),
        }
    }
    last.ok_or(PasteError::Empty)
}

fn judge_reply<G: Picture>(question: &Question<G>, reply: &[u8]) -> ReplyVerdict {
    let answer = match G::read_answer(question, reply) {
        Ok(answer) => answer,
        Err(problem) => {
            let fault = Fault::Unreadable(problem.to_string());
            return ReplyVerdict::Unreadable { fault: fault.to_string() };
        }
    };

    let text = answer.to_string();
    let scene = scene_after(question, &answer);
    match question.judge(&answer) {
        Ok(warning) => ReplyVerdict::Read { text, fault: None, warning, scene },
        Err(rule) => {
            let fault = Fault::Illegal(rule.to_string());
            ReplyVerdict::Read { text, fault: Some(fault.to_string()), warning: None, scene }
        }
    }
}

fn scene_after<G: Picture>(question: &Question<G>, answer: &Answer<G>) -> Option<SceneView> {
    let chosen = match answer {
        Answer::Move(chosen) => Some(chosen),
        _ => None,
    };
    G::scene(question, chosen).map(Into::into)
}

/// The messages in `text`.
///
/// What cannot be split is kept as one message, for the decoder to read or to explain. A Tablut
/// message that a person copies, for example, lacks the length that precedes it on the wire.
fn split_messages<G: Picture>(text: &str) -> Vec<&[u8]> {
    let mut rest = text.trim_start_matches(BYTE_ORDER_MARK).trim().as_bytes();
    let mut messages = Vec::new();
    while !rest.is_empty() {
        match G::Framer::default().scan(rest) {
            Ok(Scan::Skip(length)) => rest = &rest[length..],
            Ok(Scan::Message(range)) => {
                messages.push(&rest[range.start..range.end]);
                rest = &rest[range.end..];
            }
            Ok(Scan::Partial(_)) | Err(_) => {
                messages.push(rest);
                break;
            }
        }
    }
    messages
}
