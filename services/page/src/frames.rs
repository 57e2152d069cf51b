//! A game's messages, as the frames that the page steps through.

use serde_json::{Value, json};
use turnwire_core::{Answer, Picture, Question, Scene, Sprite};
use turnwire_referee::{Exchange, MessageDecoder};

/// A frame, and the move in it that an engine can judge, legal or not.
pub(super) struct Frame<G: Picture> {
    pub view: Value,
    pub choice: Option<(G::Situation, Option<G::Move>)>,
}

/// Turns one exchange after another into frames.
pub(super) struct Projector<G: Picture> {
    decoder: MessageDecoder<G>,
    shown: Option<Vec<Sprite>>,
}

impl<G: Picture> Projector<G> {
    pub fn new() -> Self {
        Self { decoder: MessageDecoder::new(), shown: None }
    }

    pub fn frames(&mut self, exchange: &Exchange) -> Vec<Frame<G>> {
        let Exchange { seat, sent, received, micros, answer: words, warning, fault, .. } = exchange;
        let question = self.decoder.question(exchange);
        let answer = question
            .as_ref()
            .and_then(|question| G::read_answer(question, received.as_bytes()).ok());
        let chosen = match &answer {
            Some(Answer::Move(chosen)) => Some(chosen),
            _ => None,
        };
        // A move that came too late was not made.
        let made = chosen.filter(|_| fault.is_none() || words.is_some());
        let [before, after] = [None, made]
            .map(|chosen| question.as_ref().and_then(|question| G::scene(question, chosen)));
        let seat = before
            .as_ref()
            .and_then(|scene| scene.mover)
            .map_or(seat.as_str(), |seat| G::SEATS[seat]);

        let mut frames = Vec::new();
        // Something that is no move of this list has changed the board.
        if let Some(before) = before.filter(|before| self.shown.as_ref() != Some(&before.pieces)) {
            let text =
                if self.shown.is_some() { "The board has changed" } else { "The first board" };
            let before = Scene { props: Vec::new(), ..before };
            frames.push(Frame {
                view: json!({ "text": text, "sent": sent, "scene": drawn(&before) }),
                choice: None,
            });
        }
        self.shown = after.as_ref().map(|after| after.pieces.clone()).or(self.shown.take());
        let text = match (&question, words, &answer) {
            (Some(Question::Notify(_)), ..)
                if !G::ACKNOWLEDGES_NOTIFICATIONS && fault.is_none() =>
            {
                return frames;
            }
            (Some(Question::Notify(news)), ..) if after.is_none() => news.to_string(),
            (_, Some(words), _) => words.clone(),
            (_, None, Some(answer)) if fault.is_none() => answer.to_string(),
            _ => "no answer".to_owned(),
        };
        let view = json!({
            "seat": seat, "text": text, "sent": sent, "received": received, "micros": micros,
            "warning": warning, "fault": fault, "scene": after.as_ref().map(drawn),
        });
        let choice = match &question {
            Some(Question::Choose(situation)) => {
                Some((situation.clone(), chosen.filter(|_| fault.is_none()).cloned()))
            }
            _ => None,
        };
        frames.push(Frame { view, choice });
        frames
    }

    pub fn views(&mut self, exchange: &Exchange) -> impl Iterator<Item = Value> + use<G> {
        self.frames(exchange).into_iter().map(|frame| frame.view)
    }
}

pub(super) fn drawn(Scene { pieces, props, trails, .. }: &Scene) -> Value {
    json!({ "pieces": pieces, "props": props, "trails": trails })
}

/// A move that an engine suggests, and the board after it.
pub(super) fn suggestion(chosen: impl ToString, scene: Option<&Scene>) -> Value {
    json!({ "text": chosen.to_string(), "scene": scene.map(drawn) })
}

/// All that the page needs to draw any board of a game.
pub(super) fn stage<G: Picture>() -> Value {
    let spots = G::spots()
        .into_iter()
        .map(|spot| json!({ "name": spot.name, "at": spot.at, "size": spot.size }));
    json!({ "game": G::NAME, "seats": G::SEATS, "backdrop": G::backdrop(), "spots": Value::from_iter(spots) })
}
