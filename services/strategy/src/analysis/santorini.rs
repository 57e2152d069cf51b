//! Santorini's `Analyze` call.

use tonic::Response;
use turnwire_proto::read_turns;
use turnwire_proto::santorini::{read_board, read_color, v1, write_choice, write_play};
use turnwire_santorini::{Move, Play, Santorini};
use turnwire_search::{Analysis, Variation};

use crate::{Reply, StrategyHandler};

pub(crate) async fn analyze(
    handler: &StrategyHandler<Santorini>,
    request: v1::AnalyzeRequest,
) -> Reply<v1::AnalyzeResponse> {
    let v1::AnalyzeRequest { color, board, turns, think_ms, nodes } = request;
    let (color, board) = (read_color(color)?, read_board(board.as_ref())?);
    let wanted = read_turns(turns)?;
    let analysis = handler.analyze(think_ms, nodes, move |limits| {
        turnwire_santorini_engine::analyze(board, color, wanted, limits)
    });
    let Analysis { variations, depth, nodes } = analysis.await?;
    let ranked = |variation: &Variation<Play>| v1::RankedTurn {
        choice: Some(write_choice(&board, color, Move::Play(variation.moves[0]))),
        score: Some(variation.score),
        chance: Some(variation.chance()),
        line: variation.moves.iter().filter_map(|&play| write_play(Move::Play(play))).collect(),
        wins_in: variation.wins_in(),
        loses_in: variation.loses_in(),
    };
    let turns = variations.iter().map(ranked).collect();
    Ok(Response::new(v1::AnalyzeResponse { turns, depth: Some(depth), nodes: Some(nodes) }))
}
