//! `turnwire.parcheesi.v1`, around an engine.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::parcheesi::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::parcheesi::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::parcheesi::{
    read_color, read_roll, read_situation, read_turn, v1, write_board, write_choices, write_turn,
};
use turnwire_proto::{BadField, RequestOptions};

use crate::{Reply, StrategyHandler};

/// The `Strategy` and `Rules` services.
pub fn routes(host: StrategyHandler<Parcheesi>) -> Routes {
    Routes::new(StrategyServer::new(Service(host.clone())))
        .add_service(RulesServer::new(Service(host)))
}

struct Service(StrategyHandler<Parcheesi>);

#[tonic::async_trait]
impl Strategy for Service {
    async fn start_game(
        &self,
        request: Request<v1::StartGameRequest>,
    ) -> Reply<v1::StartGameResponse> {
        read_color(request.get_ref().color)?;
        Ok(Response::new(v1::StartGameResponse { name: self.0.greet(&request.get_ref().game_id) }))
    }

    async fn do_move(&self, request: Request<v1::DoMoveRequest>) -> Reply<v1::DoMoveResponse> {
        let v1::DoMoveRequest {
            game_id,
            color,
            board,
            dice,
            earlier_doubles,
            absent,
            think_ms,
            nodes,
            seed,
            ..
        } = request.into_inner();
        let situation =
            read_situation(read_roll(color, board.as_ref(), &dice)?, earlier_doubles, &absent)?;
        let turn =
            self.0.choose(situation, RequestOptions { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::DoMoveResponse { moves: write_turn(&turn), needs_no_choices: true }))
    }

    async fn doubles_penalty(
        &self,
        request: Request<v1::DoublesPenaltyRequest>,
    ) -> Reply<v1::DoublesPenaltyResponse> {
        read_color(request.get_ref().color)?;
        Ok(Response::new(v1::DoublesPenaltyResponse {}))
    }

    async fn analyze(&self, request: Request<v1::AnalyzeRequest>) -> Reply<v1::AnalyzeResponse> {
        #[cfg(feature = "analysis")]
        return crate::analysis::parcheesi::analyze(&self.0, request.into_inner()).await;
        #[cfg(not(feature = "analysis"))]
        crate::handler::refuse_analysis(request)
    }
}

#[tonic::async_trait]
impl Rules for Service {
    async fn legal_turns(
        &self,
        request: Request<v1::LegalTurnsRequest>,
    ) -> Reply<v1::LegalTurnsResponse> {
        let v1::LegalTurnsRequest { color, board, dice } = request.into_inner();
        let situation = read_roll(color, board.as_ref(), &dice)?;
        Ok(Response::new(v1::LegalTurnsResponse { choices: write_choices(&situation) }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> Reply<v1::ApplyResponse> {
        let v1::ApplyRequest { color, board, dice, moves } = request.into_inner();
        let situation = read_roll(color, board.as_ref(), &dice)?;
        let played = situation
            .play(&read_turn(&moves)?)
            .map_err(|illegal| BadField::new("moves", illegal))?;
        let warning = played.leniency.map(|leniency| leniency.to_string()).unwrap_or_default();
        Ok(Response::new(v1::ApplyResponse { board: Some(write_board(&played.board)), warning }))
    }
}
