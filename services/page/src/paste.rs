//! Reads a pasted legacy message, answers it, and judges a pasted reply to it.

use serde::Deserialize;
use turnwire_core::{
    Answer, DEFAULT_NAME, Fault, InvalidPosition, Picture, Question, SearchLimits, answer_text,
    last_question, split_messages,
};

use crate::analysis::AnalysisEngine;
use crate::responses::{OurAnswer, PasteReport, ReplyVerdict, SceneView};

/// Our answer gets the game's usual move time divided by this.
const TIME_DIVISOR: u32 = 2;

/// What a person has pasted.
#[derive(Clone, Deserialize)]
pub(crate) struct PasteRequest {
    pub game: String,
    /// The seat that was asked. It is used unless the messages show that it was another.
    #[serde(default)]
    pub seat: String,
    /// One message or several, of which the last is answered, or a position in any other form.
    pub message: String,
    /// A player's reply to judge, if not empty.
    #[serde(default)]
    reply: String,
}

/// Reads `request` as messages of the game `G`.
pub(crate) fn report<G: Picture>(
    request: &PasteRequest,
    engine: &AnalysisEngine<G>,
    limits: &SearchLimits<'_>,
) -> Result<PasteReport, InvalidPosition> {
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

    let replies = split_messages::<G>(request.reply.as_bytes());
    Ok(PasteReport {
        game: G::NAME,
        seat: scene.as_ref().and_then(|scene| scene.mover).map(|mover| G::SEATS[mover]),
        scene: scene.map(Into::into),
        text: question.to_string().lines().last().map(str::to_owned),
        position: notation_of(&question),
        ours,
        reply: replies.last().map(|reply| judge_reply(&question, reply)),
    })
}

/// The last of the pasted questions.
///
/// The same message can ask one seat for a move and only inform another. If it asks the named seat
/// for none, it is read as the seat that it does ask.
fn find_question<G: Picture>(request: &PasteRequest) -> Result<Question<G>, InvalidPosition> {
    let messages = request.message.as_bytes();
    let named_seat = G::seat(&request.seat).unwrap_or(0);
    let for_named_seat = last_question::<G>(messages, named_seat)?;
    if matches!(for_named_seat, Question::Choose(_)) {
        return Ok(for_named_seat);
    }

    for seat in 0..G::SEATS.len() {
        if let Ok(question @ Question::Choose(_)) = last_question::<G>(messages, seat) {
            return Ok(question);
        }
    }
    Ok(for_named_seat)
}

fn notation_of<G: Picture>(question: &Question<G>) -> Option<String> {
    let Question::Choose(situation) = question else { return None };
    Some(G::notate(situation, None)?.position)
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
