//! The services of `turnwire.santorini.v1`, around any engine.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_core::Comment;
use turnwire_proto::santorini::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::santorini::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::santorini::{
    read_board, read_color, read_opponent, read_play, v1, write_board, write_choices,
    write_placement, write_play,
};
use turnwire_proto::{BadField, RequestOptions};
use turnwire_santorini::{Santorini, Situation};

use crate::analysis::analyze_santorini;
use crate::{Deadline, GrpcResult, StrategyHandler};

/// The `Strategy` and `Rules` services.
pub fn routes(handler: StrategyHandler<Santorini>) -> Routes {
    let strategy = StrategyServer::new(StrategyService { handler });
    Routes::new(strategy).add_service(RulesServer::new(RulesService))
}

/// Plays the game.
struct StrategyService {
    handler: StrategyHandler<Santorini>,
}

/// Lists and applies legal moves, for a client that does not know the rules.
struct RulesService;

#[tonic::async_trait]
impl Strategy for StrategyService {
    async fn register(
        &self,
        request: Request<v1::RegisterRequest>,
    ) -> GrpcResult<v1::RegisterResponse> {
        let name = self.handler.greet(&request.get_ref().game_id);
        Ok(Response::new(v1::RegisterResponse { name }))
    }

    async fn place(&self, request: Request<v1::PlaceRequest>) -> GrpcResult<v1::PlaceResponse> {
        let deadline = Deadline::of(&request);
        let v1::PlaceRequest { game_id, color, opponent, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation =
            Situation::Place { color: read_color(color)?, taken: read_opponent(&opponent)? };

        let options = RequestOptions { game_id, think_ms, nodes, seed };
        let (chosen, Comment { score, note }) =
            self.handler.choose(situation, options, deadline).await?;
        Ok(Response::new(v1::PlaceResponse {
            workers: write_placement(chosen),
            score,
            note,
            needs_no_choices: true,
        }))
    }

    async fn play(&self, request: Request<v1::PlayRequest>) -> GrpcResult<v1::PlayResponse> {
        let deadline = Deadline::of(&request);
        let v1::PlayRequest { game_id, color, board, think_ms, nodes, seed, .. } =
            request.into_inner();
        let situation =
            Situation::Play { color: read_color(color)?, board: read_board(board.as_ref())? };

        let options = RequestOptions { game_id, think_ms, nodes, seed };
        let (chosen, Comment { score, note }) =
            self.handler.choose(situation, options, deadline).await?;
        Ok(Response::new(v1::PlayResponse {
            play: write_play(chosen),
            score,
            note,
            needs_no_choices: true,
        }))
    }

    async fn game_over(&self, _: Request<v1::GameOverRequest>) -> GrpcResult<v1::GameOverResponse> {
        Ok(Response::new(v1::GameOverResponse {}))
    }

    async fn analyze(
        &self,
        request: Request<v1::AnalyzeRequest>,
    ) -> GrpcResult<v1::AnalyzeResponse> {
        analyze_santorini(&self.handler, request).await
    }
}

#[tonic::async_trait]
impl Rules for RulesService {
    async fn legal_turns(
        &self,
        request: Request<v1::LegalTurnsRequest>,
    ) -> GrpcResult<v1::LegalTurnsResponse> {
        let v1::LegalTurnsRequest { color, board } = request.into_inner();
        let color = read_color(color)?;
        let board = read_board(board.as_ref())?;
        Ok(Response::new(v1::LegalTurnsResponse { choices: write_choices(&board, color) }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> GrpcResult<v1::ApplyResponse> {
        let v1::ApplyRequest { color, board, play } = request.into_inner();
        let color = read_color(color)?;
        let board = read_board(board.as_ref())?;
        let play = read_play(play.as_ref(), color)?;

        let board_after =
            board.play(color, play).map_err(|illegal| BadField::new("play", illegal))?;
        Ok(Response::new(v1::ApplyResponse {
            board: Some(write_board(&board_after)),
            wins: play.build.is_none(),
        }))
    }
}
