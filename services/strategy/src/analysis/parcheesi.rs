//! Parcheesi's `Analyze` call.

use tonic::Response;
use turnwire_parcheesi::{Color, Parcheesi};
use turnwire_parcheesi_engine::{RankedTurn, rank};
use turnwire_proto::parcheesi::{
    read_roll, read_situation, v1, write_board, write_color, write_turn,
};
use turnwire_proto::read_turns;

use crate::{Reply, StrategyHandler};

pub(crate) async fn analyze(
    handler: &StrategyHandler<Parcheesi>,
    request: v1::AnalyzeRequest,
) -> Reply<v1::AnalyzeResponse> {
    let v1::AnalyzeRequest { color, board, dice, earlier_doubles, absent, turns, think_ms, nodes } =
        request;
    let situation =
        read_situation(read_roll(color, board.as_ref(), &dice)?, earlier_doubles, &absent)?;
    let wanted = read_turns(turns)?;
    let ranking = handler.analyze(think_ms, nodes, move |limits| rank(&situation, limits, wanted));
    let turns = ranking.await?.iter().take(wanted).map(write_ranked).collect();
    Ok(Response::new(v1::AnalyzeResponse { turns }))
}

fn write_ranked(ranked: &RankedTurn) -> v1::RankedTurn {
    let chance = |color: Color| v1::Chance {
        color: write_color(color),
        chance: Some(ranked.chances[color as usize]),
    };
    let choice =
        v1::Choice { moves: write_turn(&ranked.turn), board: Some(write_board(ranked.board())) };
    v1::RankedTurn {
        choice: Some(choice),
        chances: Color::ALL.map(chance).into(),
        depth: Some(ranked.depth),
    }
}
