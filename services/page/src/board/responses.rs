//! The JSON that the analysis board receives. `assets/responses.js` has the same types.

use serde::Serialize;
use turnwire_core::Point;

use crate::responses::{NextPick, SceneView};

/// The response to an action on the board.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum BoardResult {
    Position(PositionView),
    NextPick(NextPick),
    /// The picks have made this move.
    Played {
        played: String,
    },
    Strategy(StrategyMove),
    /// An edit was refused, or a position could not be read. That is no error of the page.
    Refused {
        problem: String,
    },
}

#[derive(Serialize)]
pub(crate) struct PositionView {
    /// At the end of a game, this is the last position that had a move.
    pub notation: String,
    /// Who is to move, unless the game is over.
    pub seat: Option<&'static str>,
    pub ending: Option<EndingView>,
    pub scene: Option<SceneView>,
    pub settings: Vec<SettingView>,
}

#[derive(Serialize)]
pub(crate) struct EndingView {
    pub text: String,
    pub winner: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct SettingView {
    pub name: &'static str,
    pub choices: Vec<String>,
    pub chosen: usize,
}

/// What the user's own strategy would play.
#[derive(Serialize)]
pub(crate) struct StrategyMove {
    pub chosen: String,
    pub trails: Vec<[Point; 2]>,
    pub score: Option<f64>,
    pub note: Option<String>,
}

/// The result of one search.
#[derive(Serialize)]
pub(crate) struct LinesView {
    pub lines: Vec<LineView>,
}

#[derive(Serialize)]
pub(crate) struct LineView {
    pub moves: Vec<String>,
    pub chances: Vec<f32>,
    pub proof: Option<String>,
    pub depth: u32,
    /// The arrows of its first move.
    pub trails: Vec<[Point; 2]>,
}
