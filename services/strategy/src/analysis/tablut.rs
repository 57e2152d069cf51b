//! Tablut's `Analyze` call.

use tonic::Response;
use turnwire_proto::read_turns;
use turnwire_proto::tablut::{read_situation, v1, write_choice, write_move};
use turnwire_search::{Analysis, Variation};
use turnwire_tablut::{Move, Tablut};

use crate::{Reply, StrategyHandler};

pub(crate) async fn analyze(
    handler: &StrategyHandler<Tablut>,
    request: v1::AnalyzeRequest,
) -> Reply<v1::AnalyzeResponse> {
    let v1::AnalyzeRequest { position, history, turns, think_ms, nodes } = request;
    let situation = read_situation(position.as_ref(), &history)?;
    let wanted = read_turns(turns)?;
    let Some(situation) = situation else { return Ok(Response::new(Default::default())) };
    let searched = situation.clone();
    let analysis = handler.analyze(think_ms, nodes, move |limits| {
        turnwire_tablut_engine::analyze(&searched, wanted, limits)
    });
    let Analysis { variations, depth, nodes } = analysis.await?;
    let ranked = |variation: &Variation<Move>| v1::RankedTurn {
        choice: write_choice(&situation, variation.moves[0]).ok(),
        score: Some(variation.score),
        chance: Some(variation.chance()),
        line: variation.moves.iter().copied().map(write_move).collect(),
        wins_in: variation.wins_in(),
        loses_in: variation.loses_in(),
    };
    let turns = variations.iter().map(ranked).collect();
    Ok(Response::new(v1::AnalyzeResponse { turns, depth: Some(depth), nodes: Some(nodes) }))
}
