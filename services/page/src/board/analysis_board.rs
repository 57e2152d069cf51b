//! One game's analysis board, which finds the position that a request names.

use std::sync::Arc;

use serde::Deserialize;
use turnwire_analysis::{
    Analyzable, AnyReviewer, DEFAULT_NODES, Reviewer, StoredMove, read_position,
};
use turnwire_core::{Engine, InvalidPosition};
use turnwire_proto::GrpcPlayer;
use turnwire_referee::GameRecord;

use super::position::{AnyBoardPosition, BoardPosition, Players};
use crate::responses::ToolView;

/// Names a position on the board.
#[derive(Default, Deserialize)]
pub(crate) struct PositionRequest {
    pub game: String,
    /// Where the line begins, in any form that `turnwire analyze` takes. Empty for the opening.
    pub position: String,
    /// Who moves there, if that is a legacy message which does not say.
    pub seat: Option<String>,
    pub moves: Vec<String>,
}

pub(crate) struct AnalysisBoard<G: Analyzable> {
    players: Arc<Players<G>>,
    reviewer: Arc<dyn AnyReviewer>,
}

/// An [`AnalysisBoard`] of any game.
pub(crate) trait AnyAnalysisBoard: Send + Sync {
    fn tools(&self) -> Vec<ToolView>;

    /// `record` is the stored game, if the request begins at a move of one.
    fn find_position(
        &self,
        request: &PositionRequest,
        record: Option<&GameRecord>,
    ) -> Result<Arc<dyn AnyBoardPosition>, InvalidPosition>;

    fn reviewer(&self) -> Arc<dyn AnyReviewer>;
}

impl<G: Analyzable> AnalysisBoard<G> {
    pub fn new(engine: Arc<dyn Engine<G>>, strategy: Option<GrpcPlayer<G>>) -> Self {
        let reviewer = Arc::new(Reviewer::new(Arc::clone(&engine), DEFAULT_NODES));
        Self { players: Arc::new(Players::new(engine, strategy)), reviewer }
    }
}

impl<G: Analyzable> AnyAnalysisBoard for AnalysisBoard<G> {
    fn tools(&self) -> Vec<ToolView> {
        G::tools().into_iter().map(|tool| ToolView { name: tool.name, shape: tool.shape }).collect()
    }

    fn find_position(
        &self,
        request: &PositionRequest,
        record: Option<&GameRecord>,
    ) -> Result<Arc<dyn AnyBoardPosition>, InvalidPosition> {
        // The seed never changes, so that an address gives the same dice to all who open it.
        let start = match StoredMove::parse(&request.position).zip(record) {
            Some((stored_move, record)) => stored_move.position::<G>(record)?,
            None if request.position.trim().is_empty() => G::opening(0),
            None => {
                read_position::<G>(&request.position, request.seat.as_deref().and_then(G::seat), 0)?
            }
        };

        let mut position = BoardPosition::new(Arc::clone(&self.players), start);
        for (number, text) in (1..).zip(&request.moves) {
            let with_number = |illegal| InvalidPosition::new(format!("move {number}: {illegal}"));
            position.play(text).map_err(with_number)?;
        }
        Ok(Arc::new(position))
    }

    fn reviewer(&self) -> Arc<dyn AnyReviewer> {
        Arc::clone(&self.reviewer)
    }
}
