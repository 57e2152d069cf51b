//! The analysis board. The server keeps nothing: each request names a position and the moves since.

mod analysis_board;
mod position;
mod responses;

pub(crate) use analysis_board::{AnalysisBoard, AnyAnalysisBoard, PositionRequest};
pub(crate) use position::AnyBoardPosition;
pub(crate) use responses::BoardResult;
