//! Turns a game's messages into frames, which are the steps of its replay.

use turnwire_core::{Answer, Comment, MessageDecoder, Picture, Question, Scene, Sprite};
use turnwire_referee::Exchange;

use crate::responses::{FrameView, MoveView};

/// One step of a replay.
pub(crate) struct Frame<G: Picture> {
    pub view: FrameView,
    /// Set if a player was asked for a move in this step.
    pub decision: Option<Decision<G>>,
}

/// A situation in which a player had to move.
pub(crate) struct Decision<G: Picture> {
    pub situation: G::Situation,
    /// The player's move, or `None` if it forfeited instead.
    pub played: Option<G::Move>,
}

/// Builds the frames of one game. It must be given the exchanges in order.
pub(crate) struct FrameBuilder<G: Picture> {
    decoder: MessageDecoder<G>,
    /// The pieces of the latest frame that had a board.
    shown_pieces: Option<Vec<Sprite>>,
    move_count: usize,
}

/// A [`FrameBuilder`] for any game.
pub(crate) trait AnyFrameBuilder: Send {
    /// What the page shows of the next exchange.
    fn views(&mut self, exchange: &Exchange) -> Vec<FrameView>;

    /// The same with only the boards and the moves, and none of the words that programs choose.
    fn views_without_messages(&mut self, exchange: &Exchange) -> Vec<FrameView>;
}

/// An exchange, with its question and its answer as far as they can be read.
struct DecodedExchange<'a, G: Picture> {
    exchange: &'a Exchange,
    question: Option<Question<G>>,
    answer: Option<Answer<G>>,
}

impl<G: Picture> FrameBuilder<G> {
    pub fn new() -> Self {
        Self { decoder: MessageDecoder::new(), shown_pieces: None, move_count: 0 }
    }

    /// The frames of the next exchange: none, one or two.
    pub fn frames(&mut self, exchange: &Exchange) -> Vec<Frame<G>> {
        let decoded = self.decode(exchange);
        let before = decoded.scene(None);
        let after = decoded.scene(decoded.move_to_draw());
        let seat = match before.as_ref().and_then(|scene| scene.mover) {
            Some(mover) => G::SEATS[mover],
            None => exchange.seat.as_str(),
        };

        let mut frames = Vec::new();
        // The board can change between exchanges: a gateway does not see the opponent's moves.
        if let Some(before) = before
            && self.shown_pieces.as_ref() != Some(&before.pieces)
        {
            frames.push(self.new_board_frame(before, exchange));
        }
        if let Some(after) = &after {
            self.shown_pieces = Some(after.pieces.clone());
        }
        if decoded.needs_frame() {
            let frame = decoded.frame(seat, after, self.move_count + 1);
            self.move_count += usize::from(frame.decision.is_some());
            frames.push(frame);
        }
        frames
    }

    fn decode<'a>(&mut self, exchange: &'a Exchange) -> DecodedExchange<'a, G> {
        let question = self.decoder.question(&exchange.seat, &exchange.sent);
        let answer = question.as_ref().and_then(|question| {
            G::read_answer(question, exchange.readable_reply().as_bytes()).ok()
        });
        DecodedExchange { exchange, question, answer }
    }

    fn new_board_frame(&self, scene: Scene, exchange: &Exchange) -> Frame<G> {
        let is_first = self.shown_pieces.is_none();
        let view = FrameView::NewBoard {
            text: if is_first { "The first board" } else { "The board has changed" },
            sent: exchange.sent.clone(),
            scene: Scene { props: Vec::new(), ..scene }.into(),
        };
        Frame { view, decision: None }
    }
}

impl<G: Picture> AnyFrameBuilder for FrameBuilder<G> {
    fn views(&mut self, exchange: &Exchange) -> Vec<FrameView> {
        self.frames(exchange).into_iter().map(|frame| frame.view).collect()
    }

    fn views_without_messages(&mut self, exchange: &Exchange) -> Vec<FrameView> {
        let mut views = Vec::new();
        for Frame { mut view, decision } in self.frames(exchange) {
            match &mut view {
                FrameView::NewBoard { sent, .. } => sent.clear(),
                // A greeting is answered with a name, and a notification may name the winner.
                FrameView::Exchange { fault: None, .. } if decision.is_none() => continue,
                FrameView::Exchange { text, sent, received, as_move, .. } => {
                    match as_move {
                        Some(as_move) => as_move.comment = Comment::default(),
                        None => "no answer".clone_into(text),
                    }
                    sent.clear();
                    received.clear();
                }
            }
            views.push(view);
        }
        views
    }
}

impl<G: Picture> DecodedExchange<'_, G> {
    fn has_fault(&self) -> bool {
        self.exchange.fault.is_some()
    }

    fn answered_move(&self) -> Option<&G::Move> {
        match &self.answer {
            Some(Answer::Move(chosen)) => Some(chosen),
            _ => None,
        }
    }

    /// The answered move, unless the referee never read it because it came too late.
    fn move_to_draw(&self) -> Option<&G::Move> {
        let was_never_read = self.has_fault() && self.exchange.answer.is_none();
        if was_never_read { None } else { self.answered_move() }
    }

    fn scene(&self, after_move: Option<&G::Move>) -> Option<Scene> {
        G::scene(self.question.as_ref()?, after_move)
    }

    /// A notification that needs no reply is shown only if it caused a fault.
    fn needs_frame(&self) -> bool {
        let is_notification = matches!(self.question, Some(Question::Notify(_)));
        !is_notification || G::ACKNOWLEDGES_NOTIFICATIONS || self.has_fault()
    }

    fn frame(&self, seat: &str, scene: Option<Scene>, move_number: usize) -> Frame<G> {
        let decision = self.decision();
        let view = FrameView::Exchange {
            seat: seat.to_owned(),
            text: self.caption(scene.is_some()),
            sent: self.exchange.sent.clone(),
            received: self.exchange.received.clone(),
            micros: self.exchange.micros,
            warning: self.exchange.warning.clone(),
            fault: self.exchange.fault.clone(),
            scene: scene.map(Into::into),
            as_move: decision.as_ref().map(|decision| self.move_view(decision, move_number)),
        };
        Frame { view, decision }
    }

    fn move_view(&self, decision: &Decision<G>, number: usize) -> Box<MoveView> {
        let notated = G::notate(&decision.situation, decision.played.as_ref());
        Box::new(MoveView {
            number,
            reason_for_end: notated.as_ref().and_then(|notated| notated.reason_for_end),
            played: notated.as_ref().and_then(|notated| notated.played.clone()),
            position: notated.map(|notated| notated.position),
            comment: self.exchange.comment.clone(),
        })
    }

    /// The text in the list of moves.
    fn caption(&self, has_scene: bool) -> String {
        if let Some(Question::Notify(notification)) = &self.question
            && !has_scene
        {
            return notification.to_string();
        }
        if let Some(recorded_answer) = &self.exchange.answer {
            return recorded_answer.clone();
        }
        match &self.answer {
            Some(answer) if !self.has_fault() => answer.to_string(),
            _ => "no answer".to_owned(),
        }
    }

    fn decision(&self) -> Option<Decision<G>> {
        let Some(Question::Choose(situation)) = &self.question else { return None };
        let played = if self.has_fault() { None } else { self.answered_move().cloned() };
        Some(Decision { situation: situation.clone(), played })
    }
}
