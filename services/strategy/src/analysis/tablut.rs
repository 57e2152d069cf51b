//! Tablut's `Analyze` call.

use tonic::{Request, Response};
use turnwire_core::{Engine, SearchLimits};
use turnwire_proto::tablut::{read_situation, v1, write_choice, write_move};
use turnwire_proto::{RequestOptions, read_turn_count};
use turnwire_search::{Analysis, Variation};
use turnwire_tablut::{Move, Situation, Tablut};
use turnwire_tablut_engine::analyze;

use crate::{Deadline, GrpcResult, StrategyHandler};

/// The best moves in a position, best first.
pub(crate) async fn analyze_tablut(
    handler: &StrategyHandler<Tablut>,
    request: Request<v1::AnalyzeRequest>,
) -> GrpcResult<v1::AnalyzeResponse> {
    let deadline = Deadline::of(&request);
    let request = request.into_inner();
    let options = RequestOptions::for_analysis(request.think_ms, request.nodes);
    let situation = read_situation(request.position.as_ref(), &request.history)?;
    let turn_count = read_turn_count(request.turns)?;
    let Some(situation) = situation else {
        // The game is over, so there are no moves to rank.
        return Ok(Response::new(v1::AnalyzeResponse::default()));
    };

    // The search runs on another thread, so it needs a copy of its own.
    let copy = situation.clone();
    let search = move |engine: &dyn Engine<Tablut>, limits: &SearchLimits<'_>| {
        analyze(engine, &copy, turn_count, limits)
    };
    let Analysis { variations, depth, nodes } = handler.search(&options, deadline, search).await?;

    let turns =
        variations.iter().map(|variation| write_ranked_turn(&situation, variation)).collect();
    Ok(Response::new(v1::AnalyzeResponse { turns, depth: Some(depth), nodes: Some(nodes) }))
}

fn write_ranked_turn(situation: &Situation, variation: &Variation<Move>) -> v1::RankedTurn {
    v1::RankedTurn {
        choice: write_choice(situation, variation.moves[0]).ok(),
        score: Some(variation.score),
        chance: Some(variation.chance()),
        line: variation.moves.iter().copied().map(write_move).collect(),
        wins_in: variation.wins_in(),
        loses_in: variation.loses_in(),
    }
}
