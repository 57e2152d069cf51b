//! The services of `turnwire.parcheesi.v1`, around any engine.

use tonic::service::Routes;
use tonic::{Request, Response};
use turnwire_core::Comment;
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::parcheesi::v1::rules_server::{Rules, RulesServer};
use turnwire_proto::parcheesi::v1::strategy_server::{Strategy, StrategyServer};
use turnwire_proto::parcheesi::{
    ListedChoices, fit_in_message, read_color, read_roll, read_situation, read_turn, v1,
    write_board, write_choices, write_turn,
};
use turnwire_proto::{BadField, RequestOptions};

use crate::analysis::analyze_parcheesi;
use crate::{Deadline, GrpcResult, StrategyHandler};

/// The `Strategy` and `Rules` services.
pub fn routes(handler: StrategyHandler<Parcheesi>) -> Routes {
    let strategy = StrategyServer::new(StrategyService { handler });
    Routes::new(strategy).add_service(RulesServer::new(RulesService))
}

/// Plays the game.
struct StrategyService {
    handler: StrategyHandler<Parcheesi>,
}

/// Lists and applies legal moves, for a client that does not know the rules.
struct RulesService;

#[tonic::async_trait]
impl Strategy for StrategyService {
    async fn start_game(
        &self,
        request: Request<v1::StartGameRequest>,
    ) -> GrpcResult<v1::StartGameResponse> {
        // The color is not needed, but a bad request is still refused.
        read_color(request.get_ref().color)?;
        let name = self.handler.greet(&request.get_ref().game_id);
        Ok(Response::new(v1::StartGameResponse { name }))
    }

    async fn do_move(&self, request: Request<v1::DoMoveRequest>) -> GrpcResult<v1::DoMoveResponse> {
        let deadline = Deadline::of(&request);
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
        let roll = read_roll(color, board.as_ref(), &dice)?;
        let situation = read_situation(roll, earlier_doubles, &absent)?;

        let options = RequestOptions { game_id, think_ms, nodes, seed };
        let (turn, Comment { score, note }) =
            self.handler.choose(situation, options, deadline).await?;
        Ok(Response::new(v1::DoMoveResponse {
            moves: write_turn(&turn),
            score,
            note,
            needs_no_choices: true,
        }))
    }

    async fn doubles_penalty(
        &self,
        request: Request<v1::DoublesPenaltyRequest>,
    ) -> GrpcResult<v1::DoublesPenaltyResponse> {
        // The color is not needed, but a bad request is still refused.
        read_color(request.get_ref().color)?;
        Ok(Response::new(v1::DoublesPenaltyResponse {}))
    }

    async fn analyze(
        &self,
        request: Request<v1::AnalyzeRequest>,
    ) -> GrpcResult<v1::AnalyzeResponse> {
        analyze_parcheesi(&self.handler, request).await
    }
}

#[tonic::async_trait]
impl Rules for RulesService {
    async fn legal_turns(
        &self,
        request: Request<v1::LegalTurnsRequest>,
    ) -> GrpcResult<v1::LegalTurnsResponse> {
        let v1::LegalTurnsRequest { color, board, dice, limit_size } = request.into_inner();
        let situation = read_roll(color, board.as_ref(), &dice)?;
        let all = write_choices(&situation);
        let ListedChoices { choices, omitted_choices } = if limit_size {
            fit_in_message(all)
        } else {
            ListedChoices { choices: all, omitted_choices: 0 }
        };
        Ok(Response::new(v1::LegalTurnsResponse { choices, omitted_choices }))
    }

    async fn apply(&self, request: Request<v1::ApplyRequest>) -> GrpcResult<v1::ApplyResponse> {
        let v1::ApplyRequest { color, board, dice, moves } = request.into_inner();
        let situation = read_roll(color, board.as_ref(), &dice)?;
        let turn = read_turn(&moves)?;

        let played = situation.play(&turn).map_err(|illegal| BadField::new("moves", illegal))?;
        let warning = played.leniency.map(|leniency| leniency.to_string()).unwrap_or_default();
        Ok(Response::new(v1::ApplyResponse { board: Some(write_board(&played.board)), warning }))
    }
}
