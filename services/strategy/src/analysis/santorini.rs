//! Santorini's `Analyze` call.

use tonic::{Request, Response};
use turnwire_core::{Engine, SearchLimits};
use turnwire_proto::santorini::{read_board, read_color, v1, write_choice, write_play};
use turnwire_proto::{RequestOptions, read_turn_count};
use turnwire_santorini::{Board, Color, Move, Play, Santorini};
use turnwire_santorini_engine::analyze;
use turnwire_search::{Analysis, Variation};

use crate::{Deadline, GrpcResult, StrategyHandler};

/// The best plays on a board, best first.
pub(crate) async fn analyze_santorini(
    handler: &StrategyHandler<Santorini>,
    request: Request<v1::AnalyzeRequest>,
) -> GrpcResult<v1::AnalyzeResponse> {
    let deadline = Deadline::of(&request);
    let request = request.into_inner();
    let options = RequestOptions::for_analysis(request.think_ms, request.nodes);
    let color = read_color(request.color)?;
    let board = read_board(request.board.as_ref())?;
    let turn_count = read_turn_count(request.turns)?;

    let search = move |engine: &dyn Engine<Santorini>, limits: &SearchLimits<'_>| {
        analyze(engine, board, color, turn_count, limits)
    };
    let Analysis { variations, depth, nodes } = handler.search(&options, deadline, search).await?;

    let turns =
        variations.iter().map(|variation| write_ranked_turn(&board, color, variation)).collect();
    Ok(Response::new(v1::AnalyzeResponse { turns, depth: Some(depth), nodes: Some(nodes) }))
}

fn write_ranked_turn(board: &Board, color: Color, variation: &Variation<Play>) -> v1::RankedTurn {
    v1::RankedTurn {
        choice: Some(write_choice(board, color, Move::Play(variation.moves[0]))),
        score: Some(variation.score),
        chance: Some(variation.chance()),
        line: variation.moves.iter().filter_map(|&play| write_play(Move::Play(play))).collect(),
        wins_in: variation.wins_in(),
        loses_in: variation.loses_in(),
    }
}
