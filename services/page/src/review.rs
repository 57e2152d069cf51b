//! Compares each move of a game with the move that the engine would have played.

use std::sync::Arc;

use turnwire_core::{Picture, Question, SearchLimits};
use turnwire_referee::Exchange;

use crate::analysis::AnalysisEngine;
use crate::frames::{Decision, FrameBuilder};
use crate::responses::{MoveReview, SuggestedMove};

/// Each of the three searches for a move gets the game's usual move time divided by this.
const TIME_DIVISOR: u32 = 20;
const MAX_REVIEWED_MOVES: usize = 1000;

/// Reviews one game, a move at a time.
pub(crate) struct MoveReviewer<G: Picture> {
    engine: AnalysisEngine<G>,
    /// The moves that are left, each with the index of its frame.
    decisions: Box<dyn Iterator<Item = (usize, Decision<G>)> + Send>,
}

/// A [`MoveReviewer`] for any game.
pub(crate) trait AnyMoveReviewer: Send {
    /// Reviews the next move. Returns `None` after the last.
    fn review_next(&mut self, limits: &SearchLimits<'_>) -> Option<MoveReview>;
}

impl<G: Picture> MoveReviewer<G> {
    pub fn new(engine: AnalysisEngine<G>, exchanges: Vec<Arc<Exchange>>) -> Self {
        let mut builder = FrameBuilder::<G>::new();
        let decisions = exchanges
            .into_iter()
            .flat_map(move |exchange| builder.frames(&exchange))
            .enumerate()
            .filter_map(|(index, frame)| Some((index, frame.decision?)))
            .take(MAX_REVIEWED_MOVES);
        Self { engine, decisions: Box::new(decisions) }
    }
}

impl<G: Picture> AnyMoveReviewer for MoveReviewer<G> {
    fn review_next(&mut self, limits: &SearchLimits<'_>) -> Option<MoveReview> {
        let (frame, Decision { situation, played }) = self.decisions.next()?;
        let time = G::MOVE_TIME / TIME_DIVISOR;

        let best = self.engine.choose(&situation, time, limits);
        let is_best = played.as_ref() == Some(&best);
        let after_best = self.engine.chances(&situation, &best, time, limits);
        let after_played = match &played {
            Some(_) if is_best => after_best.clone(),
            Some(played) => self.engine.chances(&situation, played, time, limits),
            None => None,
        };

        let scene = G::scene(&Question::Choose(situation), Some(&best));
        let mover = scene.as_ref().and_then(|scene| scene.mover);
        let loss = lost_chance(mover, after_best.as_deref(), after_played.as_deref());
        Some(MoveReview {
            frame,
            chances: after_played.map(|chances| chances.into_iter().map(f64::from).collect()),
            loss: loss.map(f64::from),
            is_best,
            best: SuggestedMove { text: best.to_string(), scene: scene.map(Into::into) },
        })
    }
}

/// How much chance of winning the mover gave up, if the mover and both chances are known.
fn lost_chance(
    mover: Option<usize>,
    after_best: Option<&[f32]>,
    after_played: Option<&[f32]>,
) -> Option<f32> {
    let mover = mover?;
    let best_chance = after_best?.get(mover)?;
    let played_chance = after_played?.get(mover)?;
    Some((best_chance - played_chance).max(0.0))
}
