//! `turnwire.santorini.v1`, around an engine.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_proto::santorini::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::santorini::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::santorini::{
    read_board, read_color, read_opponent, read_play, v1, write_board, write_choices,
    write_placement, write_play,
};
use turnwire_proto::{BadField, RequestOptions};
use turnwire_santorini::{Santorini, Situation};

use crate::{Reply, StrategyHandler};

/// The `Strategy` and `Rules` services.
pub fn routes(host: StrategyHandler<Santorini>) -> Routes {
    Routes::new(StrategyServer::new(Service(host.clone())))
        .add_service(RulesServer::new(Service(host)))
}

struct Service(StrategyHandler<Santorini>);

#[tonic::async_trait]
impl Strategy for Service {
    async fn register(&self, request: Request<v1::RegisterRequest>) -> Reply<v1::RegisterResponse> {
        Ok(Response::new(v1::RegisterResponse { name: self.0.greet(&request.get_ref().game_id) }))
    }

    async fn place(&self, request: Request<v1::PlaceRequest>) -> Reply<v1::PlaceResponse> {
        let v1::PlaceRequest { game_id, color, opponent, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation =
            Situation::Place { color: read_color(color)?, taken: read_opponent(&opponent)? };
        let chosen =
            self.0.choose(situation, RequestOptions { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::PlaceResponse {
            workers: write_placement(chosen),
            needs_no_choices: true,
        }))
    }

    async fn play(&self, request: Request<v1::PlayRequest>) -> Reply<v1::PlayResponse> {
        let v1::PlayRequest { game_id, color, board, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation =
            Situation::Play { color: read_color(color)?, board: read_board(board.as_ref())? };
        let chosen =
            self.0.choose(situation, RequestOptions { game_id, think_ms, nodes, seed }).await?;
        Ok(Response::new(v1::PlayResponse { play: write_play(chosen), needs_no_choices: true }))
    }

    async fn game_over(&self, _: Request<v1::GameOverRequest>) -> Reply<v1::GameOverResponse> {
        Ok(Response::new(v1::GameOverResponse {}))
    }

    async fn analyze(&self, request: Request<v1::AnalyzeRequest>) -> Reply<v1::AnalyzeResponse> {
        #[cfg(feature = "analysis")]
        return crate::analysis::santorini::analyze(&self.0, request.into_inner()).await;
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
        let v1::LegalTurnsRequest { color, board } = request.into_inner();
        let color = read_color(color)?;
        Ok(Response::new(v1::LegalTurnsResponse {
            choices: write_choices(&read_board(board.as_ref())?, color),
        }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> Reply<v1::ApplyResponse> {
        let v1::ApplyRequest { color, board, play } = request.into_inner();
        let color = read_color(color)?;
        let (board, play) = (read_board(board.as_ref())?, read_play(play.as_ref(), color)?);
        let after = board.play(color, play).map_err(|illegal| BadField::new("play", illegal))?;
        Ok(Response::new(v1::ApplyResponse {
            board: Some(write_board(&after)),
            wins: play.build.is_none(),
        }))
    }
}
