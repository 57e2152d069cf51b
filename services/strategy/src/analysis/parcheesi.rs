//! Parcheesi's `Analyze` call.

use tonic::{Request, Response};
use turnwire_core::{Engine, SearchLimits};
use turnwire_parcheesi::{Color, Parcheesi};
use turnwire_parcheesi_engine::{RankedTurn, analyze};
use turnwire_proto::parcheesi::{read_roll, read_situation, v1, write_choice, write_color};
use turnwire_proto::{RequestOptions, read_turn_count};

use crate::{Deadline, GrpcResult, StrategyHandler};

/// The best turns for a roll, best first.
pub(crate) async fn analyze_parcheesi(
    handler: &StrategyHandler<Parcheesi>,
    request: Request<v1::AnalyzeRequest>,
) -> GrpcResult<v1::AnalyzeResponse> {
    let deadline = Deadline::of(&request);
    let request = request.into_inner();
    let options = RequestOptions::for_analysis(request.think_ms, request.nodes);
    let roll = read_roll(request.color, request.board.as_ref(), &request.dice)?;
    let situation = read_situation(roll, request.earlier_doubles, &request.absent)?;
    let turn_count = read_turn_count(request.turns)?;

    let search = move |engine: &dyn Engine<Parcheesi>, limits: &SearchLimits<'_>| {
        analyze(engine, &situation, turn_count, limits)
    };
    let ranking = handler.search(&options, deadline, search).await?;

    let turns = ranking.iter().take(turn_count).map(write_ranked_turn).collect();
    Ok(Response::new(v1::AnalyzeResponse { turns }))
}

fn write_ranked_turn(ranked: &RankedTurn) -> v1::RankedTurn {
    let write_chance = |color: Color| v1::Chance {
        color: write_color(color),
        chance: Some(ranked.chances[color as usize]),
    };
    v1::RankedTurn {
        choice: Some(write_choice(&ranked.turn, ranked.board())),
        chances: Color::ALL.map(write_chance).into(),
        depth: Some(ranked.depth),
    }
}
